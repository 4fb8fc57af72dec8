//! Random numbers that depend on what they are drawn for, and not on when.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A generator for one sequence, so that neither threads nor other sequences change what it draws.
pub(crate) fn keyed_random(seed: u64, key: &[&[u8]]) -> Xoshiro256PlusPlus {
    // FNV-1a, because the standard library's hash may change between releases.
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash =
        seed.to_le_bytes().iter().chain(key.iter().copied().flatten()).fold(0xcbf2_9ce4_8422_2325, mix);
    Xoshiro256PlusPlus::seed_from_u64(hash)
}
