"""How a job fails, warns and reports."""

import inspect
import logging
import warnings


class MalleusError(Exception):
    """A failed job. The message is the command line's: it names the file, the place and the cause."""


class InputError(MalleusError, ValueError):
    """An input is malformed, or the job cannot be done with what it holds."""


class UsageError(MalleusError, ValueError):
    """An option has an impossible value, or contradicts another."""


class FileError(MalleusError, OSError):
    """The system could not read or write `filename`."""

    def __str__(self) -> str:
        return self.strerror or super().__str__()


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class FilePermissionError(FileError, PermissionError):
    """A file may not be read or written."""


class MalleusWarning(UserWarning):
    """Something that is probably not meant, such as an empty file."""


def tell(note: str) -> None:
    """Pass on what the command line would print to standard error."""
    if not note.startswith("warning: "):
        logging.getLogger("malleus").info(note)
        return
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(note.removeprefix("warning: "), MalleusWarning, stacklevel=level)
