"""Each keyword does what its option does, and each format has the command line's bytes."""

import gzip
import inspect
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import pytest
from conftest import Cli, Files

import malleus
from malleus import _choices

READS = "inputs/sequences/reads.fastq.gz"


def named(cases: Iterable[tuple[str, str, object]]) -> list[Any]:
    return [pytest.param(*case, id=" ".join(map(str, case))) for case in cases]


SEARCHES = [
    ("both.hmm", "mixed.fa", {}),
    ("both.hmm", "mixed.fa", {"evalue": 1e-45}),
    ("both.hmm", "mixed.fa", {"bits": 170}),
    ("both.hmm", "mixed.fa", {"cutoff": "ga"}),
    ("both.hmm", "mixed.fa", {"cutoff": "tc", "bits": 170}),
    ("both.hmm", "mixed.fa", {"domain_evalue": 1e-30}),
    ("both.hmm", "mixed.fa", {"space": 1e6}),
    ("both.hmm", "mixed.fa", {"max_hits": 2}),
    ("both.hmm", "mixed.fa", {"best": True}),
    ("both.hmm", "mixed.fa", {"max": True, "evalue": 100, "seed": 7}),
    ("both.hmm", "genes.fa", {}),
    ("both.hmm", "genes.fa", {"strand": "minus", "genetic_code": 2}),
    ("dna.hmm", READS, {"phred": 33}),
    ("dna.sto", "dna.fa", {"match_columns": "marked", "transitions": "nine"}),
    ("globins.afa", "mixed.fa", {"query_is": "sequences", "max_hits": 1}),
    ("protein.fa", "mixed.fa", {"matrix": "pam120"}),
    ("protein.fa", "mixed.fa", {"rounds": 3, "include_evalue": 1e-8}),
    ("dna.fa", "dna.fa", {"alphabet": "protein", "threads": 3}),
]


@pytest.mark.parametrize(("queries", "targets", "options"), named(SEARCHES))
def test_search_options(
    cli: Cli, files: Files, tmp_path: Path, queries: str, targets: str, options: dict[str, Any]
) -> None:
    paths = files.get(queries, queries), files.get(targets, targets)
    hits = malleus.search(*paths, **options)
    assert hits
    assert hits.format() == cli("search", *paths, **options, alignment=tmp_path / "hits.sto")
    assert (
        "".join(one.format("stockholm") for one in hits.alignments()) == (tmp_path / "hits.sto").read_text()
    )


ALIGNMENTS = [
    ("globins.afa", "mixed.fa", {}),
    ("both.hmm", "mixed.fa", {"name": "PF00042", "mode": "local"}),
    ("globins.afa", "mixed.fa", {"decode": "viterbi", "full": True, "force": True}),
    ("globins.afa", "mixed.fa", {"sample": 3, "seed": 5}),
    ("globins.afa", "mixed.fa", {"min_bits": 50, "add_to": "globins.afa"}),
    ("globins.afa", "genes.fa", {}),
    ("globins.afa", "genes.fa", {"codons": True, "strand": "plus", "genetic_code": 2}),
    ("dna.hmm", READS, {"mode": "read", "phred": 33}),
]


@pytest.mark.parametrize(("profile", "sequences", "options"), named(ALIGNMENTS))
def test_align_options(cli: Cli, files: Files, profile: str, sequences: str, options: dict[str, Any]) -> None:
    paths = files.get(profile, profile), files.get(sequences, sequences)
    assert malleus.align(*paths, **options).format("stockholm") == cli(
        "align", *paths, **options, format="stockholm"
    )


@pytest.mark.parametrize("options", [{}, {"best": True}, {"name": "globins"}, {"strand": "plus"}], ids=str)
@pytest.mark.parametrize("format", get_args(_choices.TableFormat))
def test_score_options(cli: Cli, files: Files, options: dict[str, Any], format: Any) -> None:
    paths = files["both.hmm"], files["genes.fa"]
    assert malleus.score(*paths, **options).format(format) == cli("score", *paths, **options, format=format)


@pytest.mark.parametrize(
    "options", [{}, {"method": "viterbi", "transitions": "nine", "name": "x", "seed": 3}], ids=str
)
def test_train_options(cli: Cli, files: Files, tmp_path: Path, options: dict[str, Any]) -> None:
    profile, alignment = malleus.train(files["protein.fa"], **options)
    printed = cli("train", files["protein.fa"], **options, format="json", alignment=tmp_path / "rows.sto")
    assert profile.format("json") == printed
    assert alignment.format("stockholm") == (tmp_path / "rows.sto").read_text()
    assert malleus.Profile.train(files["protein.fa"], **options) == profile


def test_training_refines_a_profile(cli: Cli, files: Files) -> None:
    printed = cli("train", files["protein.fa"], "--from", files["protein.hmm"])
    for start in files["protein.hmm"], malleus.Profile.read(files["protein.hmm"]):
        assert malleus.Profile.train(files["protein.fa"], start=start).format() == printed


@pytest.mark.parametrize("job", ["search", "align", "score", "train"])
def test_keywords_have_the_defaults_of_the_options(cli: Cli, job: str) -> None:
    entries = re.split(r"\n(?= +(?:-\w, )?--)", cli(job, "-h"))
    found = (re.search(r"--([\w-]+).*\[default:\s+([\w.-]+)\]", entry, re.DOTALL) for entry in entries)
    theirs = {match[1].replace("-", "_"): match[2] for match in found if match}
    ours = inspect.signature(getattr(malleus, job)).parameters
    shared = [name for name in theirs if name in ours and ours[name].default is not None]
    assert len(shared) >= 3
    assert {name: str(ours[name].default) for name in shared} == {name: theirs[name] for name in shared}


@pytest.mark.parametrize("format", get_args(_choices.HitFormat))
@pytest.mark.parametrize("pair", [("both.hmm", "mixed.fa"), ("dna.hmm", "dna.fa")], ids=str)
def test_hit_formats(cli: Cli, files: Files, tmp_path: Path, pair: tuple[str, str], format: Any) -> None:
    paths, table = [files[name] for name in pair], tmp_path / "table"
    printed = cli("search", *paths, **({format: table} if format.endswith("tblout") else {"format": format}))
    assert malleus.search(*paths).format(format) == (table.read_text() if table.exists() else printed)


@pytest.mark.parametrize("format", get_args(_choices.AlignmentFormat))
def test_alignment_formats(cli: Cli, files: Files, format: Any) -> None:
    assert malleus.align(files["dna.hmm"], READS).format(format) == cli(
        "align", files["dna.hmm"], READS, format=format
    )


def test_alignment_styles(cli: Cli, globin: malleus.Profile) -> None:
    paths = "globins.afa", "hemoglobins.fa"
    alignment = malleus.align(globin, paths[1])
    assert str(alignment) == cli("align", *paths)
    assert alignment.format(trim=True, names=False) == cli("align", *paths, "--trim", "--no-names")
    assert alignment.format("fasta", match_only=True) == cli("align", *paths, "--match-only", "-f", "fasta")


def test_a_name_picks_format_and_compression(globin: malleus.Profile, tmp_path: Path) -> None:
    hits, alignment = malleus.search(globin, "hemoglobins.fa"), malleus.align(globin, "hemoglobins.fa")
    scores = malleus.score(globin, "hemoglobins.fa")
    results: list[Any] = [hits, alignment, scores, globin]
    for result, format in zip(results, ["gff", "a3m", "jsonl", "json"], strict=True):
        result.write(tmp_path / f"out.{format}.gz")
        text, binary = io.StringIO(), io.BytesIO()
        result.write(text, format)
        result.write(binary, format)
        assert gzip.decompress((tmp_path / f"out.{format}.gz").read_bytes()) == binary.getvalue()
        assert text.getvalue() == result.format(format) == binary.getvalue().decode()
