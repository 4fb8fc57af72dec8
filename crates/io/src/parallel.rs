//! Text that is rendered on all threads and written in order.

use std::io::Write;

use rayon::prelude::*;

use crate::Result;

/// Renders items on all threads, some thousands at a time. The slices do not depend on the threads.
pub(crate) fn write_in_parallel<T: Sync>(
    out: &mut dyn Write,
    items: &[T],
    push: impl Fn(&mut Vec<u8>, &[T]) + Sync,
) -> Result<()> {
    let render = |items| {
        let mut text = Vec::new();
        push(&mut text, items);
        text
    };
    for group in items.chunks(1 << 14) {
        group
            .par_chunks(256)
            .map(render)
            .collect::<Vec<_>>()
            .iter()
            .try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}
