//! Iterated search.

use crate::support::{Folder, Random, assert_says, column, numbers, records};

/// A folder with a query, and targets in which each relative has a further third of it replaced. The last
/// shares nothing with the query.
fn with_relatives() -> Folder {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let (query, remote) = (random.protein(150), random.protein(150));
    let mix = |thirds| -> String {
        (0..150).map(|place| &(if place % 3 < thirds { &remote } else { &query })[place..=place]).collect()
    };
    let mut targets = vec![("near", mix(1)), ("far", mix(2)), ("remote", mix(3))];
    targets.extend((0..200).map(|_| ("stranger", random.protein(150))));
    folder.write_fasta("targets.fa", &targets);
    folder.write_fasta("query.fa", &[("query", query)]);
    folder
}

#[test]
fn later_rounds_reach_a_remote_member_and_then_stop() {
    let folder = with_relatives();
    assert_eq!(column(&folder.out("search query.fa targets.fa"), "target"), ["near", "far"]);
    let printed = folder.run("search query.fa targets.fa --rounds 9");
    let mut found = column(&printed.out, "target");
    found.sort();
    assert_eq!(found, ["far", "near", "remote"]);
    assert_says(&printed.err, &["round 1: 2 included, 2 new", "round 3: 3 included, 0 new"]);
    assert!(!printed.err.contains("round 4"));
    assert_eq!(folder.pipe(0, "search query.fa - --rounds 9", &folder.read("targets.fa")), printed);
}

#[test]
fn the_saved_profile_repeats_the_last_round() {
    let folder = with_relatives();
    let last = folder.out("search query.fa targets.fa --rounds 3 --save-profile last.json");
    assert_eq!(folder.out("search last.json targets.fa"), last);
    assert_eq!(numbers(&folder.out("show last.json"), "length"), [150.0]);
}

#[test]
fn the_alignment_has_the_query_and_then_the_included_hits() {
    let folder = with_relatives();
    let rows = |options| {
        folder.run(&format!("search query.fa targets.fa --alignment hits.a3m {options}"));
        records(&folder.read("hits.a3m"))
    };
    let all = rows("--rounds 3 -E 100");
    assert_eq!((all.len(), &all[0]), (4, &records(&folder.read("query.fa"))[0]));
    assert!(all.iter().all(|row| row.1.chars().filter(|letter| !letter.is_lowercase()).count() == 150));
    assert_eq!(rows("--rounds 3 --max-hits 1").len(), 2);
    assert_eq!(rows("--include-evalue 1e-40").len(), 2);
    assert_says(&folder.error("search hemoglobins.fa targets.fa --alignment many.a3m"), &["Stockholm"]);
}
