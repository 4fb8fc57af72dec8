//! The two encodings of base qualities.

/// The character that stands for quality 0 in a FASTQ file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phred {
    /// `!`, as in all current data.
    #[default]
    P33,
    /// `@`, as Illumina wrote until 2011.
    P64,
}

impl Phred {
    /// Checks qualities, and appends them as Phred+33.
    pub(super) fn append(self, qualities: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
        let mut range = QualityRange::default();
        range.add(qualities);
        if range.lowest < b'!' || range.highest > b'~' {
            return Err("the quality line has a character outside '!' to '~'".into());
        }
        match self {
            Self::P33 => out.extend_from_slice(qualities),
            Self::P64 if range.lowest < SOLEXA_LOWEST => {
                let lowest = char::from(range.lowest);
                return Err(format!("the quality '{lowest}' is impossible in Phred+64; use --phred 33"));
            }
            Self::P64 => out.extend(qualities.iter().map(|&quality| quality.max(b'@') - (b'@' - b'!'))),
        }
        Ok(())
    }
}

/// The oldest files with offset 64 go down to -5, which is read as 0.
const SOLEXA_LOWEST: u8 = b';';

/// The lowest and highest quality characters seen.
pub(super) struct QualityRange {
    lowest: u8,
    highest: u8,
}

impl Default for QualityRange {
    fn default() -> Self {
        Self { lowest: u8::MAX, highest: 0 }
    }
}

impl QualityRange {
    pub fn add(&mut self, qualities: &[u8]) {
        self.lowest = qualities.iter().copied().fold(self.lowest, u8::min);
        self.highest = qualities.iter().copied().fold(self.highest, u8::max);
    }

    /// Phred+64 only for what no instrument writes as Phred+33: short reads stop at Q50 (`S`), and
    /// PacBio's consensus reads, which go further, pass the top of Phred+64 (Q42, `j`) as well.
    pub fn encoding(&self) -> Phred {
        if self.lowest >= SOLEXA_LOWEST && (b'T'..=b'j').contains(&self.highest) {
            Phred::P64
        } else {
            Phred::P33
        }
    }
}
