"""Profile hidden Markov models for proteins and DNA: build, align, score and search.

>>> import malleus
>>> profile = malleus.Profile.build(["MKVLAAGIW", "MKV-ASGLW", "MRVLAAGIW"], name="toy")
>>> malleus.align(profile, {"new": "MKVAAGIW"})[0].a3m
'MKV-AAGIW'

Keywords are the command line's options, and have its defaults.
"""

from ._alignment import Aligned, Alignment
from ._errors import (
    FileError,
    FilePermissionError,
    InputError,
    MalleusError,
    MalleusWarning,
    MissingFileError,
    UsageError,
)
from ._hits import Hit, Hits
from ._inputs import Record
from ._jobs import Trained, align, score, search, train
from ._library import Library
from ._native import VERSION as __version__
from ._profile import Cutoff, Profile, Transitions
from ._scores import Score, Scores

__all__ = [
    "Aligned",
    "Alignment",
    "Cutoff",
    "FileError",
    "FilePermissionError",
    "Hit",
    "Hits",
    "InputError",
    "Library",
    "MalleusError",
    "MalleusWarning",
    "MissingFileError",
    "Profile",
    "Record",
    "Score",
    "Scores",
    "Trained",
    "Transitions",
    "UsageError",
    "__version__",
    "align",
    "score",
    "search",
    "train",
]

# Tracebacks and pickles then use the public names, which stay when the private modules change.
for _name in __all__:
    if callable(_public := globals()[_name]):
        _public.__module__ = __name__
