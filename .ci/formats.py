"""Checks that Malleus reads every file under a folder as Biopython or HMMER does.

Usage: formats.py MALLEUS FOLDER
"""

import io
import math
import re
import subprocess
import sys
import warnings
from pathlib import Path

from Bio import BiopythonParserWarning, SeqIO

# Letters of any alphabet can be aligned to a protein profile.
PROFILE = Path(__file__).parent.parent / "fixtures/inputs/clean/protein.hmm"

# Parts of files' names, the peer that reads such files, and its name for the format. The first fit counts.
READERS = [
    ((".hmm", ".h3m"), "profiles", ""),
    (("selex",), "hmmer", "selex"),
    (("psiblast",), "hmmer", "psiblast"),
    (("phylips",), "hmmer", "phylips"),
    (("phylip",), "hmmer", "phylip"),
    (("clustal.good",), "hmmer", "clustallike"),
    (("stockholm", ".sto", ".stk"), "hmmer", "stockholm"),
    ((".sth", ".seed"), "biopython", "stockholm"),
    (("sequential",), "biopython", "phylip-sequential"),
    (("interlaced",), "biopython", "phylip"),
    ((".aln",), "biopython", "clustal"),
    ((".msf",), "biopython", "msf"),
    ((".fastq",), "biopython", "fastq"),
    ((".gb", "genbank"), "biopython", "genbank"),
    (("embl",), "hmmer", "embl"),
    ((".txt", "uniprot", "DROME"), "hmmer", "uniprot"),
    (("",), "biopython", "fasta"),
]


def output(*words: object) -> str:
    command = [str(word) for word in words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def records(text: str, form: str = "fasta") -> list[tuple[str, str]]:
    """Each record's name and letters."""
    if form == "msf":
        # Biopython refuses a header whose length is not that of the rows.
        longest = max(map(int, re.findall(r"Len: *(\d+)", text)))
        text = re.sub(r"MSF: *\d+", f"MSF: {longest}", text)
    found = []
    for record in SeqIO.parse(io.StringIO(text), form):
        name = record.name if form == "genbank" else record.id
        found.append((name.replace(" ", "_"), re.sub("[^A-Z]", "", str(record.seq).upper())))
    return found


def profiles_agree(ours: str, theirs: str) -> bool:
    def labels(text: str) -> list[list[str]]:
        return [line.split() for line in text.splitlines() if line.startswith(("NAME", "LENG"))]

    def probabilities(text: str) -> list[float]:
        lines = [line for line in text.splitlines() if line.startswith(" ") and "COMPO" not in line]
        return [math.exp(-float(word)) for line in lines for word in line.split() if word[1:2] == "."]

    pairs = zip(probabilities(ours), probabilities(theirs), strict=True)
    return labels(ours) == labels(theirs) and max(abs(a - b) for a, b in pairs) < 1e-3


def agrees(malleus: str, file: Path) -> bool:
    peer, form = next(reader for parts, *reader in READERS if any(part in file.name for part in parts))
    if peer == "profiles":
        return profiles_agree(output(malleus, "show", file, "-f", "hmm"), output("hmmconvert", file))
    ours = records(output(malleus, "align", "-q", PROFILE, file, "--alphabet", "protein", "-f", "a3m"))
    if peer == "hmmer":
        theirs = records(output("hmmalign", "--informat", form, "--outformat", "afa", PROFILE, file))
    else:
        theirs = records(output("gzip", "-dcf", file), form)
    return bool(ours) and ours == theirs


def main() -> None:
    warnings.simplefilter("ignore", BiopythonParserWarning)
    malleus, folder = sys.argv[1:]
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    differing = [str(file) for file in files if not agrees(malleus, file)]
    print(f"{len(files) - len(differing)} of {len(files)} files agree", *differing, sep="\n")
    sys.exit(bool(differing) or not files)


if __name__ == "__main__":
    main()
