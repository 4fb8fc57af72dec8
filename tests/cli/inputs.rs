//! The cases of `fixtures/inputs`, through the commands.

use std::collections::HashMap;

use crate::support::{Folder, assert_says, column, fixture_text, numbers, placements, records, table};

type Case = HashMap<String, String>;

fn cases(expect: &str) -> Vec<Case> {
    let mut cases = table(&fixture_text("inputs/cases.tsv"));
    cases.retain(|case| case["expect"] == expect);
    assert!(!cases.is_empty());
    cases
}

fn bring(folder: &Folder, path: &str) -> String {
    folder.copy(&format!("inputs/{path}"))
}

/// The commands that put `file` in a case's role.
fn commands(folder: &Folder, case: &Case, file: &str) -> Vec<String> {
    let stem = case["reference"].split('.').next().unwrap();
    let pair = match case["role"].as_str() {
        "sequences" => format!("{} {file}", bring(folder, &format!("{stem}.hmm"))),
        "profile" => format!("{file} {}", bring(folder, &format!("{stem}.fa"))),
        _ => return vec![format!("build {file}")],
    };
    vec![format!("align {pair} -f a3m"), format!("score {pair}")]
}

/// What must not differ from the reference's output.
fn essence(output: &str) -> Vec<String> {
    if output.starts_with("HMMER") {
        // A node's line ends with annotation, after its number and probabilities.
        let nodes = output.lines().skip_while(|line| !line.starts_with("HMM "));
        let fractions = nodes.flat_map(str::split_whitespace).filter(|word| word.len() > 5);
        fractions.map(String::from).collect()
    } else if output.starts_with('>') {
        let row = |(header, row): &(String, String)| {
            format!("{} {}", header.split(' ').next().unwrap(), row.replace('U', "T").replace('u', "t"))
        };
        records(output).iter().map(row).collect()
    } else {
        ["sequence", "length", "bits"].map(|name| column(output, name)).concat()
    }
}

#[test]
fn variants_give_what_their_reference_gives() {
    let (folder, mut known) = (Folder::new(), HashMap::new());
    for case in &cases("same") {
        let [lines, references] =
            ["file", "reference"].map(|key| commands(&folder, case, &bring(&folder, &case[key])));
        for (line, reference) in lines.iter().zip(references) {
            let expected = known.entry(reference).or_insert_with_key(|line| essence(&folder.out(line)));
            assert_eq!(essence(&folder.out(line)), *expected, "{line}");
        }
    }
}

#[test]
fn broken_files_are_refused_with_their_name_and_cause() {
    let folder = Folder::new();
    for case in cases("error") {
        let file = bring(&folder, &case["file"]);
        for line in commands(&folder, &case, &file) {
            let message = folder.error(&line);
            assert_says(&message, &[&file]);
            let rest = message.replace(&file, "").to_lowercase();
            assert!(case["cause"].to_lowercase().split('|').any(|cause| rest.contains(cause)), "{message}");
        }
    }
}

/// The A3M rows of a file of sequences on a clean profile, and the notes.
fn aligned(family: &str, file: &str) -> (Vec<(String, String)>, String) {
    let folder = Folder::new();
    let (profile, file) = (bring(&folder, &format!("clean/{family}.hmm")), bring(&folder, file));
    let printed = folder.run(&format!("align {profile} {file} -f a3m"));
    (records(&printed.out), printed.err)
}

#[test]
fn odd_letters_are_kept_as_typed() {
    for (family, file) in [("protein", "rare-residues"), ("protein", "internal-stop"), ("dna", "iupac-codes")]
    {
        let file = format!("sequences/{file}.fa");
        let (rows, clean) = (aligned(family, &file).0, aligned(family, &format!("clean/{family}.fa")).0);
        let typed = records(&fixture_text(&format!("inputs/{file}"))).remove(0).1;
        assert_eq!(rows[0].1.to_uppercase().replace('-', ""), typed);
        assert!(placements(&rows[0].1).iter().flatten().count() >= 30, "{file}");
        assert_eq!(rows[1..], clean[1..], "{file}");
    }
}

#[test]
fn an_odd_record_leaves_the_others_alone() {
    for (family, file) in [("protein", "empty-record"), ("dna", "telomere-first")] {
        let rows = aligned(family, &format!("sequences/{file}.fa")).0;
        assert_eq!(rows.len(), 7, "{file}");
        assert!(
            aligned(family, &format!("clean/{family}.fa")).0.iter().all(|row| rows.contains(row)),
            "{file}"
        );
    }
}

#[test]
fn names_may_be_unicode_or_repeated() {
    assert!(aligned("protein", "sequences/utf8-name.fa").0[1].0.starts_with("β-protéine2"));
    let folder = Folder::new();
    let [profile, file] =
        ["clean/protein.hmm", "sequences/duplicate-names.fa"].map(|path| bring(&folder, path));
    folder.run(&format!("align {profile} {file} -o out.sto"));
    assert_eq!(records(&folder.out("view out.sto -f a3m")).len(), 6);

    let [twice, once, dna] =
        ["profiles/duplicate-names.hmm", "clean/dna.hmm", "clean/dna.fa"].map(|path| bring(&folder, path));
    let bits = |profiles| numbers(&folder.out(&format!("score {profiles} {dna}")), "bits");
    assert_eq!(bits(twice), bits(once).iter().flat_map(|&bits| [bits; 2]).collect::<Vec<_>>());
}

#[test]
fn an_empty_file_is_a_warning() {
    let (rows, notes) = aligned("protein", "sequences/empty-file.fa");
    assert!(rows.is_empty());
    assert_says(&notes, &["warning", "empty-file.fa"]);
}

#[test]
fn one_of_five_copies_is_aligned() {
    let rows = aligned("protein", "sequences/repeated-domain.fa").0;
    let repeat = rows.iter().find(|row| row.0.starts_with("repeat")).unwrap();
    assert!(placements(&repeat.1).iter().flatten().count() >= 30);
}

#[test]
fn dna_is_never_read_as_amino_acids() {
    assert_says(&aligned("protein", "sequences/dna-for-protein-profile.fa").1, &["translating"]);
}

#[test]
fn nucleotide_alignments_are_recognised() {
    let folder = Folder::new();
    let on = |command, path| folder.out(&format!("{command} {}", bring(&folder, path)));
    assert_eq!(essence(&on("build", "alignments/rna-u.sto")), essence(&on("build", "clean/dna.sto")));
    let shown = table(&on("show", "alignments/no-t-at-all.sto")).remove(0);
    assert_eq!([&shown["alphabet"], &shown["length"]], ["DNA", "48"]);
}
