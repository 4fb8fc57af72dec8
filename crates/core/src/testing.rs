//! Random profiles and sequences for the tests.

use fearless_simd::{Level, Simd};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Alphabet, Label, Profile, Provenance, Transitions};

pub type Random = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Every instruction set that this CPU has.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend([best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)].into_iter().flatten());
    #[cfg(target_arch = "aarch64")]
    levels.extend(best.as_neon().map(Simd::level));
    levels
}

pub fn residues(random: &mut Random, alphabet: Alphabet, length: usize) -> Vec<u8> {
    (0..length).map(|_| random.random_range(0..alphabet.size() as u8)).collect()
}

fn normalised<const N: usize>(weights: [f32; N]) -> [f32; N] {
    weights.map(|weight| weight / weights.iter().sum::<f32>())
}

/// A profile with any probabilities at all. With `has_zeros`, a fifth of its gap transitions are zero.
pub fn wild_profile(random: &mut Random, columns: usize, nine: bool, has_zeros: bool) -> Profile {
    let mut profile = family(random, Alphabet::Dna, columns, 0.5);
    profile.matches =
        (0..columns).flat_map(|_| normalised([0; 4].map(|_| random.random_range(0.05..1.0)))).collect();
    for (node, t) in profile.transitions.iter_mut().enumerate() {
        let mut draw = |to_insert: bool, to_delete: bool| {
            let gaps = [to_insert, to_delete && node < columns]
                .map(|exists| exists && !(has_zeros && random.random_bool(0.2)));
            normalised(
                [true, gaps[0], gaps[1]]
                    .map(|exists| if exists { random.random_range(0.1..1.0) } else { 0.0 }),
            )
        };
        let ([mm, mi, md], [im, ii, id], [dm, di, dd]) =
            (draw(true, true), draw(true, nine), draw(nine && node > 0, node > 0));
        *t = Transitions { mm, mi, md, im, ii, id, dm, di, dd };
    }
    profile
}

/// A profile like a real family's, whose columns give their consensus about this share.
pub fn family(random: &mut Random, alphabet: Alphabet, columns: usize, conserved: f32) -> Profile {
    let column = |consensus: u8| {
        let shares = alphabet.background().iter().zip(0..);
        shares.map(move |(&share, residue)| {
            share * (1.0 - conserved) + if residue == consensus { conserved } else { 0.0 }
        })
    };
    let inner =
        Transitions { mm: 0.97, mi: 0.015, md: 0.015, im: 0.4, ii: 0.6, id: 0.0, dm: 0.4, di: 0.0, dd: 0.6 };
    let mut transitions = vec![inner; columns + 1];
    transitions[0] = Transitions { dm: 1.0, dd: 0.0, ..inner };
    transitions[columns] = Transitions { mm: 0.985, md: 0.0, dm: 1.0, dd: 0.0, ..inner };
    Profile {
        label: Label::default(),
        alphabet,
        matches: residues(random, alphabet, columns).into_iter().flat_map(column).collect(),
        inserts: alphabet.background().repeat(columns + 1),
        transitions,
        composition: None,
        calibration: None,
        max_length: None,
        provenance: Provenance::default(),
    }
}

/// The consensus with about this share of its residues replaced, and a tenth as many short gaps.
pub fn relative(random: &mut Random, profile: &Profile, changed: f64) -> Vec<u8> {
    let mut codes = Vec::new();
    for code in profile.alphabet.encode(&profile.consensus()) {
        let (is_changed, kind) = (random.random_bool(changed), random.random_range(0..20));
        match kind {
            _ if !is_changed => codes.push(code),
            0 => {}
            1 => codes.extend(residues(random, profile.alphabet, 3)),
            _ => codes.extend(residues(random, profile.alphabet, 1)),
        }
    }
    codes
}
