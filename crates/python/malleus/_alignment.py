"""The result of `align`, and the alignments of other jobs."""

import io
import sys
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _native
from ._choices import AlignmentFormat
from ._outputs import Destination, deliver
from ._table import NOTEBOOK_ROWS, Table, counted, excerpt_note

if TYPE_CHECKING:
    from Bio.Align import MultipleSeqAlignment

    from ._profile import Profile

_WHOLE = {"path": None, "trim": False, "match_only": False, "names": True}


class Aligned(NamedTuple):
    """One sequence on a profile.

    Positions count from 1, include both ends, and are on the strand that was given. An unmapped sequence
    has none.
    """

    sequence: str
    """Its name."""
    length: int
    status: Literal["aligned", "unmapped"]
    strand: Literal["+", "-", "."]
    frame: int | None
    """If it was translated: 1 to 3, or -1 to -3."""
    bits: float | None
    """The score in the chosen mode. A row that was given or emitted has none."""
    start: int | None
    end: int | None
    profile_start: int | None
    profile_end: int | None
    a3m: str
    """The row without padding: upper case or "-" in each match column, and lower case between them."""
    confidence: str | None
    """For each letter of `a3m`, the probability of its place in tenths: "0" to "9", or "*"."""


class Alignment(Table[Aligned]):
    """An `Aligned` row for each sequence. It prints as a stack, and a notebook shows it in colour."""

    _row = Aligned

    def __init__(self, native: _native.Alignment) -> None:
        self._native = native

    def _tabulate(self) -> _native.Rows:
        return self._native.table()

    def __len__(self) -> int:
        return len(self._native)

    @property
    def profile(self) -> "Profile":
        """The profile whose columns the rows run over."""
        from ._profile import Profile

        return Profile(self._native.profile)

    def format(
        self,
        format: AlignmentFormat = "stack",
        *,
        trim: bool = False,
        match_only: bool = False,
        names: bool = True,
    ) -> str:
        """The text that `malleus align` prints.

        Args:
            trim: Leave out the unaligned flanks.
            match_only: Leave out inserts too, so that a row has one character for each match column.
            names: Put the names beside a stack.
        """
        return self._native.write({**locals(), "path": None}, sys.maxsize).decode()

    def write(
        self,
        file: Destination,
        format: AlignmentFormat | None = None,
        *,
        trim: bool = False,
        match_only: bool = False,
        names: bool = True,
    ) -> None:
        """Write the text of `format`. A path's extension picks the format and the compression."""
        options = locals()
        deliver(file, lambda path: self._native.write({**options, "path": path}, sys.maxsize))

    def to_biopython(self) -> "MultipleSeqAlignment":
        """The alignment with its match columns and confidence as annotations. Needs Biopython."""
        from Bio import AlignIO
        from Bio.Align import MultipleSeqAlignment

        return (
            AlignIO.read(io.StringIO(self.format("stockholm")), "stockholm")
            if self
            else MultipleSeqAlignment([])
        )

    def _as_file(self) -> bytes:
        return self._native.write({**_WHOLE, "format": "stockholm"}, sys.maxsize) if self else b""

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<Alignment: {counted(len(self), 'row')} on {self.profile.name!r}>"

    def _repr_html_(self) -> str:
        page = self._native.write({**_WHOLE, "format": "html"}, NOTEBOOK_ROWS).decode()
        height = min(300 + 18 * len(self), 560)
        return _native.embed_page(page, height) + excerpt_note(NOTEBOOK_ROWS, len(self), "rows")
