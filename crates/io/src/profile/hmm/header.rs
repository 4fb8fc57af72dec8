//! The tagged lines before a profile's numbers. They can be read without touching the rest.

use malleus_core::{Alphabet, Calibration, Label, Profile, Provenance, Tail};

use super::{MARKER, TRUNCATED, version2};
use crate::cutoffs;
use crate::error::Parsed;
use crate::lines::{Line, Lines, optional_string, split_word, string, words};
use crate::number::{parse_count, parse_real};
use crate::profile::check;
use crate::text::quoted;

pub(super) struct Header {
    /// The profile without its nodes. Each annotation that they will carry is present, and empty.
    pub profile: Profile,
    /// The number of match columns that the header claims.
    pub length: usize,
    /// The letter after `HMMER3/`, or [`version2::VERSION`].
    pub version: u8,
    /// In HMMER2, the odds of each residue in the null model against a uniform one.
    pub null_odds: Vec<f32>,
}

impl Header {
    /// Reads from `first`, the line with the version, through the `HMM` line and the one below it.
    pub fn read(first: Line, lines: &mut Lines) -> Parsed<Self> {
        let version = match split_word(first.text).0.strip_prefix(MARKER) {
            Some(&[version @ b'b'..=b'f']) => version,
            _ if first.text.starts_with(version2::MARKER) => version2::VERSION,
            _ => {
                return Err(first
                    .fault(format!("expected HMMER2 or HMMER3/b to HMMER3/f, not {}", quoted(first.text))));
            }
        };
        let mut tags = Tags::default();
        while let Some(line) = lines.next() {
            match split_word(line.text) {
                (b"HMM", residues) => {
                    lines.next();
                    return tags.finish(version, residues).map_err(|cause| line.fault(cause));
                }
                (b"//", _) => return Err(line.fault("the profile has no HMM line")),
                (tag, _) if tag.starts_with(MARKER) || tag.starts_with(version2::MARKER) => break,
                (tag, value) => {
                    tags.set(tag, value).map_err(|cause| line.fault(format!("{}: {cause}", string(tag))))?
                }
            }
        }
        Err(lines.fault(TRUNCATED))
    }
}

#[derive(Default)]
struct Tags {
    label: Label,
    length: Option<usize>,
    alphabet: Option<Alphabet>,
    max_length: Option<u32>,
    provenance: Provenance,
    /// The ungapped, Viterbi and Forward distributions.
    tails: [Option<Tail>; 3],
    null_odds: Vec<f32>,
}

impl Tags {
    /// Takes in one line. Databases add tags of their own, which are passed over.
    fn set(&mut self, tag: &[u8], value: &[u8]) -> Result<(), String> {
        let yes = value.eq_ignore_ascii_case(b"yes");
        match tag {
            b"NAME" => self.label.name = string(split_word(value).0),
            b"ACC" => self.label.accession = optional_string(split_word(value).0),
            b"DESC" => self.label.description = optional_string(value),
            b"LENG" => check::length(*self.length.insert(parse_count(value)?))?,
            b"MAXL" => self.max_length = Some(parse_count(value)?).filter(|&length| length > 0),
            b"ALPH" => self.alphabet = Some(parse_alphabet(value)?),
            b"MAP" => self.provenance.columns = yes.then(Vec::new),
            b"RF" => self.provenance.reference = yes.then(String::new),
            b"CS" => self.provenance.structure = yes.then(String::new),
            b"NSEQ" => self.provenance.sequences = Some(parse_count(value)?),
            b"EFFN" => self.provenance.effective_sequences = Some(parse_real(value)?),
            b"NULE" => self.null_odds = version2::odds(value).collect::<Result<_, _>>()?,
            b"STATS" => self.set_tail(value)?,
            _ => cutoffs::read(&mut self.label.cutoffs, tag, value)?,
        }
        Ok(())
    }

    fn set_tail(&mut self, value: &[u8]) -> Result<(), String> {
        let (slot, location, slope) = match words(value).collect::<Vec<_>>()[..] {
            [b"LOCAL", b"MSV", location, slope] => (0, location, slope),
            [b"LOCAL", b"VITERBI", location, slope] => (1, location, slope),
            [b"LOCAL", b"FORWARD", location, slope] => (2, location, slope),
            _ => return Err("expected LOCAL, then MSV, VITERBI or FORWARD, then two numbers".into()),
        };
        check::tail(
            *self.tails[slot].insert(Tail { location: parse_real(location)?, slope: parse_real(slope)? }),
        )
    }

    fn finish(self, version: u8, residues: &[u8]) -> Result<Header, String> {
        let missing = |tag| format!("the header above has no {tag} line");
        if self.label.name.is_empty() {
            return Err(missing("NAME"));
        }
        let length = self.length.ok_or_else(|| missing("LENG"))?;
        let alphabet = self.alphabet.ok_or_else(|| missing("ALPH"))?;
        if !words(residues).flatten().map(|&letter| alphabet.code(letter)).eq(0..alphabet.size() as u8) {
            return Err(format!(
                "the residues on the HMM line are not those of {alphabet}, which ALPH names"
            ));
        }
        if version == version2::VERSION && self.null_odds.len() != alphabet.size() {
            return Err(format!("the header above needs a NULE line of {} numbers", alphabet.size()));
        }
        let calibration = match self.tails {
            [Some(ungapped), Some(viterbi), Some(forward)] => {
                Some(Calibration { ungapped, viterbi, forward })
            }
            [None, None, None] => None,
            _ => return Err("the header above needs all three STATS lines, or none".into()),
        };
        let profile = Profile {
            label: self.label,
            alphabet,
            matches: Vec::new(),
            inserts: Vec::new(),
            transitions: Vec::new(),
            composition: None,
            calibration,
            max_length: self.max_length,
            provenance: self.provenance,
        };
        Ok(Header { profile, length, version, null_odds: self.null_odds })
    }
}

fn parse_alphabet(name: &[u8]) -> Result<Alphabet, String> {
    match &name.to_ascii_lowercase()[..] {
        b"amino" => Ok(Alphabet::Protein),
        b"dna" | b"nucleic" => Ok(Alphabet::Dna),
        b"rna" => Ok(Alphabet::Rna),
        _ => Err(format!("expected amino, DNA or RNA, not {}", quoted(name))),
    }
}
