//! A snapshot of every format of hits, and GFF as another library reads it.

use insta::assert_snapshot;
use noodles_gff::feature::record::Strand;

use crate::support::{Folder, Random, coding, hemoglobin, records, reverse_complement, table};

/// A folder with a profile, proteins of one and two domains, and a gene with a frameshift on the minus strand.
fn with_targets() -> Folder {
    let (folder, mut random, globin) = (Folder::new(), Random::new(1), hemoglobin());
    let label = "NAME  globins\nACC   TOY001.2\nDESC  Globins; all kinds\n";
    folder.write("globins.hmm", folder.out("build globins.afa").replace("NAME  globins\n", label));
    let proteins = [
        ("twice two fragments", format!("{}{}{}", &globin[20..70], random.protein(40), &globin[10..65])),
        ("stranger", random.protein(100)),
        ("end", globin[85..].to_owned()),
    ];
    folder.write_fasta("proteins.fa", &proteins);
    let gene = format!("{}A{}", coding(&globin[20..65]), coding(&globin[65..110]));
    folder.write_fasta(
        "contig.fa",
        &[("contig;1", random.dna(50) + &reverse_complement(&gene) + &random.dna(30))],
    );
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder
}

/// Hides the digits of fractions and E-values, the last of which depend on the CPU's instructions.
fn masked(text: &str) -> String {
    let mask = |piece: &str| {
        let word = piece.trim_end_matches([' ', '\t', ',', ';', '\n']);
        let Some((whole, fraction)) = word.split_once('.').filter(|_| word.parse::<f64>().is_ok()) else {
            return piece.to_owned();
        };
        let hidden = |digits: &str| digits.replace(|letter: char| letter.is_ascii_digit(), "#");
        let (digits, exponent) = fraction.split_at(fraction.find('e').unwrap_or(fraction.len()));
        let whole = if exponent.is_empty() { whole.to_owned() } else { hidden(whole) };
        format!("{whole}.{}{exponent}{}", hidden(digits), &piece[word.len()..])
    };
    text.split_inclusive([' ', '\t', ',', ';', '\n', ':', '=']).map(mask).collect()
}

#[test]
fn every_format_of_hits() {
    let folder = with_targets();
    for format in ["tsv", "jsonl", "pairs", "gff", "bed", "fasta"] {
        let search = |targets| folder.out(&format!("search globins.hmm {targets} --format {format}"));
        assert_snapshot!(format, masked(&(search("proteins.fa") + &search("contig.fa"))));
        folder.run(&format!("search globins.hmm contig.fa -o hits.{format}"));
        assert_eq!(folder.read(&format!("hits.{format}")), search("contig.fa"));
    }
}

#[test]
fn side_files() {
    let folder = with_targets();
    folder.run("search globins.hmm proteins.fa --tblout tblout --domtblout domtblout --alignment hits.a3m");
    folder.run("search gene.fa contig.fa --tblout dna_tblout --alignment stockholm");
    for file in ["tblout", "domtblout", "dna_tblout"] {
        assert_snapshot!(file, masked(&folder.read(file)));
    }
    assert_snapshot!("a3m", folder.read("hits.a3m"));
    assert_snapshot!("stockholm", folder.read("stockholm"));
}

#[test]
fn fasta_holds_the_bases_of_the_matching_strand() {
    let folder = with_targets();
    let (hit, gene) =
        (records(&folder.out("search gene.fa contig.fa -f fasta")), records(&folder.read("gene.fa")));
    assert_eq!(hit, [("contig;1/321-51 gene".to_owned(), gene[0].1.clone())]);
}

#[test]
fn noodles_reads_our_gff() {
    let folder = with_targets();
    for (files, strand) in [
        ("globins.hmm proteins.fa", Strand::None),
        ("globins.hmm contig.fa", Strand::Reverse),
        ("gene.fa gene.fa", Strand::Forward),
    ] {
        let (gff, rows) =
            (folder.out(&format!("search {files} -f gff")), folder.out(&format!("search {files}")));
        let features: Vec<_> =
            noodles_gff::io::Reader::new(gff.as_bytes()).record_bufs().map(Result::unwrap).collect();
        assert_eq!(features.len(), table(&rows).len());
        for (feature, row) in features.iter().zip(table(&rows)) {
            let name = feature.attributes().get(b"Name").and_then(|name| name.as_string()).unwrap();
            let read = [feature.start().to_string(), feature.end().to_string(), name.to_string()];
            assert_eq!(read, ["target_start", "target_end", "profile"].map(|name| row[name].clone()));
            assert_eq!((feature.strand(), feature.score()), (strand, row["domain_bits"].parse().ok()));
        }
    }
}
