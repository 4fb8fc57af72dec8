//! Nucleotide queries on long DNA.

use std::ops::Range;

use serde_json::Value;

use super::{SEGMENT, assert_places, fields, plant};
use crate::support::{Folder, Random, assert_says, numbers, table};

/// Makes `family.hmm`, of 200 columns, and returns it as JSON.
fn family(folder: &Folder, random: &mut Random) -> Value {
    let ancestor = random.dna(200);
    let mut row = || -> String {
        let base = |base: char| if random.pick(&[0.9, 0.1]) == 0 { base.to_string() } else { random.dna(1) };
        ancestor.chars().map(base).collect()
    };
    folder.write_fasta(
        "family.afa",
        &(0..20).map(|number| (format!("row{number}"), row())).collect::<Vec<_>>(),
    );
    folder.run("build family.afa -o family.hmm");
    serde_json::from_str::<Value>(&folder.out("show family.hmm -f json")).unwrap()["profiles"][0].take()
}

/// The bases of a random path through a whole profile.
fn sample(profile: &Value, random: &mut Random) -> String {
    let (columns, mut bases) = (profile["matches"].as_array().unwrap().len() / 4, String::new());
    let (mut node, mut state) = (0, 'm');
    loop {
        let weight = |next| profile["transitions"][node][format!("{state}{next}")].as_f64().unwrap();
        state = ['m', 'i', 'd'][random.pick(&['m', 'i', 'd'].map(weight))];
        if state != 'i' && node == columns {
            return bases;
        }
        if state != 'd' {
            let emissions = &profile[if state == 'm' { "matches" } else { "inserts" }];
            let weights = [0, 1, 2, 3].map(|base| emissions[4 * node + base].as_f64().unwrap());
            bases.push(['A', 'C', 'G', 'T'][random.pick(&weights)]);
        }
        node += usize::from(state != 'i');
    }
}

#[test]
fn samples_are_found_once_on_both_strands_and_across_segment_edges() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let profile = family(&folder, &mut random);
    let mut genome = random.dna(8 * SEGMENT + 5000);
    // Before an edge, across it, within the overlap of two segments, and across that overlap's end.
    let at_edges = [-210, -100, -100, 0, 20, 200, 200, -190].into_iter().zip(1..);
    let starts = at_edges.map(|(shift, edge)| (edge * SEGMENT).saturating_add_signed(shift));
    let mut places = Vec::new();
    for (start, strand) in [0, 70_000].into_iter().chain(starts).zip(["+", "-"].into_iter().cycle()) {
        places.push((strand, plant(&mut genome, start, &sample(&profile, &mut random), strand)));
    }
    let last = sample(&profile, &mut random);
    let start = genome.len() - last.len();
    places.push(("-", plant(&mut genome, start, &last, "-")));

    // A local alignment may leave out a sample's weak ends, but no more of them for being at an edge.
    let alone: Vec<_> =
        places.iter().map(|(_, range)| (range.start.to_string(), &genome[around(range, &genome)])).collect();
    folder.write_fasta("alone.fa", &alone);
    let found_alone = table(&folder.out("search family.hmm alone.fa -E 1e-5"));
    for (strand, range) in &mut places {
        let row = found_alone.iter().find(|row| row["target"] == range.start.to_string()).unwrap();
        let [start, end] = ["target_start", "target_end"]
            .map(|name| around(range, &genome).start + row[name].parse::<usize>().unwrap());
        assert!(row["strand"] == *strand && start + 10 > range.start && end < range.end + 10, "{row:?}");
        assert!(end - start > 130, "{row:?}");
        *range = start - 1..end;
    }
    folder.write_fasta("genome.fa", &[("chromosome", genome)]);
    assert_places(&folder.out("search family.hmm genome.fa -E 1e-4"), "strand", &places, 2);

    places.retain(|place| place.0 == "-");
    assert_places(&folder.out("search family.hmm genome.fa -E 1e-4 --strand minus"), "strand", &places, 2);
}

/// A stretch of a genome, with its surroundings.
fn around(range: &Range<usize>, genome: &str) -> Range<usize> {
    range.start.saturating_sub(500)..genome.len().min(range.end + 500)
}

#[test]
fn tandem_copies_and_copies_between_runs_of_n() {
    let folder = Folder::new();
    let (gene, gap) = (Random::new(1).dna(200), "N".repeat(SEGMENT + 77));
    folder.write_fasta("scaffold.fa", &[("scaffold", format!("{gap}{}{gap}{gene}", gene.repeat(3)))]);
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    let starts = [gap.len(), gap.len() + 200, gap.len() + 400, 2 * gap.len() + 600];
    let places = starts.map(|start| ("+", start..start + 200));
    assert_places(&folder.out("search gene.fa scaffold.fa"), "strand", &places, 0);
}

#[test]
fn evalues_count_bases_and_not_contigs() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let genome = random.dna(50_000);
    folder.write_fasta("gene.fa", &[("gene", &genome[2000..2100])]);
    folder.write_fasta("whole.fa", &[("whole", &genome)]);
    folder.write_fasta("cut.fa", &[("a", &genome[..9000]), ("b", &genome[9000..])]);
    let evalues = |targets| numbers(&folder.out(&format!("search gene.fa {targets}")), "evalue");
    assert_eq!(evalues("whole.fa").len(), 1);
    assert_eq!(evalues("cut.fa"), evalues("whole.fa"));
    assert_eq!(evalues("whole.fa -Z 0.1"), evalues("whole.fa"));
}

#[test]
fn microsatellites_and_skewed_composition_give_no_hits() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let mut skewed = |length| -> String {
        (0..length).map(|_| ['A', 'C', 'G', 'T'][random.pick(&[4.0, 1.0, 1.0, 4.0])]).collect()
    };
    let (gene, background) = (skewed(200), skewed(30_000));
    let mut targets = ["A", "AT", "CA", "AAT", "GATA"].map(|unit| (unit, unit.repeat(400))).to_vec();
    targets.extend([("skewed", background), ("gene", gene.clone())]);
    folder.write_fasta("targets.fa", &targets);
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    assert_eq!(fields(&folder.out("search gene.fa targets.fa"), "target strand"), ["gene +"]);
}

#[test]
fn proteins_are_refused() {
    let folder = Folder::new();
    let profile = folder.copy("inputs/clean/dna.hmm");
    assert_says(
        &folder.error(&format!("search {profile} hemoglobins.fa")),
        &["hemoglobins.fa", "protein", "DNA"],
    );
    assert!(table(&folder.pipe(0, &format!("search {profile} -"), ">empty\n>short\nACG\n").out).is_empty());
}
