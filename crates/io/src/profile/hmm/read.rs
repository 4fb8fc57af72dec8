//! Reads the nodes of HMMER3 profiles.

use malleus_core::{Profile, Transitions};

use super::header::Header;
use super::{TRUNCATED, version2};
use crate::error::Parsed;
use crate::lines::{Lines, split_word, words};
use crate::number::{parse_count, parse_real};
use crate::profile::{check, seven_transitions};
use crate::text::quoted;

/// Reads whole profiles until the lines run out.
pub(in crate::profile) fn read(mut lines: Lines) -> Parsed<Vec<Profile>> {
    let mut profiles = Vec::new();
    while let Some(first) = lines.find(|line| !line.is_preamble()) {
        let header = Header::read(first, &mut lines)?;
        let mut body = Body { lines, header, last_inserts: None };
        let read = body.read();
        let profile = body.header.profile;
        lines = body.lines;
        read.map_err(|cause| lines.fault(cause).within("profile", &profile.label.name))?;
        profiles.push(profile);
    }
    Ok(profiles)
}

/// Fills in a header's profile. An error is about the line last read.
pub(super) struct Body<'a> {
    pub lines: Lines<'a>,
    pub header: Header,
    /// The previous node's line of insert emissions. Most nodes repeat it, so it is parsed only once.
    last_inserts: Option<&'a [u8]>,
}

impl<'a> Body<'a> {
    fn read(&mut self) -> Result<(), String> {
        let length = self.header.length;
        self.reserve();
        self.composition()?;
        for node in 0..=length {
            self.node(node).map_err(|cause| format!("node {node}: {cause}"))?;
        }
        match self.line()? {
            b"//" => Ok(()),
            line if line.starts_with(b"//") => Err("a line end is missing after '//'".into()),
            _ => Err(format!("LENG is {length}, but no '//' follows node {length}")),
        }
    }

    /// Makes room for the nodes, but for no more than the text can hold, in case `LENG` lies.
    fn reserve(&mut self) {
        let profile = &mut self.header.profile;
        let size = profile.alphabet.size();
        let columns = self.header.length.min(self.lines.rest().len() / (4 * size));
        profile.matches.reserve_exact(columns * size);
        profile.inserts.reserve_exact((columns + 1) * size);
        profile.transitions.reserve_exact(columns + 1);
    }

    pub fn line(&mut self) -> Result<&'a [u8], String> {
        match self.lines.find(|line| !line.text.is_empty()).map(|line| line.text.trim_ascii_start()) {
            // A last line that closes nothing may be cut short, and is not worth a complaint of its own.
            Some(line) if line == b"//" || !self.lines.rest().is_empty() => Ok(line),
            _ => Err(TRUNCATED.into()),
        }
    }

    fn composition(&mut self) -> Result<(), String> {
        if self.lines.rest().trim_ascii_start().starts_with(b"COMPO") {
            let (mut mean, numbers) = (Vec::new(), split_word(self.line()?).1);
            let size = self.header.profile.alphabet.size();
            expect_end(read_emissions("mean emissions", numbers, size, &mut mean)?)?;
            self.header.profile.composition = Some(mean);
        }
        Ok(())
    }

    fn node(&mut self, node: usize) -> Result<(), String> {
        if self.header.version == version2::VERSION {
            return version2::node(self, node);
        }
        if node > 0 {
            self.matches(node)?;
        }
        self.inserts()?;
        let mut seven = [0.0; 7];
        expect_end(read_probabilities(self.line()?, &mut seven)?)?;
        self.push_transitions(node, seven_transitions(seven))
    }

    pub fn push_transitions(&mut self, node: usize, transitions: Transitions) -> Result<(), String> {
        self.header.profile.transitions.push(transitions);
        check::transitions(node, &transitions)
    }

    /// A node's first line, after its number.
    pub fn numbered_line(&mut self, node: usize) -> Result<&'a [u8], String> {
        let (number, numbers) = split_word(self.line()?);
        if number == b"//" {
            return Err(format!(
                "LENG is {}, but the profile ends after node {}",
                self.header.length,
                node - 1
            ));
        }
        if parse_count(number) != Ok(node) {
            return Err(format!("expected the node's number, not {}", quoted(number)));
        }
        Ok(numbers)
    }

    fn matches(&mut self, node: usize) -> Result<(), String> {
        let numbers = self.numbered_line(node)?;
        let profile = &mut self.header.profile;
        let annotation =
            read_emissions("match emissions", numbers, profile.alphabet.size(), &mut profile.matches)?;
        self.annotation(annotation)
    }

    /// Reads `MAP CONS RF MM CS`, of which `CONS` came with version e and `MM` with f.
    fn annotation(&mut self, text: &[u8]) -> Result<(), String> {
        let mut fields = words(text);
        let column = fields.next();
        let reference = fields.nth(usize::from(self.header.version >= b'e'));
        let structure = fields.nth(usize::from(self.header.version >= b'f'));
        self.annotate(column, reference, structure)
    }

    /// Keeps those of a node's `MAP`, `RF` and `CS` that the header announced.
    pub fn annotate(
        &mut self,
        column: Option<&[u8]>,
        reference: Option<&[u8]>,
        structure: Option<&[u8]>,
    ) -> Result<(), String> {
        let provenance = &mut self.header.profile.provenance;
        if let Some(columns) = &mut provenance.columns {
            columns.push(parse_count(column.ok_or("the MAP column is missing")?)?);
        }
        for (track, field) in [(&mut provenance.reference, reference), (&mut provenance.structure, structure)]
        {
            match (track, field) {
                (None, _) => {}
                (Some(track), Some(&[mark])) if mark.is_ascii_graphic() => track.push(mark.into()),
                _ => return Err("the RF or CS annotation is not one character".into()),
            }
        }
        Ok(())
    }

    fn inserts(&mut self) -> Result<(), String> {
        let line = self.line()?;
        let Profile { alphabet, inserts, .. } = &mut self.header.profile;
        if self.last_inserts.replace(line) == Some(line) {
            inserts.extend_from_within(inserts.len() - alphabet.size()..);
            return Ok(());
        }
        expect_end(read_emissions("insert emissions", line, alphabet.size(), inserts)?)
    }
}

fn expect_end(rest: &[u8]) -> Result<(), String> {
    match rest.trim_ascii() {
        [] => Ok(()),
        extra => Err(format!("{} follows the line's last number", quoted(extra))),
    }
}

/// Appends a distribution over `size` residues, and returns the rest of the line.
fn read_emissions<'a>(
    what: &str,
    text: &'a [u8],
    size: usize,
    out: &mut Vec<f32>,
) -> Result<&'a [u8], String> {
    let start = out.len();
    out.resize(start + size, 0.0);
    let rest = read_probabilities(text, &mut out[start..])?;
    check::distribution(what, &out[start..])?;
    Ok(rest)
}

/// Fills `probabilities` from their negative logarithms, and returns the rest of the line.
fn read_probabilities<'a>(mut text: &'a [u8], probabilities: &mut [f32]) -> Result<&'a [u8], String> {
    for probability in probabilities {
        let cost;
        (cost, text) = match fixed_point(text) {
            Some(found) => found,
            None => match split_word(text) {
                (b"*", rest) => (f32::INFINITY, rest),
                (word, rest) => (parse_real(word)?, rest),
            },
        };
        *probability = (-cost).exp();
    }
    Ok(text)
}

/// Reads `d.ddddd` and the two spaces after it, which is the form of nearly every number.
#[inline]
fn fixed_point(text: &[u8]) -> Option<(f32, &[u8])> {
    let (&[units, b'.', a, b, c, d, e, b' ', b' '], rest) = text.split_first_chunk()? else { return None };
    let digits = [units, a, b, c, d, e].map(|digit| digit.wrapping_sub(b'0'));
    let value = digits.iter().fold(0, |value, &digit| value * 10 + i32::from(digit));
    digits.iter().all(|&digit| digit < 10).then_some((value as f32 / 1e5, rest))
}
