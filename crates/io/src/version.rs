//! The version at the top of our JSON documents.

use serde::{Deserialize, Serialize};

use crate::error::Fault;

/// Refuses another version as soon as it is read, before its layout can cause a stranger error.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) struct KnownVersion<const VERSION: u32>;

impl<const VERSION: u32> TryFrom<u32> for KnownVersion<VERSION> {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version == VERSION {
            true => Ok(Self),
            false => Err(format!("format version {version} needs a newer Malleus; this one reads {VERSION}")),
        }
    }
}

impl<const VERSION: u32> From<KnownVersion<VERSION>> for u32 {
    fn from(_: KnownVersion<VERSION>) -> Self {
        VERSION
    }
}

/// Why a document is not the `wanted` kind.
pub(crate) fn unreadable(error: &serde_json::Error, wanted: &str) -> Fault {
    match error.is_eof() {
        true => Fault::new(format!("the file is truncated: {error}")),
        false => Fault::new(format!("not a JSON {wanted} that can be read: {error}")),
    }
}
