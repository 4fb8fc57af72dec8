"""Turns whatever holds sequences into what the engine reads: paths, and files in memory.

Records become FASTA or FASTQ, so they meet the same checks and messages as a file.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import IO, Any, NamedTuple, Protocol, SupportsBytes, TypeAlias, TypeGuard

from ._errors import InputError, UsageError


class Record(NamedTuple):
    """A sequence with its name."""

    name: str
    residues: str


class SeqRecord(Protocol):
    """What is needed of a Biopython record."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> SupportsBytes | None: ...


Path: TypeAlias = str | os.PathLike[str]
File: TypeAlias = Path | bytes | IO[str] | IO[bytes]
Residues: TypeAlias = str | bytes | SupportsBytes
Item: TypeAlias = File | Residues | SeqRecord | tuple[str, Residues]
Sequences: TypeAlias = Item | Mapping[str, Residues | SeqRecord] | Iterable[Item]

Source: TypeAlias = Path | tuple[str, bytes]

# Upper case, nucleotides or long, so that a mistyped file name is not searched as a peptide.
_RESIDUES = re.compile(r"-*[A-Z][A-Z*-]*|-*[ACGTUNacgtun][ACGTUNacgtun-]*|[A-Za-z*-]{40,}")
_LONGEST_FILE_NAME = 255
_PHRED_33 = bytes(min(quality, 93) + 33 for quality in range(256))


class _Entry(NamedTuple):
    marker: bytes
    text: bytes


class _Reads(NamedTuple):
    """FASTQ of our own making, whose qualities need no recognising."""

    name: str
    content: bytes


def sources(given: object, role: str) -> list[Source]:
    """The files of an argument. Messages call those in memory by their `role`."""
    found: list[Source] = []
    parts = (_part(item, role, number) for number, item in enumerate(_items(given), 1))
    for marker, run in groupby(parts, lambda part: part.marker if isinstance(part, _Entry) else None):
        if marker is None:
            found.extend(part for part in run if not isinstance(part, _Entry))
        else:
            content = b"".join(part.text for part in run if isinstance(part, _Entry))
            found.append(_Reads(role, content) if marker == b"@" else (role, content))
    return found


def source(given: object, role: str) -> Source:
    """The one file of an argument."""
    first, *more = sources(given, role) or [(role, b"")]
    if more:
        raise UsageError(f"{role}: give one file, or records of one kind")
    return first


def phred_of(files: list[Source], given: int | None) -> int | None:
    """The encoding of qualities, where it is known."""
    return 33 if all(isinstance(file, _Reads) for file in files) else given


def _items(given: Any) -> Iterator[Any]:
    if hasattr(given, "_as_file"):
        return iter([given._as_file()])
    if isinstance(given, Mapping):
        return iter(given.items())
    if isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str) and _is_residues(given[1]):
        if _is_residues(given[0]) and not isinstance(given, Record):
            raise UsageError("two sequences, or a name and a sequence? Write [a, b] or {name: sequence}")
        return iter([given])
    # All of these can be iterated over, but not into sequences.
    is_single = isinstance(given, bytearray) or _is_text(given) or hasattr(given, "readline")
    return iter([given] if is_single or not isinstance(given, Iterable) else given)


def _is_text(item: object) -> TypeGuard[Residues]:
    # Not by `isinstance` with a protocol, which would take longer than all else that is done to a record.
    return isinstance(item, (str, bytes)) or hasattr(item, "__bytes__")


def _is_residues(item: object) -> bool:
    if not isinstance(item, str):
        return _is_text(item) and not isinstance(item, os.PathLike)
    return bool(_RESIDUES.fullmatch(item)) and (len(item) > _LONGEST_FILE_NAME or not os.path.exists(item))


def _part(item: Any, role: str, number: int) -> Source | _Entry:
    if isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[0], str):
        return _entry(item[0], getattr(item[1], "seq", item[1]), role)
    if hasattr(item, "id") and hasattr(item, "seq"):
        return _biopython_entry(item, role)
    if isinstance(item, bytes | bytearray):
        return role, bytes(item)
    if isinstance(item, str) and "\n" in item:
        return role, _encoded(item)
    if _is_residues(item):
        return _entry(f"seq{number}", item, role)
    if isinstance(item, str | os.PathLike):
        return os.fsdecode(item)
    if hasattr(item, "readline"):
        name = getattr(item, "name", None)
        return name if isinstance(name, str) else role, _encoded(item.read())
    raise TypeError(f"{role}: expected a path, text or records, not {type(item).__name__}")


def _biopython_entry(record: Any, role: str) -> _Entry:
    name, description = str(record.id), getattr(record, "description", "")
    if description.split(maxsplit=1)[:1] == [name]:
        header = description
    else:
        header = name if description == "<unknown description>" else f"{name} {description}"
    return _entry(header, record.seq, role, getattr(record, "letter_annotations", {}).get("phred_quality"))


def _entry(header: str, residues: object, role: str, qualities: list[int] | None = None) -> _Entry:
    if not _is_text(residues):
        raise TypeError(f"{role}: record {header!r}: expected residues, not {type(residues).__name__}")
    heading, letters = b" ".join(_encoded(header).splitlines()), _encoded(residues)
    # In FASTA these would start another record, or a comment.
    for mark in b">;":
        if mark in letters:
            raise InputError(f"{role}: record {header!r}: the character {chr(mark)!r} is not a residue")
    if qualities is None:
        return _Entry(b">", b">%b\n%b\n" % (heading, letters))
    return _Entry(b"@", b"@%b\n%b\n+\n%b\n" % (heading, letters, bytes(qualities).translate(_PHRED_33)))


def _encoded(text: Residues) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else bytes(text)
