//! Each kernel on one thread. An item is a cell: one residue against one column.
//!
//! `cargo bench --bench kernels`

#[allow(dead_code)]
#[path = "../tests/cli/support/random.rs"]
mod random;

use divan::Bencher;
use divan::counter::ItemsCount;
use malleus_core::estimate::Recipe;
use malleus_core::filter::{Bank, Gapped, GappedWorkspace, Ungapped};
use malleus_core::{
    Aligner, AlignerWorkspace, Alignment, Alphabet, Decoding, Detail, Flanks, Level, Mode, Profile, Row,
    Scorer, Subject, Workspace,
};

use random::Random;

const COLUMNS: [usize; 3] = [50, 200, 1000];
const TARGET_LENGTH: usize = 350;

fn main() {
    divan::Divan::default().max_time(std::time::Duration::from_millis(500)).config_with_args().main();
}

fn profile_of(sequence: &str, alphabet: Alphabet) -> Profile {
    let rows = vec![Row { text: sequence.into(), ..Row::default() }];
    Recipe::default().build(&Alignment { rows, ..Alignment::default() }, alphabet).unwrap()
}

/// A protein profile, and the codes of unrelated targets.
fn strangers(columns: usize, count: usize) -> (Profile, Vec<Vec<u8>>) {
    let mut random = Random::new(1);
    let profile = profile_of(&random.protein(columns), Alphabet::Protein);
    let target = |_| Alphabet::Protein.encode(random.protein(TARGET_LENGTH).as_bytes());
    (profile, (0..count).map(target).collect())
}

/// A DNA profile, and the codes of a relative at 90% identity.
fn relatives(columns: usize) -> (Profile, Vec<u8>) {
    let mut random = Random::new(1);
    let gene = random.dna(columns);
    (profile_of(&gene, Alphabet::Dna), Alphabet::Dna.encode(random.mutate(&gene, 0.1).as_bytes()))
}

/// Times `run` after one call, which makes the tables and grows the workspace.
fn time<T>(bencher: Bencher, cells: usize, mut run: impl FnMut() -> T) {
    run();
    bencher.counter(ItemsCount::new(cells)).bench_local(run);
}

fn time_score(bencher: Bencher, columns: usize, score: impl Fn(&Scorer, Subject, &mut Workspace) -> f64) {
    let (profile, targets) = strangers(columns, 16);
    let (scorer, mut work) = (Scorer::new(&profile, Mode::Local), Workspace::default());
    let flanks = Flanks::multi_hit(TARGET_LENGTH);
    time(bencher, columns * TARGET_LENGTH * targets.len(), || {
        targets
            .iter()
            .map(|codes| score(&scorer, Subject { codes, band: None, flanks }, &mut work))
            .sum::<f64>()
    });
}

#[divan::bench(args = COLUMNS)]
fn forward(bencher: Bencher, columns: usize) {
    time_score(bencher, columns, |scorer, subject, work| scorer.forward(subject, work));
}

#[divan::bench(args = COLUMNS)]
fn viterbi(bencher: Bencher, columns: usize) {
    time_score(bencher, columns, |scorer, subject, work| scorer.viterbi(subject, work));
}

/// Forward, Backward and the path of maximum expected accuracy, over the full matrix.
#[divan::bench(args = COLUMNS)]
fn decode(bencher: Bencher, columns: usize) {
    let (profile, codes) = relatives(columns);
    let (scorer, mut work) = (Scorer::new(&profile, Mode::Auto), Workspace::default());
    time(bencher, columns * codes.len(), || {
        scorer.decode(scorer.subject(&codes, None), Detail::ALIGNMENT, &mut work);
        scorer.accurate_path(&mut work)
    });
}

/// Seeding, banding and decoding. The cells counted are the full matrix's, most of which are skipped.
#[divan::bench(args = [200, 1000, 30_000])]
fn banded_alignment(bencher: Bencher, columns: usize) {
    let (profile, codes) = relatives(columns);
    let aligner = Aligner::new(&profile, Mode::Auto, Decoding::Posterior, true);
    let (readings, mut work) = ([codes], AlignerWorkspace::default());
    time(bencher, columns * readings[0].len(), || aligner.align(&readings, 0.0, &mut work).unwrap());
}

#[divan::bench(args = COLUMNS)]
fn ungapped_filter(bencher: Bencher, columns: usize) {
    let (profile, targets) = strangers(columns, 256);
    let bank = Bank::new(
        Level::new(),
        &[(Ungapped { thirds: &Ungapped::tabulate(profile.alphabet, &profile.matches), columns }, 100)],
    );
    time(bencher, columns * TARGET_LENGTH * targets.len(), || {
        let mut peaks = 0;
        bank.scan(&mut targets.iter().map(|codes| (&codes[..], 0)), TARGET_LENGTH, &mut |_| peaks += 1);
        peaks
    });
}

#[divan::bench(args = COLUMNS)]
fn gapped_filter(bencher: Bencher, columns: usize) {
    let (profile, targets) = strangers(columns, 256);
    let targets: Vec<_> = targets.iter().map(Vec::as_slice).collect();
    let (filter, mut work) = (Gapped::new(Level::new(), &profile), GappedWorkspace::default());
    time(bencher, columns * TARGET_LENGTH * targets.len(), || filter.scores(&targets, &mut work));
}
