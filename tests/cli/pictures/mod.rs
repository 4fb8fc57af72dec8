//! Logos, and the data in pages. `tests/pages` tries the pages in a browser.

mod logo;
mod pages;

use crate::support::{Folder, assert_says};

#[test]
fn extensions_pick_the_pictures() {
    let folder = Folder::new();
    for (line, file, start) in [
        ("show globins.afa -o", "logo.svg", "<svg "),
        ("align globins.afa hemoglobins.fa -o", "align.html", "<!doctype html>"),
        ("view globins.afa -o", "view.HTM", "<!doctype html>"),
        ("emit globins.afa -o", "emit.html", "<!doctype html>"),
        ("train hemoglobins.fa --alignment", "train.html", "<!doctype html>"),
        ("search globins.afa hemoglobins.fa -o", "search.html", "<!doctype html>"),
        ("search globins.afa hemoglobins.fa --alignment", "found.html", "<!doctype html>"),
    ] {
        folder.run(&format!("{line} {file}"));
        assert!(folder.read(file).starts_with(start), "{line}");
    }
    assert_says(&folder.error("show globins.afa -o logo.html"), &["no .html"]);
    assert_says(&folder.error("view globins.afa -o stack.svg"), &["no .svg"]);
}
