//! CPU time and peak memory of every command, as its input grows tenfold in number and in length.
//!
//! `cargo bench --bench scaling [UNIT...]`, which needs GNU time. `MALLEUS` may name another build to measure.

#[allow(dead_code)]
#[path = "../tests/cli/support/random.rs"]
mod random;

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use flate2::{Compression, write::GzEncoder};

use random::Random;

const READ_LENGTH: usize = 150;

/// Jobs on inputs that grow in one way.
struct Series {
    unit: &'static str,
    usual: usize,
    /// Writes the inputs of a size.
    prepare: fn(&Path, usize, &mut Random) -> Result<()>,
    lines: &'static [&'static str],
}

const SERIES: &[Series] = &[
    Series {
        unit: "columns",
        usual: 3_000,
        prepare: long_family,
        lines: &[
            "build genome.fa -o genome.hmm",
            "align genome.hmm relative.fa -f a3m",
            "score genome.hmm gene.fa",
            "search genome.hmm gene.fa",
            "train relatives.fa --alignment relatives.sto",
            "view relatives.sto",
            "emit genome.hmm -n 1000",
            "show genome.hmm -f hmm",
            "index genome.hmm -o genome.index",
        ],
    },
    Series {
        unit: "bases",
        usual: 500_000,
        prepare: long_target,
        lines: &[
            "align gene.fa target.fa -f a3m",
            "score gene.fa target.fa",
            "search gene.fa target.fa",
            "search protein.fa target.fa",
            "nhmmer gene.fa target.fa",
            "segment target.fa",
            "emit --like target.fa",
        ],
    },
    Series {
        unit: "proteins",
        usual: 5_000,
        prepare: deep_family,
        lines: &[
            "emit family.hmm -n SIZE -o members.fa",
            "align family.hmm members.fa -o members.sto",
            "build members.sto",
            "view members.sto -f clustal",
            "score family.hmm members.fa",
            "search family.hmm members.fa",
            "train members.fa",
            "hmmsearch -A hits.sto family.hmm members.fa",
            "phmmer query.fa members.fa",
            "jackhmmer -N 2 query.fa members.fa",
        ],
    },
    Series {
        unit: "profiles",
        usual: 200,
        prepare: library,
        lines: &[
            "build seeds.sto -o library.hmm",
            "index library.hmm -o library.index",
            "show library.hmm",
            "emit library.hmm -n 10",
            "score library.hmm proteins.fa",
            "search library.hmm proteins.fa",
            "hmmstat library.hmm",
            "hmmconvert -b library.hmm",
            "hmmfetch library.hmm f0",
            "hmmpress -f library.hmm",
            "hmmscan library.hmm proteins.fa",
        ],
    },
    Series {
        unit: "reads",
        usual: 100_000,
        prepare: reads,
        lines: &["align gene.fa reads.fq.gz -f sam", "align gene.fa reads.fq.gz -f a3m"],
    },
];

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, unoptimised and without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    for Series { unit, usual, prepare, lines } in SERIES {
        // Words on the command line pick series by their units.
        let mut wanted = std::env::args().skip(1).filter(|word| !word.starts_with('-')).peekable();
        if wanted.peek().is_some() && !wanted.any(|word| word == *unit) {
            continue;
        }
        let (scratch, mut random) = (tempfile::tempdir()?, Random::new(1));
        let mut measure_all = |size: usize| -> Result<Vec<Usage>> {
            prepare(scratch.path(), size, &mut random)?;
            lines
                .iter()
                .map(|line| measure(scratch.path(), &line.replace("SIZE", &size.to_string())))
                .collect()
        };
        let (small, large) = (measure_all(*usual)?, measure_all(10 * usual)?);
        println!(
            "\n{:<56}{:>24}{:>24}",
            format!("{usual} to {} {unit}", 10 * usual),
            "CPU seconds",
            "peak MB"
        );
        for (line, (small, large)) in lines.iter().zip(small.into_iter().zip(large)) {
            let [cpu, peak] = [(small.seconds, large.seconds, 2), (small.megabytes, large.megabytes, 0)]
                .map(|(a, b, digits)| format!("{a:>9.digits$}{b:>8.digits$}{:>6.1}×", b / a));
            println!("{line:<56}{cpu}{peak}");
        }
    }
    Ok(())
}

fn write_fasta(path: &Path, sequences: impl IntoIterator<Item = String>) -> Result<()> {
    let records = sequences.into_iter().enumerate().map(|(number, text)| format!(">s{number}\n{text}\n"));
    fs::write(path, records.collect::<String>())
}

fn long_family(folder: &Path, columns: usize, random: &mut Random) -> Result<()> {
    let genome = random.dna(columns);
    write_fasta(&folder.join("relative.fa"), [random.mutate(&genome, 0.1)])?;
    write_fasta(&folder.join("relatives.fa"), (0..8).map(|_| random.mutate(&genome, 0.05)))?;
    write_fasta(&folder.join("gene.fa"), (0..20).map(|_| random.read(&genome, 1_000, 0.1)))?;
    write_fasta(&folder.join("genome.fa"), [genome])
}

fn long_target(folder: &Path, bases: usize, random: &mut Random) -> Result<()> {
    let gene = random.dna(300);
    let target = random.dna(bases / 2) + &random.mutate(&gene, 0.1) + &random.dna(bases / 2);
    write_fasta(&folder.join("target.fa"), [target])?;
    write_fasta(&folder.join("protein.fa"), [random.protein(300)])?;
    write_fasta(&folder.join("gene.fa"), [gene])
}

fn deep_family(folder: &Path, _: usize, _: &mut Random) -> Result<()> {
    fs::write(folder.join("family.afa"), include_str!("../fixtures/globins.afa"))?;
    measure(folder, "build family.afa -o family.hmm")?;
    measure(folder, "show family.hmm -o query.fa").map(drop)
}

fn library(folder: &Path, profiles: usize, random: &mut Random) -> Result<()> {
    write_fasta(&folder.join("proteins.fa"), (0..50).map(|_| random.protein(300)))?;
    let seed = |number| format!("# STOCKHOLM 1.0\n#=GF ID f{number}\nrow {}\n//\n", random.protein(150));
    fs::write(folder.join("seeds.sto"), (0..profiles).map(seed).collect::<String>())
}

fn reads(folder: &Path, count: usize, random: &mut Random) -> Result<()> {
    let gene = random.dna(1_500);
    let packed = GzEncoder::new(File::create(folder.join("reads.fq.gz"))?, Compression::fast());
    let mut file = BufWriter::new(packed);
    for number in 0..count {
        let bases = random.read(&gene, READ_LENGTH, 0.02);
        writeln!(file, "@read{number}\n{bases}\n+\n{}", "5".repeat(bases.len()))?;
    }
    file.into_inner()?.finish()?;
    write_fasta(&folder.join("gene.fa"), [gene])
}

struct Usage {
    /// Of all threads together.
    seconds: f64,
    megabytes: f64,
}

/// Runs `malleus` with the words of `line`.
fn measure(folder: &Path, line: &str) -> Result<Usage> {
    let program = std::env::var("MALLEUS").unwrap_or_else(|_| env!("CARGO_BIN_EXE_malleus").into());
    let mut command = Command::new("time");
    command.args(["-f", "%U %S %M", "-o", "usage", &program]).args(line.split(' '));
    let output = command.current_dir(folder).stdout(Stdio::null()).output()?;
    let usage = fs::read_to_string(folder.join("usage"))?;
    match usage.split_whitespace().flat_map(str::parse).collect::<Vec<f64>>()[..] {
        [user, system, kib] if output.status.success() => {
            Ok(Usage { seconds: user + system, megabytes: kib * 1024.0 / 1e6 })
        }
        _ => panic!("malleus {line}: {}", String::from_utf8_lossy(&output.stderr)),
    }
}
