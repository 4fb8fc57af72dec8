//! Links between the pages lead somewhere.

use std::path::{Path, PathBuf};

use super::{in_repository, page};

fn topics() -> Vec<PathBuf> {
    let names = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| Path::new("docs").join(name));
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The parts of a page outside its fenced blocks.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("```").step_by(2)
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    prose(text).flat_map(|part| part.split("](").skip(1)).map(|rest| rest.split_once(')').unwrap().0)
}

/// The names that GitHub gives to a page's headings.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    let headings = prose(text).flat_map(str::lines).filter(|line| line.starts_with('#'));
    headings.map(|heading| {
        let title = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        title.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for path in
        topics().into_iter().chain(["README.md", "CHANGELOG.md", "fixtures/README.md"].map(PathBuf::from))
    {
        for link in links(&page(&path)).filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_there = in_repository(&target).exists()
                && (anchor.is_empty() || anchors(&page(&target)).any(|name| name == anchor));
            assert!(is_there, "{} links to {link}", path.display());
        }
    }
}

#[test]
fn the_readme_links_every_page() {
    let readme = page("README.md");
    for topic in topics() {
        assert!(links(&readme).any(|link| Path::new(link) == topic), "{}", topic.display());
    }
}
