//! A bounded, even sample of a track of any length, drawn in one pass.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Result;
use crate::tracks::Piece;

/// The observations in one excerpt: many segments, and enough excerpts for all threads.
const EXCERPT: usize = 1 << 16;

/// Excerpts with at most `most` observations in all, which are the whole track if it has no more.
pub(super) fn draw<T>(
    pieces: impl Iterator<Item = Result<Piece<T>>>,
    most: usize,
    seed: u64,
) -> Result<Vec<Vec<T>>> {
    // Each excerpt draws a ticket, and the lowest tickets stay.
    let (mut kept, mut size, mut number) = (BTreeMap::new(), 0, 0_u64);
    let mut offer = |mut excerpt: Vec<T>| {
        if !excerpt.is_empty() {
            (size, number) = (size + excerpt.len(), number + 1);
            excerpt.shrink_to_fit();
            kept.insert((xxh3_64_with_seed(&number.to_le_bytes(), seed), number), excerpt);
        }
        while size > most {
            size -= kept.pop_last().map_or(size, |(_, dropped)| dropped.len());
        }
    };
    let mut excerpt = Vec::new();
    for piece in pieces {
        for run in piece?.runs {
            if run.opens.is_some() {
                offer(std::mem::take(&mut excerpt));
            }
            let mut rest = run.observations.into_iter();
            while rest.len() > 0 {
                excerpt.extend(rest.by_ref().take(EXCERPT - excerpt.len()));
                if excerpt.len() == EXCERPT {
                    offer(std::mem::take(&mut excerpt));
                }
            }
        }
    }
    offer(excerpt);
    Ok(kept.into_values().collect())
}
