//! What is written about a row besides its residues.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use malleus_core::{Aligned, Reading};

use super::grid::Grid;
use crate::text;

#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub reading: Reading,
}

impl<'a> Heading<'a> {
    pub fn of(aligned: &'a Aligned) -> Self {
        Self { name: &aligned.name, description: &aligned.description, reading: aligned.reading }
    }

    pub fn name(&self) -> Cow<'a, str> {
        text::word(self.name)
    }

    /// The description, followed by `strand=-` for a reverse complement and `frame=` for a translation.
    pub fn description(&self) -> Cow<'a, str> {
        let mut description = text::line(self.description);
        let mut note = |note: &str| {
            let description = description.to_mut();
            description.extend([if description.is_empty() { "" } else { " " }, note]);
        };
        if self.reading.is_reversed() {
            note("strand=-");
        }
        if let Some(frame) = self.reading.signed_frame() {
            note(&format!("frame={frame:+}"));
        }
        description
    }

    /// The same notes where there is room only beside the name: ` (-)`, ` (+2)`, or nothing.
    pub fn short_reading(&self) -> String {
        match self.reading.signed_frame() {
            Some(frame) => format!(" ({frame:+})"),
            None if self.reading.is_reversed() => " (-)".into(),
            None => String::new(),
        }
    }

    pub fn push_fasta_line(&self, out: &mut Vec<u8>) {
        out.push(b'>');
        out.extend_from_slice(self.name().as_bytes());
        let description = self.description();
        if !description.is_empty() {
            out.push(b' ');
            out.extend_from_slice(description.as_bytes());
        }
        out.push(b'\n');
    }
}

/// Names for formats in which a name starts a line and is the row's only identity.
///
/// A repeat gets `_2`, `_3` and so on. A name that would pass for markup, or is one of the format's
/// `keywords`, gets a leading `_`, and each character that the format `forbids` becomes one.
pub(super) fn unique_names(
    grid: &dyn Grid,
    keywords: &[&str],
    forbids: impl Fn(char) -> bool + Copy,
) -> Vec<String> {
    let plain = |row| {
        let name = grid.heading(row).name();
        let name = if name.contains(forbids) { name.replace(forbids, "_").into() } else { name };
        let is_markup = name.starts_with('#')
            || name.starts_with("//")
            || name.chars().all(|mark| "*:.".contains(mark))
            || keywords.contains(&&*name);
        if is_markup { format!("_{name}").into() } else { name }
    };
    let names: Vec<Cow<str>> = (0..grid.rows()).map(plain).collect();
    let given: HashSet<&str> = names.iter().map(AsRef::as_ref).collect();
    let mut last_suffixes = HashMap::new();
    let unique = names.iter().map(|name| {
        let suffix: &mut usize = last_suffixes.entry(name).or_default();
        loop {
            *suffix += 1;
            let candidate = if *suffix == 1 { name.to_string() } else { format!("{name}_{suffix}") };
            if *suffix == 1 || !given.contains(candidate.as_str()) {
                return candidate;
            }
        }
    });
    unique.collect()
}

/// The length of the longest name, in characters.
pub(super) fn longest(names: &[String]) -> usize {
    names.iter().map(|name| name.chars().count()).max().unwrap_or(0)
}

/// Appends a label with spaces up to `width` characters, and tells how many it has appended.
///
/// Formatting can pad only to 65,535 characters, and a name may be longer.
pub(super) fn push_padded(out: &mut Vec<u8>, label: &str, width: usize) -> usize {
    let length = label.chars().count();
    out.extend_from_slice(label.as_bytes());
    out.resize(out.len() + width.saturating_sub(length), b' ');
    length.max(width)
}

/// Writes a label that is padded to `margin`, and the cells after it.
pub(super) fn write_line(out: &mut dyn Write, label: &str, margin: usize, cells: &[u8]) -> io::Result<()> {
    let mut padded = Vec::with_capacity(margin.max(label.len()));
    push_padded(&mut padded, label, margin);
    [&padded[..], cells, b"\n"].iter().try_for_each(|part| out.write_all(part))
}

/// A name of at most `room` characters. The middle goes, since names of reads differ at the end.
pub(super) fn shortened(name: &str, room: usize) -> String {
    let length = name.chars().count();
    if length <= room {
        return name.into();
    }
    let (head, tail) = (room / 2, (room - 1) / 2);
    name.chars().take(head).chain(['…']).chain(name.chars().skip(length - tail)).collect()
}

/// The character for a posterior probability in tenths: `0` to `9`, and `*` for the surest.
pub fn confidence_symbol(tenths: u8) -> u8 {
    if tenths < 10 { b'0' + tenths } else { b'*' }
}
