"""Where results are written."""

from collections.abc import Callable
from typing import IO, Any, TypeAlias

from ._inputs import Path

Destination: TypeAlias = Path | IO[str] | IO[bytes]


def deliver(destination: Any, writer: Callable[[Path | None], bytes]) -> None:
    """Run a writer of the engine, which takes a path or else returns its bytes."""
    if destination is None:
        raise TypeError("expected a path or an open file, not None")
    if hasattr(destination, "write") and not hasattr(destination, "__fspath__"):
        content = writer(None)
        destination.write(content.decode() if hasattr(destination, "encoding") else content)
    else:
        writer(destination)
