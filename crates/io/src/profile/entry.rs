//! Profiles with everything else that HMMER's files say of them, for the tools that copy such files.

use malleus_core::{Alignment, Alphabet, Profile, Row};
use rayon::prelude::*;

use super::{h3m, hmm, read_profiles};
use crate::error::Parsed;
use crate::input::{Format, Piece};
use crate::lines::{Lines, optional_string, split_word, string, words};
use crate::number::parse_count;
use crate::{Error, Input, Result};

/// One profile of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The model.
    pub profile: Profile,
    /// The rest.
    pub notes: Notes,
}

/// What HMMER's files record of a profile that no score depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The commands that made it, a line each (`COM`).
    pub commands: Option<String>,
    /// When it was made (`DATE`).
    pub date: Option<String>,
    /// The [`alignment_checksum`] of its source (`CKSUM`).
    pub checksum: Option<u32>,
    /// A letter for each column, in place of the likeliest residues (`CONS`).
    pub consensus: Option<Vec<u8>>,
    /// A mark for each column, `m` where it was masked (`MM`).
    pub mask: Option<Vec<u8>>,
}

impl From<Profile> for Entry {
    fn from(profile: Profile) -> Self {
        Self { profile, notes: Notes::default() }
    }
}

impl Entry {
    /// The entry as HMMER3/f text.
    pub fn text(&self) -> Result<Vec<u8>> {
        hmm::check_representable(&self.profile)?;
        Ok(hmm::render_noted(&self.profile, &self.notes))
    }

    /// The entry in HMMER3/f's binary form.
    pub fn binary(&self) -> Result<Vec<u8>> {
        hmm::check_representable(&self.profile)?;
        Ok(super::binary::render(self))
    }

    pub(super) fn consensus(&self) -> Vec<u8> {
        self.notes.consensus.clone().unwrap_or_else(|| self.profile.consensus())
    }
}

/// Runs `work` on each entry of a file, on all threads, and hands the results to `sink` in order.
///
/// A text file is never in memory as a whole.
pub fn map_entries<T: Send, E: From<Error> + Send>(
    mut input: Input,
    work: impl Fn(Entry) -> std::result::Result<T, E> + Sync,
    mut sink: impl FnMut(T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    const PIECE_BYTES: usize = 1 << 18;
    const AT_A_TIME: usize = 64;
    if input.format() != Format::Hmm {
        let mut entries = match input.format() {
            Format::H3m => input.whole()?.parse(|piece| h3m::read_entries(&piece.bytes))?,
            _ => read_profiles(input)?.into_iter().map(Entry::from).collect(),
        }
        .into_iter();
        while entries.len() > 0 {
            let group: Vec<_> = entries.by_ref().take(AT_A_TIME).collect();
            let results: Vec<_> = group.into_par_iter().map(&work).collect();
            results.into_iter().try_for_each(|result| sink(result?))?;
        }
        return Ok(());
    }
    let mut pieces = std::iter::from_fn(|| input.next_piece_before(hmm::ANY_MARKER, PIECE_BYTES).transpose());
    loop {
        let group: Vec<_> = pieces.by_ref().take(4 * rayon::current_num_threads()).collect::<Result<_>>()?;
        if group.is_empty() {
            return Ok(());
        }
        let work = |piece: Piece| piece.parse(read_text)?.into_iter().map(&work).collect();
        for results in group.into_par_iter().map(work).collect::<Vec<std::result::Result<Vec<T>, E>>>() {
            results?.into_iter().try_for_each(&mut sink)?;
        }
    }
}

fn read_text(piece: Piece) -> Parsed<Vec<Entry>> {
    let mut lines = piece.lines();
    let entry = |profile: Profile| Entry { notes: read_notes(&mut lines, profile.len()), profile };
    Ok(hmm::read(piece.lines())?.into_iter().map(entry).collect())
}

/// Passes over the next profile, which is known to be sound.
fn read_notes(lines: &mut Lines, columns: usize) -> Notes {
    let mut notes = Notes::default();
    for (tag, value) in lines.map(|line| split_word(line.text)).take_while(|&(tag, _)| tag != b"HMM") {
        let track = || value.eq_ignore_ascii_case(b"yes").then(Vec::new);
        match tag {
            b"DATE" => notes.date = optional_string(value),
            b"CKSUM" => notes.checksum = parse_count(value).ok(),
            b"CONS" => notes.consensus = track(),
            b"MM" => notes.mask = track(),
            b"COM" => {
                let command = string(if value.starts_with(b"[") { split_word(value).1 } else { value });
                let earlier = notes.commands.take().map(|earlier| earlier + "\n");
                notes.commands = Some(earlier.unwrap_or_default() + &command);
            }
            _ => {}
        }
    }
    // Only a line of match emissions ends in single characters: `CONS RF CS`, or `CONS RF MM CS`.
    for line in lines.map(|line| line.text.trim_ascii_start()).take_while(|&text| text != b"//") {
        let (number, _) = split_word(line);
        if number.iter().all(u8::is_ascii_digit) {
            let tail = &line[line.len().saturating_sub(12)..];
            let mut marks = words(tail).skip(1).filter(|word| word.len() == 1).map(|word| word[0]);
            let consensus = marks.find(u8::is_ascii_alphabetic);
            notes.consensus.iter_mut().for_each(|track| track.extend(consensus));
            notes.mask.iter_mut().for_each(|track| track.extend(marks.nth(1)));
        }
    }
    for track in [&mut notes.consensus, &mut notes.mask] {
        track.take_if(|marks| marks.len() != columns || !marks.iter().all(u8::is_ascii_graphic));
    }
    notes
}

/// The letters in the order of HMMER's codes.
pub(super) fn symbols(alphabet: Alphabet) -> &'static [u8] {
    if alphabet.is_nucleotide() { b"ACGT-RYMKSWHBVDN*~" } else { b"ACDEFGHIKLMNPQRSTVWY-BJZOUX*~" }
}

/// What ties a profile to the alignment that it was built from: Jenkins's one-at-a-time hash of HMMER's
/// code for each cell.
pub fn alignment_checksum(alignment: &Alignment, alphabet: Alphabet) -> u32 {
    let code_of = |letter: u8| symbols(alphabet).iter().position(|&symbol| symbol == letter);
    let spelled = |cell: u8| match (cell.to_ascii_uppercase(), alphabet.is_nucleotide()) {
        (b'U', true) => b'T',
        (b'X', true) => b'N',
        (b'I', true) => b'A',
        (letter, _) => letter,
    };
    let codes: [u32; 256] =
        std::array::from_fn(|cell| code_of(spelled(cell as u8)).or(code_of(Row::GAP)).unwrap_or(0) as u32);
    let mix = |hash: u32, &cell: &u8| {
        let hash = hash.wrapping_add(codes[usize::from(cell)]).wrapping_mul(1 + (1 << 10));
        hash ^ (hash >> 6)
    };
    let hash = alignment.rows.iter().fold(0, |hash, row| row.text.iter().fold(hash, mix));
    let hash = hash.wrapping_mul(1 + (1 << 3));
    (hash ^ (hash >> 11)).wrapping_mul(1 + (1 << 15))
}
