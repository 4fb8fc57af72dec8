//! Decoys: random sequences with the lengths and the short words of real ones.

use std::io::Write;

use malleus_markov::{Chain, Emission, Smoothing};

use crate::random::keyed_random;
use crate::tracks::residues;
use crate::{Result, Sequences, pipeline};

/// The most letters that are drawn in one go. A longer decoy is made of several walks, on any threads.
const WALK: u64 = 1 << 16;

/// What decoys to make.
#[derive(Clone, Debug)]
pub struct DecoyOptions {
    /// The residues that each residue depends on.
    pub order: usize,
    /// How many, if not one for each sequence. They take the sequences' lengths in turn.
    pub count: Option<u64>,
    /// The seed for the draws.
    pub seed: u64,
}

/// Learns one Markov chain from all the sequences, and writes what it draws as FASTA.
pub fn emit_like(mut sequences: Sequences, options: &DecoyOptions, out: &mut dyn Write) -> Result<()> {
    let alphabet = residues::alphabet(&mut sequences)?;
    let mut chain = Chain::uniform(alphabet.size(), options.order)?;
    let (mut counts, mut lengths) = (vec![0.0; chain.tally_size()], Vec::new());
    for piece in residues::read(sequences, alphabet, &chain) {
        for run in piece?.runs {
            run.observations.iter().for_each(|word| chain.tally(word, 1.0, &mut counts));
            lengths.truncate(lengths.len() - usize::from(run.opens.is_none()));
            lengths.push(run.reach);
        }
    }
    chain.refit(&counts, &Smoothing { pseudocount: 0.1, ..Smoothing::default() });

    let decoys = (1..=options.count.unwrap_or(lengths.len() as u64)).zip(lengths.iter().copied().cycle());
    let mut walks = decoys.flat_map(|(number, length)| {
        (0..length.max(1)).step_by(WALK as usize).map(move |start| Walk { number, start, length })
    });
    let tasks = std::iter::from_fn(|| {
        let (mut task, mut bytes) = (Vec::new(), 0);
        while bytes < WALK
            && let Some(walk) = walks.next()
        {
            bytes += walk.letters() + ">decoy-\n\n".len() as u64;
            task.push(walk);
        }
        (!task.is_empty()).then_some(Ok(task))
    });
    let draw = |task: Vec<Walk>, (): &mut ()| {
        let mut text = Vec::new();
        for walk @ Walk { number, start, length } in task {
            if start == 0 {
                writeln!(text, ">decoy-{number}")?;
            }
            let random = &mut keyed_random(options.seed, &[&number.to_le_bytes(), &start.to_le_bytes()]);
            let codes = chain.sample(random).take(walk.letters() as usize);
            text.extend(codes.map(|code| alphabet.letters()[usize::from(code)]));
            text.extend((start + WALK >= length).then_some(b'\n'));
        }
        Ok(text)
    };
    pipeline::run(tasks, draw, |text| Ok(out.write_all(&text)?))
}

/// The part of a decoy from `start` on.
#[derive(Clone, Copy)]
struct Walk {
    number: u64,
    start: u64,
    length: u64,
}

impl Walk {
    fn letters(self) -> u64 {
        WALK.min(self.length - self.start)
    }
}
