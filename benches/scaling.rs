//! Time and peak memory of whole commands, as the input grows tenfold.
//!
//! `cargo bench --bench scaling`. Memory comes from GNU time, and is left out where that is missing.

#[allow(dead_code)]
#[path = "../tests/cli/support/random.rs"]
mod random;

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use flate2::{Compression, write::GzEncoder};

use random::Random;

const READ_LENGTH: usize = 150;

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, unoptimised and without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let (scratch, mut random) = (tempfile::tempdir()?, Random::new(1));
    let folder = scratch.path();
    println!("{:<24}{:>10}{:>10}{:>10}", "job", "size", "seconds", "peak MB");

    for columns in [3_000, 30_000] {
        let genome = random.dna(columns);
        fs::write(folder.join("genome.fa"), format!(">genome\n{genome}\n"))?;
        fs::write(folder.join("relative.fa"), format!(">relative\n{}\n", random.mutate(&genome, 0.1)))?;
        measure(folder, "build, columns", columns, "build genome.fa -o genome.hmm")?;
        measure(folder, "align, columns", columns, "align genome.hmm relative.fa -f a3m")?;
    }

    let gene = random.dna(1_500);
    fs::write(folder.join("gene.fa"), format!(">gene\n{gene}\n"))?;
    for reads in [100_000, 1_000_000] {
        write_reads(&folder.join("reads.fq.gz"), reads, &gene, &mut random)?;
        measure(folder, "SAM, reads", reads, "align gene.fa reads.fq.gz -f sam")?;
        measure(folder, "A3M, reads", reads, "align gene.fa reads.fq.gz -f a3m")?;
    }
    Ok(())
}

fn write_reads(path: &Path, count: usize, gene: &str, random: &mut Random) -> Result<()> {
    let mut file = BufWriter::new(GzEncoder::new(File::create(path)?, Compression::fast()));
    for number in 0..count {
        let bases = random.read(gene, READ_LENGTH, 0.02);
        writeln!(file, "@read{number}\n{bases}\n+\n{}", "5".repeat(bases.len()))?;
    }
    file.into_inner()?.finish().map(drop)
}

/// Runs `malleus` with the words of `line`, and prints a row.
fn measure(folder: &Path, job: &str, size: usize, line: &str) -> Result<()> {
    let timer = ["time", "-f", "%M"];
    let has_timer =
        Command::new(timer[0]).args(&timer[1..]).arg("true").output().is_ok_and(|o| o.status.success());
    let mut words = timer.into_iter().filter(|_| has_timer).chain([env!("CARGO_BIN_EXE_malleus"), "-q"]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(line.split(' ')).current_dir(folder).stdout(Stdio::null());

    let start = Instant::now();
    let output = command.output()?;
    let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "malleus {line}: {said}");
    let peak = said.trim().parse().map_or("-".into(), |kib: f64| format!("{:.0}", kib * 1024.0 / 1e6));
    println!("{job:<24}{size:>10}{seconds:>10.3}{peak:>10}");
    Ok(())
}
