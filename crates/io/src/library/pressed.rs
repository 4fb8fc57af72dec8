//! HMMER's binary file as a library. Only the match emissions are read for every profile.

use std::ops::Range;

use malleus_core::Profile;
use malleus_core::filter::Ungapped;
use rayon::prelude::*;

use super::{Bytes, Library, Storage, Summary};
use crate::Result;
use crate::error::Parsed;
use crate::profile::h3m::{self, Outline};

pub(super) struct Pressed {
    file: String,
    bytes: Bytes,
    /// Where each profile lies, and its ungapped scores.
    members: Vec<(Range<usize>, Vec<i8>)>,
}

impl Pressed {
    pub fn open(file: &str, bytes: Bytes) -> Parsed<Library> {
        let member = |(index, outline): (usize, Outline)| {
            let matches = outline.matches().map_err(h3m::blame(index, outline.place.start))?;
            let Profile { label, alphabet, calibration, max_length, .. } = outline.entry.profile;
            let calibration = calibration.filter(|_| max_length.is_some() || !alphabet.is_nucleotide());
            Ok(calibration.map(|calibration| {
                let summary = Summary {
                    label,
                    alphabet,
                    columns: matches.len() / alphabet.size(),
                    calibration,
                    max_length,
                };
                (summary, (outline.place, Ungapped::tabulate(alphabet, &matches)))
            }))
        };
        let members: Vec<_> = h3m::outlines(&bytes)?.into_par_iter().enumerate().map(member).collect();
        // Statistics that a profile lacks can be fitted only to the whole of it.
        let Some((summaries, members)) = members.into_iter().collect::<Parsed<Option<(Vec<_>, Vec<_>)>>>()?
        else {
            return h3m::read(&bytes).map(Library::new);
        };
        Ok(Library { summaries, storage: Storage::Pressed(Self { file: file.into(), bytes, members }) })
    }

    pub fn thirds(&self, index: usize) -> &[i8] {
        &self.members[index].1
    }

    pub fn decode(&self, index: usize) -> Result<Profile> {
        let place = self.members[index].0.clone();
        let blame = |cause| h3m::blame(index, place.start)(cause).in_file(&self.file);
        Ok(h3m::read_first(&self.bytes[place.clone()]).map_err(blame)?.0.profile)
    }
}
