//! `segment` finds what was planted, without labels.

use crate::support::{Folder, Random, assert_says, records};

/// The sequence, start, end and state of each line.
fn rows(bed: &str) -> Vec<(&str, u64, u64, &str)> {
    let fields = bed.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    fields.map(|row| (row[0], row[1].parse().unwrap(), row[2].parse().unwrap(), row[3])).collect()
}

/// Checks that the segments adjoin, and end near the given places in states whose names start as given.
#[track_caller]
fn assert_segments(bed: &str, expected: &[(u64, &str)], slack: u64) {
    let rows = rows(bed);
    assert_eq!(rows.len(), expected.len(), "{bed}");
    assert!(rows[0].1 == 0 && rows.windows(2).all(|pair| pair[0].2 == pair[1].1), "{bed}");
    for (row, (end, state)) in rows.iter().zip(expected) {
        assert!(row.2.abs_diff(*end) <= slack && row.3.starts_with(state), "{bed}");
    }
}

/// DNA with these weights of A, C, G and T, of which that of G is multiplied by `cpg` after a C.
fn dna(random: &mut Random, length: usize, [a, c, g, t]: [f64; 4], cpg: f64) -> String {
    let mut last = 0;
    let mut next = || {
        last = random.pick(&[a, c, if last == 1 { g * cpg } else { g }, t]);
        char::from(b"ACGT"[last])
    };
    (0..length).map(|_| next()).collect()
}

const EVEN: [f64; 4] = [1.0; 4];
const GC_RICH: [f64; 4] = [1.0, 2.0, 2.0, 1.0];
const AT_RICH: [f64; 4] = [2.0, 1.0, 1.0, 2.0];

fn with_genome(parts: &[(usize, [f64; 4], f64)]) -> Folder {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let bases: String =
        parts.iter().map(|&(length, weights, cpg)| dna(&mut random, length, weights, cpg)).collect();
    folder.write_fasta("genome.fa", &[("genome", bases)]);
    folder
}

/// Reads of 100 bases at a depth of 30 times each factor, as `bedtools genomecov -bga` writes them.
fn depth(parts: &[(usize, f64)]) -> String {
    let mut random = Random::new(1);
    let rates = parts.iter().flat_map(|&(length, factor)| vec![0.3 * factor; length]);
    let starts: Vec<_> = rates.map(|rate| random.pick(&[1.0 - rate, rate])).collect();
    let depths: Vec<usize> =
        (0..starts.len()).map(|at| starts[at.saturating_sub(99)..=at].iter().sum()).collect();
    let mut end = 0;
    let line = |same: &[usize]| {
        end += same.len();
        format!("chr1\t{}\t{end}\t{}\n", end - same.len(), same[0])
    };
    depths.chunk_by(usize::eq).map(line).collect()
}

#[test]
fn gc_rich_and_at_rich_parts_are_found() {
    let folder = with_genome(&[(4000, AT_RICH, 1.0), (3000, GC_RICH, 1.0), (3000, AT_RICH, 1.0)]);
    let printed = folder.run("segment genome.fa");
    assert_segments(&printed.out, &[(4000, "s1_gc3"), (7000, "s2_gc6"), (10_000, "s1_gc3")], 50);
    assert_says(&printed.err, &["in 2 segments", "in 1 segment\n"]);
    assert_segments(&folder.out("segment genome.fa --states 1"), &[(10_000, "s1_gc4")], 0);
    assert_segments(&with_genome(&[(10_000, EVEN, 1.0)]).out("segment genome.fa"), &[(10_000, "s1")], 0);
}

#[test]
fn an_island_that_differs_only_in_cpg_needs_context() {
    let poor = [1.0, 1.1, 1.3, 1.0];
    let folder = with_genome(&[(8000, poor, 0.1), (2000, EVEN, 1.0), (8000, poor, 0.1)]);
    let bed = folder.out("segment genome.fa");
    assert_segments(&bed, &[(8000, "s"), (10_000, "s"), (18_000, "s")], 100);
    let ratios: Vec<f64> =
        rows(&bed).iter().map(|row| row.3.split_once("cpg").unwrap().1.parse().unwrap()).collect();
    assert!(ratios[0] < 0.2 && ratios[1] > 0.85, "{bed}");
    assert_segments(&folder.out("segment genome.fa --order 0"), &[(18_000, "s1")], 0);
}

#[test]
fn skew_is_seen_only_if_strands_count() {
    let folder = with_genome(&[(3000, [1.0, 0.5, 1.5, 1.0], 1.0), (3000, [1.0, 1.5, 0.5, 1.0], 1.0)]);
    assert_segments(&folder.out("segment genome.fa"), &[(6000, "s1")], 0);
    assert_segments(&folder.out("segment genome.fa --stranded"), &[(3000, "s"), (6000, "s")], 50);
}

#[test]
fn a_protein_is_cut_at_its_low_complexity() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    folder.write_fasta(
        "protein.fa",
        &[("p", random.protein(300) + &"QQQQP".repeat(20) + &random.protein(300))],
    );
    assert_segments(&folder.out("segment protein.fa"), &[(300, "s1"), (400, "s2_Q"), (700, "s1")], 5);
}

#[test]
fn copy_number_changes_are_found_and_a_spike_is_not() {
    let folder = Folder::new();
    let parts = [(80_000, 1.0), (20_000, 1.5), (60_000, 1.0), (15_000, 0.5), (75_000, 1.0)];
    folder.write("depth.bg", depth(&parts) + "chr1\t250000\t250100\t9000\nchr1\t250100\t260000\t30\n");
    let expected =
        [(80_000, "s2"), (100_000, "s3_level4"), (160_000, "s2"), (175_000, "s1_level1"), (260_000, "s2")];
    assert_segments(&folder.out("segment depth.bg"), &expected, 1000);
    assert_segments(&folder.out("segment depth.bg --states 3 --bin 1250"), &expected, 0);
    assert_segments(&folder.pipe(0, "segment -", &depth(&[(30_000, 1.0)])).out, &[(30_000, "s1")], 0);
}

#[test]
fn a_track_without_noise_keeps_a_spread_and_its_own_windows() {
    let line =
        |at: usize| format!("c\t{}\t{}\t{}\n", at * 7000, (at + 1) * 7000, if at / 20 == 1 { 0 } else { 8 });
    let folder = Folder::new();
    let bed = folder.pipe(0, "segment - --save-model m.json", &(0..60).map(line).collect::<String>()).out;
    assert_segments(&bed, &[(140_000, "s2_level8"), (280_000, "s1_level0"), (420_000, "s2_level8")], 0);
    assert_says(&folder.read("m.json"), &["\"bin\": 7000", "\"spread\": 0.8"]);
}

#[test]
fn gaps_end_a_segment_and_keep_their_positions() {
    let (folder, bases) = (Folder::new(), Random::new(1).dna(100));
    let gapped = format!("NN{bases}R{bases}{}{}n", "N".repeat(70_000), bases.to_lowercase());
    folder.write_fasta("gaps.fa", &[("track", &*gapped), ("none", "NNN"), ("empty", ""), ("=b", "A")]);
    let (bed, track) =
        (folder.out("segment gaps.fa --states 1"), "a 10 25 1\na 27 40 1\na 90 95 1\nb 0 3 1\n");
    let spans =
        |bed: &str| Vec::from_iter(rows(bed).iter().map(|row| format!("{} {}-{}", row.0, row.1, row.2)));
    assert_eq!(spans(&bed), ["_track 2-203", "_track 70203-70303", "=b 0-1"]);
    assert_eq!(spans(&folder.pipe(0, "segment - --bin 10", track).out), ["a 10-40", "a 90-95", "b 0-3"]);
}

#[test]
fn a_saved_model_a_pipe_and_any_threads_give_the_same() {
    let folder = with_genome(&[(32_000, AT_RICH, 1.0), (2000, GC_RICH, 1.0), (36_000, AT_RICH, 1.0)]);
    folder.write("depth.bg", depth(&[(20_000, 1.0), (10_000, 2.0)]));
    for input in ["genome.fa", "depth.bg"] {
        let bed = folder.out(&format!("segment {input} --states 2 -t 1 --save-model model.json.gz"));
        assert!(bed.lines().count() > 1);
        assert_eq!(folder.pipe(0, "segment - --states 2 -t 3", &folder.read(input)).out, bed);
        assert_eq!(folder.out(&format!("segment {input} {input} --model model.json.gz")), bed.repeat(2));
    }
}

#[test]
fn what_cannot_be_segmented_is_explained_and_leaves_no_file() {
    let folder = with_genome(&[(100, EVEN, 1.0)]);
    let state =
        r#"{"name": "no-t", "start": 1, "transitions": [1], "emits": {"residues": [[0.5, 0.25, 0.25, 0]]}}"#;
    let observes = r#"{"residues": {"alphabet": "dna", "order": 0}}"#;
    folder.write(
        "m.json",
        format!(r#"{{"malleus_segment_model": 1, "observes": {observes}, "states": [{state}]}}"#),
    );
    let late = format!(">a\nAC\n>b\nNNN{}T\n", "A".repeat(50_000));
    for (options, input, cause) in [
        ("", "", "standard input: it is empty"),
        ("", "track type=bedGraph\n", "holds no intervals"),
        ("", ">a\nNNNN\n", "holds no residues"),
        ("", "a\t0\t5\t1\na\t5\t9\tnan\n", "line 2: 'nan' is not a finite number"),
        ("", "a\t1\t30\n", "expected sequences or a bedGraph track"),
        ("--order 1", "a\t0\t5\t1\n", "neither an order nor strands"),
        ("--bin 5", ">a\nACGT\n", "only a bedGraph track has bins"),
        ("--order 6", ">a\nACGT\n", "at most 5"),
        ("--penalty 0", ">a\nACGT\n", "from 1 to 50"),
        ("--model m.json", &late, "sequence b: position 50004 is impossible"),
        ("--model m.json", ">a\nMKWEF\n", "holds protein sequences, but the model is DNA"),
        ("--model m.json", "a\t0\t5\t1\n", "expected sequences"),
        ("--model genome.fa", ">a\nACGT\n", "expected a JSON model"),
    ] {
        assert_says(&folder.pipe(1, &format!("segment - -o out.bed {options}"), input).err, &[cause]);
        assert!(!folder.path("out.bed").exists());
    }
    for options in ["--states 0", "--states 33", "--model m.json --states 2", "--model m.json --penalty 3"] {
        folder.pipe(2, &format!("segment genome.fa {options}"), "");
    }
}

#[test]
fn decoys_keep_the_lengths_and_the_short_words() {
    let folder = with_genome(&[(70_000, AT_RICH, 0.1)]);
    folder.write("like.fa", folder.read("genome.fa") + ">short\nACGNT\n>empty\n");
    let real = records(&folder.read("like.fa")).remove(0).1;
    let is_like = |decoy: &str, word: &str| {
        (decoy.matches(word).count() as f64 / real.matches(word).count() as f64 - 1.0).abs() < 0.25
    };
    let decoys = records(&folder.out("emit --like like.fa -t 1"));
    let lengths = Vec::from_iter(decoys.iter().map(|(name, bases)| (name.as_str(), bases.len())));
    assert_eq!(lengths, [("decoy-1", 70_000), ("decoy-2", 5), ("decoy-3", 0)]);
    assert!(
        ["A", "C", "CG", "GC"].iter().all(|word| is_like(&decoys[0].1, word))
            && !real.contains(&decoys[0].1[..30])
    );

    let plain = records(&folder.out("emit --like like.fa --order 0")).remove(0).1;
    assert!(is_like(&plain, "C") && !is_like(&plain, "CG"));
    let more = records(&folder.pipe(0, "emit --like - -n 4 -t 3", &folder.read("like.fa")).out);
    assert!(more[..3] == decoys && more[3].1.len() == 70_000 && more[3].1 != more[0].1);
    assert!(records(&folder.out("emit --like like.fa --seed 1")) != decoys);

    assert_says(&folder.error("emit --like hemoglobins.fa --order 5"), &["at most 4"]);
    assert_says(&folder.error("emit --like like.fa -o decoys.sto"), &["no alignment"]);
    for line in ["emit", "emit globins.afa --like like.fa", "emit globins.afa --order 2"] {
        folder.pipe(2, line, "");
    }
}

/// The chromosome is on one line, and is larger than all the memory that may be used.
#[cfg(target_os = "linux")]
#[test]
fn a_chromosome_is_never_held_whole() {
    let folder = with_genome(&[(100, EVEN, 1.0)]);
    folder.run("segment genome.fa --save-model m.json");
    let chromosome = "{ printf '>long\\nACGT'; head -c 20000000 /dev/zero | tr '\\0' N; echo ACGT; }";
    let bed = folder
        .shell(0, &format!("{chromosome} | (ulimit -d 16000; malleus segment - --model m.json -t 1)"))
        .out;
    assert_eq!(
        Vec::from_iter(rows(&bed).iter().map(|row| (row.1, row.2))),
        [(0, 4), (20_000_004, 20_000_008)]
    );
}
