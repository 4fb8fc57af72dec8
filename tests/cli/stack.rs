//! The classic stack: read, printed again, and rebuilt from its own rows.

use crate::support::{Folder, fixture_text, placements, records, residues};

#[test]
fn viewing_keeps_every_residue_gap_and_column() {
    let folder = Folder::new();
    let shown = folder.out(&format!("view {} --no-names", folder.copy("classic-stack.txt")));
    // Case under an `x` says what the profile expects, and that profile is ours.
    assert_eq!(shown.to_lowercase(), fixture_text("classic-stack.txt").to_lowercase());
}

#[test]
fn a_printed_stack_prints_as_itself() {
    let folder = Folder::new();
    let shown = folder.out(&format!("view {}", folder.copy("classic-stack.txt")));
    assert_eq!(folder.pipe(0, "view -", &shown).out, shown);
}

#[test]
fn realigning_puts_94_percent_of_match_residues_back() {
    let folder = Folder::new();
    let stack = folder.copy("classic-stack.txt");
    let given = records(&folder.out(&format!("view {stack} --format a3m")));
    let ungapped: Vec<_> = given.iter().map(|(name, row)| (name, residues(row))).collect();
    folder.write_fasta("rows.fa", &ungapped);
    let options = "--match-columns marked --transitions nine --mode global --format a3m";
    let found = records(&folder.out(&format!("align {stack} rows.fa {options}")));
    assert_eq!((given.len(), found.len()), (59, 59));

    let kept: Vec<bool> = (given.iter().zip(&found))
        .flat_map(|(given, found)| placements(&given.1).into_iter().zip(placements(&found.1)))
        .filter_map(|(given, found)| given.map(|_| given == found))
        .collect();
    let share = kept.iter().filter(|&&is_kept| is_kept).count() as f64 / kept.len() as f64;
    assert!(share >= 0.94, "{share}");
}
