//! A snapshot of every output format. `cargo insta review` accepts a change.

use insta::assert_snapshot;

use crate::support::{Folder, Random, hemoglobin, records, reverse_complement};

const TOY: &str = "# STOCKHOLM 1.0\n#=GF ID toy\n#=GF AC TOY001.2\n#=GF DE A toy family\n#=GF GA 9.5 8.5;\n\
                   a ACG-T\nb ACGAT\nc A-G-T\nd ATG-T\n//\n";

/// A folder with a gene, and reads that are exact, edited, reversed, flanked and off-target.
fn with_reads() -> Folder {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(70);
    let reads = [
        ("whole the gene itself", gene.clone()),
        ("edited", format!("{}TTT{}{}", &gene[..22], &gene[22..44], &gene[47..])),
        ("reversed", reverse_complement(&gene[15..65])),
        ("flanked", format!("{}{gene}{}", random.dna(6), random.dna(4))),
        ("stranger", random.dna(20)),
    ];
    let record = |(name, bases): (&str, String)| {
        let qualities: String = ('#'..='I').cycle().take(bases.len()).collect();
        format!("@{name}\n{bases}\n+\n{qualities}\n")
    };
    folder.write("reads.fq", reads.map(record).concat());
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder
}

/// Rounds fractions, whose last digits depend on the CPU's instructions.
fn rounded(text: &str) -> String {
    let round = |piece: &str| {
        let word = piece.trim_end_matches([' ', ',', '\n', ']', '}']);
        match word.parse::<f64>() {
            Ok(number) if word.contains('.') => format!("{number:.2}{}", &piece[word.len()..]),
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive([' ', ',', '\n', '[', ':']).map(round).collect()
}

#[test]
fn reads_in_every_format() {
    let folder = with_reads();
    for format in ["stack", "pairs", "stockholm", "fasta", "a2m", "a3m", "clustal", "sam"] {
        let text = folder.out(&format!("align gene.fa reads.fq --format {format}"));
        assert_snapshot!(format, text.replace(env!("CARGO_PKG_VERSION"), "[version]"));
    }
}

#[test]
fn the_table_of_reads() {
    let folder = with_reads();
    folder.run("align gene.fa reads.fq --scores scores.tsv");
    assert_snapshot!(folder.read("scores.tsv"));
}

#[test]
fn hemoglobins_on_the_globin_profile() {
    assert_snapshot!(Folder::new().out("align globins.afa hemoglobins.fa"));
}

#[test]
fn a_protein_pair() {
    let input = format!(">HBB_HUMAN\n{}\n", hemoglobin());
    assert_snapshot!(Folder::new().pipe(0, "align globins.afa - --format pairs", &input).out);
}

#[test]
fn scores_in_every_format() {
    let folder = with_reads();
    for format in ["tsv", "jsonl"] {
        let text = folder.out(&format!("score gene.fa reads.fq --format {format}"));
        assert_snapshot!(format!("score_{format}"), text);
    }
}

#[test]
fn profiles_in_every_format() {
    let folder = Folder::new();
    folder.write("toy.sto", TOY);
    for format in ["tsv", "jsonl", "hmm", "json", "consensus"] {
        let text = folder.out(&format!("show toy.sto --format {format}"));
        assert_snapshot!(
            format!("show_{format}"),
            rounded(&text.replace(env!("CARGO_PKG_VERSION"), "[version]"))
        );
    }
}

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let folder = with_reads();
    for (extension, format) in [("sto", "stockholm"), ("afa", "fasta"), ("aln", "clustal"), ("sam", "sam")] {
        folder.run(&format!("align gene.fa reads.fq -o out.{extension}"));
        let expected = folder.out(&format!("align gene.fa reads.fq --format {format}"));
        assert_eq!(folder.read(&format!("out.{extension}")), expected);
    }
    folder.run("align gene.fa reads.fq -o out.sto --format a3m");
    assert_eq!(records(&folder.read("out.sto")).len(), 5);
}

#[test]
fn every_alignment_format_reads_back() {
    let folder = Folder::new();
    let expected = folder.out("align globins.afa hemoglobins.fa --format a3m");
    for extension in ["stack", "sto", "afa", "a2m", "a3m", "aln", "sto.gz", "a3m.zst"] {
        folder.run(&format!("align globins.afa hemoglobins.fa -o out.{extension}"));
        assert_eq!(folder.out(&format!("view out.{extension} --format a3m")), expected, "{extension}");
    }
}
