//! The stack as a page. Its script draws only what is in view.

use std::borrow::Cow;
use std::io::Write;

use malleus_core::{Alphabet, Label, Profile};
use serde::Serialize;

use super::fit::Fits;
use super::grid::{Grid, INSERT_PAD, MATCH_GAP};
use crate::pages::{Logo, Page, Template, push_json};
use crate::{Result, text};

const TEMPLATE: Template = Template {
    body: include_str!("../pages/assets/stack/body.html"),
    style: include_str!("../pages/assets/stack/style.css"),
    scripts: &[
        include_str!("../pages/assets/stack/model.js"),
        include_str!("../pages/assets/stack/colours.js"),
        include_str!("../pages/assets/stack/draw.js"),
        include_str!("../pages/assets/stack/main.js"),
    ],
};

/// What the page shows of the profile.
#[derive(Serialize)]
pub(super) struct Html {
    name: String,
    note: String,
    alphabet: Alphabet,
    structure: Option<String>,
    logo: Logo,
    /// For each column, the fit of each letter from `A` to `Z` as a digit, from 0 for the best.
    fits: Vec<String>,
    names: bool,
}

#[derive(Serialize)]
struct About<'a> {
    profile: &'a Html,
    /// The grid's blank row: `-` for a match column and `.` for an insert column.
    columns: Cow<'a, str>,
}

/// A row without its padding, so that the page grows with the residues and not with the grid.
#[derive(Serialize)]
struct Row<'a> {
    name: Cow<'a, str>,
    reading: String,
    description: Cow<'a, str>,
    /// From the first residue in a match column to the last, with deletions. It starts at a match column.
    matches: Stretch,
    /// Each unbroken run of other residues. They start at columns of the grid.
    inserts: Vec<Stretch>,
}

/// The 0-based start, the letters, and a confidence symbol for each if there are any.
#[derive(Default, Serialize)]
struct Stretch(usize, String, String);

impl Stretch {
    fn push(&mut self, letter: u8, confidence: Option<u8>) {
        self.1.push(char::from(letter));
        self.2.extend(confidence.map(char::from));
    }
}

impl Html {
    pub fn new(profile: &Profile, names: bool) -> Self {
        let (Label { name, accession, description, .. }, fits) = (&profile.label, Fits::new(profile));
        let digits =
            |column| (b'A'..=b'Z').map(|letter| char::from(b'0' + fits.of(column, letter) as u8)).collect();
        let notes: Vec<_> =
            [accession, description].into_iter().flatten().map(|note| text::line(note)).collect();
        Self {
            name: text::word(name).into(),
            note: notes.join(" · "),
            alphabet: profile.alphabet,
            structure: profile.provenance.structure.clone(),
            logo: Logo::new(profile),
            fits: (0..profile.len()).map(digits).collect(),
            names,
        }
    }

    pub fn write(&self, out: &mut dyn Write, grid: &dyn Grid) -> Result<()> {
        let about = About { profile: self, columns: String::from_utf8_lossy(grid.blank_row()) };
        let mut page = Page::begin(out, &TEMPLATE, &format!("{} alignment", self.name), &about)?;
        let rows: Vec<_> = (0..grid.rows()).collect();
        page.data("rows", &rows, |out, &row| push_json(out, &unpadded(grid, row)))?;
        page.finish()
    }
}

fn unpadded(grid: &dyn Grid, row: usize) -> Row<'_> {
    let (mut cells, mut confidence) = (Vec::new(), Vec::new());
    grid.push_residues(row, 0..grid.width(), &mut cells);
    grid.push_confidence(row, 0..grid.width(), &mut confidence);
    let is_match = |(&cell, &blank): (&u8, &u8)| blank == MATCH_GAP && cell != MATCH_GAP;
    let last = cells.iter().zip(grid.blank_row()).rposition(is_match).unwrap_or(0);
    let (mut matches, mut inserts) = (Stretch::default(), Vec::<Stretch>::new());
    for (at, (&cell, &blank)) in cells.iter().zip(grid.blank_row()).enumerate() {
        let confidence = confidence.get(at).copied();
        match (blank, cell) {
            (INSERT_PAD, INSERT_PAD) => {}
            (INSERT_PAD, _) => {
                if at == 0 || cells[at - 1] == INSERT_PAD || grid.blank_row()[at - 1] == MATCH_GAP {
                    inserts.push(Stretch(at, String::new(), String::new()));
                }
                inserts.last_mut().expect("a run has begun").push(cell, confidence);
            }
            (_, MATCH_GAP) if matches.1.is_empty() => matches.0 += 1,
            (_, MATCH_GAP) if at > last => {}
            _ => matches.push(cell, confidence),
        }
    }
    let heading = grid.heading(row);
    let (reading, description) = (heading.short_reading(), text::line(heading.description));
    Row { name: heading.name(), reading, description, matches, inserts }
}
