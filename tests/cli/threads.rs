//! The same bytes, in input order, on any number of threads.

use crate::support::{Folder, Random, assert_says, coding, hemoglobin, reverse_complement, sam_records};

#[track_caller]
pub fn on_any_threads(folder: &Folder, line: &str) -> String {
    let alone = folder.run(&format!("{line} -t 1"));
    for threads in [2, 7] {
        assert!(folder.run(&format!("{line} -t {threads}")) == alone, "{line} -t {threads}");
    }
    alone.out
}

#[test]
fn reads_in_many_batches() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(300);
    let read = |number: usize| match number % 10 {
        0 => random.dna(100),
        1..5 => reverse_complement(&random.read(&gene, 100, 0.05)),
        _ => random.read(&gene, 100, 0.05),
    };
    let names: Vec<_> = (0..1500).map(|number| format!("read{number}")).collect();
    folder.write_fasta("reads.fa", &names.iter().zip((0..).map(read)).collect::<Vec<_>>());
    folder.write_fasta("gene.fa", &[("gene", gene)]);

    let sam = on_any_threads(&folder, "align gene.fa reads.fa -f sam");
    assert!(sam_records(&sam).iter().map(|record| record[0]).eq(&names));
    on_any_threads(&folder, "align gene.fa reads.fa -f stockholm");
    on_any_threads(&folder, "score gene.fa reads.fa");
}

#[test]
fn draws_in_many_batches() {
    let folder = Folder::new();
    on_any_threads(&folder, "emit globins.afa -n 1500 --seed 7");
    on_any_threads(&folder, "emit globins.afa -n 1500 -f stockholm");
    folder.run("emit globins.afa -n 200 -o drawn.fa");
    on_any_threads(&folder, "align globins.afa drawn.fa --sample 5 -f stockholm");
}

#[test]
fn many_alignments_in_one_file() {
    let folder = Folder::new();
    let small = folder.read(&folder.copy("inputs/clean/protein.sto"));
    folder.write("many.sto", folder.out("view globins.afa -f stockholm") + &small.repeat(5));
    on_any_threads(&folder, "build many.sto -f json");
}

#[test]
fn searches_of_many_blocks() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let (globin, gene) = (hemoglobin(), coding(&hemoglobin()));
    let protein = |number: usize| {
        let domain = if number.is_multiple_of(40) { &globin[number % 70..] } else { "" };
        (format!("protein{number}"), random.protein(200) + domain)
    };
    folder.write_fasta("proteins.fa", &(0..1500).map(protein).collect::<Vec<_>>());
    let chromosome: String = (0..12).map(|_| random.dna(50_000) + &random.mutate(&gene, 0.03)).collect();
    folder.write_fasta("genome.fa", &[("chromosome", chromosome), ("contig", reverse_complement(&gene))]);
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder.write_fasta("globin.fa", &[("globin", globin)]);
    folder.run("build globins.afa -o globins.hmm");
    for line in [
        "globins.hmm proteins.fa -E 10",
        "globins.hmm proteins.fa genome.fa hemoglobins.fa",
        "hemoglobins.fa proteins.fa --best",
        "globin.fa proteins.fa --rounds 2",
        "gene.fa genome.fa",
        "globins.hmm genome.fa",
    ] {
        assert!(on_any_threads(&folder, &format!("search {line}")).lines().count() > 12, "{line}");
    }

    folder.write_fasta("stranger.fa", &[("stranger", random.protein(30))]);
    assert_eq!(on_any_threads(&folder, "search globins.hmm stranger.fa").lines().count(), 1);
    // The report counts what passed each filter.
    let reports = [0, 1, 2, 7].map(|cpu| {
        let report = folder.out(&format!("hmmsearch --cpu {cpu} -E 1e-20 globins.hmm proteins.fa"));
        report[report.find("Query:").unwrap()..].to_owned()
    });
    assert!(reports.iter().all(|report| *report == reports[0]));
}

#[test]
fn a_late_fault_is_reported_whichever_thread_parses_it() {
    let (folder, mut random) = (Folder::new(), Random::new(2));
    let proteins: String = (0..2000).map(|number| format!(">p{number}\n{}\n", random.protein(200))).collect();
    folder.write("proteins.fa", format!("{proteins}>broken\nMK?L\n{proteins}"));
    folder.run("build globins.afa -o globins.hmm");
    for cpu in [0, 1, 2] {
        let message = folder.error(&format!("hmmsearch --cpu {cpu} globins.hmm proteins.fa"));
        assert_says(&message, &["proteins.fa, line 4002", "broken", "'?'"]);
    }
}
