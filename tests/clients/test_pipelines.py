"""Real pipelines give the same annotations through our links."""

import shutil

import pytest
from conftest import Side


def features(gff: str) -> list[list[str]]:
    return [row.split("\t") for row in gff.split("##FASTA")[0].splitlines() if not row.startswith("#")]


def test_barrnap_finds_the_same_ribosomal_genes(sides: tuple[Side, Side]) -> None:
    theirs, ours = (features(side.run("barrnap --quiet genome.fa")) for side in sides)
    # Debian's barrnap has the 5S and 16S profiles, and others have the 23S too.
    assert len(theirs) in (15, 22)
    assert [row[:5] + row[6:] for row in ours] == [row[:5] + row[6:] for row in theirs]
    assert [float(row[5]) for row in ours] == pytest.approx([float(row[5]) for row in theirs], rel=0.2, abs=0)


@pytest.mark.skipif(shutil.which("prokka") is None, reason="Prokka is a large install")
def test_prokka_names_the_same_products(sides: tuple[Side, Side]) -> None:
    # Prokka insists on a BLAST database, and Debian ships none.
    core = "db/kingdom/Bacteria/sprot"
    setup = f"mkdir -p {core.rpartition('/')[0]}; makeblastdb -dbtype prot -in hemoglobins.fa -out {core}"
    line = (
        "prokka --quiet --cpus 2 --notrna --dbdir db --hmms $PWD/pfam.hmm --outdir out --prefix x contigs.fa"
    )
    theirs, ours = (features(side.run(f"{setup} >&2 && {line} && cat out/x.gff")) for side in sides)
    assert sum("protein motif" in row[8] for row in theirs) >= 3
    # The sixth column is an E-value.
    assert [row[:5] + row[6:] for row in ours] == [row[:5] + row[6:] for row in theirs]
