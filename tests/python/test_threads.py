"""Threads, signals and forks. A job that reads a pipe lasts as long as its test wants, so none is timed."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from conftest import Files

import malleus

#: Seconds after which something is taken to hang.
HANG = 120


@pytest.fixture
def pipe(tmp_path: Path) -> Path:
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def python(script: str, *arguments: str | Path) -> subprocess.Popen[str]:
    return subprocess.Popen([sys.executable, "-c", script, *arguments], stdout=subprocess.PIPE, text=True)


def output_of(process: subprocess.Popen[str]) -> str:
    try:
        return process.communicate(timeout=HANG)[0]
    finally:
        process.kill()


def test_other_threads_run_while_a_job_does(pipe: Path) -> None:
    script = """
import malleus, pathlib, sys, threading
def feed() -> None:
    pathlib.Path(sys.argv[1]).write_text(pathlib.Path("hemoglobins.fa").read_text() * 100)
threading.Thread(target=feed).start()
print(len(malleus.search("globins.afa", sys.argv[1], max_hits=7)))
"""
    assert output_of(python(script, pipe)) == "7\n"


def test_a_job_has_the_threads_that_it_is_given(globin: malleus.Profile, pipe: Path) -> None:
    counts = []
    with ThreadPoolExecutor(1) as caller:
        for threads in 1, 24:
            job = caller.submit(malleus.score, globin, pipe, threads=threads)
            with pipe.open("w") as feed:
                counts.append(psutil.Process().num_threads())
                feed.write(">a\nMKVLE\n")
            assert len(job.result(HANG)) == 1
    assert counts[1] - counts[0] >= 20


def test_threads_change_no_result_and_may_share_a_library(files: Files) -> None:
    library, targets = malleus.Library(files["both.hmm"]), files["mixed.fa"]
    with ThreadPoolExecutor(4) as callers:
        first, *others = callers.map(
            lambda threads: malleus.search(library, targets, threads=threads), range(1, 9)
        )
    assert first
    assert others == [first] * 7


INTERRUPTED = """
import malleus, psutil, signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
job, path, threads, leaves_none = getattr(malleus, sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4]
before = psutil.Process().num_threads()
try:
    job("globins.afa", path, threads=threads)
except KeyboardInterrupt:
    while leaves_none and psutil.Process().num_threads() > before:
        time.sleep(0.01)
    print("interrupted, then", len(job("globins.afa", "hemoglobins.fa")))
"""


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize("job", ["search", "align", "score"])
def test_ctrl_c_ends_an_endless_job_and_its_threads(pipe: Path, job: str, threads: str) -> None:
    process, text = python(INTERRUPTED, job, pipe, threads, "yes"), b">a\n" + b"MKVLEGD" * 30 + b"\n"

    def feed() -> None:
        with contextlib.suppress(BrokenPipeError), pipe.open("wb") as out:
            out.write(text * 10_000)
            process.send_signal(signal.SIGINT)
            while True:
                out.write(text)

    with ThreadPoolExecutor(1) as feeder:
        feeder.submit(feed)
        assert output_of(process) == "interrupted, then 10\n"


def test_ctrl_c_ends_the_wait_for_a_silent_pipe(pipe: Path) -> None:
    process = python(INTERRUPTED, "search", pipe, "2", "")
    with pipe.open("wb"):
        process.send_signal(signal.SIGINT)
        assert output_of(process) == "interrupted, then 10\n"


# Importing numpy starts threads of its own.
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_take_profiles_and_give_results_after_the_parent_has_worked(
    globin: malleus.Profile, tmp_path: Path, method: str
) -> None:
    # Stockholm of this size is parsed on all threads.
    (large := tmp_path / "large.sto").write_text(
        globin.emit_alignment(3).format("stockholm").replace("\n", f"\n#=GF CC {'x' * 100_000}\n", 1) * 4
    )
    paths = [large, Path("hemoglobins.fa").resolve()]
    job = partial(malleus.search, malleus.Library([globin]), threads=2)
    expected = list(map(job, paths))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(job, paths).get(HANG) == expected
        with pytest.raises(malleus.MissingFileError, match=r"absent\.fa"):
            pool.apply_async(job, ["absent.fa"]).get(HANG)
