//! One profile of a library, in the index's encoding, for other binary files to hold.

use std::borrow::Cow;

use malleus_core::Profile;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Library, Storage, Summary, index};
use crate::Result;
use crate::container::serialised;
use crate::profile::check;

/// A profile that is decoded only if it is needed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProfile {
    /// What is known without decoding it.
    pub summary: Summary,
    body: Vec<u8>,
}

impl StoredProfile {
    /// The profile, with every number as it was, or what is wrong with it.
    pub fn decode(&self) -> std::result::Result<Profile, String> {
        check::length(self.summary.columns)?;
        index::decode(&self.summary, &self.body)
    }
}

impl Library {
    /// A profile in the form for storing it.
    pub fn stored(&self, index: usize) -> Result<StoredProfile> {
        Ok(StoredProfile { summary: self.summaries[index].clone(), body: self.body(index)?.into_owned() })
    }

    /// A hash of everything about a profile, which is the same from a text file and from its index.
    pub fn fingerprint(&self, index: usize) -> Result<u128> {
        let mut hasher = Xxh3Default::new();
        hasher.update(&serialised(&self.summaries[index]));
        hasher.update(&self.body(index)?);
        Ok(hasher.digest128())
    }

    pub(super) fn body(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        Ok(match &self.storage {
            Storage::Index { bytes, places, .. } => Cow::Borrowed(&bytes[places[index].profile.clone()]),
            _ => Cow::Owned(index::encode(&*self.profile(index)?)),
        })
    }
}
