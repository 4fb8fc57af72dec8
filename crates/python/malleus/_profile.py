"""One profile hidden Markov model."""

from __future__ import annotations

from types import EllipsisType
from typing import NamedTuple, TypeAlias, cast

from . import _native
from ._alignment import Alignment
from ._choices import Alphabet, MatchColumns, Method, ProfileFormat, TransitionCount
from ._errors import UsageError
from ._inputs import File, Record, Sequences, source
from ._outputs import Destination, deliver
from ._table import counted

_NOTEBOOK_COLUMNS = 1200
_LARGEST_FLOAT32 = 3.4e38

GivenCutoff: TypeAlias = float | tuple[float, float] | None


class Cutoff(NamedTuple):
    """A curated threshold in bits, for a whole target and for each domain."""

    target: float
    domain: float


class Transitions(NamedTuple):
    """The probabilities of leaving one node's states. `mi` is match to insert, and so on."""

    mm: float
    mi: float
    md: float
    im: float
    ii: float
    id: float
    dm: float
    di: float
    dd: float


class Profile:
    """A calibrated profile, from `read`, `build` or `train`. Its `len` is its number of match columns.

    It is immutable, so threads may share it. Equal profiles have the same numbers and labels. A notebook
    shows its logo.
    """

    def __init__(self, native: _native.Profile) -> None:
        if not isinstance(native, _native.Profile):
            raise TypeError("make a profile with Profile.read, Profile.build or Profile.train")
        self._native = native

    @classmethod
    def read(cls, file: File, name: str | None = None, *, threads: int | None = None) -> Profile:
        """Read a file's only profile, or the one with this name or accession. A `Library` reads all."""
        options = locals()
        return cls(_native.Profile.read(source(file, "profile"), options))

    @classmethod
    def build(
        cls,
        alignment: Sequences | Alignment,
        *,
        name: str | None = None,
        match_columns: MatchColumns = "auto",
        transitions: TransitionCount = "seven",
        alphabet: Alphabet | None = None,
        threads: int | None = None,
    ) -> Profile:
        """Build the profile of one alignment: a file, its text, or rows with gaps.

        Args:
            name: The profile's, in place of the alignment's or its file's.
            match_columns: Those at least half full, or those that an RF line, letter case or ruler marks.
            transitions: Nine lets an insertion adjoin a deletion; only JSON can hold such a profile.
        """
        options = locals()
        profile = cls(_native.Profile.build(source(alignment, "alignment"), options))
        return profile if name is None else profile.replace(name=name)

    @classmethod
    def train(
        cls,
        sequences: Sequences | Alignment,
        *,
        name: str | None = None,
        method: Method = "baum-welch",
        start: Profile | File | None = None,
        transitions: TransitionCount = "seven",
        seed: int = 42,
        alphabet: Alphabet | None = None,
        threads: int | None = None,
    ) -> Profile:
        """Learn a profile from unaligned sequences, as `malleus.train` does, which also aligns them."""
        options = {key: value for key, value in locals().items() if key != "cls"}
        from ._jobs import train

        return cls(train(**options).profile._native)

    @property
    def name(self) -> str:
        return self._native.label[0]

    @property
    def accession(self) -> str | None:
        return self._native.label[1]

    @property
    def description(self) -> str | None:
        return self._native.label[2]

    @property
    def ga(self) -> Cutoff | None:
        """The gathering cutoff: what counts as a member of the family."""
        return self._cutoff(0)

    @property
    def tc(self) -> Cutoff | None:
        """The trusted cutoff: the lowest score of a known member."""
        return self._cutoff(1)

    @property
    def nc(self) -> Cutoff | None:
        """The noise cutoff: the highest score of a known non-member."""
        return self._cutoff(2)

    def _cutoff(self, index: int) -> Cutoff | None:
        pair = self._native.label[3][index]
        return Cutoff(*(float(f"{bits:.7g}") for bits in pair)) if pair else None

    @property
    def alphabet(self) -> Alphabet:
        return cast(Alphabet, self._native.alphabet)

    @property
    def letters(self) -> str:
        """The residues, in the order of the emissions."""
        return self._native.letters

    @property
    def consensus(self) -> str:
        """Each column's likeliest residue, in upper case where it is well conserved."""
        return self._native.consensus

    @property
    def sequences(self) -> int | None:
        """The number of sequences that it was made from."""
        return self._native.sequences[0]

    @property
    def effective_sequences(self) -> float | None:
        """Their total weight."""
        return self._native.sequences[1]

    def match_emissions(self) -> list[list[float]]:
        """For each column, the probability of each of `letters`."""
        return self._native.match_emissions()

    def insert_emissions(self) -> list[list[float]]:
        """The same for the insert before the first column, and for that after each."""
        return self._native.insert_emissions()

    def transitions(self) -> list[Transitions]:
        """The transitions out of the beginning, and out of each column."""
        return [Transitions(*node) for node in self._native.transitions()]

    def information(self) -> list[float]:
        """Each column's relative entropy to the background, in bits."""
        return self._native.information()

    def occupancy(self) -> list[float]:
        """For each column, the probability that it is not deleted."""
        return self._native.occupancy()

    def replace(
        self,
        *,
        name: str | EllipsisType = ...,
        accession: str | EllipsisType | None = ...,
        description: str | EllipsisType | None = ...,
        ga: GivenCutoff | EllipsisType = ...,
        tc: GivenCutoff | EllipsisType = ...,
        nc: GivenCutoff | EllipsisType = ...,
    ) -> Profile:
        """A copy with other labels. A cutoff of one number holds for both target and domain."""
        label = self._native.label
        given = zip((ga, tc, nc), label[3], strict=True)
        changed = (
            label[0] if isinstance(name, EllipsisType) else name,
            label[1] if isinstance(accession, EllipsisType) else accession,
            label[2] if isinstance(description, EllipsisType) else description,
            [old if isinstance(new, EllipsisType) else _pair(new) for new, old in given],
        )
        return type(self)(self._native.labelled(changed))

    __replace__ = replace

    def emit(self, number: int = 1, *, seed: int = 42, threads: int | None = None) -> list[Record]:
        """Draw sequences. They depend only on the profile and the seed; a larger number only adds some."""
        return [Record(*record) for record in self._native.emit(locals()).records()]

    def emit_alignment(self, number: int = 1, *, seed: int = 42, threads: int | None = None) -> Alignment:
        """The sequences of `emit`, on the paths that drew them."""
        return Alignment(self._native.emit(locals()))

    def format(self, format: ProfileFormat = "hmm") -> str:
        """The profile as HMMER's text, or as JSON, which rounds nothing."""
        return self._native.write({"path": None, "format": format}).decode()

    def write(self, file: Destination, format: ProfileFormat | None = None) -> None:
        """Write the profile. A path's extension picks the format and the compression."""
        deliver(file, lambda path: self._native.write({"path": path, "format": format}))

    def logo(self, *, columns: tuple[int, int] | None = None, wrap: int | None = None) -> str:
        """The logo as SVG: of all columns or from one to another, with `wrap` of them in a line."""
        return self._native.logo(locals()).decode()

    def __len__(self) -> int:
        return len(self._native)

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Profile) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, len(self)))

    def __repr__(self) -> str:
        accession = f" ({self.accession})" if self.accession else ""
        return f"<Profile {self.name!r}{accession}: {self.alphabet}, {counted(len(self), 'column')}>"

    def _repr_svg_(self) -> str:
        return self.logo(columns=(1, _NOTEBOOK_COLUMNS))


def native_profile(given: Profile | Sequences | Alignment, role: str) -> _native._OneProfile:
    """A profile, or the file to take it from."""
    return given._native if isinstance(given, Profile) else source(given, role)


def _pair(cutoff: GivenCutoff) -> tuple[float, float] | None:
    pair = cutoff if cutoff is None or isinstance(cutoff, tuple) else (cutoff, cutoff)
    if pair and not all(abs(bits) < _LARGEST_FLOAT32 for bits in pair):
        raise UsageError(f"invalid value {cutoff!r} for a cutoff: it must be finite")
    return pair
