"""The package is held to the command line, whose binary MALLEUS names."""

import os
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from Bio import SeqIO
from Bio.Data import CodonTable

import malleus

ROOT = Path(__file__).parents[2]

Cli = Callable[..., str]
Files = dict[str, Path]


@pytest.fixture(autouse=True)
def in_fixtures(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT / "fixtures")


@pytest.fixture(scope="session")
def cli() -> Cli:
    """Runs a command, with keywords as its options, and gives its output or else its error."""
    binary = Path(os.environ.get("MALLEUS", ROOT / "target/debug/malleus")).resolve()

    def run(*words: str | Path, **options: object) -> str:
        flags = [f"--{k.replace('_', '-')}" + ("" if v is True else f"={v}") for k, v in options.items()]
        done = subprocess.run([binary, "-q", *words, *flags], capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return done.stderr.removeprefix("malleus: error: ").rstrip("\n") if done.returncode else done.stdout

    return run


@pytest.fixture(scope="session")
def globin() -> malleus.Profile:
    return malleus.Profile.build(ROOT / "fixtures/globins.afa")


@pytest.fixture(scope="session")
def proteins() -> dict[str, str]:
    return {record.id: str(record.seq) for record in SeqIO.parse(ROOT / "fixtures/hemoglobins.fa", "fasta")}


@pytest.fixture(scope="session")
def files(
    tmp_path_factory: pytest.TempPathFactory, globin: malleus.Profile, proteins: dict[str, str]
) -> Files:
    """Paths by name: two profiles with cutoffs, proteins of both families, and genes on both strands."""
    folder, clean = tmp_path_factory.mktemp("files"), ROOT / "fixtures/inputs/clean"
    toy = malleus.Profile.read(clean / "protein.hmm")
    both = [globin.replace(accession="PF00042.25", ga=(150, 140.5)), toy.replace(ga=20)]
    malleus.Library(both).write(folder / "both.hmm")

    chance, codons = random.Random(1), CodonTable.unambiguous_dna_by_id[1].back_table
    twice = proteins["HBB_HUMAN"] + "GSGSGS" + proteins["MYG_HORSE"][:70]
    mixed = {**proteins, "twice": twice, "noise": "".join(chance.choices("ACDEFGHIKLMNPQRSTVWY", k=90))}
    text = "".join(f">{name} a protein\n{residues}\n" for name, residues in mixed.items())
    (folder / "mixed.fa").write_text(text + (clean / "protein.fa").read_text())

    with (folder / "genes.fa").open("w") as out:
        for number, name in enumerate(list(proteins)[:4]):
            gene = "C" * number + "".join(codons[acid] for acid in proteins[name])
            opposite = gene[::-1].translate(str.maketrans("ACGT", "TGCA"))
            out.write(f">{name}\n{opposite if number % 2 else gene}\n")
    return {path.name: path for path in [*folder.iterdir(), *clean.iterdir()]}
