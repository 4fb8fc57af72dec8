"""Biopython and BioPerl get the same hits from us as from HMMER."""

import re
from pathlib import Path
from typing import Any

import pytest
from Bio import AlignIO, SearchIO
from conftest import Side

SURE = 1e-3
Hits = dict[tuple[str, str], Any]


def parsed(path: Path, kind: str) -> Hits:
    results = SearchIO.parse(path, kind)
    return {(query.id, hit.id): hit for query in results for hit in query}


def places(domain: Any) -> tuple[int, ...]:
    return (*domain.query_range, *domain.hit_range)


def has_twin(domain: Any, hit: Any) -> bool:
    return any(
        abs(domain.bitscore - other.bitscore) <= 0.5
        and all(abs(a - b) <= 2 for a, b in zip(places(domain), places(other), strict=True))
        for other in hit
    )


def on_the_verge(hits: Hits, library: Path, line: str) -> set[tuple[str, str]]:
    """The targets that half a bit, by which scores may differ, would put below a curated cutoff."""
    tag = re.search(r"--cut_(\w+)", line)
    if not tag:
        return set()
    entry = rf"^NAME +(\S+).*?^{tag[1].upper()} +(\S+)"
    cutoffs = dict(re.findall(entry, library.read_text(), re.MULTILINE | re.DOTALL))
    profile = 1 if line.startswith("hmmscan") else 0
    return {pair for pair, hit in hits.items() if hit.bitscore < float(cutoffs[pair[profile]]) + 0.5}


def assert_same(theirs: Hits, ours: Hits, excused: set[tuple[str, str]], output: str) -> None:
    sure = [pair for pair, hit in theirs.items() if hit.evalue <= SURE and pair not in excused]
    assert len(sure) >= 10
    # The table of domains lacks a target whose domains fall short, which counts against the domains.
    if output != "domains":
        assert [(pair, theirs[pair].bitscore) for pair in sure if pair not in ours] == []
    close = [
        pair for pair in sure if pair in ours and abs(theirs[pair].bitscore - ours[pair].bitscore) <= 0.5
    ]
    assert len(close) >= 0.98 * len(sure)
    assert all(0.6 < ours[pair].evalue / theirs[pair].evalue < 1.6 for pair in close if theirs[pair].evalue)
    assert sum(hit.evalue <= SURE and pair not in theirs for pair, hit in ours.items()) <= 0.02 * len(sure)
    if output != "targets":
        domains = [(domain, pair) for pair in sure for domain in theirs[pair] if domain.evalue <= SURE]
        assert sum(has_twin(domain, ours.get(pair, [])) for domain, pair in domains) >= 0.92 * len(domains)


@pytest.mark.parametrize(
    "line",
    [
        "hmmsearch pfam.hmm some.fa",
        "hmmsearch --cut_ga --noali --notextw pfam.hmm some.fa",
        "hmmsearch -T 15 --domT 12 -Z 1e4 --domZ 50 --nonull2 pfam.hmm some.fa",
        "hmmsearch --nobias --F1 0.05 --F3 1e-4 pfam.hmm some.fa",
        "hmmsearch rrna.hmm reads.fa",
        "hmmscan pfam.hmm some.fa",
        "hmmscan --cut_tc pfam.hmm some.fa",
        "hmmscan rrna.hmm reads.fa",
        "phmmer few.fa proteome.fa",
        "phmmer --mx BLOSUM45 --popen 0.05 --pextend 0.5 few.fa proteome.fa",
    ],
)
def test_searchio_reads_the_report_and_both_tables(sides: tuple[Side, Side], line: str) -> None:
    program, rest = line.split(" ", 1)
    for side in sides:
        side.run(f"{program} -o report --tblout targets --domtblout domains {rest}")
    for name, kind in [
        ("report", "hmmer3-text"),
        ("targets", "hmmer3-tab"),
        ("domains", f"{program}3-domtab"),
    ]:
        theirs, ours = (parsed(side.folder / name, kind) for side in sides)
        excused = on_the_verge(theirs, sides[0].folder / "pfam.hmm", line)
        assert_same(theirs, ours, excused, name)
    theirs_asked, ours_asked = (
        [
            (query.id, query.seq_len, query.description)
            for query in SearchIO.parse(side.folder / "report", "hmmer3-text")
        ]
        for side in sides
    )
    assert theirs_asked == ours_asked


@pytest.mark.parametrize(
    "line",
    [
        "hmmscan --acc pfam.hmm some.fa",
        "phmmer few.fa proteome.fa",
        "nhmmer rrna.hmm contigs.fa",
        "nhmmscan rrna.hmm contigs.fa",
    ],
)
def test_the_report_is_hmmers_line_for_line(sides: tuple[Side, Side], line: str) -> None:
    """Most lines are the same bytes; the others differ in a last digit or in a doubtful residue."""
    uncounted = ("#", "Passed", "Residues passing", "Total number")
    theirs, ours = (
        [row for row in side.run(line).splitlines() if not row.startswith(uncounted)] for side in sides
    )
    assert abs(len(ours) - len(theirs)) <= 0.03 * len(theirs)
    assert len(set(theirs) & set(ours)) >= 0.8 * len(set(theirs))


@pytest.mark.parametrize(
    "line",
    [
        "nhmmer rrna.hmm genome.fa",
        "nhmmer -Z 3 --w_length 5000 --crick rrna.hmm contigs.fa",
        "nhmmscan rrna.hmm contigs.fa",
    ],
)
def test_hits_in_dna_are_the_same(sides: tuple[Side, Side], line: str) -> None:
    program, rest = line.split(" ", 1)
    tables = (side.run(f"{program} -E 1e-5 -o /dev/null --tblout /dev/stdout {rest}") for side in sides)
    theirs, ours = (
        sorted(
            (row.split() for row in table.splitlines() if not row.startswith("#")),
            key=lambda row: (row[:4], int(row[6])),
        )
        for table in tables
    )
    assert len(theirs) >= 3
    for their, our in zip(theirs, ours, strict=True):
        assert their[:4] + their[10:12] + their[15:] == our[:4] + our[10:12] + our[15:]
        assert [int(place) for place in our[4:8]] == pytest.approx(
            [int(place) for place in their[4:8]], abs=2
        )
        assert float(our[13]) == pytest.approx(float(their[13]), abs=1, rel=0.01)
        assert float(our[12]) == pytest.approx(float(their[12]), rel=0.6, abs=1e-100)


def test_jackhmmer_includes_the_same_targets(sides: tuple[Side, Side]) -> None:
    for side in sides:
        side.run("jackhmmer -N 3 -o report -A hits.sto --tblout targets few.fa proteome.fa")
    theirs, ours = (
        {pair for pair, hit in parsed(side.folder / "targets", "hmmer3-tab").items() if hit.evalue <= SURE}
        for side in sides
    )
    assert len(theirs & ours) >= 0.95 * len(theirs | ours)
    theirs_first, ours_first = (
        [
            (rows[0].id, str(rows[0].seq).replace("-", ""))
            for rows in AlignIO.parse(side.folder / "hits.sto", "stockholm")
        ]
        for side in sides
    )
    assert theirs_first == ours_first


def test_a_saved_alignment_has_the_same_rows(sides: tuple[Side, Side]) -> None:
    for side in sides:
        side.run("hmmsearch --cut_ga -o /dev/null -A hits.sto pfam.hmm some.fa")
    theirs, ours = (
        {
            (row.id, row.description, str(row.seq).replace("-", ""))
            for rows in AlignIO.parse(side.folder / "hits.sto", "stockholm")
            for row in rows
        }
        for side in sides
    )
    assert len(theirs & ours) >= 0.92 * len(theirs | ours)


def test_bioperl_reads_hmmscan(sides: tuple[Side, Side]) -> None:
    script = Path(__file__).with_name("domains.pl")
    theirs, ours = (
        set(side.run(f"hmmscan --cut_ga pfam.hmm some.fa | perl {script}").splitlines()) for side in sides
    )
    assert len(theirs) >= 50
    assert len(theirs & ours) >= 0.92 * len(theirs | ours)


def test_each_side_scans_the_library_that_the_other_pressed(sides: tuple[Side, Side]) -> None:
    for side, other in (sides, sides[::-1]):
        own, crossed = (
            side.run(f"hmmscan -o /dev/null --domtblout /dev/stdout {library} some.fa | grep -v '^#'")
            for library in ("pfam.hmm", other.folder / "pfam.hmm")
        )
        assert [row.split()[:6] for row in own.splitlines()] == [
            row.split()[:6] for row in crossed.splitlines()
        ]
