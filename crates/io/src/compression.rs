//! The compressed formats: recognised by content when read, chosen by name when written.

use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::output::{Finish, Unnamed};

pub(crate) type Reader = Box<dyn Read + Send>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn from_content(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // The second is a skippable frame, with which `pzstd` begins.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" => Some(Self::Xz),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Reads every stream of a file, however many were joined.
    pub fn decoder(self, compressed: Reader) -> io::Result<Reader> {
        let compressed = BufReader::with_capacity(1 << 16, compressed);
        let decoder: Reader = match self {
            Self::Gzip => Box::new(Gzip(MultiGzDecoder::new(compressed))),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(compressed)),
            Self::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(compressed)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(compressed)?;
                // Sequence databases are often packed with `--long=31`.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(decoder)
            }
        };
        Ok(Box::new(Explained { decoder, compression: self }))
    }

    pub fn encoder(self, out: Box<dyn Finish>) -> io::Result<Box<dyn Finish>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::write::GzEncoder::new(out, Default::default())),
            Self::Bzip2 => Box::new(bzip2::write::BzEncoder::new(out, Default::default())),
            Self::Xz => Box::new(liblzma::write::XzEncoder::new(out, 6)),
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Box::new(encoder)
            }
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }
}

macro_rules! finish_encoders {
    ($($encoder:ty),*) => {$(
        impl Finish for $encoder {
            fn finish(self: Box<Self>) -> io::Result<Unnamed> {
                Finish::finish(<$encoder>::finish(*self)?)
            }
        }
    )*};
}

finish_encoders!(
    flate2::write::GzEncoder<Box<dyn Finish>>,
    bzip2::write::BzEncoder<Box<dyn Finish>>,
    liblzma::write::XzEncoder<Box<dyn Finish>>,
    zstd::Encoder<'static, Box<dyn Finish>>
);

/// A gzip decoder that also notices BGZF cut between two blocks, which is still valid gzip.
struct Gzip(MultiGzDecoder<BufReader<Reader>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// The size field of the empty block that ends a BGZF file.
        const END_BLOCK: [u8; 2] = [27, 0];
        let count = self.0.read(buffer)?;
        let at_end = count == 0 && !buffer.is_empty();
        match self.0.header().and_then(|header| header.extra()) {
            Some([b'B', b'C', 2, 0, size @ ..]) if at_end && !size.starts_with(&END_BLOCK) => {
                Err(io::ErrorKind::UnexpectedEof.into())
            }
            _ => Ok(count),
        }
    }
}

/// Puts a decoder's errors into a user's words.
struct Explained {
    decoder: Reader,
    compression: Compression,
}

impl Read for Explained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let state = match error.kind() {
                _ if error.raw_os_error().is_some() => return error,
                io::ErrorKind::UnexpectedEof => "truncated".to_owned(),
                _ => format!("damaged ({error})"),
            };
            let advice = format!("its {} data is {state}; fetch or make it again", self.compression.name());
            io::Error::new(error.kind(), advice)
        })
    }
}
