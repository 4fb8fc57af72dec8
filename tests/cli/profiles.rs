//! Building, picking and converting profiles, and scoring against several.

use crate::support::{Folder, assert_says, column, numbers, records};

/// A folder with `two.sto`, which holds the globins and a made-up family; and that family's sequences.
fn with_two_families() -> (Folder, String) {
    let folder = Folder::new();
    let labelled = |file: &str, label: &str| {
        let text = folder.out(&format!("view {file} -f stockholm"));
        let rest: Vec<_> = text.lines().skip(1).filter(|line| !line.starts_with("#=GF")).collect();
        format!("# STOCKHOLM 1.0\n{label}\n{}\n", rest.join("\n"))
    };
    let globin = "#=GF ID globin\n#=GF AC PF00042.9\n#=GF DE Oxygen carriers\n#=GF GA 25.0 21.0;";
    let other = labelled(&folder.copy("inputs/clean/protein.sto"), "#=GF ID other");
    folder.write("two.sto", labelled("globins.afa", globin) + &other);
    let members = folder.copy("inputs/clean/protein.fa");
    (folder, members)
}

#[test]
fn each_alignment_makes_a_profile_with_its_label() {
    let (folder, _) = with_two_families();
    folder.run("build two.sto -o two.hmm");
    let shown = folder.out("show two.hmm");
    assert_eq!(column(&shown, "name"), ["globin", "other"]);
    assert_eq!(column(&shown, "accession"), ["PF00042.9", ""]);
    assert_eq!(column(&shown, "description"), ["Oxygen carriers", ""]);
    assert_eq!(column(&shown, "ga"), ["25.00", ""]);
}

#[test]
fn a_profile_is_picked_by_name_or_accession() {
    let (folder, _) = with_two_families();
    for name in ["globin", "PF00042", "PF00042.9"] {
        assert_eq!(column(&folder.out(&format!("show two.sto --name {name}")), "name"), ["globin"]);
    }
    assert_says(&folder.error("show two.sto --name kinase"), &["two.sto", "kinase"]);
    assert_says(&folder.error("align two.sto hemoglobins.fa"), &["two.sto", "--name"]);
    assert_eq!(records(&folder.out("align two.sto hemoglobins.fa --name globin -f a3m")).len(), 10);
}

#[test]
fn score_gives_every_pair_and_best_classifies() {
    let (folder, members) = with_two_families();
    let all = folder.out("score two.sto hemoglobins.fa");
    assert_eq!(column(&all, "profile"), ["globin", "other"].repeat(10));
    let (forward, viterbi) = (numbers(&all, "bits"), numbers(&all, "viterbi_bits"));
    assert!(viterbi.iter().zip(&forward).all(|(viterbi, forward)| viterbi <= forward));
    let best = column(&folder.out(&format!("score two.sto hemoglobins.fa {members} --best")), "profile");
    assert_eq!(best[..12], [["globin"; 10].as_slice(), &["other"; 2]].concat());
}

#[test]
fn a_saved_profile_aligns_like_its_alignment() {
    let folder = Folder::new();
    let expected = folder.out("align globins.afa hemoglobins.fa -f a3m");
    for file in ["globins.hmm", "globins.json", "globins.hmm.gz"] {
        folder.run(&format!("build globins.afa -o {file}"));
        assert_eq!(folder.out(&format!("align {file} hemoglobins.fa -f a3m")), expected, "{file}");
    }
}

#[test]
fn nine_transitions_can_only_be_json() {
    let folder = Folder::new();
    assert_says(&folder.error("build globins.afa --transitions nine -o nine.hmm"), &["nine", "JSON"]);
    assert!(!folder.path("nine.hmm").exists());
    folder.run("build globins.afa --transitions nine -o nine.json");
    assert_eq!(column(&folder.out("show nine.json"), "transitions"), ["9"]);
}

#[test]
fn marked_columns_override_the_half_full_rule() {
    let folder = Folder::new();
    folder.write("marked.a2m", ">a\nACgtAC\n>b\nACgtAC\n>c\nAC..AC\n");
    assert_eq!(column(&folder.out("show marked.a2m"), "length"), ["6"]);
    assert_eq!(column(&folder.out("show marked.a2m --match-columns marked"), "length"), ["4"]);
}
