"""Runs HMMER's programs and their clients twice: as installed, and through our links.

MALLEUS names the binary, and MALLEUS_DATA the folder of public profiles, proteins and genomes.
"""

import gzip
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[2] / "fixtures"


@dataclass
class Side:
    """A folder with the inputs, and the PATH that picks HMMER or Malleus."""

    folder: Path
    path: str

    def run(self, line: str) -> str:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=self.folder,
            env={**os.environ, "PATH": self.path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        return done.stdout


def unpacked(name: str) -> str:
    return gzip.decompress((Path(os.environ["MALLEUS_DATA"]) / name).read_bytes()).decode()


def every(step: int, fasta: str) -> str:
    return "".join(f">{record.rstrip()}\n" for record in f"\n{fasta}".split("\n>")[1::step])


def inputs() -> dict[str, str]:
    proteome, genome = unpacked("proteins/ecoli_k12.faa.gz"), unpacked("genomes/ecoli_k12.fna.gz")
    bases = "".join(genome.splitlines()[1:])
    reads = [f">read{at}\n{bases[at : at + 400]}\n" for at in range(220_000, 232_000, 150)]
    return {
        "pfam.hmm": "//\n".join([*unpacked("profiles/pfam35_2000.hmm.gz").split("//\n")[:-1:10], ""]),
        "rrna.hmm": unpacked("profiles/rrna_bac.hmm.gz"),
        "proteome.fa": proteome,
        "some.fa": every(5, unpacked("proteins/uniprot_20k.faa.gz")),
        "few.fa": every(400, proteome),
        "genome.fa": genome,
        "contigs.fa": f">one first\n{bases[200_000:300_000]}\n>two\n{bases[2_700_000:2_750_000]}\n",
        "reads.fa": "".join(reads),
        **{name: (FIXTURES / name).read_text() for name in ("globins.afa", "hemoglobins.fa")},
    }


@pytest.fixture(scope="session")
def sides(tmp_path_factory: pytest.TempPathFactory) -> tuple[Side, Side]:
    """HMMER's side, then ours. Each has pressed its own libraries."""
    links, path = tmp_path_factory.mktemp("links"), os.environ["PATH"]
    subprocess.run([os.environ["MALLEUS"], "link-hmmer", links], check=True)
    theirs = Side(tmp_path_factory.mktemp("hmmer"), path)
    ours = Side(tmp_path_factory.mktemp("malleus"), f"{links}{os.pathsep}{path}")
    files = inputs()
    for side in (theirs, ours):
        for name, text in files.items():
            (side.folder / name).write_text(text)
        side.run("hmmpress pfam.hmm && hmmpress rrna.hmm")
    assert "Malleus" in ours.run("hmmscan -h")
    assert "Malleus" not in theirs.run("hmmscan -h")
    return theirs, ours
