//! Colour for the displays.
//!
//! Blue, orange and reddish purple are taken from Okabe and Ito's palette for colour-blind readers, in
//! shades that show on dark and light screens. Inserted and unexpected residues also differ from the
//! rest by case or place, so that no colour is needed to find them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ink {
    Plain,
    Strong,
    Faint,
    Consensus,
    Unexpected,
    Inserted,
}

impl Ink {
    fn code(self) -> &'static [u8] {
        match self {
            Self::Plain => b"\x1b[0m",
            Self::Strong => b"\x1b[0;1m",
            Self::Faint => b"\x1b[0;38;5;244m",
            Self::Consensus => b"\x1b[0;38;5;32m",
            Self::Unexpected => b"\x1b[0;1;38;5;168m",
            Self::Inserted => b"\x1b[0;1;38;5;172m",
        }
    }
}

/// Appends text, with an escape code wherever the ink changes.
pub(super) struct Painter<'a> {
    out: &'a mut Vec<u8>,
    colour: bool,
    ink: Ink,
}

impl<'a> Painter<'a> {
    pub fn new(out: &'a mut Vec<u8>, colour: bool) -> Self {
        Self { out, colour, ink: Ink::Plain }
    }

    #[inline]
    pub fn put(&mut self, ink: Ink, cell: u8) {
        self.dip(ink);
        self.out.push(cell);
    }

    pub fn text(&mut self, ink: Ink, text: &str) {
        self.dip(ink);
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Text with spaces after it, to fill `width` characters.
    pub fn padded(&mut self, ink: Ink, text: &str, width: usize) {
        self.text(ink, text);
        self.out.resize(self.out.len() + width.saturating_sub(text.chars().count()), b' ');
    }

    pub fn end_line(&mut self) {
        self.put(Ink::Plain, b'\n');
    }

    #[inline]
    fn dip(&mut self, ink: Ink) {
        if self.colour && ink != self.ink {
            self.ink = ink;
            self.out.extend_from_slice(ink.code());
        }
    }
}
