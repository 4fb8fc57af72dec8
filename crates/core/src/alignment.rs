//! A multiple alignment, as read from a file.

use crate::Label;

/// Rows of equal length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    /// The family's name and cutoffs. The name is empty where the file gives none.
    pub label: Label,
    /// The sequences.
    pub rows: Vec<Row>,
    /// Which columns the file marks as match columns: by an `RF` line, by letter case or by a ruler.
    pub marked: Option<Vec<bool>>,
    /// One ASCII character of reference annotation a column (`RF`).
    pub reference: Option<Vec<u8>>,
    /// One ASCII character of consensus structure a column (`SS_cons`).
    pub structure: Option<Vec<u8>>,
    /// The weight of each row, if the file gives all of them one (`WT`).
    pub weights: Option<Vec<f64>>,
}

/// One sequence of an alignment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// Its name.
    pub name: String,
    /// What follows the name; may be empty.
    pub description: String,
    /// One byte a column: a letter in either case, `*`, or [`Row::GAP`].
    pub text: Vec<u8>,
}

impl Row {
    /// The one gap character; readers turn all others into it.
    pub const GAP: u8 = b'-';
}

impl Alignment {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.text.len())
    }
}
