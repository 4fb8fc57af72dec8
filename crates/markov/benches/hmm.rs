//! Times Forward, Viterbi and a Baum-Welch step, on one thread and one long sequence.
//!
//! Given a file name, it also saves its models, sequences and results there, for `beside_hmmlearn.py`.

use std::time::Instant;

use malleus_markov::{Categorical, Emission, Gaussian, Hmm, Result, Smoothing, Training, Transitions};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const REPEATS: usize = 9;

/// Random probabilities, of which one is raised by `extra` times the number of them.
fn leaning(size: usize, favourite: usize, extra: f64, random: &mut Xoshiro256PlusPlus) -> Vec<f64> {
    let mut weights: Vec<f64> = (0..size).map(|_| random.random_range(0.1..1.0)).collect();
    weights[favourite % size] += extra * size as f64;
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum).collect()
}

/// The result of a job, and its shortest time.
fn time(mut job: impl FnMut() -> Result<f64>) -> Result<(f64, f64)> {
    let mut best = (0.0, f64::INFINITY);
    for _ in 0..REPEATS {
        let began = Instant::now();
        best = (std::hint::black_box(job()?), began.elapsed().as_secs_f64().min(best.1));
    }
    Ok(best)
}

fn case<E: Emission>(kind: &str, emissions: Vec<E>, describe: fn(&E) -> Vec<f64>) -> Result<Value>
where
    E::Observation: Into<Value>,
{
    let (states, random) = (emissions.len(), &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let rows: Vec<_> = (0..states).map(|state| leaning(states, state, 5.0, random)).collect();
    let parameters: Vec<_> = emissions.iter().map(describe).collect();
    let hmm = Hmm::new(leaning(states, 0, 0.0, random), Transitions::dense(&rows)?, emissions)?;
    let seen = hmm.sample(if states > 2 { 100_000 } else { 1_000_000 }, random).1;
    let training = Training { smoothing: Smoothing::NONE, ..Training::default() };
    let step = || {
        let mut hmm = hmm.clone();
        hmm.train_step(&[&seen], &training).map(|_| hmm.transitions().probability(0, 0))
    };
    let jobs = [
        ("Forward", time(|| hmm.log_likelihood(&seen))?),
        ("Viterbi", time(|| Ok(hmm.viterbi(&seen)?.log_probability))?),
        ("Baum-Welch", time(step)?),
    ];
    for (job, (_, seconds)) in jobs {
        println!("{kind:11} {states:2} states {job:10} {:6.1} ns a step", seconds * 1e9 / seen.len() as f64);
    }
    Ok(json!({
        "kind": kind, "start": hmm.start(), "transitions": rows, "emissions": parameters, "jobs": jobs,
        "observations": Value::from(seen),
    }))
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (mut cases, random) = (Vec::new(), &mut Xoshiro256PlusPlus::seed_from_u64(2));
    for states in [2, 32] {
        let dice = (0..states).map(|state| Categorical::new(leaning(4, state, 0.5, random)));
        cases.push(case("categorical", dice.collect::<Result<_>>()?, |die| die.probabilities().to_vec())?);
        let bells = (0..states).map(|state| Gaussian::new(state as f64, random.random_range(0.5..1.5)));
        cases.push(case("Gaussian", bells.collect::<Result<_>>()?, |bell| {
            vec![bell.mean(), bell.variance()]
        })?);
    }
    if let Some(path) = std::env::args().skip(1).find(|word| !word.starts_with('-')) {
        std::fs::write(path, Value::from(cases).to_string())?;
    }
    Ok(())
}
