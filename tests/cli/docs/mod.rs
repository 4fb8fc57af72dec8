//! The README and the pages under `docs`, held to the program.

mod links;
mod options;
#[cfg(unix)]
mod recipes;

use std::path::{Path, PathBuf};

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn page(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

/// The title and the text of each part that has a heading of the second level.
fn sections(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n## ").skip(1).map(|section| section.split_once('\n').unwrap())
}
