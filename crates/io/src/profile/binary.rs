//! Writes HMMER3/f's binary format, which [`h3m`] reads.

use malleus_core::{Alphabet, Cutoffs, Profile};

use super::{Entry, h3m};
use crate::text;

const MAGIC: u32 = 0xe8ed_edba;

/// The fields of one of HMMER's binary files, which are little-endian.
#[derive(Default)]
pub(super) struct Fields(pub Vec<u8>);

impl Fields {
    pub fn integer(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    /// A count, which is -1 if it is unknown.
    pub fn count(&mut self, value: Option<u32>) {
        self.integer(value.unwrap_or(u32::MAX));
    }

    pub fn reals(&mut self, values: &[f32]) {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    /// A character for each column, with a spare byte at either end.
    pub fn track(&mut self, marks: &[u8]) {
        self.0.extend([b" ", marks, b"\0"].concat());
    }

    pub fn alphabet(&mut self, alphabet: Alphabet) {
        self.integer(match alphabet {
            Alphabet::Rna => 1,
            Alphabet::Dna => 2,
            Alphabet::Protein => 3,
        });
    }

    pub fn calibration(&mut self, profile: &Profile) {
        let tails = profile.calibration.map(|fitted| [fitted.ungapped, fitted.viterbi, fitted.forward]);
        let numbers = tails.map(|tails| tails.map(|tail| [tail.location, tail.slope]));
        self.reals(numbers.unwrap_or([[h3m::UNSET; 2]; 3]).as_flattened());
    }

    pub fn cutoffs(&mut self, cutoffs: &Cutoffs) {
        for cutoff in [cutoffs.gathering, cutoffs.trusted, cutoffs.noise] {
            self.reals(&cutoff.map_or([h3m::UNSET; 2], |cutoff| [cutoff.target, cutoff.domain]));
        }
    }

    /// A length that counts the closing zero, then the text.
    fn text(&mut self, text: Option<&str>) {
        self.integer(text.map_or(0, |text| text.len() as u32 + 1));
        self.0.extend(text.iter().flat_map(|text| text.bytes().chain([0])));
    }
}

pub(super) fn render(entry: &Entry) -> Vec<u8> {
    let Entry { profile, notes } = entry;
    let Profile { label, provenance, .. } = profile;
    let parts = [
        (h3m::DESCRIPTION, label.description.is_some()),
        (h3m::REFERENCE, provenance.reference.is_some()),
        (h3m::STRUCTURE, provenance.structure.is_some()),
        (h3m::STATISTICS, profile.calibration.is_some()),
        (h3m::MAP, provenance.columns.is_some()),
        (h3m::ACCESSION, label.accession.is_some()),
        (h3m::GATHERING, label.cutoffs.gathering.is_some()),
        (h3m::TRUSTED, label.cutoffs.trusted.is_some()),
        (h3m::NOISE, label.cutoffs.noise.is_some()),
        (h3m::COMPOSITION, profile.composition.is_some()),
        (h3m::CHECKSUM, notes.checksum.is_some()),
        (h3m::CONSENSUS, true),
        (h3m::MASK, notes.mask.is_some()),
    ];
    let mut out = Fields(Vec::with_capacity(4 * (2 * profile.inserts.len() + 10 * profile.len()) + 512));
    out.integer(MAGIC);
    out.integer(parts.iter().map(|&(flag, has)| flag * u32::from(has)).sum());
    out.integer(profile.len() as u32);
    out.alphabet(profile.alphabet);
    out.reals(&profile.matches);
    out.reals(&profile.inserts);
    for (node, t) in profile.transitions.iter().enumerate() {
        let (dm, dd) = if node == 0 { (1.0, 0.0) } else { (t.dm, t.dd) };
        out.reals(&[t.mm, t.mi, t.md, t.im, t.ii, dm, dd]);
    }

    out.text(Some(&text::word(&label.name)));
    label.accession.iter().for_each(|accession| out.text(Some(&text::word(accession))));
    label.description.iter().for_each(|description| out.text(Some(&text::line(description))));
    provenance.reference.iter().for_each(|marks| out.track(marks.as_bytes()));
    notes.mask.iter().for_each(|marks| out.track(marks));
    out.track(&entry.consensus());
    provenance.structure.iter().for_each(|marks| out.track(marks.as_bytes()));
    out.text(notes.commands.as_deref());
    out.count(provenance.sequences.and_then(|count| count.try_into().ok()));
    out.reals(&[provenance.effective_sequences.unwrap_or(-1.0)]);
    out.count(profile.max_length);
    out.text(notes.date.as_deref());
    if let Some(columns) = &provenance.columns {
        [0].iter().chain(columns).for_each(|&column| out.integer(column));
    }
    out.integer(notes.checksum.unwrap_or(0));
    out.calibration(profile);
    out.cutoffs(&label.cutoffs);
    profile.composition.iter().for_each(|mean| out.reals(mean));
    out.0
}
