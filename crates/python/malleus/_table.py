"""What all results share: they are sequences of typed rows, and tables."""

from __future__ import annotations

import html
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

from . import _native

if TYPE_CHECKING:
    import pandas

Row = TypeVar("Row", bound=tuple[Any, ...])

#: The most rows that a notebook is given, which keeps its file small.
NOTEBOOK_ROWS = 1000

_ROWS_AT_A_TIME = 1024
_PLAIN_ROWS = 20
_DTYPES = {int: "int64", int | None: "Int64", float: "float64", float | None: "float64"}


class Table(Sequence[Row]):
    """Rows that stay in the engine's memory until they are asked for."""

    _row: ClassVar[Any]

    @abstractmethod
    def _tabulate(self) -> _native.Rows: ...

    @cached_property
    def _rows(self) -> _native.Rows:
        return self._tabulate()

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no row {index} among {len(self)}")
        at = index % len(self)
        row: Row = self._row._make(self._rows.between(at, at + 1)[0])
        return row

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, len(self), _ROWS_AT_A_TIME):
            yield from map(self._row._make, self._rows.between(start, start + _ROWS_AT_A_TIME))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rows"}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {counted(len(self), 'row')}>"

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column by its name, as Polars and Arrow take them."""
        return {name: self._rows.column(index) for index, name in enumerate(self._row._fields)}

    def to_pandas(self) -> pandas.DataFrame:
        """The table with the command line's column names, which it has even without rows. Needs pandas."""
        import pandas

        types = self._row.__annotations__
        columns = self.to_dict().items()
        return pandas.DataFrame(
            {name: pandas.Series(v, dtype=_DTYPES.get(types[name])) for name, v in columns}
        )

    def _repr_html_(self) -> str:
        def line(tag: str, values: tuple[Any, ...]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(_shown(v))}</{tag}>" for v in values) + "</tr>"

        body = "".join(line("td", row) for row in self[:_PLAIN_ROWS])
        table = f"<table><thead>{line('th', self._row._fields)}</thead><tbody>{body}</tbody></table>"
        return table + excerpt_note(_PLAIN_ROWS, len(self), "rows")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def excerpt_note(most: int, total: int, things: str) -> str:
    return f"<p>The first {most:,} of {total:,} {things}.</p>" if total > most else ""


def _shown(value: object) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
