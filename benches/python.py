#!/usr/bin/env python3
"""Times jobs in this process, beside pyhmmer in it too and beside the command line.

Every run starts from the files. Malleus ends with each row as a Python object, pyhmmer with its own
results, and the command line with its text. Each job has a row for the best wall time of several runs in
turn, one for the best CPU time, and one for the number of results, which are counted off the clock.
"""

import argparse
import io
import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pyhmmer import easel, hmmer, plan7

import malleus

#: Runs a job to its end, and gives its results.
Run = Callable[[], Iterable[object]]


def command(arguments: argparse.Namespace, is_result: Callable[[bytes], bool], *words: str | Path) -> Run:
    line = [arguments.malleus, "--quiet", f"--threads={arguments.threads}", *words]
    return lambda: filter(is_result, io.BytesIO(subprocess.check_output(line)))


def peer_inputs(profiles: Path, targets: Path) -> tuple[list[plan7.HMM], Any]:
    with plan7.HMMFile(profiles) as file:
        queries = list(file)
    with easel.SequenceFile(targets, digital=True, alphabet=queries[0].alphabet) as sequences:
        return queries, sequences.read_block()


def peer_search(paths: list[Path], threads: int, **options: Any) -> Any:
    return list(hmmer.hmmsearch(*peer_inputs(*paths), cpus=threads, **options))


def search(arguments: argparse.Namespace, paths: list[Path], threads: int) -> tuple[Run, Run, Run]:
    """Counts the pairs of a profile and a target, up to HMMER's usual E-value."""

    def package() -> Iterable[object]:
        hits = list(malleus.search(paths[0], paths[1], evalue=10, threads=threads))
        return (hit for hit in hits if hit.domain == 1)

    return (
        package,
        command(arguments, lambda row: row.split(b"\t")[7] == b"1", "search", "-E", "10", *paths),
        lambda: (hit for hits in peer_search(paths, threads) for hit in hits.reported),
    )


def score(arguments: argparse.Namespace, paths: list[Path], threads: int) -> tuple[Run, Run, Run]:
    unfiltered = {"F1": 1.0, "F2": 1.0, "F3": 1.0, "bias_filter": False}
    return (
        lambda: list(malleus.score(paths[0], paths[1], threads=threads)),
        command(arguments, lambda row: not row.startswith(b"sequence\t"), "score", *paths),
        lambda: range(sum(hits.searched_sequences for hits in peer_search(paths, threads, **unfiltered))),
    )


def align(arguments: argparse.Namespace, paths: list[Path], threads: int) -> tuple[Run, Run, Run]:
    def peer() -> Iterable[object]:
        [profile], sequences = peer_inputs(*paths)
        return list(hmmer.hmmalign(profile, sequences, cpus=threads).names)

    return (
        lambda: list(malleus.align(paths[0], paths[1], confidence=False, threads=threads)),
        command(arguments, lambda row: row.startswith(b">"), "align", "--format=a3m", *paths),
        peer,
    )


def build(arguments: argparse.Namespace, paths: list[Path], threads: int) -> tuple[Run, Run, Run]:
    """pyhmmer builds on one thread."""

    def peer() -> Iterable[object]:
        with easel.MSAFile(paths[0], digital=True) as file:
            builder, background = plan7.Builder(file.alphabet), plan7.Background(file.alphabet)
            return [builder.build_msa(alignment, background) for alignment in file]

    return (
        lambda: list(malleus.Library(paths[0], threads=threads)),
        command(arguments, lambda row: row == b"//\n", "build", *paths),
        peer,
    )


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(run: Run) -> tuple[float, float, int]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    results = run()
    return time.perf_counter() - wall, cpu_seconds() - cpu, sum(1 for _ in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", nargs=2, type=Path, metavar=("PROFILES", "PROTEINS"))
    parser.add_argument("--score", nargs=2, type=Path, metavar=("PROFILES", "PROTEINS"))
    parser.add_argument("--align", nargs=2, type=Path, metavar=("PROFILE", "FASTA"))
    parser.add_argument("--build", nargs=1, type=Path, metavar="STOCKHOLM")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=5)
    binary = os.environ.get("MALLEUS", Path(__file__).parents[1] / "target/release/malleus")
    parser.add_argument("--malleus", default=binary, help="the binary (default: %(default)s)")
    arguments = parser.parse_args()
    jobs = [(job, paths) for job in (search, score, align, build) if (paths := vars(arguments)[job.__name__])]
    if not jobs:
        parser.error("give the files of at least one job")

    print("job\tmeasure\tpackage\tcommand\tpyhmmer\tpackage/command\tpyhmmer/package")
    for job, paths in jobs:
        runs = job(arguments, paths, arguments.threads)
        turns = [[measure(run) for run in runs] for _ in range(arguments.runs)]
        best = [[min(figures) for figures in zip(*own, strict=True)] for own in zip(*turns, strict=True)]
        for name, (ours, line, peer) in zip(("wall", "cpu", "results"), zip(*best, strict=True), strict=True):
            ratios = (ours / line, peer / ours) if line and ours else ()
            figures = [round(figure, 3) for figure in (ours, line, peer, *ratios)]
            print(job.__name__, name, *figures, sep="\t", flush=True)


if __name__ == "__main__":
    main()
