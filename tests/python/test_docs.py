"""The examples run, and print what they say."""

import doctest
import runpy
import shutil
from pathlib import Path

import pytest

import malleus

HERE = Path(__file__).parent


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(".", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    manual = (HERE.parents[1] / "docs/python.md").read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(manual, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, attempted > 10) == (0, True)


def test_the_package() -> None:
    failed, attempted = doctest.testmod(malleus)
    assert (failed, attempted > 0) == (0, True)


def test_the_use_that_mypy_checks() -> None:
    assert runpy.run_path(str(HERE / "typed_use.py"))["best"].target.startswith("HBB_")
