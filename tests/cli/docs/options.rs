//! The reference has the commands and options that `--help` has, and no others.

use std::collections::BTreeSet;

use super::{page, sections};
use crate::support::Folder;

/// The long options that a text mentions.
fn mentioned(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words
        .filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
        .collect()
}

#[test]
fn each_command_has_its_options_in_the_reference() {
    let folder = Folder::new();
    let reference = page("docs/commands.md");
    let section =
        |name: &str| sections(&reference).find(|section| section.0 == name).map_or("", |found| found.1);
    let shared = &mentioned(section("Common options")) | &mentioned(section("Profile arguments"));
    for command in folder.commands() {
        assert!(reference.contains(&format!("`{command} ")), "{command} is not listed");
        let help = folder.out(&format!("{command} --help"));
        let (offered, described) = (mentioned(&help), mentioned(section(&command)));
        assert_eq!(&(&offered - &described) - &shared, BTreeSet::new(), "missing from {command}");
        assert_eq!(&described - &offered, BTreeSet::new(), "not options of {command}");
    }
}
