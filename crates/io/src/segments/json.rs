//! A model for `segment` as JSON: `{"malleus_segment_model": VERSION, "observes": ..., "states": [...]}`.

use std::io::Write;

use malleus_core::Alphabet;
use malleus_markov::{self as markov, Chain, Emission, Gaussian, Hmm, Student, Transitions};
use serde::{Deserialize, Serialize};

use super::{Observer, SegmentModel};
use crate::error::{Fault, Parsed};
use crate::input::Format;
use crate::version::{KnownVersion, unreadable};
use crate::{Input, LAST_POSITION, Result, text};

#[derive(Deserialize, Serialize)]
struct Document {
    malleus_segment_model: KnownVersion<1>,
    observes: Observes,
    states: Vec<State>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Observes {
    Residues { alphabet: Alphabet, order: usize },
    Levels { bin: u64 },
}

#[derive(Deserialize, Serialize)]
struct State {
    name: String,
    start: f64,
    transitions: Vec<f64>,
    emits: Emits,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Emits {
    /// A row for each context.
    Residues(Vec<Vec<f64>>),
    Levels {
        level: f64,
        spread: f64,
    },
}

/// Reads a model and checks it.
pub fn read_segment_model(mut input: Input) -> Result<SegmentModel> {
    if input.format() != Format::Json {
        return Err(input.mismatch("a JSON model for `segment`"));
    }
    input.whole()?.parse(|piece| parse(&piece.bytes))
}

fn parse(text: &[u8]) -> Parsed<SegmentModel> {
    let Document { observes, states, .. } =
        serde_json::from_slice(text).map_err(|error| unreadable(&error, "model for `segment`"))?;
    let refusal = |cause: &str| markov::Error::Model(cause.into());
    let observer = match observes {
        Observes::Residues { alphabet, order } => {
            let chain = |emits: &Emits| match emits {
                Emits::Residues(rows) if rows.iter().all(|row| row.len() == alphabet.size()) => {
                    Chain::new(alphabet.size(), order, rows.concat())
                }
                _ => Err(refusal("it must emit residues, with a probability for each letter in each row")),
            };
            Observer::Residues { alphabet, hmm: assemble(&states, chain)? }
        }
        Observes::Levels { bin: bin @ 1..=LAST_POSITION } => {
            let student = |emits: &Emits| match *emits {
                Emits::Levels { level, spread } if spread > 0.0 => {
                    Gaussian::new(level, spread * spread).map(Student)
                }
                _ => Err(refusal("it must emit levels, with a spread above zero")),
            };
            Observer::Levels { bin, hmm: assemble(&states, student)? }
        }
        Observes::Levels { .. } => {
            return Err(Fault::new(format!("a bin has 1 to {LAST_POSITION} positions")));
        }
    };
    Ok(SegmentModel { names: states.into_iter().map(|state| state.name).collect(), observer })
}

fn assemble<E: Emission>(states: &[State], emission: impl Fn(&Emits) -> markov::Result<E>) -> Parsed<Hmm<E>> {
    let fault = |error: markov::Error| Fault::new(error.to_string());
    let emission =
        |state: &State| emission(&state.emits).map_err(|error| fault(error).within("state", &state.name));
    let emissions = states.iter().map(emission).collect::<Parsed<_>>()?;
    let rows: Vec<_> = states.iter().map(|state| &state.transitions).collect();
    let start = states.iter().map(|state| state.start).collect();
    Transitions::dense(&rows).and_then(|transitions| Hmm::new(start, transitions, emissions)).map_err(fault)
}

/// Writes a model, laid out for reading and editing.
pub fn write_segment_model(
    out: &mut dyn Write,
    SegmentModel { names, observer }: &SegmentModel,
) -> Result<()> {
    let (observes, states) = match *observer {
        Observer::Residues { alphabet, ref hmm } => {
            let rows = |chain: &Chain| chain.probabilities().chunks(chain.symbols()).map(Vec::from).collect();
            let observes = Observes::Residues { alphabet, order: hmm.emission(0).order() };
            (observes, stored(hmm, names, |chain| Emits::Residues(rows(chain))))
        }
        Observer::Levels { bin, ref hmm } => {
            let emits = |Student(bell): &Student| Emits::Levels {
                level: bell.mean(),
                spread: bell.variance().sqrt(),
            };
            (Observes::Levels { bin }, stored(hmm, names, emits))
        }
    };
    let document = Document { malleus_segment_model: KnownVersion, observes, states };
    Ok(writeln!(out, "{}", serde_json::to_string_pretty(&document).expect("all keys are strings"))?)
}

fn stored<E: Emission>(hmm: &Hmm<E>, names: &[String], emits: impl Fn(&E) -> Emits) -> Vec<State> {
    let state = |(from, name): (usize, &String)| State {
        name: text::word(name).into_owned(),
        start: hmm.start()[from],
        transitions: (0..hmm.states()).map(|to| hmm.transitions().probability(from, to)).collect(),
        emits: emits(hmm.emission(from)),
    };
    names.iter().enumerate().map(state).collect()
}
