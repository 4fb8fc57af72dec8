"""The jobs. Each hands its keywords to the engine, which checks them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _native
from ._alignment import Alignment
from ._choices import (
    Alphabet,
    CutoffKind,
    Decoding,
    MatchColumns,
    Matrix,
    Method,
    Mode,
    Phred,
    QueryKind,
    Strands,
    TransitionCount,
)
from ._hits import Hits
from ._inputs import File, Sequences, Source, phred_of, source, sources
from ._library import Profiles, native_profiles, picked_names
from ._profile import Profile, native_profile
from ._scores import Scores


class Trained(NamedTuple):
    """What `train` gives."""

    profile: Profile
    alignment: Alignment


def search(
    queries: Profiles,
    targets: Sequences | Alignment,
    *,
    evalue: float | None = None,
    bits: float | None = None,
    cutoff: CutoffKind | None = None,
    domain_evalue: float = 0.01,
    space: float | None = None,
    max_hits: int | None = None,
    best: bool = False,
    max: bool = False,
    seed: int = 42,
    query_is: QueryKind | None = None,
    matrix: Matrix = "blosum62",
    rounds: int = 1,
    include_evalue: float | None = None,
    strand: Strands = "both",
    genetic_code: int = 1,
    phred: Phred | None = None,
    match_columns: MatchColumns = "auto",
    transitions: TransitionCount = "seven",
    alphabet: Alphabet | None = None,
    threads: int | None = None,
) -> Hits:
    """Find the domains, genes or repeats that match profiles, alignments or single sequences.

    DNA that meets a protein query is translated.

    Args:
        evalue: Report targets up to this E-value; 0.01 unless `bits` is given.
        bits: Report targets from this score instead.
        cutoff: Use each profile's curated cutoff. `evalue` or `bits` then serves those that have none.
        domain_evalue: Report a protein's domains up to this conditional E-value, and always its best one.
        space: The size of the search for E-values (Z): proteins, or megabases with each strand counted.
        max_hits: Keep only this many of each query's best targets.
        best: Keep each target's best chain of domains that do not overlap, over all queries.
        max: Use no filters, which is far slower and a little more sensitive.
        seed: For splitting a region into domains.
        query_is: What FASTA or records hold; by default an alignment if there is a gap.
        matrix: The substitution matrix for single proteins.
        rounds: Search again with a profile of the included hits, up to this many times in all.
        include_evalue: What enters the next round and `Hits.alignments`; by default 0.001 with `rounds`,
            and otherwise all that is reported.
        genetic_code: The number of NCBI's table.
        threads: By default, one for each core. The number never changes the result.
    """
    files, options = _with_files(targets, "targets", locals())
    return Hits(_native.search(native_profiles(queries, "queries"), files, options))


def align(
    profile: Profile | Sequences | Alignment,
    sequences: Sequences | Alignment,
    *,
    name: str | None = None,
    mode: Mode = "auto",
    decode: Decoding = "posterior",
    sample: int | None = None,
    seed: int = 42,
    full: bool = False,
    add_to: Sequences | Alignment | None = None,
    codons: bool = False,
    force: bool = False,
    min_bits: float | None = None,
    confidence: bool = True,
    strand: Strands = "both",
    genetic_code: int = 1,
    phred: Phred | None = None,
    match_columns: MatchColumns = "auto",
    transitions: TransitionCount = "seven",
    alphabet: Alphabet | None = None,
    threads: int | None = None,
) -> Alignment:
    """Align sequences or reads, in their order, to a profile or to the alignment to build it from.

    Args:
        name: The name or accession of the profile, if its file holds several.
        mode: What must be covered: both whole (global), the whole profile (glocal), the whole sequence
            (read), neither (local), or as much as the sequence has (auto).
        decode: The path with the most residues expected to be right, or the single likeliest one.
        sample: Draw this many paths for each sequence from the posterior, as rows name/1, name/2 and so on.
        seed: For those draws.
        full: Fill the whole matrix instead of a band.
        add_to: Put these rows first, as they are: the profile's source, or an earlier result.
        codons: Show DNA that was translated as its codons.
        force: Align even off-target sequences, which are otherwise left unmapped.
        min_bits: Leave out the sequences that score less.
        confidence: Keep each residue's confidence, which takes a little time and memory.
        genetic_code: The number of NCBI's table, for DNA that meets a protein profile.
        threads: By default, one for each core. The number never changes the result.
    """
    files, options = _with_files(sequences, "sequences", locals())
    given = native_profile(profile, "profile")
    picked_names(given, name)
    first = None if add_to is None else source(add_to, "add_to")
    return Alignment(_native.align(given, files, first, options))


def score(
    profiles: Profiles,
    sequences: Sequences | Alignment,
    *,
    best: bool = False,
    name: str | Iterable[str] | None = None,
    strand: Strands = "both",
    genetic_code: int = 1,
    phred: Phred | None = None,
    match_columns: MatchColumns = "auto",
    transitions: TransitionCount = "seven",
    alphabet: Alphabet | None = None,
    threads: int | None = None,
) -> Scores:
    """Score every sequence against every profile, however poorly they match.

    Args:
        best: Keep only each sequence's best profile, which classifies it.
        name: The names or accessions to take from a file of profiles, if not all.
        genetic_code: The number of NCBI's table, for DNA that meets a protein profile.
        threads: By default, one for each core. The number never changes the result.
    """
    files, options = _with_files(sequences, "sequences", locals())
    given = native_profiles(profiles, "profiles")
    return Scores(_native.score(given, picked_names(given, name), files, options))


def train(
    sequences: Sequences | Alignment,
    *,
    name: str | None = None,
    method: Method = "baum-welch",
    start: Profile | File | None = None,
    transitions: TransitionCount = "seven",
    seed: int = 42,
    alphabet: Alphabet | None = None,
    threads: int | None = None,
) -> Trained:
    """Learn a profile, and an alignment, from the unaligned members of one family.

    Args:
        name: The profile's, in place of that of `start` or of the first file.
        method: Count all paths of each sequence, or only its best.
        start: Refine this profile and keep its columns, as `--from` does.
        transitions: Nine lets an insertion adjoin a deletion; only JSON can hold such a profile.
        seed: For the choice of starts and samples.
        threads: By default, one for each core. The number never changes the result.
    """
    files, options = _with_files(sequences, "sequences", locals())
    first = None if start is None else native_profile(start, "start")
    alignment = Alignment(_native.train(files, first, options))
    return Trained(alignment.profile, alignment)


def _with_files(sequences: object, role: str, options: dict[str, Any]) -> tuple[list[Source], dict[str, Any]]:
    files = sources(sequences, role)
    return files, {**options, "phred": phred_of(files, options.get("phred"))}
