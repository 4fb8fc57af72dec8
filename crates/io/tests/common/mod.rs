//! What the test files share. Each uses only a part.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use malleus_core::{Aligned, Alignment, Profile};
use malleus_io::{
    AlignmentFormat, AlignmentStyle, AlignmentWriter, Batch, Input, ProfileFormat, Result, SequenceReader,
    read_alignments, read_profiles, write_profiles,
};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Opens a file of `fixtures/inputs`.
pub fn case(name: &str) -> Result<Input> {
    Input::open(fixture("inputs").join(name))
}

pub fn memory(content: impl AsRef<[u8]>) -> Result<Input> {
    Input::from_bytes("memory", content.as_ref().to_vec())
}

pub fn sequences(input: Result<Input>) -> Result<Batch> {
    SequenceReader::new(input?, None, None)?.read_all()
}

pub fn alignment(input: Result<Input>) -> Result<Alignment> {
    Ok(read_alignments(input?)?.remove(0))
}

pub fn profiles(input: Result<Input>) -> Result<Vec<Profile>> {
    read_profiles(input?)
}

/// A calibrated profile of `clean/`, cut to its first columns.
pub fn short_profile(name: &str, columns: usize) -> Profile {
    let mut profile = profiles(case(&format!("clean/{name}.hmm"))).unwrap().remove(0);
    let size = profile.alphabet.size();
    profile.matches.truncate(columns * size);
    profile.inserts.truncate((columns + 1) * size);
    profile.transitions.truncate(columns + 1);
    profile.provenance.columns.iter_mut().for_each(|map| map.truncate(columns));
    profile
}

pub fn profile_text(profiles: &[Profile], format: ProfileFormat) -> String {
    let mut out = Vec::new();
    write_profiles(&mut out, profiles, format).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn alignment_text(
    profile: &Profile,
    rows: &[Aligned],
    format: AlignmentFormat,
    style: AlignmentStyle,
) -> String {
    let (writer, mut out) = (AlignmentWriter::new(profile, format, style).unwrap(), Vec::new());
    let mut sink = writer.begin(&mut out).unwrap();
    for part in rows.chunks(2) {
        sink.write(writer.prepare(part.to_vec())).unwrap();
    }
    sink.finish().unwrap();
    String::from_utf8(out).unwrap()
}

/// The rows' texts in upper case.
pub fn texts(alignment: &Alignment) -> Vec<String> {
    alignment.rows.iter().map(|row| String::from_utf8_lossy(&row.text).to_uppercase()).collect()
}

pub fn message<T>(result: Result<T>) -> String {
    result.err().expect("an error").to_string()
}
