//! What each mode covers, and what `auto` makes of the usual shapes of a protein.

use crate::support::{Folder, Random, hemoglobin, placements, records, residues};

fn place(sequence: &str, options: &str) -> Vec<Option<usize>> {
    let line = format!("align globins.afa - --format a3m {options}");
    let row = records(&Folder::new().pipe(0, &line, &format!(">x\n{sequence}\n")).out).remove(0).1;
    assert_eq!(residues(&row), sequence);
    placements(&row)
}

fn matched(places: &[Option<usize>]) -> usize {
    places.iter().flatten().count()
}

fn agreeing(some: &[Option<usize>], others: &[Option<usize>]) -> usize {
    some.iter().zip(others).filter(|(one, other)| one.is_some() && one == other).count()
}

#[test]
fn auto_aligns_a_whole_domain_to_its_ends() {
    let places = place(&hemoglobin(), "");
    assert_eq!(places, place(&hemoglobin(), "--mode glocal"));
    assert!(places[1].is_some() && places[145].is_some());
    assert!(matched(&places) >= 144);
}

#[test]
fn auto_puts_a_fragment_where_the_whole_has_it() {
    let whole = place(&hemoglobin(), "");
    for part in [0..50, 55..105, 96..146] {
        assert_eq!(place(&hemoglobin()[part.clone()], ""), whole[part]);
    }
}

#[test]
fn auto_finds_a_domain_between_long_flanks() {
    let mut random = Random::new(1);
    let places = place(&[random.protein(2000), hemoglobin(), random.protein(2000)].concat(), "");
    assert!(agreeing(&places[2000..], &place(&hemoglobin(), "")) >= 142);
    assert_eq!(matched(&places[..1990]) + matched(&places[2156..]), 0);
}

#[test]
fn auto_aligns_one_of_two_copies_whole() {
    let whole = place(&hemoglobin(), "");
    for options in ["", "--full", "--decode viterbi"] {
        let places = place(&hemoglobin().repeat(2), options);
        let best = agreeing(&places, &whole).max(agreeing(&places[146..], &whole));
        assert!(best >= 142, "{options}: {best}");
    }
}

/// Each copy then has half the probability or less, and no residue is likelier in a column than in a flank.
#[test]
fn one_of_several_equally_good_copies_is_aligned_whole() {
    let (whole, mut random) = (place(&hemoglobin(), ""), Random::new(1));
    for copies in [2, 3] {
        let spacer = random.protein(60);
        let sequence = spacer.clone() + &(hemoglobin() + &spacer).repeat(copies);
        for mode in ["auto", "glocal", "read", "local"] {
            let places = place(&sequence, &format!("--mode {mode}"));
            let best = (0..copies).map(|copy| agreeing(&places[60 + 206 * copy..], &whole)).max().unwrap();
            assert!(best >= 138, "{copies} copies, {mode}: {best} residues");
        }
    }
}

#[test]
fn every_mode_and_decoding_agrees_on_a_clear_case() {
    let whole = place(&hemoglobin(), "");
    for mode in ["auto", "global", "glocal", "read", "local"] {
        for decoding in ["posterior", "viterbi"] {
            let places = place(&hemoglobin(), &format!("--mode {mode} --decode {decoding}"));
            assert!(agreeing(&places, &whole) >= 138, "{mode} {decoding}");
        }
    }
}

#[test]
fn local_leaves_out_a_foreign_tail_that_read_takes_in() {
    let chimera = format!("{}{}", &hemoglobin()[20..90], "P".repeat(20));
    assert_eq!(matched(&place(&chimera, "--mode local")[73..]), 0);
    assert!(place(&chimera, "--mode read")[89].is_some());
}
