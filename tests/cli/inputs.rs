//! The cases of `fixtures/inputs`, through the commands.

use std::collections::HashMap;

use crate::support::{
    Folder, assert_says, column, fixture_text, numbers, placements, records, residues, table,
};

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

/// Every command that takes a file of each role. `HMM` and `FA` are the case's clean profile and sequences.
const COMMANDS: &[(&str, &str)] = &[
    ("sequences", "align HMM FILE -f a3m"),
    ("sequences", "score HMM FILE"),
    ("sequences", "search HMM FILE"),
    ("sequences", AS_QUERY),
    ("sequences", TRAINING),
    ("sequences", "train FILE --from HMM"),
    ("profile alignment", "align FILE FA -f a3m"),
    ("profile alignment", "score FILE FA"),
    ("profile alignment", AS_QUERY),
    ("profile alignment", "train FA --from FILE"),
    ("profile alignment", "emit FILE"),
    ("profile alignment", "show FILE -f hmm"),
    ("profile alignment", "index FILE -o library; show library -f hmm"),
    ("alignment", "build FILE"),
    ("alignment", "view FILE -f a3m"),
    ("alignment", "align HMM FA --add-to FILE -f a3m"),
];
const AS_QUERY: &str = "search FILE FA";
const TRAINING: &str = "train FILE";

/// The broken files that are sound in another role, which these commands give them.
const SOUND_ELSEWHERE: &[(&str, &str)] = &[
    ("sequences/bad-protein-for-dna-profile.fa", AS_QUERY),
    ("sequences/bad-protein-for-dna-profile.fa", TRAINING),
    ("sequences/bad-profile-as-sequences.hmm", AS_QUERY),
    ("alignments/bad-unaligned.fa", AS_QUERY),
    ("profiles/bad-sequences-as-profile.fa", AS_QUERY),
];

/// The sound files that some commands can do nothing with, and what they say.
const REFUSED: &[(&str, &str, &str)] = &[
    ("sequences/empty-file.fa", AS_QUERY, "empty"),
    ("sequences/empty-file.fa", TRAINING, "no sequences"),
    ("sequences/empty-file.fa", "train FILE --from HMM", "no sequences"),
    ("sequences/dna-for-protein-profile.fa", AS_QUERY, "protein"),
    ("sequences/dna-for-protein-profile.fa", "train FILE --from HMM", "DNA"),
    ("profiles/duplicate-names.hmm", "align FILE FA -f a3m", "2 profiles"),
    ("profiles/duplicate-names.hmm", "train FA --from FILE", "2 profiles"),
];

fn commands(case: &Case) -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().filter(|(roles, _)| roles.contains(&case["role"])).map(|&(_, command)| command)
}

/// The command lines with the file of the case's column `key` in the place of `FILE`.
fn lines(folder: &Folder, case: &Case, key: &str, command: &str) -> Vec<String> {
    let stem = case["reference"].split('.').next().unwrap();
    let [hmm, fa] = ["hmm", "fa"].map(|extension| bring(folder, &format!("{stem}.{extension}")));
    let filled = command.replace("HMM", &hmm).replace("FA", &fa).replace("FILE", &bring(folder, &case[key]));
    filled.split("; ").map(|line| format!("{line} -t 1")).collect()
}

fn output(folder: &Folder, lines: &[String]) -> String {
    lines.iter().map(|line| folder.out(line)).collect()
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
    } else if output.starts_with("target") {
        let names = ["target", "domain_bits", "evalue", "target_start", "target_end"];
        names.map(|name| column(output, name)).concat()
    } else {
        ["sequence", "length", "bits"].map(|name| column(output, name)).concat()
    }
}

fn assert_variants_agree(role: &str) {
    let (folder, mut known) = (Folder::new(), HashMap::new());
    for case in cases("same").iter().filter(|case| case["role"] == role) {
        for command in commands(case) {
            let summary = |lines: &Vec<String>| {
                let text = output(&folder, lines);
                match command {
                    // An alignment's name is free, and the draws depend on it.
                    "emit FILE" if role == "alignment" => vec![records(&text).len().to_string()],
                    // So are the names of its rows, and which of its columns it marks.
                    _ if command.starts_with("view") || command.contains("--add-to") => {
                        records(&text).iter().map(|(_, row)| residues(row).replace('U', "T")).collect()
                    }
                    _ => essence(&text),
                }
            };
            let expected =
                known.entry(lines(&folder, case, "reference", command)).or_insert_with_key(summary);
            assert!(!expected.is_empty(), "{command}");
            assert_eq!(
                summary(&lines(&folder, case, "file", command)),
                *expected,
                "{}: {command}",
                case["file"]
            );
        }
    }
}

#[test]
fn variant_sequences_give_what_their_reference_gives() {
    assert_variants_agree("sequences");
}

#[test]
fn variant_alignments_give_what_their_reference_gives() {
    assert_variants_agree("alignment");
}

#[test]
fn variant_profiles_give_what_their_reference_gives() {
    assert_variants_agree("profile");
}

#[test]
fn broken_files_are_refused_with_their_name_and_cause() {
    let folder = Folder::new();
    for case in cases("error") {
        let file = bring(&folder, &case["file"]);
        for command in commands(&case) {
            let line = lines(&folder, &case, "file", command).remove(0);
            if SOUND_ELSEWHERE.contains(&(&case["file"], command)) {
                folder.run(&line);
                continue;
            }
            let message = folder.error(&line);
            assert_says(&message, &[&file]);
            let rest = message.replace(&file, "").to_lowercase();
            assert!(case["cause"].to_lowercase().split('|').any(|cause| rest.contains(cause)), "{message}");
        }
    }
}

#[test]
fn every_command_takes_the_worded_cases() {
    let (folder, all) = (Folder::new(), table(&fixture_text("inputs/cases.tsv")));
    for case in all.iter().filter(|case| !["same", "error"].contains(&case["expect"].as_str())) {
        for command in commands(case) {
            let lines = lines(&folder, case, "file", command);
            match REFUSED.iter().find(|refused| (refused.0, refused.1) == (&case["file"], command)) {
                Some((.., cause)) => assert_says(&folder.error(&lines[0]), &[cause]),
                None => _ = output(&folder, &lines),
            }
        }
    }
}

#[test]
fn search_meets_the_worded_cases() {
    let folder = Folder::new();
    let search = |query: &str, target: &str| {
        folder.run(&format!("search {} {}", bring(&folder, query), bring(&folder, target)))
    };
    let hits = |query: &str, target: &str| {
        let rows = table(&search(query, target).out);
        rows.iter().map(|row| (row["target"].clone(), row["domain_bits"].clone())).collect::<Vec<_>>()
    };
    for (family, file, changed) in [
        ("protein", "rare-residues", "prot1"),
        ("protein", "internal-stop", "prot1"),
        ("protein", "empty-record", ""),
        ("dna", "iupac-codes", "dna1"),
        ("dna", "telomere-first", ""),
    ] {
        let profile = format!("clean/{family}.hmm");
        let found = hits(&profile, &format!("sequences/{file}.fa"));
        for (name, bits) in hits(&profile, &format!("clean/{family}.fa")) {
            assert!(
                found.iter().any(|hit| hit.0 == name && (hit.1 == bits || name == changed)),
                "{file}: {name}"
            );
        }
    }
    let repeats = hits("clean/protein.hmm", "sequences/repeated-domain.fa");
    assert_eq!(repeats.iter().filter(|hit| hit.0 == "repeat").count(), 5);
    assert_eq!(
        hits("profiles/duplicate-names.hmm", "clean/dna.fa").len(),
        2 * hits("clean/dna.hmm", "clean/dna.fa").len()
    );
    assert_says(&search("clean/protein.hmm", "sequences/dna-for-protein-profile.fa").err, &["translating"]);
    assert_says(&search("clean/protein.hmm", "sequences/empty-file.fa").err, &["warning", "empty-file.fa"]);

    let with_empty = search("sequences/empty-record.fa", "clean/protein.fa");
    assert_says(&with_empty.err, &["warning", "nothing"]);
    assert_eq!(with_empty.out, search("clean/protein.fa", "clean/protein.fa").out);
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
