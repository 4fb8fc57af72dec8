"""Results as rows, as tables, as pickles and in a notebook."""

import io
import pickle
import xml.etree.ElementTree as ET
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import pandas
import pytest
from conftest import Cli, Files

import malleus


@pytest.fixture(params=["mixed.fa", "genes.fa"])
def targets(request: pytest.FixtureRequest, files: Files) -> Path:
    return files[request.param]


@pytest.fixture(params=["search", "score", "align"])
def job(request: pytest.FixtureRequest) -> str:
    return str(request.param)


def test_tables_have_the_columns_and_values_of_the_command_line(
    cli: Cli, job: str, targets: Path, tmp_path: Path
) -> None:
    table = tmp_path / "table.tsv"
    cli(job, "globins.afa", targets, **{"scores" if job == "align" else "output": table})
    printed, result = pandas.read_csv(table, sep="\t"), getattr(malleus, job)("globins.afa", targets)
    extra = ["a3m", "confidence"] if job == "align" else []
    for frame in result.to_pandas(), pandas.DataFrame(result), pandas.DataFrame(result.to_dict()):
        assert list(frame) == [*printed, *extra]
        for name, column in printed.items():
            relative, absolute = (0.006, 0) if str(name).endswith("value") else (None, 0.0051)
            ours = frame[name].dropna()
            assert list(ours[ours != ""]) == pytest.approx(list(column.dropna()), relative, absolute), name


def test_rows_have_the_types_that_they_declare(job: str, targets: Path) -> None:
    for row in getattr(malleus, job)("globins.afa", targets):
        for value, kind in zip(row, type(row).__annotations__.values(), strict=True):
            assert value in get_args(kind) if get_origin(kind) is Literal else isinstance(value, kind)


def test_an_empty_table_has_its_columns_and_types(globin: malleus.Profile) -> None:
    empty, full = (
        malleus.search(globin, "MKVLE").to_pandas(),
        malleus.search(globin, "hemoglobins.fa").to_pandas(),
    )
    assert (len(empty), list(empty)) == (0, list(malleus.Hit._fields))
    for frame in empty, full:
        assert [str(frame[name].dtype) for name in ("bits", "domain", "frame")] == [
            "float64",
            "int64",
            "Int64",
        ]


def test_results_are_sequences(globin: malleus.Profile) -> None:
    names = [f"n{number}" for number in range(2500)]
    scores = malleus.score(globin, dict.fromkeys(names, "MKVLE"))
    rows = list(scores)
    assert [row.sequence for row in rows] == names
    assert (scores[-1], scores[1020:1030:3], scores[::-1]) == (rows[-1], rows[1020:1030:3], rows[::-1])
    assert repr(scores) == "<Scores: 2,500 rows>"
    assert scores != malleus.score(globin, dict.fromkeys(names, "MKVLF"))
    with pytest.raises(IndexError):
        scores[2500]


def test_results_survive_pickling(job: str, targets: Path) -> None:
    result = getattr(malleus, job)("globins.afa", targets)
    rows, restored = list(result), pickle.loads(pickle.dumps(result))
    format = "tsv" if job == "score" else "pairs"
    assert (list(restored), restored.format(format)) == (rows, result.format(format))


def test_the_alignments_of_a_search_have_rows_and_the_last_profile(
    cli: Cli, proteins: dict[str, str], targets: Path, tmp_path: Path
) -> None:
    (queries := tmp_path / "queries.fa").write_text(f">lone\nWWCWWCW\n>beta\n{proteins['HBB_HUMAN']}\n")
    cli("search", queries, targets, rounds=2, save_profile=tmp_path / "last.json")
    lone, beta = pickle.loads(pickle.dumps(malleus.search(queries, targets, rounds=2))).alignments()
    assert [row.a3m for row in lone] == ["WWCWWCW"]
    assert beta.profile.match_emissions() == malleus.Library(tmp_path / "last.json")[1].match_emissions()
    assert len(beta) > 3
    assert all((row.start, row.end) == (1, len(row.a3m.replace("-", ""))) for row in beta)


def test_rows_hold_the_alignment(globin: malleus.Profile, proteins: dict[str, str]) -> None:
    alignment = malleus.align(globin, proteins)
    for row, record in zip(alignment, alignment.to_biopython(), strict=True):
        assert (
            row.a3m.replace("-", "").upper() == proteins[row.sequence] == record.seq.replace("-", "").upper()
        )
        assert sum(not letter.islower() for letter in row.a3m) == len(globin)
        assert row.confidence == record.letter_annotations["posterior_probability"].replace(".", "")
    assert malleus.align(globin, proteins, confidence=False)[0] == alignment[0]._replace(confidence=None)
    assert alignment.profile == globin


class Elements(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[tuple[str, dict[str, Any]]] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, dict(attrs)))


HOSTILE = '"></iframe><style>*{color:red}</style><script>alert(1)</script>'


@pytest.mark.parametrize("job", [malleus.align, malleus.search])
def test_a_notebook_gets_the_page_in_a_frame_that_keeps_its_styles_in(
    globin: malleus.Profile, proteins: dict[str, str], job: Callable[..., Any]
) -> None:
    result = job(globin.replace(name=HOSTILE), {HOSTILE: proteins["HBB_HUMAN"]})
    [(tag, attributes)] = Elements(result._repr_html_()).found
    assert tag == "iframe"
    assert "allow-same-origin" not in attributes["sandbox"]
    assert attributes["srcdoc"] == result.format("html")


def test_a_notebook_gets_only_the_first_rows(globin: malleus.Profile) -> None:
    drawn = globin.emit_alignment(1001)
    assert drawn._repr_html_().endswith("<p>The first 1,000 of 1,001 rows.</p>")
    assert Elements(drawn._repr_html_()).found[0][1]["srcdoc"] == globin.emit_alignment(1000).format("html")


def test_scores_show_as_a_plain_table(globin: malleus.Profile) -> None:
    tags = [tag for tag, _ in Elements(malleus.score(globin, {HOSTILE: "MKVLE"})._repr_html_()).found]
    assert set(tags) == {"table", "thead", "tbody", "tr", "th", "td"}


def test_a_logo_is_the_command_lines_and_has_no_style_sheet(cli: Cli, globin: malleus.Profile) -> None:
    assert globin._repr_svg_() == cli("show", "globins.afa", format="svg")
    assert globin.logo(columns=(5, 30), wrap=13) == cli(
        "show", "globins.afa", format="svg", columns="5-30", wrap=13
    )
    tags = {
        element.tag.rpartition("}")[2]
        for element in ET.parse(io.StringIO(globin.replace(name=HOSTILE).logo())).iter()
    }
    assert "svg" in tags
    assert not tags & {"style", "script"}
