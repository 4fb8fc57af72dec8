//! Bytes that start on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const LINE: usize = 64;

#[derive(Default)]
pub(super) struct LineAligned<T> {
    buffer: Vec<T>,
    start: usize,
}

impl<T: Copy> LineAligned<T> {
    /// Becomes `len` copies of `value`.
    pub fn refill(&mut self, len: usize, value: T) {
        self.buffer.clear();
        self.buffer.reserve(len + LINE);
        self.start = self.buffer.as_ptr().addr().wrapping_neg() % LINE;
        self.buffer.resize(self.start + len, value);
    }
}

impl<T> Deref for LineAligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.buffer[self.start..]
    }
}

impl<T> DerefMut for LineAligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer[self.start..]
    }
}
