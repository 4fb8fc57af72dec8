//! Which part of a search a shard is.

use std::fmt;
use std::str::FromStr;

/// One of so many parts, written as in `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    number: u32,
    count: u32,
}

impl Part {
    /// The part with this number, if that is from 1 to `count`.
    pub fn new(number: u32, count: u32) -> Option<Self> {
        (1..=count).contains(&number).then_some(Self { number, count })
    }

    /// Its number, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// The number of all parts.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Which of so many items fall to it, if they go to the parts in turn.
    pub(super) fn turns(self, items: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number as usize - 1..items).step_by(self.count as usize)
    }
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = |(number, count): (&str, &str)| Self::new(number.parse().ok()?, count.parse().ok()?);
        text.split_once('/').and_then(part).ok_or("it must be I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
