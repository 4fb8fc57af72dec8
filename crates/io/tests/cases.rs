//! The files of `fixtures/inputs`, as users save them.

mod common;

use common::{alignment, case, fixture, message, profile_text, profiles, sequences, texts};
use malleus_core::Alphabet;
use malleus_io::{Kind, ProfileFormat, Result, SequenceReader};

struct Case {
    file: String,
    role: String,
    reference: String,
    causes: String,
}

fn cases(expect: &str) -> Vec<Case> {
    let table = std::fs::read_to_string(fixture("inputs/cases.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows = rows.filter(|row| row[3] == expect);
    rows.map(|row| Case {
        file: row[0].into(),
        role: row[1].into(),
        reference: row[2].into(),
        causes: row[4].into(),
    })
    .collect()
}

fn spelling(residues: &[u8]) -> String {
    String::from_utf8_lossy(residues).to_uppercase()
}

fn named_residues(file: &str) -> Result<Vec<(String, String)>> {
    let batch = sequences(case(file))?;
    let spell = |residues| match batch.alphabet() {
        Alphabet::Rna => spelling(residues).replace('U', "T"),
        _ => spelling(residues),
    };
    Ok(batch.iter().map(|record| (record.name.to_owned(), spell(record.residues))).collect())
}

#[test]
fn files_that_differ_in_form_read_as_their_references() {
    let cases = cases("same");
    assert_eq!(cases.len(), 57);
    for Case { file, role, reference, .. } in cases {
        match role.as_str() {
            "sequences" => {
                assert_eq!(named_residues(&file).unwrap(), named_residues(&reference).unwrap(), "{file}")
            }
            "alignment" => {
                let [found, expected] =
                    [&file, &reference].map(|name| texts(&alignment(case(name)).unwrap()));
                assert_eq!(found, expected, "{file}");
            }
            // Binary numbers have been through HMMER's arithmetic, which differs in the last bit.
            _ if file.ends_with(".h3m") => {
                let [found, expected] = [&file, &reference]
                    .map(|name| profile_text(&profiles(case(name)).unwrap(), ProfileFormat::Hmm));
                assert_eq!(found, expected, "{file}");
            }
            _ => assert_eq!(profiles(case(&file)).unwrap(), profiles(case(&reference)).unwrap(), "{file}"),
        }
    }
}

#[test]
fn broken_files_are_refused_with_their_name_and_cause() {
    let mut messages = Vec::new();
    for Case { file, role, reference, causes } in cases("error") {
        let message = match role.as_str() {
            "sequences" => {
                let alphabet = sequences(case(&reference)).unwrap().alphabet();
                message(
                    case(&file)
                        .and_then(|input| SequenceReader::new(input, Some(alphabet), None)?.read_all()),
                )
            }
            "alignment" => message(alignment(case(&file))),
            _ => message(profiles(case(&file))),
        };
        let path = fixture("inputs").join(&file).display().to_string();
        let (_, words) = message.split_once(&path).expect(&message);
        assert!(
            causes.to_lowercase().split('|').any(|cause| words.to_lowercase().contains(cause)),
            "{message}"
        );
        messages.push(message.replace(&path, &file));
    }
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn unusual_names_are_kept() {
    assert_eq!(sequences(case("sequences/utf8-name.fa")).unwrap().get(1).name, "β-protéine2");
    assert_eq!(sequences(case("sequences/duplicate-names.fa")).unwrap().len(), 6);
    let twins = profiles(case("profiles/duplicate-names.hmm")).unwrap();
    assert_eq!((twins.len(), &twins[0].label.name), (2, &twins[1].label.name));
}

#[test]
fn unusual_residues_are_kept_as_typed() {
    for (file, letters) in
        [("rare-residues", "UOJBZX"), ("iupac-codes", "RYKMSWBDHVN"), ("internal-stop", "*")]
    {
        let (_, first) = named_residues(&format!("sequences/{file}.fa")).unwrap().remove(0);
        assert!(letters.chars().all(|letter| first.contains(letter)), "{file}");
    }
}

#[test]
fn empty_records_and_files_are_read() {
    let mut records = named_residues("sequences/empty-record.fa").unwrap();
    assert_eq!(records.remove(3), ("nothing".into(), String::new()));
    assert_eq!(records, named_residues("clean/protein.fa").unwrap());

    let input = case("sequences/empty-file.fa").unwrap();
    assert_eq!(input.kind(), Kind::Empty);
    let reader = SequenceReader::new(input, None, None).unwrap();
    assert_eq!(reader.alphabet(), None);
    assert!(reader.read_all().unwrap().is_empty());
}

#[test]
fn the_alphabet_is_the_whole_files() {
    let expected = [
        ("sequences/telomere-first.fa", Alphabet::Dna),
        ("sequences/iupac-codes.fa", Alphabet::Dna),
        ("sequences/dna-for-protein-profile.fa", Alphabet::Dna),
        ("sequences/bad-protein-for-dna-profile.fa", Alphabet::Protein),
        ("sequences/repeated-domain.fa", Alphabet::Protein),
        ("alignments/no-t-at-all.sto", Alphabet::Dna),
        ("alignments/rna-u.sto", Alphabet::Rna),
    ];
    for (file, alphabet) in expected {
        assert_eq!(sequences(case(file)).unwrap().alphabet(), alphabet, "{file}");
    }
}

#[test]
fn only_unequal_rows_count_as_unaligned() {
    assert!(alignment(case("alignments/bad-unaligned.fa")).unwrap_err().is_unaligned());
    assert!(!alignment(case("alignments/bad-hash-among-residues.afa")).unwrap_err().is_unaligned());
}

#[test]
fn a_compressed_file_cut_anywhere_is_refused() {
    for name in ["gzip.fa.gz", "bgzip.fa.gz", "bzip2.fa.bz2", "xz.fa.xz", "zstd.fa.zst"] {
        let bytes = std::fs::read(fixture("inputs/sequences").join(name)).unwrap();
        // The last 28 bytes of BGZF are a block of their own, without which it is still valid gzip.
        for length in [20, bytes.len() / 2, bytes.len() - 28, bytes.len() - 1] {
            let message = message(sequences(common::memory(&bytes[..length])));
            assert!(message.contains("truncated"), "{name} cut at {length}: {message}");
        }
        let joined = sequences(common::memory(bytes.repeat(2))).unwrap();
        assert_eq!(joined.len(), 12, "{name}");
    }
}
