//! Logos as SVG. It has no style sheet and no script, so it can stand inside any page or figure.

mod line;
mod pen;

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Range;

use malleus_core::{Alphabet, Profile};

use self::line::{Figure, LEFT, Line};
use self::pen::{Anchor, FAINT, INK, Pen};
use super::glyphs::GLYPHS;
use super::markup;
use super::palette::classes;
use crate::number::push_line;
use crate::{Error, Result, text};

/// Viewers stall on more: this many make a file of some 25 MB.
const MOST_COLUMNS: usize = 50_000;
/// Longer lines would be too small to read at the width of a printed page.
const LONGEST_LINE: usize = 70;
const MARGIN: f32 = 14.0;
/// The room that a heading and the legend need.
const LEAST_WIDTH: f32 = 720.0;
/// The least and the greatest width of a column. Those of a short profile grow to fill the picture.
const PITCH: [f32; 2] = [16.0, 32.0];

/// What is drawn of a profile, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogoStyle {
    /// The columns in each line. Without it, the lines are about equally long.
    pub wrap: Option<NonZeroUsize>,
    /// The columns to draw, from 0. The end may lie beyond the profile's.
    pub columns: Range<usize>,
}

impl Default for LogoStyle {
    fn default() -> Self {
        Self { wrap: None, columns: 0..usize::MAX }
    }
}

impl LogoStyle {
    /// The columns in a full line, of `count` in all. Lines that start after a round number read best.
    fn line_length(&self, count: usize) -> usize {
        let even = count.div_ceil(count.div_ceil(LONGEST_LINE)).next_multiple_of(10);
        self.wrap.map_or(even, NonZeroUsize::get).min(count)
    }
}

/// Writes one SVG picture with each profile's logo, occupancy and insert rates, one below the other.
///
/// Fails if a profile has none of the style's columns, or if there are too many to view.
pub fn write_logos(out: &mut dyn Write, profiles: &[Profile], style: &LogoStyle) -> Result<()> {
    let ranges = shown_columns(profiles, style)?;
    let longest = ranges.iter().map(|columns| style.line_length(columns.len())).max().unwrap_or(0);
    let pitch = ((LEAST_WIDTH - LEFT - MARGIN) / longest as f32).floor().clamp(PITCH[0], PITCH[1]);
    let width = (LEFT + pitch * longest as f32 + MARGIN).max(LEAST_WIDTH);
    let (mut pen, mut y, mut alphabets) = (Pen::default(), 0.0, Vec::new());
    for (profile, columns) in profiles.iter().zip(ranges) {
        y = draw_heading(&mut pen, profile, y + MARGIN, width);
        let (figure, length) = (Figure::new(profile), style.line_length(columns.len()));
        for start in columns.clone().step_by(length) {
            let line = Line { columns: start..columns.end.min(start + length), pitch };
            y = figure.draw_line(&mut pen, line, y);
        }
        if !alphabets.contains(&profile.alphabet) {
            alphabets.push(profile.alphabet);
        }
    }
    let height = draw_legend(&mut pen, &alphabets, y) + MARGIN;
    let title = match profiles {
        [profile] => format!("Logo of {}", profile.label.name),
        _ => format!("Logos of {} profiles", profiles.len()),
    };
    out.write_all(&opening(&title, [width, height], &alphabets))?;
    out.write_all(&pen.0)?;
    Ok(out.write_all(b"</svg>\n")?)
}

fn shown_columns(profiles: &[Profile], style: &LogoStyle) -> Result<Vec<Range<usize>>> {
    let range = |profile: &Profile| style.columns.start..style.columns.end.min(profile.len());
    if let Some(short) = profiles.iter().find(|profile| range(profile).is_empty()) {
        let (name, length) = (text::word(&short.label.name), short.len());
        return Err(Error::Unrepresentable(format!(
            "{name} has {length} columns, and none of those that were asked for"
        )));
    }
    match profiles.iter().map(|profile| range(profile).len()).sum::<usize>() {
        ..=MOST_COLUMNS => Ok(profiles.iter().map(range).collect()),
        total => Err(Error::Unrepresentable(format!(
            "one picture holds at most {} columns, and these are {total}; pick some with --name or --columns",
            MOST_COLUMNS
        ))),
    }
}

/// An id always means the same glyph, so several pictures can share a page.
fn opening(title: &str, [width, height]: [f32; 2], alphabets: &[Alphabet]) -> Vec<u8> {
    let mut out = Vec::new();
    push_line!(
        &mut out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" role=\"img\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, Liberation Sans, sans-serif\" font-size=\"11\">\n<title>{}</title>\n<defs>",
        markup(title)
    );
    for &alphabet in alphabets {
        for class in classes(alphabet) {
            for (letter, outline) in GLYPHS.iter().filter(|glyph| class.letters.contains(glyph.0)) {
                let (id, fill) = (pen::glyph_id(alphabet, *letter), class.colour.ink);
                push_line!(&mut out, r#"<path id="{id}" fill="{fill}" fill-rule="evenodd" d="{outline}"/>"#);
            }
        }
    }
    push_line!(&mut out, "</defs>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>");
    out
}

/// Like every `draw_` function, it starts at `y` and returns where it ends.
fn draw_heading(pen: &mut Pen, profile: &Profile, y: f32, width: f32) -> f32 {
    let label = &profile.label;
    let size = format!("{} {} columns", profile.len(), profile.alphabet);
    let facts = [label.accession.as_deref(), Some(&size), label.description.as_deref()];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    // Fonts differ, so the room is reckoned for wide letters.
    let name = clipped(&label.name, 40);
    let facts = clipped(&facts, ((width - 3.0 * MARGIN - 10.0 * name.chars().count() as f32) / 6.2) as usize);
    push_line!(
        &mut pen.0,
        "<text x=\"{MARGIN}\" y=\"{}\" font-size=\"12\" fill=\"{FAINT}\"><tspan font-size=\"15\" \
         font-weight=\"bold\" fill=\"{INK}\">{}</tspan><tspan dx=\"10\">{}</tspan></text>",
        y + 13.0,
        markup(&name),
        markup(&facts)
    );
    y + 32.0
}

fn clipped(text: &str, room: usize) -> String {
    if text.chars().count() <= room {
        text.into()
    } else {
        text.chars().take(room - 1).chain(['…']).collect()
    }
}

fn draw_legend(pen: &mut Pen, alphabets: &[Alphabet], mut y: f32) -> f32 {
    if alphabets.contains(&Alphabet::Protein) {
        let mut x = LEFT;
        for class in classes(Alphabet::Protein) {
            for letter in class.letters.chars() {
                pen.letter(Alphabet::Protein, letter, [x, y + 1.0], [8.5, 9.0]);
                x += 9.5;
            }
            pen.text([x + 3.0, y + 9.5], Anchor::Start, FAINT, class.name);
            x += 22.0 + 5.4 * class.name.len() as f32;
        }
        y += 17.0;
    }
    let caption =
        "Bits: relative entropy. Insert: the chance of one after the column, with its mean length above.";
    pen.text([LEFT, y + 9.5], Anchor::Start, FAINT, caption);
    y + 12.0
}
