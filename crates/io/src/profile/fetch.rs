//! Takes profiles out of a large file by name or accession. Text is copied, and only its headers are read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use super::{Entry, SsiIndex, h3m, hmm, map_entries, ssi};
use crate::error::Fault;
use crate::input::Format;
use crate::library::Bytes;
use crate::lines::{Lines, split_word, string};
use crate::{Error, Input, Result, text};

/// One profile of a file.
#[derive(Clone, Debug)]
pub struct Fetched {
    /// Its name.
    pub name: String,
    /// Its accession.
    pub accession: Option<String>,
    /// The profile as HMMER's text.
    pub text: Vec<u8>,
}

impl Fetched {
    /// Its name and any accession.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        [Some(&*self.name), self.accession.as_deref()].into_iter().flatten()
    }

    fn of_entry(entry: Entry) -> Result<Self> {
        let text = entry.text()?;
        Ok(Self { name: entry.profile.label.name, accession: entry.profile.label.accession, text })
    }

    /// The profile that stands in `text`, if it is whole.
    fn of_text(text: &[u8]) -> Option<Self> {
        let text = &text[..memchr::memmem::find(text, b"\n//")? + 3];
        let (name, accession) = keys_of(text)?;
        Some(Self { name, accession, text: [text, b"\n"].concat() })
    }
}

fn keys_of(text: &[u8]) -> Option<(String, Option<String>)> {
    let header = Lines::new(text, 1).map(|line| split_word(line.text)).take_while(|&(tag, _)| tag != b"HMM");
    let value = |wanted: &[u8]| {
        header.clone().find(|&(tag, _)| tag == wanted).map(|(_, value)| string(split_word(value).0))
    };
    Some((value(b"NAME")?, value(b"ACC")))
}

/// Hands `sink` the profiles that have a wanted name or accession, in the file's order, until it breaks.
pub fn fetch_in_order(
    mut input: Input,
    is_wanted: impl Fn(&str) -> bool + Sync,
    mut sink: impl FnMut(Fetched) -> ControlFlow<()>,
) -> Result<()> {
    let is_wanted =
        |name: &str, accession: Option<&str>| is_wanted(name) || accession.is_some_and(&is_wanted);
    if input.format() == Format::H3m {
        let file = input.name().to_owned();
        let bytes = Bytes::of(input)?;
        let outlines = h3m::outlines(&bytes).map_err(|fault| fault.in_file(&file))?;
        for (index, outline) in outlines.into_iter().enumerate() {
            let (label, blame) = (&outline.entry.profile.label, h3m::blame(index, outline.place.start));
            if is_wanted(&label.name, label.accession.as_deref()) {
                let entry = outline.fill().map_err(|cause| blame(cause).in_file(&file))?;
                if sink(Fetched::of_entry(entry)?).is_break() {
                    break;
                }
            }
        }
        return Ok(());
    }
    if input.format() != Format::Hmm {
        let pick = |entry: Entry| {
            let label = &entry.profile.label;
            is_wanted(&label.name, label.accession.as_deref()).then(|| Fetched::of_entry(entry)).transpose()
        };
        let mut is_done = false;
        return map_entries(input, pick, |found| {
            is_done = is_done || found.is_some_and(|found| sink(found).is_break());
            Ok(())
        });
    }
    let boundary = [b"\n", hmm::ANY_MARKER].concat();
    while let Some(piece) = input.next_piece_before(hmm::ANY_MARKER, 1 << 18)? {
        let ends = memchr::memmem::find_iter(&piece.bytes, &boundary).map(|at| at + 1);
        let mut start = 0;
        for end in ends.chain([piece.bytes.len()]) {
            let text = &piece.bytes[std::mem::replace(&mut start, end)..end];
            let Some((name, _)) = keys_of(text).filter(|keys| is_wanted(&keys.0, keys.1.as_deref())) else {
                continue;
            };
            let truncated = || input.blame(Fault::new(hmm::TRUNCATED).within("profile", name));
            if sink(Fetched::of_text(text).ok_or_else(truncated)?).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The profile of each key, if the SSI file `index` leads to all of them in `file`.
///
/// Each is checked to have its key, so an index that is out of date or damaged gives `None`.
pub fn fetch_by_index(file: &Path, index: &Path, keys: &[String]) -> Option<Vec<Fetched>> {
    let (index, mut file) = (fs::read(index).ok()?, File::open(file).ok()?);
    let fetch = |key: &String| {
        file.seek(SeekFrom::Start(ssi::find(&index, key.as_bytes())?)).ok()?;
        read_next(&mut file).filter(|found| found.keys().any(|own| own == key))
    };
    keys.iter().map(fetch).collect()
}

fn read_next(file: &mut File) -> Option<Fetched> {
    let mut bytes = Vec::new();
    while file.take(bytes.len().max(1 << 16) as u64).read_to_end(&mut bytes).ok()? > 0 {
        let found = match h3m::version(&bytes) {
            Some(_) => h3m::read_first(&bytes).ok().and_then(|(entry, _)| Fetched::of_entry(entry).ok()),
            None if bytes.trim_ascii_start().starts_with(hmm::ANY_MARKER) => {
                Fetched::of_text(bytes.trim_ascii_start())
            }
            None => return None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// The index of an uncompressed file of HMMER's text or binary profiles.
pub fn index_profiles(path: &Path) -> Result<SsiIndex> {
    let file = text::line(&path.to_string_lossy()).into_owned();
    let unreadable = |cause: io::Error| Error::Read { file: file.clone(), cause };
    let invalid = |cause: &str| Fault::new(cause).in_file(&file);
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path).map_err(unreadable)?);
    let (mut index, mut bytes, mut start) = (SsiIndex::default(), Vec::new(), 0);
    if h3m::version(reader.fill_buf().map_err(unreadable)?).is_some() {
        reader.read_to_end(&mut bytes).map_err(unreadable)?;
        while start < bytes.len() {
            let (entry, size) = h3m::read_first(&bytes[start..]).map_err(|cause| invalid(&cause))?;
            index.add(&entry.profile.label.name, entry.profile.label.accession.as_deref(), start as u64)?;
            start += size;
        }
        return Ok(index);
    }
    if !reader.buffer().trim_ascii_start().starts_with(hmm::ANY_MARKER) {
        return Err(invalid("only an uncompressed file of HMMER's profiles can be indexed"));
    }
    let mut offset = 0;
    while reader.read_until(b'\n', &mut bytes).map_err(unreadable)? > 0 {
        if bytes[std::mem::replace(&mut start, bytes.len())..].starts_with(b"//") {
            let (name, accession) = keys_of(&bytes).ok_or_else(|| invalid("a profile has no NAME line"))?;
            index.add(&name, accession.as_deref(), offset)?;
            offset += std::mem::take(&mut start) as u64;
            bytes.clear();
        }
    }
    if bytes.trim_ascii().is_empty() { Ok(index) } else { Err(invalid(hmm::TRUNCATED)) }
}
