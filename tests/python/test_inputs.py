"""Sequences mean the same however they are handed over."""

import csv
import gzip
import io
import logging
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from Bio import AlignIO, SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from conftest import Cli, Files

import malleus

FILE = "hemoglobins.fa"
INPUTS = Path(__file__).parents[2] / "fixtures/inputs"

FORMS: dict[str, Callable[[dict[str, str]], Any]] = {
    "Path": lambda _: Path(FILE),
    "text": lambda _: Path(FILE).read_text(),
    "gzipped bytes": lambda _: gzip.compress(Path(FILE).read_bytes()),
    "text file": lambda _: io.StringIO(Path(FILE).read_text()),
    "binary file": lambda _: io.BytesIO(Path(FILE).read_bytes()),
    "dict": lambda proteins: proteins,
    "pairs": lambda proteins: list(proteins.items()),
    "generated pairs of bytes": lambda proteins: ((name, text.encode()) for name, text in proteins.items()),
    "pairs with Seq": lambda proteins: [(name, Seq(text)) for name, text in proteins.items()],
    "SeqIO.parse": lambda _: SeqIO.parse(FILE, "fasta"),
    "SeqIO.to_dict": lambda _: SeqIO.to_dict(SeqIO.parse(FILE, "fasta")),
    "records": lambda proteins: [SeqRecord(Seq(text), name) for name, text in proteins.items()],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_hits(globin: malleus.Profile, proteins: dict[str, str], form: str) -> None:
    assert malleus.search(globin, FORMS[form](proteins)) == malleus.search(globin, FILE)


def test_a_single_sequence_needs_no_list(globin: malleus.Profile, proteins: dict[str, str]) -> None:
    name, text = next(iter(proteins.items()))
    expected = malleus.score(globin, FILE)[0]
    for named in (name, text), malleus.Record(name, text), SeqRecord(Seq(text), name):
        assert list(malleus.score(globin, named)) == [expected]
    for bare in text, text.lower(), Seq(text), [text]:
        assert list(malleus.score(globin, bare)) == [expected._replace(sequence="seq1")]


def test_files_and_records_keep_their_order(globin: malleus.Profile, proteins: dict[str, str]) -> None:
    scores = malleus.score(globin, [("first", "MKVLE"), FILE, "MKVLE", Path(FILE)])
    assert [score.sequence for score in scores] == ["first", *proteins, "seq3", *proteins]


def test_a_file_name_is_not_taken_for_a_peptide(
    globin: malleus.Profile, proteins: dict[str, str], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "READS").write_text(Path(FILE).read_text())
    monkeypatch.chdir(tmp_path)
    assert len(malleus.score(globin, "READS")) == len(proteins)
    with pytest.raises(FileNotFoundError):
        malleus.score(globin, "proteins")
    with pytest.raises(malleus.UsageError, match="two sequences, or a name"):
        malleus.score(globin, ("HBA", "MKVLE"))


def test_records_keep_descriptions_and_qualities(files: Files) -> None:
    path = "inputs/sequences/reads.fastq"
    assert malleus.search(files["dna.hmm"], SeqIO.parse(path, "fastq")) == malleus.search(
        files["dna.hmm"], path
    )
    read = next(SeqIO.parse(path, "fastq"))
    for quality in 2, 41, 45, 93:
        read.letter_annotations["phred_quality"] = [quality] * len(read)
        line = malleus.align(files["dna.hmm"], read).format("sam").splitlines()[-1]
        assert line.split("\t")[10] == chr(33 + quality) * len(read)


def test_an_alignment_in_any_form_builds_the_same_profile(globin: malleus.Profile) -> None:
    rows = AlignIO.read("globins.afa", "fasta")
    for form in rows, [str(row.seq) for row in rows], format(rows, "clustal"):
        assert malleus.Profile.build(form, name="globins") == globin


def test_a_result_is_an_input(cli: Cli, globin: malleus.Profile, tmp_path: Path) -> None:
    alignment = malleus.align(globin, FILE)
    alignment.write(path := tmp_path / "rows.sto")
    assert malleus.Profile.build(alignment).format() == cli("build", path)
    assert malleus.search(alignment, alignment) == malleus.search(path, FILE)
    assert len(malleus.align(globin, FILE, add_to=alignment)) == 2 * len(alignment)


def test_a_record_cannot_forge_another(globin: malleus.Profile) -> None:
    assert [score.sequence for score in malleus.score(globin, {"a\n>b\rMKV": "MKVLE"})] == ["a"]
    for residues in "MKV\n>b\nMKV", ";MKV":
        with pytest.raises(malleus.InputError, match=r"record 'a': the character '.' is not a residue"):
            malleus.score(globin, {"a": residues})


def cases() -> list[Any]:
    with (INPUTS / "cases.tsv").open() as table:
        return [pytest.param(case, id=case["file"]) for case in csv.DictReader(table, delimiter="\t")]


@pytest.mark.filterwarnings("ignore::malleus.MalleusWarning")
@pytest.mark.parametrize("case", cases())
def test_every_input_case_has_the_result_or_message_of_the_command_line(
    cli: Cli, case: dict[str, str]
) -> None:
    file, reference = INPUTS / case["file"], INPUTS / case["reference"]
    calls: dict[str, tuple[Any, ...]] = {
        "sequences": (malleus.align, "align", reference.with_suffix(".hmm"), file),
        "profile": (malleus.score, "score", file, reference.with_suffix(".fa")),
        "alignment": (malleus.Profile.build, "build", file),
    }
    job, command, *paths = calls[case["role"]]
    try:
        outcome = job(*paths).format()
    except malleus.InputError as error:
        outcome = str(error)
    assert outcome == cli(command, *paths)


def test_warnings_point_at_the_caller_and_notes_are_logged(
    globin: malleus.Profile, files: Files, caplog: pytest.LogCaptureFixture
) -> None:
    with pytest.warns(malleus.MalleusWarning, match="empty-file.fa holds no sequences") as caught:
        assert not malleus.search(globin, "inputs/sequences/empty-file.fa")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(), pytest.raises(malleus.MalleusWarning, match="query none is empty"):
        warnings.simplefilter("error")
        malleus.search({"none": "", "some": "MKVLE"}, FILE)
    with caplog.at_level(logging.INFO, "malleus"):
        malleus.search(globin, files["genes.fa"])
    assert "translating in six frames" in caplog.text


def test_biopython_and_pandas_are_optional() -> None:
    script = f"""
import sys
sys.modules.update(Bio=None, pandas=None, numpy=None)
import malleus
print(len(malleus.search("globins.afa", {FILE!r}).to_dict()["target"]))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "10\n"
