//! Tables of results, as TSV or JSON Lines.

use std::path::Path;

use crate::number::{push_fixed, push_integer, push_significant};
use crate::{format_extension, text};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableFormat {
    /// Tab-separated values under one header line.
    #[default]
    Tsv,
    /// One JSON object a line.
    Jsonl,
}

impl TableFormat {
    /// The format that a file's name asks for.
    pub fn from_extension(path: &Path) -> Option<Self> {
        match format_extension(path)?.as_str() {
            "tsv" | "tab" => Some(Self::Tsv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            _ => None,
        }
    }
}

/// One value of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Text from a user's file, which is made harmless.
    Text(&'a str),
    /// A whole number.
    Int(i64),
    /// A number and how many decimals to give it.
    Fixed(f64, usize),
    /// A number of any magnitude, such as an E-value, to three significant digits.
    Exponent(f64),
    /// A character of our own, such as a strand, written as it is.
    Symbol(char),
    /// No value: an empty field, or `null`.
    Missing,
}

/// Formats rows into buffers, so that any thread can do it.
///
/// ```
/// use malleus_io::{Cell, Table, TableFormat};
///
/// let table = Table::new(TableFormat::Tsv, &["name", "bits"]);
/// let mut text = table.header();
/// table.row(&mut text, &[Cell::Text("globin"), Cell::Fixed(41.237, 1)]);
/// assert_eq!(text, b"name\tbits\nglobin\t41.2\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Table {
    format: TableFormat,
    columns: &'static [&'static str],
}

impl Table {
    /// A table with these column names, which must need no escaping.
    pub fn new(format: TableFormat, columns: &'static [&'static str]) -> Self {
        Self { format, columns }
    }

    /// The header line, if the format has one.
    pub fn header(&self) -> Vec<u8> {
        if self.format == TableFormat::Tsv { (self.columns.join("\t") + "\n").into() } else { Vec::new() }
    }

    /// Appends a row of one cell a column.
    pub fn row(&self, out: &mut Vec<u8>, cells: &[Cell]) {
        debug_assert_eq!(cells.len(), self.columns.len());
        match self.format {
            TableFormat::Tsv => {
                for (at, &cell) in cells.iter().enumerate() {
                    out.extend((at > 0).then_some(b'\t'));
                    push_field(out, cell);
                }
            }
            TableFormat::Jsonl => {
                out.push(b'{');
                for (at, (column, &cell)) in self.columns.iter().zip(cells).enumerate() {
                    out.extend_from_slice(if at > 0 { b",\"" } else { b"\"" });
                    out.extend_from_slice(column.as_bytes());
                    out.extend_from_slice(b"\":");
                    push_json(out, cell);
                }
                out.push(b'}');
            }
        }
        out.push(b'\n');
    }
}

fn push_field(out: &mut Vec<u8>, cell: Cell) {
    match cell {
        Cell::Text(text) => out.extend_from_slice(text::field(text).as_bytes()),
        Cell::Int(value) => push_integer(out, value),
        Cell::Fixed(value, decimals) => push_fixed(out, value, decimals),
        Cell::Exponent(value) => push_significant(out, value),
        Cell::Symbol(symbol) => out.extend_from_slice(symbol.encode_utf8(&mut [0; 4]).as_bytes()),
        Cell::Missing => {}
    }
}

fn push_json(out: &mut Vec<u8>, cell: Cell) {
    let mut string = |text: &str| serde_json::to_writer(&mut *out, text).expect("a vector takes any string");
    match cell {
        Cell::Text(text) => string(&text::line(text)),
        Cell::Symbol(symbol) => string(symbol.encode_utf8(&mut [0; 4])),
        Cell::Int(_) => push_field(out, cell),
        Cell::Fixed(value, _) | Cell::Exponent(value) if value.is_finite() => push_field(out, cell),
        _ => out.extend_from_slice(b"null"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: TableFormat) -> String {
        let table = Table::new(format, &["name", "length", "strand", "bits", "evalue"]);
        let mut out = table.header();
        let (minus, impossible) = (Cell::Symbol('-'), Cell::Fixed(f64::NEG_INFINITY, 2));
        table.row(
            &mut out,
            &[Cell::Text("β1"), Cell::Int(7), minus, Cell::Fixed(-3.5, 2), Cell::Exponent(2e-9)],
        );
        table.row(&mut out, &[Cell::Text("=\"a\"\t\x1b"), Cell::Int(0), minus, impossible, Cell::Missing]);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn tsv_has_a_header_and_harmless_text() {
        let rows = [
            "name\tlength\tstrand\tbits\tevalue",
            "β1\t7\t-\t-3.50\t2.00e-9",
            "\"'=\"\"a\"\"  \"\t0\t-\t-inf\t",
        ];
        assert_eq!(written(TableFormat::Tsv), rows.join("\n") + "\n");
    }

    #[test]
    fn json_lines_have_the_same_fields() {
        let rows = [
            r#"{"name":"β1","length":7,"strand":"-","bits":-3.50,"evalue":2.00e-9}"#,
            r#"{"name":"=\"a\"  ","length":0,"strand":"-","bits":null,"evalue":null}"#,
        ];
        assert_eq!(written(TableFormat::Jsonl), rows.join("\n") + "\n");
    }
}
