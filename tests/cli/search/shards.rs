//! Shards, merged, against the search in one piece.

use super::{SEGMENT, plant};
use crate::support::{Folder, Random, assert_says, coding, column, fixture_text, hemoglobin, records, table};

/// A folder with `library.hmm` and `proteins.fa`, whose hits compete, tie, repeat and lie near the thresholds.
pub(super) fn with_proteins() -> Folder {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let with_cutoff = |hmm: String| hmm.replacen("STATS LOCAL MSV", "GA    40.0 25.0;\nSTATS LOCAL MSV", 1);
    folder.write_fasta("beta.fa", &[("beta", hemoglobin())]);
    let built = ["build globins.afa", "build beta.fa"].map(|line| with_cutoff(folder.out(line)));
    folder.write("library.hmm", fixture_text("inputs/clean/protein.hmm") + &built.concat());
    let mut proteins = records(&(folder.read("hemoglobins.fa") + &fixture_text("inputs/clean/protein.fa")));
    let beta = hemoglobin();
    for length in 8..40 {
        let (weak, flank) = (&beta[length..2 * length], random.protein(3 * length));
        proteins.push((format!("piece{length}"), format!("{flank}{weak}")));
        proteins
            .push(("twin with a weak second domain".into(), format!("{beta}{flank}{}", &weak[..length / 2])));
    }
    proteins.push(("empty".into(), String::new()));
    folder.write_fasta("proteins.fa", &proteins);
    folder
}

/// Searches in shards, each on another number of threads, and returns their names, last first.
pub(super) fn shards(folder: &Folder, search: &str, count: usize) -> String {
    let shard = |number| {
        folder.run(&format!("search {search} --shard {number}/{count} -t {number} -o {number}.shard"));
        format!("{number}.shard ")
    };
    (1..=count).rev().map(shard).collect()
}

/// Checks every output of a search, and returns its table.
#[track_caller]
fn assert_merges(folder: &Folder, search: &str, counts: &[usize]) -> String {
    const EXTRAS: [&str; 4] = ["rows.sto", "saved.json", "targets.tbl", "domains.tbl"];
    let outputs = |command: &str| {
        let extras =
            "--alignment rows.sto --save-profile saved.json --tblout targets.tbl --domtblout domains.tbl";
        (folder.out(&format!("{command} {extras}")), EXTRAS.map(|name| folder.read(name)))
    };
    let whole = outputs(&format!("search {search}"));
    assert!(!table(&whole.0).is_empty(), "{search}");
    for &count in counts {
        assert_eq!(
            outputs(&format!("merge {}", shards(folder, search, count))),
            whole,
            "{search} in {count}"
        );
    }
    whole.0
}

#[test]
fn proteins_merge_exactly_under_every_threshold() {
    let folder = with_proteins();
    let usual = assert_merges(&folder, "library.hmm proteins.fa", &[1, 2, 7]);
    let options = [
        "-E 10 --domain-evalue 1e-3",
        "-T 30",
        "--cutoff ga -E 1",
        "-Z 1e9",
        "--best",
        "--max-hits 5 --best",
    ];
    for options in options.into_iter().chain(["--max -E inf"]) {
        assert_ne!(
            assert_merges(&folder, &format!("library.hmm proteins.fa {options}"), &[3]),
            usual,
            "{options}"
        );
    }
    assert_merges(&folder, "library.hmm proteins.fa --include-evalue 1e-20", &[3]);
}

#[test]
fn every_kind_of_query_merges_even_in_more_shards_than_targets() {
    let folder = with_proteins();
    folder.run("index library.hmm -o library.idx");
    for queries in ["library.idx", "globins.afa --transitions nine", "hemoglobins.fa --matrix pam120"] {
        assert_merges(&folder, &format!("{queries} hemoglobins.fa"), &[3]);
    }
    assert_merges(&folder, "beta.fa beta.fa", &[5]);
    folder.write("none.fa", "");
    let merged = folder.out(&format!("merge {}", shards(&folder, "beta.fa none.fa", 2)));
    assert_eq!(merged, folder.out("search beta.fa none.fa"));
}

#[test]
fn a_chromosome_is_shared_out_and_its_edges_count_once() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let (gene, mut genome) = (coding(&hemoglobin()), random.dna(2 * SEGMENT + 70_000));
    let shifted = format!("{}A{}", &gene[..200], &gene[200..]);
    // Across an edge, whole in two segments, and with a frameshift.
    for (start, strand) in
        [(SEGMENT - 200, "+"), (2 * SEGMENT + 20, "-"), (2 * SEGMENT - 3000, "+"), (9, "-")]
    {
        plant(&mut genome, start, &random.mutate(&gene, 0.02), strand);
        plant(&mut genome, start + 5000, &shifted, strand);
    }
    let contig = |name, random: &mut Random| (name, random.dna(300) + &gene);
    let targets = [contig("before", &mut random), ("chromosome", genome), contig("after", &mut random)];
    folder.write_fasta("genome.fa", &targets);
    folder.write_fasta("gene.fa", &[("gene", &gene)]);
    assert_eq!(table(&assert_merges(&folder, "gene.fa genome.fa", &[2, 9])).len(), 10);
    assert_merges(&folder, "gene.fa genome.fa --strand minus --best", &[2]);
    let translated =
        assert_merges(&folder, "globins.afa genome.fa hemoglobins.fa genome.fa --genetic-code 4", &[3]);
    assert!(column(&translated, "frameshifts").contains(&"1".to_owned()));
}

#[test]
fn a_large_library_is_shared_out_too() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let queries: Vec<_> = (0..200).map(|number| (format!("query{number}"), random.protein(100))).collect();
    folder.write_fasta("queries.fa", &queries);
    // Each change between protein and DNA starts a hand, on which shards swap their queries.
    let joined = |step| queries.iter().step_by(step).map(|query| &query.1[..40]).collect::<String>();
    folder.write_fasta("one.fa", &[("fusion", joined(5))]);
    folder.write_fasta("genes.fa", &[("first", coding(&joined(7))), ("second", coding(&joined(11)))]);
    assert_merges(&folder, "queries.fa one.fa genes.fa one.fa -E 1e-6", &[4]);
    for name in shards(&folder, "queries.fa one.fa -E 1e-6", 2).split_whitespace() {
        assert_eq!(mentions(&folder, name, "fusion"), 20, "{name}");
    }
}

/// How many hits in a shard are on a target.
fn mentions(folder: &Folder, shard: &str, target: &str) -> usize {
    let bytes = std::fs::read(folder.path(shard)).unwrap();
    bytes.windows(target.len()).filter(|&word| word == target.as_bytes()).count()
}

#[test]
fn each_shard_takes_a_share_of_a_chromosome() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let (gene, mut genome) = (random.dna(150), random.dna(2 * SEGMENT));
    for (start, strand) in (5000..2 * SEGMENT).step_by(8192).zip(["+", "-"].into_iter().cycle()) {
        plant(&mut genome, start, &gene, strand);
    }
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder.write_fasta("genome.fa", &[("chromosome", genome)]);
    for name in shards(&folder, "gene.fa genome.fa", 4).split_whitespace() {
        assert_eq!(mentions(&folder, name, "chromosome"), 16, "{name}");
    }
}

#[test]
fn only_the_content_of_the_inputs_counts() {
    let folder = with_proteins();
    let proteins = records(&folder.read("proteins.fa"));
    folder.write_fasta("first.fa", &proteins[..20]);
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    for (header, letters) in &proteins[20..] {
        let (left, right) = letters.split_at(letters.len() / 2);
        std::io::Write::write_all(&mut zipped, format!(">{header}\r\n{left}\r\n{right}\r\n").as_bytes())
            .unwrap();
    }
    folder.write("rest.fa.gz", zipped.finish().unwrap());
    folder.run("index library.hmm -o library.idx");
    folder.run("search library.hmm proteins.fa --shard 1/3 -o a.shard -E 0.01");
    folder.run("search library.idx first.fa rest.fa.gz --shard 2/3 -o b.shard.zst");
    folder.pipe(0, "search library.hmm - --shard 3/3 -o c.shard", &folder.read("proteins.fa"));
    assert_eq!(folder.out("merge c.shard a.shard b.shard.zst"), folder.out("search library.hmm proteins.fa"));
}

#[test]
fn output_options_hold_whether_the_shards_or_merge_are_given_them() {
    let (folder, search) = (with_proteins(), "library.hmm proteins.fa");
    let whole = |options: &str| folder.out(&format!("search {search} {options}"));
    for options in ["-f jsonl", "-f pairs", "-f gff", "-f bed", "-f fasta", "--best"] {
        let expected = whole(options);
        assert_eq!(
            folder.out(&format!("merge {}", shards(&folder, &format!("{search} {options}"), 2))),
            expected
        );
        assert_eq!(folder.out(&format!("merge {} {options}", shards(&folder, search, 2))), expected);
    }

    for number in 1..=2 {
        let warning = folder.run(&format!("search {search} --shard {number}/2 -o part{number}.gff -q")).err;
        assert_says(&warning, &["warning", &format!("part{number}.gff"), "malleus merge"]);
    }
    assert_eq!(folder.out("merge part1.gff part2.gff"), whole("-f gff"));
    folder.run("merge part1.gff part2.gff -o hits.bed");
    assert_eq!(folder.read("hits.bed"), whole("-f bed"));
    // As in one command, --format outranks an extension.
    let names = shards(&folder, &format!("{search} -f gff"), 2);
    folder.run(&format!("merge {names} -o hits.bed"));
    assert_eq!(folder.read("hits.bed"), whole("-f gff"));
    assert_eq!(folder.out(&format!("merge {names} -f tsv --best")), whole("--best"));
}

#[test]
fn what_a_shard_cannot_do_is_refused_by_name() {
    let folder = Folder::new();
    let refusal = |options: &str| {
        folder.pipe(2, &format!("search globins.afa hemoglobins.fa -o 1.shard {options}"), "").err
    };
    for option in ["--alignment", "--save-profile", "--tblout", "--domtblout"] {
        assert_says(&refusal(&format!("--shard 1/2 {option} extra")), &[option, "malleus merge"]);
    }
    assert_says(&refusal("--shard 1/2 --rounds 2"), &["--rounds", "--shard"]);
    for part in ["0/2", "3/2", "1/0", "2", "1/", "a/b", "1/2/3", "1/99999999999"] {
        assert_says(&refusal(&format!("--shard {part}")), &["from 1 to N"]);
    }
    assert!(!folder.path("1.shard").exists() && !folder.path("extra").exists());
}
