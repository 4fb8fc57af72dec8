"""The page of a search, against the same search's table."""

import html
import json
import random
import re
from typing import Any
from xml.etree import ElementTree

import pytest
from conftest import Folder
from playwright.sync_api import Locator, Page, expect

ACIDS = "ACDEFGHIKLMNPQRSTVWY"
CODONS = re.findall(r"\w+", "GCA TGC GAC GAA TTC GGA CAC ATC AAA CTG ATG AAC CCA CAA CGT AGC ACA GTA TGG TAC")


def table(folder: Folder, line: str) -> list[dict[str, Any]]:
    return [json.loads(row) for row in folder.run(f"{line} -f jsonl").splitlines()]


def targets(page: Page) -> list[str]:
    return page.locator(".opener").all_text_contents()


def sort_by(page: Page, heading: str) -> None:
    page.locator("th").get_by_text(heading, exact=True).click()


def hemoglobin(folder: Folder) -> str:
    return "".join((folder.path / "hemoglobins.fa").read_text().split(">")[1].splitlines()[1:])


def reverse_complement(bases: str) -> str:
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def target_lines(section: Locator) -> list[list[str]]:
    """The words of each block's line of residues."""
    expect(section).to_be_visible()
    return [block.splitlines()[2].split() for block in section.locator("pre").all_text_contents()]


def assert_to_scale(picture: Locator, rows: list[dict[str, Any]]) -> None:
    """Each domain covers its share of the target's line, and on DNA lies on its strand's side."""
    measure = "(paths) => paths.map((path) => path.getBBox()).map(({x, y, width}) => [x, width, y])"
    start, length, level = picture.locator("svg > path").evaluate_all(measure)[0]
    boxes = sorted(picture.locator("g path").evaluate_all(measure))
    for (x, width, y), row in zip(boxes, sorted(rows, key=lambda row: row["target_start"]), strict=True):
        ends = [
            start + length * end / row["target_length"]
            for end in (row["target_start"] - 1, row["target_end"])
        ]
        assert [x, x + width] == pytest.approx(ends, abs=1.1)
        assert row["strand"] == "." or (y < level) == (row["strand"] == "+")


def test_hits_sort_and_filter(folder: Folder) -> None:
    line = "search globins.afa hemoglobins.fa"
    rows, page = table(folder, line), folder.open(line)
    assert targets(page) == [row["target"] for row in rows]
    sort_by(page, "E-value")
    assert targets(page) == [row["target"] for row in reversed(rows)]
    expect(page.locator("th[aria-sort=descending]")).to_have_text("E-value")
    sort_by(page, "Identity")
    assert targets(page) == [row["target"] for row in sorted(rows, key=lambda row: -row["identity"])]
    sort_by(page, "Target")
    assert [name[:3] for name in targets(page)] == sorted(row["target"][:3] for row in rows)

    page.fill("#find", "human hb")
    assert targets(page) == ["HBA_HUMAN", "HBB_HUMAN"]
    page.fill("#find", "")
    page.fill("#evalue", str(rows[2]["evalue"]))
    assert set(targets(page)) == {row["target"] for row in rows[:3]}
    page.fill("#evalue", "1e-")
    expect(page.locator("#evalue")).to_have_attribute("aria-invalid", "true")
    assert len(targets(page)) == len(rows)
    page.fill("#coverage", "101")
    expect(page.get_by_text("No hits pass these filters")).to_be_visible()


def test_a_protein_opens_to_its_domains(folder: Folder) -> None:
    draw, globin = random.Random(1), hemoglobin(folder)
    spacer, other = ("".join(draw.choices(ACIDS, k=length)) for length in (120, 80))
    protein = spacer + globin + other + globin[:90] + spacer[::-1]
    folder.write_fasta("queries.fa", {"globin": globin, "other": other})
    folder.write_fasta("targets.fa", {"fusion": protein, "half": globin[:70] + spacer})
    line = "search queries.fa targets.fa"
    rows, page = [row for row in table(folder, line) if row["target"] == "fusion"], folder.open(line)
    assert targets(page) == ["fusion", "half"] and len(rows) == 3
    assert_to_scale(page.locator(".row").first, rows)
    expect(page.locator("pre")).to_have_count(0)

    page.locator(".opener").first.press("Enter")
    expect(page.locator("section")).to_have_count(3)
    assert_to_scale(page.locator(".panel"), rows)
    for section in page.locator("section").all():
        for _, first, letters, last in target_lines(section):
            assert letters.replace("-", "").upper() == protein[int(first) - 1 : int(last)]
    page.locator(".panel g", has_text="other").click()
    expect(page.locator("section h2 b")).to_have_text(["other"])
    with page.expect_download() as download:
        page.get_by_text("Save SVG").click()
    assert len(ElementTree.parse(download.value.path()).findall("{*}g")) == 3

    page.locator(".opener").first.press("Enter")
    expect(page.locator(".panel")).to_have_count(0)
    page.select_option("#grouping", "hit")
    assert sorted(targets(page)) == ["fusion", "fusion", "half"]


@pytest.mark.parametrize("query", ["gene.fa", "globins.afa"])
def test_a_genome_shows_both_strands(folder: Folder, query: str) -> None:
    draw = random.Random(1)
    gene = "".join(CODONS[ACIDS.index(acid)] for acid in hemoglobin(folder))
    spacers = ["".join(draw.choices("ACGT", k=length)) for length in (20_000, 30_001, 9_000, 500)]
    shifted = gene[:200] + "C" + gene[200:]
    genome = spacers[0] + gene + spacers[1] + reverse_complement(gene) + spacers[2] + shifted + spacers[3]
    folder.write_fasta("gene.fa", {"gene": gene})
    folder.write_fasta("genome.fa", {"genome": genome})
    line = f"search {query} genome.fa"
    rows, page = table(folder, line), folder.open(line)
    page.select_option("#grouping", "target")
    assert_to_scale(page.locator(".row"), rows)

    page.select_option("#grouping", "hit")
    page.set_viewport_size({"width": 1000, "height": 800})
    page.select_option("#strand", "-")
    page.locator(".row").click()
    expect(page.locator("section")).to_have_count(1)
    expect(page.locator(".panel g")).to_have_count(1)
    lines = target_lines(page.locator("section"))
    assert len(lines) > 1
    for _, first, letters, last in lines:
        residues = letters.replace("-", "").upper()
        bases = residues if query == "gene.fa" else "".join(CODONS[ACIDS.index(acid)] for acid in residues)
        assert bases == reverse_complement(genome[int(last) - 1 : int(first)])
    page.get_by_text("Whole", exact=True).click()
    assert_to_scale(page.locator(".panel"), rows)

    page.locator(".panel g", has_text=f"{rows[-1]['target_start']:,}").locator("path").click()
    expect(page.locator("section h2")).to_contain_text("1 frameshift" if rows[-1]["frame"] else "plus strand")
    lines = target_lines(page.locator("section"))
    assert [int(lines[0][1]), int(lines[-1][-1])] == [rows[-1]["target_start"], rows[-1]["target_end"]]


def test_a_hundred_thousand_hits_stay_one_page_of_rows(folder: Folder) -> None:
    motif = "WCHMYFWCPHDKWY"
    folder.write_fasta("queries.fa", {f"q{number}": motif for number in range(100)})
    folder.write_fasta("targets.fa", {f"t{number}": "GS" * (number % 5) + motif for number in range(1000)})
    page = folder.open("search queries.fa targets.fa -T 10")
    page.select_option("#grouping", "hit")
    expect(page.locator("#range")).to_have_text("1\N{EN DASH}100 of 100,000 hits")
    sort_by(page, "Target")
    page.click("#next")
    assert targets(page) == ["t1"] * 100
    page.click("#last")
    assert targets(page) == ["t999"] * 100 and page.locator("*").count() < 10_000
    page.fill("#find", "t998 q99")
    page.locator(".row").click()
    assert target_lines(page.locator("section")) == [["t998", "7", motif, "20"]]


def test_no_hits_are_said_so(folder: Folder) -> None:
    page = folder.open("search globins.afa hemoglobins.fa -T 9999")
    expect(page.get_by_text("No hits")).to_be_visible()
    expect(page.locator("#find")).to_be_hidden()


def test_names_stay_text(folder: Folder, awkward_names: dict[str, str]) -> None:
    folder.write_fasta("named.fa", {f"{name} {name}": hemoglobin(folder) for name in awkward_names})
    page = folder.open("search named.fa named.fa")
    for shown in awkward_names.values():
        page.locator(".opener", has_text=re.compile("^" + re.escape(shown).replace("/", "."))).click()
    expect(page.locator("section")).to_have_count(len(awkward_names) ** 2)
    expect(page.locator("main img, main script")).to_have_count(0)
    assert not re.search("[\x1b\u202e]", page.locator("main").text_content() or "")


@pytest.mark.parametrize("command", ["search", "align"])
def test_a_page_works_in_a_sandboxed_frame(folder: Folder, command: str) -> None:
    source = html.escape(folder.run(f"{command} globins.afa hemoglobins.fa -f html"))
    host = folder.path / "host.html"
    frame = f'<iframe sandbox="allow-scripts allow-downloads" width="900" height="500" srcdoc="{source}">'
    host.write_text(f'<!doctype html><meta charset="utf-8">{frame}</iframe>', encoding="utf-8")
    folder.page.goto(host.as_uri())
    expect(folder.page.frame_locator("iframe").locator("#summary")).to_contain_text("10 ")
