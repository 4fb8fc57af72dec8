//! One line of a logo: the letters, the ruler, and the tracks below them.

use std::ops::Range;

use malleus_core::Profile;

use super::pen::{Anchor, FAINT, INK, Pen};
use crate::pages::Logo;
use crate::pages::palette::ORANGE;

/// Where the first column starts.
pub(super) const LEFT: f32 = 102.0;
const LETTERS_HEIGHT: f32 = 108.0;
const TRACK_HEIGHT: f32 = 20.0;
const GRID: &str = "#e3e6ea";
const OCCUPIED: &str = "#c3cad2";
/// Rarer inserts are drawn without their length.
const LABELLED_INSERT: f32 = 0.1;

/// A profile with everything that is drawn of it, by 0-based column.
pub(super) struct Figure<'a> {
    profile: &'a Profile,
    logo: Logo,
    occupancy: Vec<f32>,
    /// The chance and the mean length of an insert after each column. What follows the last is flank.
    inserts: Vec<(f32, f32)>,
    /// The chance that fills the track of inserts.
    insert_top: f32,
}

impl<'a> Figure<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        let rates = profile.expected_inserts().into_iter().zip(&profile.transitions).map(|(residues, t)| {
            let length = 1.0 / (1.0 - t.ii).max(1e-6);
            (residues / length, length)
        });
        let mut inserts: Vec<_> = rates.skip(1).collect();
        inserts[profile.len() - 1] = (0.0, 0.0);
        let likeliest = inserts.iter().map(|insert| insert.0).fold(0.0, f32::max);
        let insert_top = [0.2, 0.5].into_iter().find(|&top| likeliest <= top).unwrap_or(1.0);
        Self { profile, logo: Logo::new(profile), occupancy: profile.occupancy(), inserts, insert_top }
    }

    /// Draws some columns from `y` down, and returns where the next line may start.
    pub fn draw_line(&self, pen: &mut Pen, line: Line, y: f32) -> f32 {
        let pitch = line.pitch;
        let mut y = self.draw_letters(pen, &line, y);
        y = line.draw_ruler(pen, y);
        y = self.draw_structure(pen, &line, y);

        y = line.draw_track(pen, "occupancy", 1.0, y + 4.0);
        let bars = line.middles().map(|(column, x)| (x, TRACK_HEIGHT * self.occupancy[column].max(0.0)));
        pen.bars(y, pitch - 2.0, OCCUPIED, bars);

        y = line.draw_track(pen, "insert", self.insert_top, y + 14.0);
        let height = |column: usize| TRACK_HEIGHT * self.inserts[column].0.max(0.0) / self.insert_top;
        pen.bars(y, 7.0, ORANGE.ink, line.middles().map(|(column, x)| (x + pitch / 2.0, height(column))));
        for (column, x) in line.middles().filter(|&(column, _)| self.inserts[column].0 >= LABELLED_INSERT) {
            let length = format!("{:.0}", self.inserts[column].1);
            pen.text([x + pitch / 2.0, y - height(column) - 2.5], Anchor::Middle, FAINT, &length);
        }
        y + 26.0
    }

    fn draw_letters(&self, pen: &mut Pen, line: &Line, y: f32) -> f32 {
        let (base, per_bit) = (y + LETTERS_HEIGHT, LETTERS_HEIGHT / self.logo.top as f32);
        let marks = (0..=self.logo.top).map(|bits| (base - per_bit * bits as f32, bits.to_string()));
        line.draw_axis(pen, "bits", &marks.collect::<Vec<_>>());
        for (column, x) in line.middles() {
            let (stack, (chance, length)) = (&self.logo.stacks[column], self.inserts[column]);
            let title = format!(
                "Column {}: {:.2} bits, occupancy {:.2}, insert {chance:.2} of mean length {length:.1}",
                column + 1,
                stack.iter().fold(0.0, |bits, letter| bits + letter.1),
                self.occupancy[column]
            );
            pen.titled(&title, |pen| {
                let mut top = base;
                for &(letter, bits) in stack {
                    // A hair of space keeps letters of one colour from merging.
                    let height = bits * per_bit;
                    top -= height;
                    let corner = [x - line.pitch / 2.0 + 0.7, top];
                    pen.letter(
                        self.profile.alphabet,
                        letter,
                        corner,
                        [line.pitch - 1.4, height - (0.1 * height).min(0.6)],
                    );
                }
            });
        }
        base
    }

    fn draw_structure(&self, pen: &mut Pen, line: &Line, y: f32) -> f32 {
        let Some(structure) = &self.profile.provenance.structure else { return y };
        pen.text([LABELS, y + 9.0], Anchor::End, INK, "structure");
        for ((_, x), mark) in line.middles().zip(structure.chars().skip(line.columns.start)) {
            pen.text([x, y + 9.0], Anchor::Middle, FAINT, &mark.to_string());
        }
        y + 14.0
    }
}

/// Where the names of the tracks end.
const LABELS: f32 = LEFT - 33.0;

pub(super) struct Line {
    /// They count from 0.
    pub columns: Range<usize>,
    /// The width of each.
    pub pitch: f32,
}

impl Line {
    fn width(&self) -> f32 {
        self.pitch * self.columns.len() as f32
    }

    /// Each column with the place of its middle.
    fn middles(&self) -> impl Iterator<Item = (usize, f32)> {
        self.columns
            .clone()
            .enumerate()
            .map(|(place, column)| (column, LEFT + self.pitch * (place as f32 + 0.5)))
    }

    /// An upright axis with a grid line at each mark. The marks run from the bottom up.
    fn draw_axis(&self, pen: &mut Pen, name: &str, marks: &[(f32, String)]) {
        let (base, top, width) = (marks[0].0, marks[marks.len() - 1].0, self.width());
        let at_marks = |x: f32, length: f32| -> String {
            marks.iter().map(|mark| format!("M{x} {:.1}h{length}", mark.0)).collect()
        };
        pen.lines(GRID, &at_marks(LEFT, width));
        pen.lines(FAINT, &format!("M{} {top:.1}V{base}{}", LEFT - 4.0, at_marks(LEFT - 7.0, 3.0)));
        for (y, label) in marks {
            pen.text([LEFT - 9.0, y + 3.8], Anchor::End, FAINT, label);
        }
        pen.text([LABELS, (base + top) / 2.0 + 3.8], Anchor::End, INK, name);
    }

    fn draw_track(&self, pen: &mut Pen, name: &str, top: f32, y: f32) -> f32 {
        self.draw_axis(pen, name, &[(y + TRACK_HEIGHT, "0".into()), (y, top.to_string())]);
        y + TRACK_HEIGHT
    }

    fn draw_ruler(&self, pen: &mut Pen, y: f32) -> f32 {
        let mut ticks = format!("M{LEFT} {}h{}", y + 1.0, self.width());
        for (column, x) in self.middles() {
            let number = column + 1;
            // The first column's number must not run into the next one.
            let is_numbered = number % 10 == 0 || (column == self.columns.start && number % 10 < 8);
            if is_numbered {
                pen.text([x, y + 16.0], Anchor::Middle, INK, &number.to_string());
            }
            if is_numbered || number % 5 == 0 {
                ticks += &format!("M{x} {}v{}", y + 1.0, if is_numbered { 4.5 } else { 3.0 });
            }
        }
        pen.lines(FAINT, &ticks);
        y + 21.0
    }
}
