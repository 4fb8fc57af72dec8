//! `malleus search` and `malleus index`.

mod best;
mod evalues;
mod formats;
mod genomes;
mod index;
mod merge;
mod proteins;
mod rounds;
mod shards;
mod translated;

use crate::support::table;

/// Some columns of each row of a table, joined by spaces.
fn fields(tsv: &str, names: &str) -> Vec<String> {
    let rows = table(tsv).into_iter();
    rows.map(|row| names.split(' ').map(|name| &*row[name]).collect::<Vec<_>>().join(" ")).collect()
}

/// Checks that the rows are these places and no others. A place is a label, which is the row's
/// [`fields`] of `names`, and a range from 0, each end of which may be missed by `slack`.
#[track_caller]
fn assert_places(tsv: &str, names: &str, places: &[(&str, std::ops::Range<usize>)], slack: usize) {
    let rows: Vec<_> = fields(tsv, names).into_iter().zip(table(tsv)).collect();
    assert_eq!(rows.len(), places.len(), "{tsv}");
    for (label, range) in places {
        let is_near = |field: &str, place: usize| field.parse::<usize>().unwrap().abs_diff(place) <= slack;
        let is_found = rows.iter().any(|(own, row)| {
            own == label
                && is_near(&row["target_start"], range.start + 1)
                && is_near(&row["target_end"], range.end)
        });
        assert!(is_found, "`{label}` at {range:?} is missing from:\n{tsv}");
    }
}

/// Where the second segment of a long nucleotide sequence starts.
const SEGMENT: usize = 1 << 18;

/// Overwrites a stretch of some DNA with a piece, as read on the strand `+` or `-`.
fn plant(dna: &mut String, start: usize, piece: &str, strand: &str) -> std::ops::Range<usize> {
    let piece = if strand == "-" { &crate::support::reverse_complement(piece) } else { piece };
    dna.replace_range(start..start + piece.len(), piece);
    start..start + piece.len()
}
