//! The words by which users choose, which the command line and Python share.

use std::path::Path;

use malleus_core::estimate::MatchColumns;
use malleus_core::{Alphabet, Decoding, GeneticCode, Mode, Strand};
use malleus_io::{AlignmentFormat, HitFormat, Phred, ProfileFormat, TableFormat, format_extension};

use crate::search::{CutoffKind, Matrix, QueryKind};
use crate::{Error, Method, Result};

/// Words, with what each stands for.
pub type Choices<T> = &'static [(&'static str, T)];

/// What a word stands for, in any case.
pub fn choose<T: Clone>(choices: Choices<T>, word: &str) -> Option<T> {
    choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word)).map(|choice| choice.1.clone())
}

/// The genetic code that NCBI gives this number.
pub fn genetic_code(number: &str) -> std::result::Result<GeneticCode, String> {
    let known = || GeneticCode::numbers().map(|number| number.to_string()).collect::<Vec<_>>().join(", ");
    number
        .parse()
        .ok()
        .and_then(GeneticCode::numbered)
        .ok_or_else(|| format!("NCBI's tables are {}", known()))
}

/// The format that was asked for, or else the one that the output's name asks for.
pub fn output_format<F>(
    given: Option<F>,
    output: Option<&Path>,
    from_extension: fn(&Path) -> Option<F>,
) -> Result<Option<F>> {
    let format = given.or_else(|| from_extension(output?));
    const NAMED: &str =
        "a2m a3m bam cram csv fastq fq gff gff3 h3m html json pdf phy png sam stk sto svg vcf xls xlsx";
    let is_a_format = |extension: &String| NAMED.split(' ').any(|named| named == extension);
    match output.and_then(format_extension).filter(is_a_format) {
        Some(extension) if format.is_none() => Err(Error::Refused(format!(
            "this command writes no .{extension} files; pick a format with --format"
        ))),
        _ => Ok(format),
    }
}

/// `--alphabet`
pub const ALPHABETS: Choices<Alphabet> =
    &[("protein", Alphabet::Protein), ("dna", Alphabet::Dna), ("rna", Alphabet::Rna)];

/// `--match-columns`
pub const MATCH_COLUMNS: Choices<MatchColumns> =
    &[("auto", MatchColumns::Share(0.5)), ("marked", MatchColumns::Marked)];

/// `--transitions`, as whether there are nine.
pub const TRANSITIONS: Choices<bool> = &[("seven", false), ("nine", true)];

/// `--strand`, as the only one to try.
pub const STRANDS: Choices<Option<Strand>> =
    &[("both", None), ("plus", Some(Strand::Plus)), ("minus", Some(Strand::Minus))];

/// `--phred`
pub const PHREDS: Choices<Phred> = &[("33", Phred::P33), ("64", Phred::P64)];

/// `--mode`
pub const MODES: Choices<Mode> = &[
    ("auto", Mode::Auto),
    ("global", Mode::Global),
    ("glocal", Mode::Glocal),
    ("read", Mode::Read),
    ("local", Mode::Local),
];

/// `--decode`
pub const DECODINGS: Choices<Decoding> =
    &[("posterior", Decoding::Posterior), ("viterbi", Decoding::Viterbi)];

/// `--method`
pub const METHODS: Choices<Method> = &[("baum-welch", Method::BaumWelch), ("viterbi", Method::Viterbi)];

/// `--cutoff`
pub const CUTOFFS: Choices<CutoffKind> =
    &[("ga", CutoffKind::Gathering), ("tc", CutoffKind::Trusted), ("nc", CutoffKind::Noise)];

/// `--query-is`
pub const QUERY_KINDS: Choices<QueryKind> =
    &[("alignment", QueryKind::Alignment), ("sequences", QueryKind::Sequences)];

/// `--matrix`
pub const MATRICES: Choices<Matrix> = &[
    ("blosum30", Matrix::Blosum30),
    ("blosum45", Matrix::Blosum45),
    ("blosum62", Matrix::Blosum62),
    ("pam40", Matrix::Pam40),
    ("pam120", Matrix::Pam120),
    ("pam200", Matrix::Pam200),
    ("pam250", Matrix::Pam250),
];

/// `--format`, for profiles.
pub const PROFILE_FORMATS: Choices<ProfileFormat> =
    &[("hmm", ProfileFormat::Hmm), ("json", ProfileFormat::Json)];

/// `--format`, for tables.
pub const TABLE_FORMATS: Choices<TableFormat> = &[("tsv", TableFormat::Tsv), ("jsonl", TableFormat::Jsonl)];

/// `--format`, for alignments.
pub const ALIGNMENT_FORMATS: Choices<AlignmentFormat> = &[
    ("stack", AlignmentFormat::Stack),
    ("pairs", AlignmentFormat::Pairs),
    ("stockholm", AlignmentFormat::Stockholm),
    ("fasta", AlignmentFormat::Fasta),
    ("a2m", AlignmentFormat::A2m),
    ("a3m", AlignmentFormat::A3m),
    ("clustal", AlignmentFormat::Clustal),
    ("sam", AlignmentFormat::Sam),
    ("html", AlignmentFormat::Html),
];

/// `--format`, for hits.
pub const HIT_FORMATS: Choices<HitFormat> = &[
    ("tsv", HitFormat::Table(TableFormat::Tsv)),
    ("jsonl", HitFormat::Table(TableFormat::Jsonl)),
    ("pairs", HitFormat::Pairs),
    ("gff", HitFormat::Gff),
    ("bed", HitFormat::Bed),
    ("fasta", HitFormat::Fasta),
    ("html", HitFormat::Html),
];
