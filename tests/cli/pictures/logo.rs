//! What a logo draws, measured in its SVG.

use roxmltree::{Document, Node};

use crate::support::{Folder, Random, assert_says, records};
use crate::text::{awkward_names, with_name};

/// The groups that hold each column's letters, and their titles.
fn columns<'a>(svg: &'a Document) -> Vec<(Node<'a, 'a>, &'a str)> {
    let groups = svg.descendants().filter(|node| node.has_tag_name("g"));
    groups.map(|group| (group, group.first_element_child().unwrap().text().unwrap())).collect()
}

fn numbers_in(text: &str) -> Vec<f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').flat_map(str::parse).collect()
}

/// A column's letters from the bottom up, each with the place of its top.
fn letters(group: Node) -> Vec<(char, f64)> {
    let letter = |node: Node| {
        let id = node.attribute(("http://www.w3.org/1999/xlink", "href")).unwrap();
        assert!(node.document().descendants().any(|glyph| glyph.attribute("id") == Some(&id[1..])), "{id}");
        (id.chars().last().unwrap(), numbers_in(node.attribute("transform").unwrap())[5])
    };
    group.children().filter(|node| node.has_tag_name("use")).map(letter).collect()
}

#[test]
fn a_base_is_as_high_as_its_share_of_the_information() {
    let folder = Folder::new();
    let profile = folder.copy("inputs/clean/dna.hmm");
    let hmm = folder.read(&profile);
    let is_match_line =
        |line: &&str| line.split_whitespace().next().is_some_and(|word| word.parse::<u32>().is_ok());
    let text = folder.out(&format!("show {profile} -f svg --wrap 1000"));
    let svg = Document::parse(&text).unwrap();
    assert_eq!(columns(&svg).len(), hmm.lines().filter(is_match_line).count());
    // The axis has 2 bits between these two heights.
    let (base, per_bit) = (154.0, 54.0);
    for ((group, _), line) in columns(&svg).into_iter().zip(hmm.lines().filter(is_match_line)) {
        let shares: Vec<_> = numbers_in(line)[1..5].iter().map(|cost| (-cost).exp()).collect();
        let bits = 2.0 + shares.iter().map(|p| p * p.log2()).sum::<f64>();
        let (mut below, mut last_height) = (base, 0.0);
        for (letter, top) in letters(group) {
            let height = (below - top) / per_bit;
            assert!(
                (height - bits * shares["ACGT".find(letter).unwrap()]).abs() < 0.002,
                "{letter} in {line}"
            );
            assert!(height > last_height - 0.001, "the likeliest is on top");
            (below, last_height) = (top, height);
        }
        assert!(((base - below) / per_bit - bits).abs() < 0.005, "{line}");
    }
}

#[test]
fn occupancy_and_inserts_are_those_of_drawn_sequences() {
    const DRAWS: f64 = 4000.0;
    let folder = Folder::new();
    folder.run("build globins.afa --transitions nine -o globins.json");
    let text = folder.out("show globins.json -f svg");
    let svg = Document::parse(&text).unwrap();
    let columns = columns(&svg);
    // For each column: matches, inserts, and inserted residues.
    let mut counts = vec![[0.0; 3]; columns.len()];
    for (_, row) in records(&folder.out(&format!("emit globins.json -n {DRAWS} -f a3m"))) {
        let cells = row.chars().filter(|cell| !cell.is_lowercase());
        let inserts = row.split(|cell: char| !cell.is_lowercase()).skip(1);
        for ((cell, insert), count) in cells.zip(inserts).zip(&mut counts) {
            let seen = [usize::from(cell != '-'), insert.len().min(1), insert.len()];
            count.iter_mut().zip(seen).for_each(|(count, seen)| *count += seen as f64);
        }
    }
    for ((_, title), [matches, inserts, residues]) in columns.iter().zip(counts).take(columns.len() - 1) {
        let [_, _, occupancy, chance, length] = numbers_in(title)[..] else { panic!("{title}") };
        assert!((occupancy - matches / DRAWS).abs() < 0.03, "{title}");
        assert!((chance - inserts / DRAWS).abs() < 0.02, "{title}");
        assert!(inserts < 50.0 || (length * inserts / residues - 1.0).abs() < 0.4, "{title}");
    }
}

#[test]
fn columns_and_lines_can_be_chosen() {
    let folder = Folder::new();
    let drawn = |options: &str| {
        let text = folder.out(&format!("show globins.afa -f svg {options}"));
        let svg = Document::parse(&text).unwrap();
        let numbers: Vec<_> = columns(&svg).iter().map(|(_, title)| numbers_in(title)[0] as usize).collect();
        (numbers, text.matches(">occupancy<").count())
    };
    assert_eq!(drawn(""), ((1..=147).collect(), 3));
    assert_eq!(drawn("--columns 20-85"), ((20..=85).collect(), 1));
    assert_eq!(drawn("--columns 140-999 --wrap 3"), ((140..=147).collect(), 3));
    assert_says(&folder.error("show globins.afa -f svg --columns 148-150"), &["globins", "147 columns"]);
    assert_says(&folder.error("show globins.afa --wrap 10"), &["--format svg"]);
    for option in ["--columns 0-5", "--columns 9-8", "--columns 7", "--wrap 0"] {
        folder.pipe(2, &format!("show globins.afa -f svg {option}"), "");
    }
}

#[test]
fn profiles_of_any_alphabet_share_a_picture_up_to_a_limit() {
    let folder = Folder::new();
    let both = ["dna", "protein"].map(|kind| folder.read(&folder.copy(&format!("inputs/clean/{kind}.hmm"))));
    folder.write("both.hmm", both.concat());
    let text = folder.out("show both.hmm -f svg --columns 1-10");
    let svg = Document::parse(&text).unwrap();
    assert_eq!(columns(&svg).into_iter().filter(|column| !letters(column.0).is_empty()).count(), 20);

    folder.write_fasta("long.fa", &[("long", Random::new(1).dna(50_001))]);
    assert_says(&folder.error("show long.fa -f svg"), &["50001", "--columns"]);
}

#[test]
fn names_stay_text() {
    for name in awkward_names().into_iter().chain([&b"</svg><!--&amp;]]>"[..], "\u{ffff}".as_bytes()]) {
        let folder = with_name(name);
        folder.run("search named.fa gene.fa --save-profile named.json");
        let text = folder.out("show named.json -f svg");
        let svg = Document::parse(&text).unwrap();
        let shown = svg.descendants().find(|node| node.has_tag_name("tspan")).unwrap().text().unwrap();
        if name.iter().all(u8::is_ascii_graphic) {
            assert_eq!(shown.as_bytes(), name);
        }
        assert!(!shown.contains(char::is_control) && !text.contains("<style") && !text.contains("<script"));
    }
}
