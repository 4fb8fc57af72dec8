//! Agreement with HMMER and samtools, which must be on the `PATH`.

use std::process::Command;

use crate::support::{Folder, Random, numbers, reverse_complement, sam_records, table};

/// The output of another program, which must succeed without complaint.
#[track_caller]
fn peer(folder: &Folder, line: &str) -> String {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder.path(".")).output();
    let output = output.unwrap_or_else(|cause| panic!("{line}: {cause}"));
    assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The fields of each row of one of HMMER's tables.
fn hmmer_rows(text: &str) -> Vec<Vec<&str>> {
    let rows = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    rows.map(|line| line.split_whitespace().collect()).collect()
}

/// Every emission and transition probability of a profile file.
fn probabilities(hmm: &str) -> Vec<f64> {
    let words = hmm.lines().skip_while(|line| !line.starts_with("HMM ")).flat_map(str::split_whitespace);
    let costs = words.filter(|word| word.contains('.')).filter_map(|word| word.parse::<f64>().ok());
    costs.map(|cost| (-cost).exp()).collect()
}

#[test]
#[ignore = "needs HMMER"]
fn profiles_are_those_of_hmmbuild() {
    let folder = Folder::new();
    let [protein, dna] = ["protein", "dna"].map(|family| folder.copy(&format!("inputs/clean/{family}.sto")));
    for alignment in ["globins.afa", &protein, &dna] {
        peer(&folder, &format!("hmmbuild theirs.hmm {alignment}"));
        let ours = probabilities(&folder.out(&format!("build {alignment}")));
        let theirs = probabilities(&folder.read("theirs.hmm"));
        assert_eq!(ours.len(), theirs.len(), "{alignment}");
        let worst = ours.iter().zip(&theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max);
        assert!(worst < 0.01, "{alignment}: {worst}");
    }
}

#[test]
#[ignore = "needs HMMER"]
fn hmmstat_reads_our_profiles() {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    let (theirs, ours) =
        (peer(&folder, "hmmstat globins.hmm"), table(&folder.out("show globins.hmm")).remove(0));
    let theirs = &hmmer_rows(&theirs)[0];
    let names = ["name", "sequences", "effective_sequences", "length", "bits_per_column"];
    assert_eq!([1, 3, 4, 5, 6].map(|field| theirs[field]), names.map(|name| ours[name].as_str()));
}

#[test]
#[ignore = "needs HMMER"]
fn scores_are_those_of_hmmsearch() {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    peer(&folder, "hmmsearch --max --nonull2 --tblout hits.tbl globins.hmm hemoglobins.fa");
    let (hits, ours) = (folder.read("hits.tbl"), table(&folder.out("score globins.hmm hemoglobins.fa")));
    assert_eq!(hmmer_rows(&hits).len(), 10);
    for hit in hmmer_rows(&hits) {
        let row = ours.iter().find(|row| row["sequence"] == hit[0]).unwrap();
        let [bits, pvalue, their_bits, their_evalue] =
            [&row["bits"], &row["pvalue"], hit[5], hit[4]].map(|field| field.parse::<f64>().unwrap());
        assert!((bits - their_bits).abs() < 0.1, "{row:?} {hit:?}");
        assert!((10.0 * pvalue / their_evalue).ln().abs() < 0.1, "{row:?} {hit:?}");
    }
}

#[test]
#[ignore = "needs HMMER"]
fn hmmbuild_reads_our_stockholm() {
    let folder = Folder::new();
    folder.run("align globins.afa hemoglobins.fa -o out.sto");
    peer(&folder, "hmmbuild --hand again.hmm out.sto");
    let length = |file| numbers(&folder.out(&format!("show {file}")), "length");
    assert_eq!(length("again.hmm"), length("globins.afa"));
}

#[test]
#[ignore = "needs samtools"]
fn samtools_views_sorts_and_measures_our_sam() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(500);
    let record = |number: usize| {
        let bases = match number % 4 {
            0 => random.dna(100),
            1 => reverse_complement(&random.read(&gene, 150, 0.05)),
            2 => random.dna(40) + &random.read(&gene, 150, 0.05),
            _ => random.read(&gene, 150, 0.05),
        };
        format!("@read{number} made up\n{bases}\n+\n{}\n", "5".repeat(bases.len()))
    };
    folder.write("reads.fq", (0..200).map(record).collect::<String>());
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    for option in ["", "--trim", "--mode global"] {
        folder.run(&format!("align gene.fa reads.fq -o out.sam {option}"));
        assert_eq!(sam_records(&peer(&folder, "samtools view out.sam")).len(), 200);
        assert_eq!(peer(&folder, "samtools view -c -f 4 out.sam"), "50\n");
        assert_eq!(peer(&folder, "samtools view -c -f 16 out.sam"), "50\n");
        peer(&folder, "samtools sort -o out.bam out.sam");
        assert!(peer(&folder, "samtools depth out.bam").lines().count() > 450);
        // `calmd` complains of every NM tag that it would have set otherwise.
        peer(&folder, "samtools calmd out.bam gene.fa");
    }
}
