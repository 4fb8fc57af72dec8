//! What an output's name leads to, and which names lead to the same file.

use std::fs;
use std::io;
use std::path::{Path, PathBuf, is_separator};

use same_file::Handle;

#[derive(PartialEq)]
pub(super) enum Place {
    /// The process's own streams. Opened anew, a redirected one would write over what is in its file.
    StandardOutput,
    StandardError,
    /// A device, a pipe or an open descriptor, which is written in place.
    Stream(PathBuf),
    /// A regular file, present or not, by its one true path.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        const MOST_LINKS: usize = 40;
        if path.to_string_lossy().ends_with(is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            match path.to_str() {
                Some("-" | "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1") => {
                    return Ok(Self::StandardOutput);
                }
                Some("/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2") => return Ok(Self::StandardError),
                // An open descriptor may well be a regular file, but its owner would not see a replacement.
                _ if path.starts_with("/dev/fd") || path.starts_with("/proc") => break,
                _ => {}
            }
            let folder = Path::new(".").join(path.with_file_name(""));
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(found) if !found.is_file() => break,
                Ok(found) if found.permissions().readonly() => {
                    return Err(io::ErrorKind::PermissionDenied.into());
                }
                _ => {
                    let name = path.file_name().ok_or(io::ErrorKind::NotFound)?;
                    return Ok(Self::File(folder.canonicalize()?.join(name)));
                }
            }
        }
        Ok(Self::Stream(path))
    }

    pub fn is_among(&self, inputs: &[&Path]) -> bool {
        let of_input =
            |&input: &&Path| if input == Path::new("-") { regular(Handle::stdin()) } else { file_at(input) };
        self.file().is_some_and(|file| inputs.iter().filter_map(of_input).any(|input| input == file))
    }

    /// Whether one of the two would replace what is written to the other. Streams only add to each other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let replaces = matches!(self, Self::File(_)) || matches!(other, Self::File(_));
        replaces && (self == other || self.file().is_some_and(|file| Some(file) == other.file()))
    }

    /// The regular file that is there now.
    fn file(&self) -> Option<Handle> {
        match self {
            Self::StandardOutput => regular(Handle::stdout()),
            Self::StandardError => regular(Handle::stderr()),
            Self::Stream(path) | Self::File(path) => file_at(path),
        }
    }
}

fn file_at(path: &Path) -> Option<Handle> {
    // Opening a named pipe would block.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}
