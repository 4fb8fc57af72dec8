//! The band must give what the full matrix gives, on the sequences that most tempt it not to.

use rand::RngExt;

use crate::testing::{Random, family, relative, residues, seeded};
use crate::{Aligner, AlignerWorkspace, Alphabet, Decoding, Mode, Profile};

/// Checks some random profiles, each against a sequence that `distort` makes of one of its relatives.
fn assert_band_holds(adapt: fn(&mut Profile), distort: fn(&mut Random, &mut Vec<u8>, Alphabet)) {
    let (random, work) = (&mut seeded(8), &mut AlignerWorkspace::default());
    for case in 0..16 {
        let (alphabet, columns) =
            if case % 2 == 0 { (Alphabet::Dna, 1200) } else { (Alphabet::Protein, 700) };
        let mut profile = family(random, alphabet, columns, 0.8);
        adapt(&mut profile);
        let mut codes = relative(random, &profile, 0.1);
        distort(random, &mut codes, alphabet);
        let (mode, readings) = ([Mode::Auto, Mode::Read, Mode::Local, Mode::Global][case / 4], [codes]);
        let [banded, full] = [true, false].map(|is_banded| {
            Aligner::new(&profile, mode, Decoding::Posterior, is_banded)
                .align(&readings, f32::NEG_INFINITY, work)
                .unwrap()
        });
        assert!(
            (banded.bits - full.bits).abs() < 0.1,
            "case {case}: {} bits, not {}",
            banded.bits,
            full.bits
        );
        let placed: Vec<_> = banded.path.matches().collect();
        let moved = full.path.matches().filter(|cell| placed.binary_search(cell).is_err()).count();
        assert!(moved <= 1, "case {case}: {moved} residues moved");
    }
}

#[test]
fn fragments_with_foreign_ends() {
    assert_band_holds(
        |_| {},
        |random, codes, alphabet| {
            let start = random.random_range(0..400);
            *codes =
                [&residues(random, alphabet, 30), &codes[start..start + 200], &residues(random, alphabet, 9)]
                    .concat();
        },
    );
}

#[test]
fn a_long_insertion() {
    assert_band_holds(
        |_| {},
        |random, codes, alphabet| drop(codes.splice(400..400, residues(random, alphabet, 300))),
    );
}

#[test]
fn a_long_deletion() {
    assert_band_holds(|_| {}, |_, codes, _| drop(codes.drain(250..550)));
}

#[test]
fn a_noisy_read() {
    assert_band_holds(
        |_| {},
        |random, codes, alphabet| {
            for _ in 0..codes.len() / 16 {
                let (at, length) = (random.random_range(0..codes.len() - 4), random.random_range(0..4));
                codes.splice(at..at + 3 - length, residues(random, alphabet, length));
            }
        },
    );
}

#[test]
fn two_copies() {
    assert_band_holds(|_| {}, |_, codes, _| *codes = [&codes[20..], &codes[..codes.len() - 25]].concat());
}

fn repeat_columns(profile: &mut Profile, period: usize) {
    let size = profile.alphabet.size();
    (300 * size..480 * size).for_each(|at| profile.matches[at] = profile.matches[at - period * size]);
}

#[test]
fn a_low_complexity_stretch() {
    assert_band_holds(|profile| repeat_columns(profile, 1), |_, codes, _| drop(codes.drain(350..390)));
}

#[test]
fn a_tandem_repeat() {
    assert_band_holds(
        |profile| repeat_columns(profile, 30),
        |_, codes, _| *codes = [&codes[..420], &codes[360..]].concat(),
    );
}
