"""Failures are exceptions of the kinds that Python's users expect."""

import errno
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from conftest import Cli, Files

import malleus

FILE = "hemoglobins.fa"


def test_a_missing_file_is_a_file_not_found_error(cli: Cli, globin: malleus.Profile) -> None:
    with pytest.raises(FileNotFoundError) as caught:
        malleus.search(globin, [FILE, "absent.fa"])
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, malleus.MissingFileError)
        assert isinstance(error, malleus.MalleusError)
        assert (error.errno, error.filename) == (errno.ENOENT, "absent.fa")
        assert str(error) == cli("search", "globins.afa", "absent.fa")


def test_other_failures_of_the_system_are_os_errors(globin: malleus.Profile, tmp_path: Path) -> None:
    with pytest.raises(malleus.FileError, match="cannot read") as caught:
        malleus.Profile.read(tmp_path)
    assert caught.value.errno == errno.EISDIR
    with pytest.raises(FileNotFoundError, match="cannot write"):
        globin.write(tmp_path / "absent/globin.hmm")


def test_a_failed_write_leaves_the_earlier_file(globin: malleus.Profile, tmp_path: Path) -> None:
    alignment = malleus.align(globin, FILE)
    for name, message in ("old.sam", "SAM"), ("old.csv", "writes no .csv files"):
        (path := tmp_path / name).write_text("earlier")
        with pytest.raises(malleus.UsageError, match=message):
            alignment.write(path)
        assert path.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_job_that_cannot_be_done_says_why(cli: Cli, files: Files) -> None:
    cases: list[tuple[str, Any, dict[str, Any]]] = [
        ("search", ("globins.afa", FILE), {"cutoff": "ga"}),
        ("align", (files["both.hmm"], FILE), {}),
        ("align", (files["dna.hmm"], files["dna.fa"]), {"codons": True}),
        ("score", (files["both.hmm"], FILE), {"name": "absent"}),
    ]
    for job, paths, options in cases:
        with pytest.raises(malleus.InputError) as caught:
            getattr(malleus, job)(*paths, **options)
        assert str(caught.value) == cli(job, *paths, **options)


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        (malleus.search, {"evalue": 0}, "invalid value 0 for evalue: it must be above zero"),
        (malleus.search, {"bits": float("nan")}, "not a number"),
        (malleus.search, {"evalue": 1, "bits": 1}, "evalue cannot be used with bits"),
        (malleus.search, {"rounds": 2, "cutoff": "ga"}, "rounds cannot be used with cutoff"),
        (malleus.search, {"cutoff": "gathering"}, "'gathering' for cutoff: choose from ga, tc, nc"),
        (malleus.search, {"threads": 0}, "for threads: it must be above zero"),
        (malleus.search, {"seed": -1}, "invalid value -1 for seed"),
        (malleus.score, {"genetic_code": 7}, "NCBI's tables are 1, 2"),
        (malleus.score, {"name": "globins"}, "name picks from a file"),
        (malleus.align, {"mode": None}, "None for mode"),
        (malleus.align, {"sample": 10**6}, "at most 100000"),
        (malleus.align, {"sample": 2, "decode": "viterbi"}, "sample cannot be used with decode"),
        (malleus.align, {"add_to": ["globins.afa", FILE]}, "give one file"),
    ],
)
def test_impossible_options_are_refused(
    globin: malleus.Profile, job: Callable[..., Any], options: dict[str, Any], message: str
) -> None:
    with pytest.raises(malleus.UsageError, match=message):
        job(globin, FILE, **options)


def test_wrong_types_are_type_errors_that_name_the_argument(globin: malleus.Profile) -> None:
    cases: list[tuple[str, Any, dict[str, Any]]] = [
        ("evalue", (globin, FILE), {"evalue": "1e-5"}),
        ("threads", (globin, FILE), {"threads": 1.5}),
        ("targets", (globin, None), {}),
        ("targets", (FILE, globin), {}),
        ("targets", (globin, {"a": 1}), {}),
        ("queries", ([globin, "MKV"], FILE), {}),
    ]
    for name, arguments, options in cases:
        with pytest.raises(TypeError, match=f"^{name}: "):
            malleus.search(*arguments, **options)
    with pytest.raises(TypeError, match=r"Profile\.read"):
        malleus.Profile("globins.afa")  # type: ignore[arg-type]


def test_no_queries_are_an_error_and_no_targets_are_not(globin: malleus.Profile) -> None:
    for job in malleus.search, malleus.score, malleus.align:
        assert list(job(globin, [])) == []
        with pytest.raises(malleus.InputError):
            job([], FILE)
    with pytest.raises(malleus.InputError, match="no sequences to train on"):
        malleus.train([])
