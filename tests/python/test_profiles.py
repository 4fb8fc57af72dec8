"""Profiles and libraries, with pyhmmer as the independent reader."""

import copy
import pickle
from pathlib import Path
from typing import Any

import numpy
import pyhmmer
import pytest
from conftest import Cli, Files

import malleus
from malleus import Library, Profile


@pytest.mark.parametrize("name", ["both.hmm", "dna.hmm"])
def test_attributes_are_those_that_pyhmmer_reads(files: Files, name: str) -> None:
    with pyhmmer.plan7.HMMFile(files[name]) as file:
        pairs = list(zip(Library(files[name]), file, strict=True))
    for ours, theirs in pairs:
        assert (ours.name, ours.accession, ours.description) == (
            theirs.name,
            theirs.accession,
            theirs.description,
        )
        assert (len(ours), ours.sequences, ours.ga) == (theirs.M, theirs.nseq, theirs.cutoffs.gathering)
        assert ours.effective_sequences == pytest.approx(theirs.nseq_effective)
        assert ours.letters == theirs.alphabet.symbols[: theirs.alphabet.K]
        assert ours.alphabet == ("dna" if theirs.alphabet.is_dna() else "protein")
        assert ours.consensus == theirs.consensus
        seven = [[t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd] for t in ours.transitions()]
        for mine, peer in [
            (ours.match_emissions(), numpy.asarray(theirs.match_emissions)[1:]),
            (ours.insert_emissions(), theirs.insert_emissions),
            (seven[1:], numpy.asarray(theirs.transition_probabilities)[1:]),
            (
                numpy.mean(ours.information()),
                theirs.mean_match_relative_entropy(pyhmmer.plan7.Background(theirs.alphabet)),
            ),
        ]:
            numpy.testing.assert_allclose(numpy.asarray(mine), numpy.asarray(peer), atol=1e-4)


def test_hits_are_those_that_pyhmmer_finds(files: Files) -> None:
    amino = pyhmmer.easel.Alphabet.amino()
    with (
        pyhmmer.plan7.HMMFile(files["both.hmm"]) as profiles,
        pyhmmer.easel.SequenceFile(files["mixed.fa"], digital=True, alphabet=amino) as targets,
    ):
        found = pyhmmer.hmmsearch(profiles, targets.read_block(), E=0.01, cpus=1)
        theirs = {(hits.query.name, hit.name): hit.score for hits in found for hit in hits.reported}
    ours = {
        (hit.profile, hit.target): hit.bits for hit in malleus.search(files["both.hmm"], files["mixed.fa"])
    }
    assert len(ours) > 15
    assert ours == pytest.approx(theirs, abs=0.3)


def test_building_and_emitting_are_the_command_lines(cli: Cli, globin: Profile) -> None:
    assert globin.format() == cli("build", "globins.afa")
    options: dict[str, Any] = {
        "name": "five",
        "match_columns": "marked",
        "transitions": "nine",
        "alphabet": "rna",
    }
    built = Profile.build("classic-stack.txt", **options)
    assert built.format("json") == cli("build", "classic-stack.txt", **options, format="json")
    drawn = "".join(f">{name}\n{residues}\n" for name, residues in globin.emit(5, seed=3))
    assert drawn == cli("emit", "globins.afa", number=5, seed=3)
    assert globin.emit_alignment(5).format("a3m") == cli("emit", "globins.afa", number=5, format="a3m")


def test_occupancy_is_how_often_drawn_sequences_fill_a_column(globin: Profile) -> None:
    rows = globin.emit_alignment(4000).format("a3m", match_only=True).splitlines()[1::2]
    filled = [1 - column.count("-") / len(rows) for column in zip(*rows, strict=True)]
    assert globin.occupancy() == pytest.approx(filled, abs=0.03)


def test_a_profile_is_a_value() -> None:
    profile = Profile.build("globins.afa", transitions="nine").replace(description="β\tchain", nc=-1.5)
    for same in (
        pickle.loads(pickle.dumps(profile)),
        copy.deepcopy(profile),
        Profile.read(profile.format("json")),
    ):
        assert same == profile
        assert hash(same) == hash(profile)
    assert profile != profile.replace(nc=None)
    assert profile != Profile.build("globins.afa").replace(description="β\tchain", nc=-1.5)
    assert profile != profile.name
    with pytest.raises(AttributeError):
        profile.name = "other"  # type: ignore[misc]


def test_replacing_changes_only_what_is_named(globin: Profile) -> None:
    first = globin.replace(accession="PF00042.25", ga=21.3, tc=(22, 21.5))
    second = first.replace(name="other", ga=None)
    assert (first.name, first.ga, globin.ga) == ("globins", (21.3, 21.3), None)
    assert (second.ga, second.tc) == (None, malleus.Cutoff(target=22, domain=21.5))
    assert repr(second) == f"<Profile 'other' (PF00042.25): protein, {len(globin)} columns>"
    with pytest.raises(malleus.UsageError, match="finite"):
        globin.replace(ga=float("nan"))


def test_a_library_is_indexed_by_place_name_and_accession(files: Files) -> None:
    library, picked = Library(files["both.hmm"]), Profile.read(files["both.hmm"], "PF00042")
    assert [library[key] for key in (0, -2, "globins", "PF00042", "PF00042.25")] == [picked] * 5
    assert list(Library(files["both.hmm"], ["toy_protein"])) == library[1:]
    assert ("globins" in library, picked in library, "absent" in library) == (True, True, False)
    assert repr(library) == "<Library: 2 profiles>"
    with pytest.raises(IndexError):
        library[2]
    with pytest.raises(KeyError):
        library["absent"]
    with pytest.raises(KeyError, match="2 profiles have that name"):
        Library([picked, picked])["globins"]


def test_profiles_in_any_form_find_the_same(files: Files, tmp_path: Path, cli: Cli) -> None:
    path, targets = files["both.hmm"], files["mixed.fa"]
    library = Library(path)
    library.write(index := tmp_path / "both.index", "index")
    cli("index", path, "-o", tmp_path / "theirs")
    assert index.read_bytes() == (tmp_path / "theirs").read_bytes()
    for form in library, list(library), index, Library(index), pickle.loads(pickle.dumps(library)):
        assert malleus.search(form, targets) == malleus.search(path, targets)
        assert malleus.score(form, targets) == malleus.score(path, targets)
    assert malleus.search(iter(library), targets, rounds=2) == malleus.search(library, targets, rounds=2)


def test_a_library_builds_every_alignment(files: Files) -> None:
    text = files["protein.sto"].read_text() * 2
    assert len(Library(text)) == 2
    with pytest.raises(malleus.InputError, match="it holds 2 alignments; a Library builds them all"):
        Profile.build(text)
