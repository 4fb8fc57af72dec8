"""The programs that do not search give what HMMER's give."""

import math
from collections import Counter
from io import StringIO

import pytest
from Bio import AlignIO, SeqIO
from conftest import Side


def probabilities(profile: str) -> list[float]:
    """Every number of a profile, but for those of the delete states that neither end has."""
    lines = [line.split() for line in profile.split("\nHMM ")[1].splitlines()[2:-1]]
    lines[2], lines[-1] = lines[2][:5], lines[-1][:5]
    words = (word for line in lines for word in line if word == "*" or "." in word)
    return [0.0 if word == "*" else math.exp(-float(word)) for word in words]


def uncommented(text: str) -> list[str]:
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--amino --informat afa -n named",
        "--ere 0.8 --symfrac 0.0",
        "--symfrac 0.8 --fragthresh 0",
        "--wnone --enone",
        "--eset 3 --plaplace",
        "--pnone --enone",
        "--esigma 200 --maxinsertlen 5",
    ],
)
def test_hmmbuild_estimates_the_same_profile(sides: tuple[Side, Side], options: str) -> None:
    summaries = [
        uncommented(side.run(f"hmmbuild {options} built.hmm globins.afa"))[0].split() for side in sides
    ]
    assert summaries[0][:5] == summaries[1][:5]
    theirs, ours = ((side.folder / "built.hmm").read_text() for side in sides)
    assert probabilities(ours) == pytest.approx(probabilities(theirs), abs=0.01)
    for tag in ("NAME", "LENG", "NSEQ", "CKSUM", "MAP", "CONS"):
        assert [line for line in ours.splitlines() if line.startswith(tag)] == [
            line for line in theirs.splitlines() if line.startswith(tag)
        ]


def test_hmmbuild_takes_one_sequence_by_its_matrix(sides: tuple[Side, Side]) -> None:
    line = "awk '/^>/{n++} n==1' hemoglobins.fa >one.fa; hmmbuild --singlemx --popen 0.1 one.hmm one.fa"
    theirs, ours = (side.run(f"{line} >/dev/null; cat one.hmm") for side in sides)
    assert probabilities(ours) == pytest.approx(probabilities(theirs), abs=0.002)


def test_hmmbuild_saves_the_alignment_that_it_counted(sides: tuple[Side, Side]) -> None:
    for side in sides:
        side.run(
            "hmmbuild -O saved.sto built.hmm globins.afa && hmmbuild --hand --wgiven again.hmm saved.sto"
        )
    theirs, ours = (AlignIO.read(side.folder / "saved.sto", "stockholm") for side in sides)
    assert [(row.id, str(row.seq)) for row in ours] == [(row.id, str(row.seq)) for row in theirs]
    theirs_again, ours_again = (probabilities((side.folder / "again.hmm").read_text()) for side in sides)
    assert ours_again == pytest.approx(theirs_again, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--trim --amino",
        "--mapali globins.afa",
        *(f"--outformat {name}" for name in ["Pfam", "A2M", "afa", "PSIBLAST", "selex", "phylip", "phylips"]),
    ],
)
def test_hmmalign_writes_the_same_text(sides: tuple[Side, Side], options: str) -> None:
    sides[0].run("hmmbuild globins.hmm globins.afa")
    line = f"hmmalign {options} {sides[0].folder}/globins.hmm hemoglobins.fa"
    theirs, ours = (side.run(line).splitlines() for side in sides)
    assert [len(row) for row in ours] == [len(row) for row in theirs]
    assert [row for row in ours if "PP" not in row] == [row for row in theirs if "PP" not in row]
    assert sum(a != b for a, b in zip("".join(theirs), "".join(ours), strict=True)) <= 0.01 * len(
        "".join(theirs)
    )


@pytest.mark.parametrize(
    "line",
    [
        "hmmfetch rrna.hmm 16S_rRNA",
        "grep ^ACC pfam.hmm | awk 'NR%9==0 {print $2}' | tac >keys; hmmfetch -f pfam.hmm keys",
        "cp pfam.hmm plain.hmm; hmmfetch --index plain.hmm; hmmfetch -f plain.hmm keys",
        "hmmconvert pfam.hmm",
        "hmmconvert -b rrna.hmm >binary; hmmconvert binary",
        "hmmemit -c pfam.hmm",
        "hmmemit -C --minl 0.2 --minu 0.6 pfam.hmm",
    ],
)
def test_profiles_come_out_the_same(sides: tuple[Side, Side], line: str) -> None:
    theirs, ours = (
        [row for row in side.run(line).splitlines() if not row.startswith("HMMER3")] for side in sides
    )
    assert len(theirs) > 100
    assert len(ours) == len(theirs)
    for their, our in zip(theirs, ours, strict=True):
        if their != our:
            assert [float(word) for word in our.split()[1:5]] == pytest.approx(
                [float(word) for word in their.split()[1:5]], abs=2e-5
            )


def test_hmmstat_gives_the_same_figures(sides: tuple[Side, Side]) -> None:
    theirs, ours = ([row.split() for row in uncommented(side.run("hmmstat pfam.hmm"))] for side in sides)
    assert [row[:6] for row in ours] == [row[:6] for row in theirs]
    figures = [[float(word) for row in rows for word in row[6:]] for rows in (theirs, ours)]
    assert figures[1] == pytest.approx(figures[0], abs=0.011)


@pytest.mark.parametrize("options", ["", "-p", "-p -L 50 --uniglocal", "-p -L 20 --unilocal", "-p --glocal"])
def test_hmmemit_draws_from_the_same_distribution(sides: tuple[Side, Side], options: str) -> None:
    sides[0].run("hmmbuild globins.hmm globins.afa")
    line = f"hmmemit -N 4000 --seed 1 {options} {sides[0].folder}/globins.hmm"
    theirs, ours = (list(SeqIO.parse(StringIO(side.run(line)), "fasta")) for side in sides)
    assert [record.id for record in ours] == [record.id for record in theirs]
    their_counts, our_counts = (
        Counter("".join(str(record.seq) for record in side)) for side in (theirs, ours)
    )
    assert dict(our_counts) == pytest.approx(dict(their_counts), rel=0.08)
