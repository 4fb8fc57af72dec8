//! `--best`: one chain of domains for each target.

use super::assert_places;
use crate::support::{Folder, Random, column};

#[test]
fn two_domains_beat_a_stronger_one_that_overlaps_both() {
    let (folder, protein) = (Folder::new(), Random::new(1).protein(200));
    let queries = [("middle", &protein[30..170]), ("right", &protein[97..]), ("left", &protein[..103])];
    folder.write_fasta("queries.fa", &queries);
    folder.write_fasta("protein.fa", &[("protein", &protein)]);
    assert_eq!(column(&folder.out("search queries.fa protein.fa"), "profile"), ["middle", "right", "left"]);
    // The two share six residues, which is allowed, and come in their order along the target.
    assert_eq!(column(&folder.out("search queries.fa protein.fa --best"), "profile"), ["left", "right"]);
}

#[test]
fn a_domain_may_nest_in_an_insertion() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let [left, right, guest] = [70, 70, 40].map(|length| random.protein(length));
    let mut row = |number: usize| {
        let insert = if number < 4 { random.protein(40) } else { "-".repeat(40) };
        format!("row{number} {left}{insert}{right}\n")
    };
    let (rows, marks) = ((0..6).map(&mut row).collect::<String>(), "x".repeat(70));
    let host = format!("#=GF ID host\n{rows}#=GC RF {marks}{}{marks}\n", ".".repeat(40));
    let others = [format!("#=GF ID guest\na {guest}\n"), format!("#=GF ID rival\na {}\n", &left[10..60])];
    folder.write("host.sto", format!("# STOCKHOLM 1.0\n{host}//\n"));
    folder.write("others.sto", others.map(|body| format!("# STOCKHOLM 1.0\n{body}//\n")).concat());
    folder.write(
        "all.hmm",
        folder.out("build host.sto --match-columns marked") + &folder.out("build others.sto"),
    );
    folder.write_fasta("protein.fa", &[("protein", left + &guest + &right)]);
    assert_eq!(column(&folder.out("search all.hmm protein.fa"), "profile"), ["host", "guest", "rival"]);
    let places = [("host", 0..180), ("guest", 70..110)];
    assert_places(&folder.out("search all.hmm protein.fa --best"), "profile", &places, 2);
}
