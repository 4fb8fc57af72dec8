"""The page of an alignment."""

import random
import re
import struct

from conftest import Folder
from playwright.sync_api import Locator, Page, expect

# The size of a cell at first, and the height of the tracks above the rows.
WIDTH, HEIGHT, HEAD = 12, 17, 130


def settle(page: Page) -> None:
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def point(page: Page, x: float, row: int) -> Locator:
    """Points at a row of the view, and returns the line that describes it."""
    settle(page)
    box = page.locator("#scroller").bounding_box()
    assert box
    page.mouse.move(x, box["y"] + 1 + HEAD + (row + 0.5) * HEIGHT)
    return page.locator("#status")


def pixels(page: Page, x: int, y: int, width: int, height: int) -> list[int]:
    settle(page)
    # Reading the page's own canvas again and again would earn a warning.
    script = """(box) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        return [...copy.getImageData(...box).data];
    }"""
    return list(page.evaluate(script, [x, y, width, height]))


def test_ten_thousand_rows_scroll_under_their_names_and_ruler(folder: Folder) -> None:
    draw = random.Random(1)
    gene = "".join(draw.choices("ACGT", k=1500))
    rows = {}
    for number in range(10_000):
        at = draw.randrange(1490)
        rows[f"row{number}"] = gene[:at] + "".join(draw.choices("ACGT-", k=10)) + gene[at + 10 :]
    folder.write_fasta("rows.afa", rows)
    page = folder.open("view rows.afa")
    expect(page.locator("#summary")).to_contain_text("10,000 sequences · 1,500 match columns")
    assert page.locator("*").count() < 200
    assert page.evaluate("canvas.width * canvas.height") < 1300 * 800

    names, head = (0, HEAD, 70, 200), (100, 0, 600, HEAD)
    before = pixels(page, *names), pixels(page, *head)
    page.evaluate(f"scroller.scrollTo({1000 * WIDTH}, 0)")
    assert (pixels(page, *names) == before[0], pixels(page, *head) == before[1]) == (True, False)
    page.evaluate(f"scroller.scrollTo(0, {5000 * HEIGHT})")
    assert (pixels(page, *names) == before[0], pixels(page, *head) == before[1]) == (False, True)

    for row, column in [(0, 0), (5000, 700), (9950, 1380)]:
        page.evaluate(f"scroller.scrollTo({column * WIDTH}, {row * HEIGHT})")
        told = re.match(r"row(\d+)column (\d+), ([A-Z]|deleted)", point(page, 300, 3).text_content() or "")
        assert told and int(told[1]) == row + 3 and column < int(told[2]) < column + 25
        assert told[3] == rows[f"row{row + 3}"][int(told[2]) - 1].replace("-", "deleted")

    for button in ["#smaller"] * 5 + ["#larger"] * 5:
        page.evaluate("scroller.scrollTo(1e9, 1e9)")
        page.click(button)
        settle(page)
    page.evaluate(f"scroller.scrollTo(0, {5000 * HEIGHT}); smaller.click(); larger.click()")
    expect(point(page, 41, 0)).to_contain_text("row5000")
    page.fill("#find", "ROW9999")
    expect(page.locator("#summary")).to_contain_text("1 of 10,000")
    expect(point(page, 40, 0)).to_contain_text("row9999")


def test_rows_sort_and_filter(folder: Folder) -> None:
    page = folder.open("align globins.afa hemoglobins.fa")
    expect(point(page, 40, 0)).to_contain_text("HBB_HUMAN")
    page.select_option("#order", "name")
    expect(point(page, 41, 9)).to_contain_text("MYG_HORSE")
    page.fill("#find", "no such row")
    expect(page.locator("#summary")).to_contain_text("0 of 10")
    expect(point(page, 300, 0)).to_contain_text("Point at")


def test_doubt_greys_a_cell_and_inserts_fold(folder: Folder) -> None:
    draw = random.Random(2)
    left, right = ("".join(draw.choices("CGT", k=30)) for _ in range(2))
    folder.write_fasta("gene.fa", {"gene": left + "AAAAAA" + right})
    folder.write_fasta(
        "reads.fa",
        {"short": left + "AAAAA" + right, "long": left[:15] + "AAA" + left[15:] + "AAAAAA" + right},
    )
    page = folder.open("align gene.fa reads.fa")
    page.uncheck("#inserts")
    margin = 84

    def look(column: int) -> tuple[int, bool]:
        """How colourful five cells of the first row are, and whether one is underlined."""
        top, foot = (pixels(page, margin + column * WIDTH, HEAD + y, 5 * WIDTH, 1) for y in (2, HEIGHT - 1))
        return sum(max(top[at : at + 3]) - min(top[at : at + 3]) for at in range(0, len(top), 4)), min(
            foot
        ) < 40

    # The gap may lie anywhere in the run of A.
    sure, unsure = look(5), look(30)
    page.uncheck("#confidence")
    assert look(5) == sure and not sure[1]
    assert unsure[0] < 0.8 * look(30)[0] and unsure[1] and not look(30)[1]
    expect(point(page, margin + 14.5 * WIDTH, 1)).to_contain_text("then 3 unmatched: aaa")
    page.check("#inserts")
    expect(point(page, margin + 16.5 * WIDTH, 1)).to_contain_text("insert after column 15, A")


def test_the_view_is_saved_at_print_size(folder: Folder) -> None:
    page = folder.open("align globins.afa hemoglobins.fa")
    with page.expect_download() as download:
        page.click("#save")
    picture = download.value.path().read_bytes()
    width, height = struct.unpack(">II", picture[16:24])
    assert picture.startswith(b"\x89PNG") and height == 3 * (HEAD + 10 * HEIGHT)
    assert 1300 - WIDTH < width / 3 <= 1300


def test_names_stay_text(folder: Folder, awkward_names: dict[str, str]) -> None:
    folder.write_fasta("named.afa", {f"{name} {name}": "MKVLEWHD" for name in awkward_names})
    page = folder.open("view named.afa")
    for row, shown in enumerate(awkward_names.values()):
        expect(point(page, 40, row).locator("b")).to_contain_text(shown)


def test_an_alignment_may_have_no_rows(folder: Folder) -> None:
    page = folder.open("align globins.afa hemoglobins.fa --min-bits 9999")
    expect(page.locator("#summary")).to_contain_text("0 sequences")
    assert set(pixels(page, 100, 0, 600, HEAD)) != {255}
