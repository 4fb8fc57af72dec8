//! Agreement with HMMER and samtools, which must be on the `PATH`, and with the system Python's Biopython.

use std::process::Command;

use crate::support::{
    Folder, Random, coding, hemoglobin, numbers, records, residues, reverse_complement, sam_records, table,
};
use crate::text::{awkward_names, with_name};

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

/// Checks that two of HMMER's tables agree: in some fields exactly, and in others within a tolerance.
#[track_caller]
fn assert_tables_agree(folder: &Folder, exact: &[usize], close: &[usize], tolerance: f64) {
    let texts = ["ours.tbl", "theirs.tbl"].map(|name| folder.read(name));
    let [mut ours, mut theirs] = texts.each_ref().map(|text| hmmer_rows(text));
    let key = |row: &Vec<&str>| exact.iter().map(|&field| row[field].to_owned()).collect::<Vec<_>>();
    ours.sort_by_key(key);
    theirs.sort_by_key(key);
    assert!(ours.len() >= 10 && ours.len() == theirs.len(), "{}{}", texts[0], texts[1]);
    for (ours, theirs) in ours.iter().zip(&theirs) {
        let gap = |field: usize| ours[field].parse::<f64>().unwrap() - theirs[field].parse::<f64>().unwrap();
        let is_close = close.iter().all(|&field| gap(field).abs() <= tolerance);
        assert!(key(ours) == key(theirs) && is_close, "{ours:?}\n{theirs:?}");
    }
}

#[test]
#[ignore = "needs HMMER"]
fn domains_are_those_of_hmmsearch() {
    let (folder, globin) = (Folder::new(), hemoglobin());
    let twice = format!(">twice\n{globin}{}{}\n", Random::new(1).protein(80), &globin[30..]);
    folder.write("proteins.fa", folder.read("hemoglobins.fa") + &twice);
    folder.run("build globins.afa -o globins.hmm");
    folder.run("search globins.hmm proteins.fa --domtblout ours.tbl");
    peer(&folder, "hmmsearch --domtblout theirs.tbl globins.hmm proteins.fa");
    // Names, lengths, numbering and positions; then the bits and bias of the target and of the domain.
    assert_tables_agree(&folder, &[0, 2, 3, 5, 9, 10, 15, 16, 17, 18], &[7, 8, 13, 14], 0.25);
}

#[test]
#[ignore = "needs HMMER"]
fn single_sequences_score_as_in_phmmer() {
    let folder = Folder::new();
    folder.write_fasta("query.fa", &[("query", hemoglobin())]);
    folder.run("search query.fa hemoglobins.fa --tblout ours.tbl");
    peer(&folder, "phmmer --tblout theirs.tbl query.fa hemoglobins.fa");
    assert_tables_agree(&folder, &[0, 2], &[5, 6, 8, 9], 0.25);
}

#[test]
#[ignore = "needs HMMER"]
fn genes_score_as_in_nhmmer() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(200);
    let mut half = || (0..6).map(|_| random.dna(3000) + &random.mutate(&gene, 0.1)).collect::<String>();
    folder.write_fasta("genome.fa", &[("chromosome", half() + &reverse_complement(&half()))]);
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder.run("build gene.fa -o gene.hmm");
    folder.run("search gene.hmm genome.fa -E 1e-5 --tblout ours.tbl");
    peer(&folder, "nhmmer -E 1e-5 --tblout theirs.tbl gene.hmm genome.fa");
    assert_tables_agree(&folder, &[0, 2, 10, 11], &[13], 1.0);
    // Rows of one strand are in order of score; a weak end may differ by a few bases.
    assert_tables_agree(&folder, &[11], &[4, 5, 6, 7], 5.0);
}

#[test]
#[ignore = "needs Biopython"]
fn searchio_parses_our_tables() {
    let folder = Folder::new();
    folder.write_fasta("genes.fa", &[("gene with a description", coding(&hemoglobin()))]);
    let script = "import sys; from Bio import SearchIO; \
                  print(sum(len(query.hsps) for query in SearchIO.parse(*sys.argv[1:])))";
    for files in ["globins.afa hemoglobins.fa", "hemoglobins.fa hemoglobins.fa", "globins.afa genes.fa"] {
        folder.run(&format!("search {files} --tblout targets.tbl --domtblout domains.tbl"));
        for (file, format) in [("targets.tbl", "hmmer3-tab"), ("domains.tbl", "hmmsearch3-domtab")] {
            let mut python = Command::new("/usr/bin/python3");
            let output = python.args(["-c", script]).arg(folder.path(file)).arg(format).output().unwrap();
            let expected = format!("{}\n", hmmer_rows(&folder.read(file)).len());
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{files}: {output:?}");
        }
    }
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

/// The name and residues of each record, as Biopython reads them.
fn biopython_reads(folder: &Folder, file: &str, format: &str) -> Vec<(String, String)> {
    let script = "import sys\nfrom Bio import SeqIO\n\
                  for record in SeqIO.parse(*sys.argv[1:]): print(f'>{record.id}\\n{record.seq}')";
    folder.write("read.py", script);
    plain(&peer(folder, &format!("/usr/bin/python3 -X utf8 read.py {file} {format}")))
}

fn plain(fasta: &str) -> Vec<(String, String)> {
    let name = |header: &str| header.split(' ').next().unwrap().to_owned();
    records(fasta).iter().map(|(header, row)| (name(header), residues(row))).collect()
}

#[test]
#[ignore = "needs HMMER and Biopython"]
fn peers_read_the_names_and_residues_of_every_format() {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    // The line, and the file's format in Biopython and in HMMER, neither of which reads A3M as an alignment.
    for (line, theirs, hmmers) in [
        ("align globins.hmm hemoglobins.fa -o out.sto", "stockholm", "stockholm"),
        ("align globins.hmm hemoglobins.fa -o out.afa", "fasta", "afa"),
        ("align globins.hmm hemoglobins.fa -o out.a2m", "fasta", "a2m"),
        ("align globins.hmm hemoglobins.fa -o out.a3m", "fasta", "a2m"),
        ("align globins.hmm hemoglobins.fa -o out.aln", "clustal", "clustal"),
        ("search globins.hmm hemoglobins.fa --alignment out.sto", "stockholm", "stockholm"),
        ("search globins.hmm hemoglobins.fa -o out.fa", "fasta", "fasta"),
        ("train hemoglobins.fa --alignment out.sto", "stockholm", "stockholm"),
        ("view globins.afa -o out.sto", "stockholm", "stockholm"),
        ("emit globins.hmm -n 5 -o out.fa", "fasta", "fasta"),
        ("show globins.hmm -o out.fa", "fasta", "fasta"),
    ] {
        folder.run(line);
        let file = line.rsplit(' ').next().unwrap();
        let ours = plain(&folder.out(&format!("align globins.hmm {file} -f a3m")));
        assert!(!ours.is_empty(), "{line}");
        assert_eq!(biopython_reads(&folder, file, theirs), ours, "{line}");
        let aligned =
            peer(&folder, &format!("hmmalign --informat {hmmers} --outformat afa globins.hmm {file}"));
        assert_eq!(plain(&aligned), ours, "{line}");
    }
}

#[test]
#[ignore = "needs HMMER, samtools and Biopython"]
fn no_name_breaks_a_file_for_a_peer() {
    for name in awkward_names() {
        let folder = with_name(name);
        for (file, format) in [("out.sto", "stockholm"), ("out.aln", "clustal"), ("out.afa", "fasta")] {
            folder.run(&format!("align gene.fa named.fa -o {file}"));
            let counter = format!("from Bio import AlignIO\nprint(len(AlignIO.read('{file}', '{format}')))");
            folder.write("count.py", counter);
            assert_eq!(peer(&folder, "/usr/bin/python3 -X utf8 count.py"), "2\n");
            peer(&folder, &format!("hmmbuild --dna -o /dev/null again.hmm {file}"));
        }
        folder.run("align gene.fa named.fa -o out.sam");
        assert_eq!(peer(&folder, "samtools view -c out.sam"), "2\n");
        folder.run("search named.fa gene.fa --save-profile out.hmm");
        peer(&folder, "hmmconvert out.hmm");
    }
}
