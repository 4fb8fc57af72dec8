//! Within 2 GB of address space, ordinary jobs run, and those past a limit are refused with a message.

use malleus_core::limits::{ALIGNED_RESIDUES, ALIGNMENT_COLUMNS, MATRIX_CELLS, PROFILE_COLUMNS};

use crate::support::{Folder, Random, assert_says};

/// The allocator is told to behave as it does on 64 cores.
const CONFINED: &str = "ulimit -v 2000000; MALLOC_ARENA_MAX=512 malleus";

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, parts: &[&str]) {
    assert_says(&folder.shell(1, &format!("{CONFINED} {line}")).err, parts);
}

fn with_sequence(length: usize) -> Folder {
    let folder = Folder::new();
    let bases = Random::new(1).dna(100_000).repeat(length.div_ceil(100_000));
    folder.write("long.fa", format!(">long\n{}\n", &bases[..length]));
    folder.write_fasta("gene.fa", &[("gene", Random::new(2).dna(50))]);
    folder
}

#[test]
fn ordinary_jobs_run_however_many_threads_are_asked_for() {
    let folder = Folder::new();
    folder.write("many.fa", folder.read("hemoglobins.fa").repeat(50));
    for line in [
        "build globins.afa",
        "align globins.afa many.fa",
        "score globins.afa many.fa",
        "search globins.afa many.fa",
        "train hemoglobins.fa",
        "emit globins.afa -n 1000",
    ] {
        let expected = folder.out(line);
        for threads in [64, 1000] {
            assert!(folder.shell(0, &format!("{CONFINED} {line} -t {threads}")).out == expected, "{line}");
        }
    }
}

#[test]
fn no_command_makes_too_long_a_profile() {
    let (folder, limit) = (with_sequence(PROFILE_COLUMNS + 1), PROFILE_COLUMNS.to_string());
    for line in ["build long.fa", "train long.fa", "search long.fa gene.fa"] {
        assert_refused(&folder, line, &["long.fa", &limit]);
    }
}

#[test]
fn a_genome_is_no_alignment() {
    let (folder, limit) = (with_sequence(ALIGNMENT_COLUMNS + 1), ALIGNMENT_COLUMNS.to_string());
    folder.write("long.sto", folder.read("long.fa").replace(">long\n", "# STOCKHOLM 1.0\nlong ") + "//\n");
    for line in ["build long.fa", "view long.fa", "align long.fa gene.fa", "build long.sto"] {
        assert_refused(&folder, line, &["long.", &limit]);
    }
}

#[test]
fn a_chromosome_is_not_aligned_whole() {
    let (folder, limit) = (with_sequence(ALIGNED_RESIDUES + 1), ALIGNED_RESIDUES.to_string());
    for line in ["align gene.fa long.fa", "train long.fa --from gene.fa"] {
        assert_refused(&folder, line, &["long.fa", "sequence long", &limit]);
    }
}

#[test]
fn too_large_a_matrix_is_refused() {
    let folder = with_sequence(5_000_000);
    folder.write_fasta("wide.fa", &[("wide", Random::new(2).dna(MATRIX_CELLS / 5_000_000 + 1))]);
    assert_refused(&folder, "align wide.fa long.fa --full", &["long.fa", &MATRIX_CELLS.to_string()]);
}

#[test]
fn a_record_that_outgrows_memory_is_an_error() {
    let folder = with_sequence(1_000_000);
    let endless = "{ echo '>endless'; while tail -n 1 long.fa; do :; done; true; }";
    let script = format!("ulimit -v 300000; {endless} | malleus search gene.fa -");
    assert_says(&folder.shell(1, &script).err, &["standard input", "out of memory"]);
}
