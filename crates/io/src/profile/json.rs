//! Profiles as JSON: `{"malleus_profiles": VERSION, "profiles": [...]}`, one profile a line.

use std::borrow::Cow;
use std::io::Write;

use malleus_core::{Alphabet, Calibration, Label, Profile, Provenance, Transitions};
use serde::{Deserialize, Serialize};

use super::{check, write_each};
use crate::error::{Fault, Parsed};
use crate::version::{KnownVersion, unreadable};
use crate::{Result, text};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "malleus_profiles")]
    _version: KnownVersion<VERSION>,
    profiles: Vec<Stored>,
}

#[derive(Deserialize)]
struct Stored(#[serde(with = "Layout")] Profile);

/// The stored form lives here, and not on [`Profile`], so that no profile is deserialised unchecked.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Profile")]
struct Layout {
    label: Label,
    alphabet: Alphabet,
    max_length: Option<u32>,
    calibration: Option<Calibration>,
    #[serde(default)]
    provenance: Provenance,
    composition: Option<Vec<f32>>,
    matches: Vec<f32>,
    inserts: Vec<f32>,
    transitions: Vec<Transitions>,
}

/// Reads one document, or several that were joined.
pub(super) fn read(text: &[u8]) -> Parsed<Vec<Profile>> {
    let mut profiles = Vec::new();
    for document in serde_json::Deserializer::from_slice(text).into_iter::<Document>() {
        let document = document.map_err(|error| unreadable(&error, "profile"))?;
        for Stored(profile) in document.profiles {
            check::profile(&profile)
                .map_err(|cause| Fault::new(cause).within("profile", &profile.label.name))?;
            profiles.push(profile);
        }
    }
    if profiles.is_empty() { Err(Fault::new("the list of profiles is empty")) } else { Ok(profiles) }
}

pub(super) fn write(out: &mut dyn Write, profiles: &[Profile]) -> Result<()> {
    writeln!(out, r#"{{"malleus_profiles":{VERSION},"profiles":["#)?;
    write_each(out, profiles, ",\n", |profile| {
        let mut text = Vec::new();
        Layout::serialize(profile, &mut serde_json::Serializer::new(&mut text))
            .expect("all keys are strings");
        escape_controls(text)
    })?;
    Ok(out.write_all(b"\n]}\n")?)
}

/// JSON requires escapes only for the lowest control characters, but a terminal obeys others too.
fn escape_controls(json: Vec<u8>) -> Vec<u8> {
    let json = String::from_utf8(json).expect("JSON is UTF-8");
    if matches!(text::line(&json), Cow::Borrowed(_)) {
        return json.into();
    }
    let escape = |c| if text::is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    json.chars().map(escape).collect::<String>().into()
}
