"""Many profiles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, TypeAlias, overload

from . import _native
from ._alignment import Alignment
from ._choices import Alphabet, MatchColumns, ProfileFormat, TransitionCount
from ._errors import UsageError
from ._inputs import Sequences, source
from ._outputs import Destination, deliver
from ._profile import Profile
from ._table import counted

Profiles: TypeAlias = Profile | Iterable[Profile] | Sequences | Alignment


class Library(Sequence[Profile]):
    """Profiles that are loaded once, for any number of searches. Index it by place, name or accession.

    Args:
        profiles: A file of profiles, an index, a file of alignments to build from, or `Profile` objects.
            An index or HMMER's binary file is mapped into memory, and its profiles decoded on demand.
        name: The names or accessions to take from a file, if not all.
    """

    def __init__(
        self,
        profiles: Profiles,
        name: str | Iterable[str] | None = None,
        *,
        match_columns: MatchColumns = "auto",
        transitions: TransitionCount = "seven",
        alphabet: Alphabet | None = None,
        threads: int | None = None,
    ) -> None:
        options = locals()
        given = native_profiles(profiles, "profiles")
        self._native = _native.Library.load(given, picked_names(given, name), options)

    def __len__(self) -> int:
        return len(self._native)

    @cached_property
    def _places(self) -> dict[str, set[int]]:
        places: dict[str, set[int]] = {}
        for place, names in enumerate(self._native.names()):
            for name in names:
                places.setdefault(name, set()).add(place)
        return places

    @overload
    def __getitem__(self, key: int | str) -> Profile: ...
    @overload
    def __getitem__(self, key: slice) -> list[Profile]: ...
    def __getitem__(self, key: int | str | slice) -> Profile | list[Profile]:
        if isinstance(key, slice):
            return [self[place] for place in range(len(self))[key]]
        if isinstance(key, str):
            key, *others = self._places[key]
            if others:
                raise KeyError(f"{len(others) + 1} profiles have that name; pick by accession or place")
        if not -len(self) <= key < len(self):
            raise IndexError(f"there is no profile {key} among {len(self)}")
        return Profile(self._native.profile(key % len(self)))

    def __iter__(self) -> Iterator[Profile]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, key: object) -> bool:
        return key in self._places if isinstance(key, str) else super().__contains__(key)

    def __repr__(self) -> str:
        return f"<Library: {counted(len(self), 'profile')}>"

    def write(self, file: Destination, format: ProfileFormat | Literal["index"] | None = None) -> None:
        """Write all profiles. Without `format`, a path's extension picks "hmm" or "json"."""
        if format == "index":
            deliver(file, self._native.write_index)
        else:
            deliver(file, lambda path: self._native.write({"path": path, "format": format}))


def native_profiles(given: object, role: str) -> _native._Profiles:
    """Profiles, or the file to take them from."""
    if isinstance(given, Library):
        return given._native
    if isinstance(given, Profile):
        return [given._native]
    if isinstance(given, Iterator) and not hasattr(given, "readline"):
        given = list(given)
    is_text = isinstance(given, str | bytes) or hasattr(given, "readline")
    if isinstance(given, Iterable) and not is_text and isinstance(next(iter(given), None), Profile):
        if not all(isinstance(item, Profile) for item in given):
            raise TypeError(f"{role}: give either profiles, or sequences")
        return [profile._native for profile in given]
    return source(given, role)


def picked_names(given: _native._Profiles | _native.Profile, name: str | Iterable[str] | None) -> list[str]:
    """The names that pick from a file."""
    if name is None:
        return []
    if isinstance(given, list | _native.Library | _native.Profile):
        raise UsageError("name picks from a file; from a Library, take library[name]")
    if names := [name] if isinstance(name, str) else list(name):
        return names
    raise UsageError("name is empty; leave it out to take all profiles")
