//! The commands of the cookbook and the README run, and print what the pages show.

use std::process::Command;

use super::{in_repository, page, sections};
use crate::support::{Folder, search_path};

/// The content of the first fenced block in a language.
fn block<'a>(text: &'a str, language: &str) -> &'a str {
    let (_, rest) = text.split_once(&format!("```{language}\n")).expect("a fenced block");
    rest.split_once("```").unwrap().0
}

/// What a POSIX shell prints for a script, in a folder that has the repository's fixtures.
fn run(script: &str) -> String {
    let folder = Folder::new();
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).env("PATH", search_path());
    shell.args(["-ec", &format!("cp -R \"$0\" .\n{script}")]).arg(in_repository("fixtures"));
    let output = shell.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    // The status of a pipe is only that of its last command.
    assert!(output.status.success() && !notes.contains("error"), "{script}\n{notes}");
    String::from_utf8(output.stdout).unwrap()
}

/// The page lines tabs up with spaces.
fn words_by_line(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect()).collect()
}

#[test]
fn each_recipe_prints_what_the_cookbook_shows() {
    let cookbook = page("docs/cookbook.md");
    let preparation = block(&cookbook, "sh");
    for (title, recipe) in sections(&cookbook) {
        let printed = run(&format!("{preparation}{}", block(recipe, "sh")));
        assert_eq!(words_by_line(&printed), words_by_line(block(recipe, "text")), "{title}:\n{printed}");
    }
    let blocks = cookbook.lines().filter(|line| line.starts_with("```")).count() / 2;
    assert_eq!(blocks, 1 + 2 * sections(&cookbook).count(), "a block is neither run nor checked");
}

#[test]
fn the_readme_shows_a_corner_of_what_its_first_command_prints() {
    let readme = page("README.md");
    let command = block(&readme, "sh").lines().next().unwrap();
    let printed = run(&command.replace("cargo run --release --", "malleus"));
    let mut rows = printed.lines();
    for shown in block(&readme, "text").lines() {
        assert!(rows.next().unwrap().starts_with(shown), "{shown}\n{printed}");
    }
}
