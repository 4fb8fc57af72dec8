"""The result of `search`."""

import sys
from typing import Literal, NamedTuple

from . import _native
from ._alignment import Alignment
from ._choices import HitFormat
from ._inputs import Path
from ._outputs import Destination, deliver
from ._table import NOTEBOOK_ROWS, Table, excerpt_note


class Hit(NamedTuple):
    """One domain of one profile on one target.

    Positions count from 1, include both ends, and are on the strand that was given.
    """

    target: str
    profile: str
    accession: str | None
    strand: Literal["+", "-", "."]
    evalue: float
    """That of the whole protein, or of this one hit in nucleotides. So are `bits` and `bias`."""
    bits: float
    bias: float
    """The correction for biased composition, already taken off `bits`."""
    domain: int
    """The row's number among this profile's `domains` on this protein."""
    domains: int
    domain_evalue: float
    """The independent E-value."""
    domain_bits: float
    profile_start: int
    profile_end: int
    profile_length: int
    target_start: int
    target_end: int
    target_length: int
    envelope_start: int
    envelope_end: int
    coverage: float
    """The share of the profile that the alignment spans."""
    identity: float
    """The share of the matched residues that are the consensus."""
    description: str
    """The target's."""
    frame: int | None
    """If the target was translated: 1 to 3, or -1 to -3."""
    frameshifts: int | None


class Hits(Table[Hit]):
    """A `Hit` for each domain: by query and then best first, or with `best` along the targets."""

    _row = Hit

    def __init__(self, native: _native.Hits) -> None:
        self._native = native

    def _tabulate(self) -> _native.Rows:
        return self._native.table()

    def alignments(self) -> list[Alignment]:
        """The domains as an alignment for each query that has any, with the profile of its last round.

        A query that is a single sequence is the first row of its own.
        """
        return [Alignment(native) for native in self._native.alignments()]

    def format(self, format: HitFormat = "tsv") -> str:
        """The text that `malleus search` prints, or one of HMMER's tables."""
        return self._write(None, format).decode()

    def write(self, file: Destination, format: HitFormat | None = None) -> None:
        """Write the hits. A path's extension picks the format and the compression."""
        deliver(file, lambda path: self._write(path, format))

    def _write(self, path: Path | None, format: HitFormat | None, most: int = sys.maxsize) -> bytes:
        if format in ("tblout", "domtblout"):
            return self._native.write_hmmer(path, by_domain=format == "domtblout")
        return self._native.write({"path": path, "format": format}, most)

    def _repr_html_(self) -> str:
        page = self._write(None, "html", NOTEBOOK_ROWS).decode()
        return _native.embed_page(page, 480) + excerpt_note(NOTEBOOK_ROWS, len(self._native), "hits")
