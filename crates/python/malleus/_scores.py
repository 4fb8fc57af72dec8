"""The result of `score`."""

from typing import Literal, NamedTuple

from . import _native
from ._choices import TableFormat
from ._outputs import Destination, deliver
from ._table import Table


class Score(NamedTuple):
    """One sequence against one profile, on its better strand or in its best frame."""

    sequence: str
    profile: str
    length: int
    strand: Literal["+", "-", "."]
    bits: float
    """The local Forward score, without a correction for biased composition."""
    pvalue: float
    """The chance that a random sequence scores as much."""
    viterbi_bits: float
    """The score of the best single path."""


class Scores(Table[Score]):
    """A `Score` for each pair, in the order of the sequences and then of the profiles."""

    _row = Score

    def __init__(self, native: _native.Rows) -> None:
        self._native = native

    def _tabulate(self) -> _native.Rows:
        return self._native

    def format(self, format: TableFormat = "tsv") -> str:
        """The text that `malleus score` prints."""
        return self._native.write_scores({"path": None, "format": format}).decode()

    def write(self, file: Destination, format: TableFormat | None = None) -> None:
        """Write the table. A path's extension picks the format and the compression."""
        deliver(file, lambda path: self._native.write_scores({"path": path, "format": format}))
