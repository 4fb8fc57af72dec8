//! The records of `.h3f` and `.h3p` files: a profile's scores as HMMER's vector kernels load them.
//!
//! A table is striped: with `n` vectors to a row, lane `z` of vector `q` belongs to column `1 + q + z·n`.
//! Scores are local and multi-hit, for a target of [`TARGET`] residues.

use std::f32::consts::LN_2;

use malleus_core::Profile;

use super::Entry;
use super::binary::Fields;
use super::entry::symbols;
use crate::{Result, text};

const FILTER_MAGIC: u32 = 0xb3e6_e6f3;
const REST_MAGIC: u32 = 0xb3e6_f0f3;
const TARGET: u32 = 400;
/// The probability of leaving a flank.
const ONWARD: f32 = 3.0 / (TARGET + 3) as f32;
/// Bytes count thirds of a bit, and words 500ths. Each starts from a base.
const BYTE_SCALE: f32 = (3.0 / std::f64::consts::LN_2) as f32;
const WORD_SCALE: f32 = (500.0 / std::f64::consts::LN_2) as f32;
const BYTE_BASE: u8 = 190;
const WORD_BASE: i16 = 12_000;
/// The signed byte table goes round its vectors for this many more.
const EXTRA_VECTORS: usize = 17;
/// The room for a composition, whatever the alphabet.
const MOST_RESIDUES: usize = 20;

/// One profile's record in each of the `.h3m`, `.h3f` and `.h3p` files.
pub struct Pressed {
    records: [Vec<u8>; 3],
    /// Where the second record says where all three are.
    offsets_at: usize,
}

impl Pressed {
    /// Fails for a profile that HMMER's files cannot hold.
    pub fn new(entry: &Entry) -> Result<Self> {
        let (model, scores) = (entry.binary()?, match_scores(&entry.profile));
        let (filter, offsets_at) = filter_record(&entry.profile, &scores);
        Ok(Self { records: [model, filter, rest_record(entry, &scores)], offsets_at })
    }

    /// The three records, given where each will start in its file.
    pub fn at(mut self, offsets: [u64; 3]) -> [Vec<u8>; 3] {
        let bytes = offsets.map(u64::to_le_bytes);
        self.records[1][self.offsets_at..][..size_of_val(&bytes)].copy_from_slice(bytes.as_flattened());
        self.records
    }
}

/// For each of HMMER's codes, its log odds in each column.
fn match_scores(profile: &Profile) -> Vec<Vec<f32>> {
    let (alphabet, background) = (profile.alphabet, profile.alphabet.background());
    let canonical = |residue: usize| {
        let emissions = profile.matches[residue..].iter().step_by(alphabet.size());
        emissions.map(|&p| (f64::from(p) / f64::from(background[residue])).ln() as f32).collect()
    };
    let mut scores: Vec<Vec<f32>> = (0..alphabet.size()).map(canonical).collect();
    for &symbol in &symbols(alphabet)[alphabet.size()..] {
        let members =
            if symbol.is_ascii_alphabetic() { alphabet.members(alphabet.code(symbol)) } else { &[] };
        let (mut sums, mut weight) = (vec![0.0; profile.len()], 0.0);
        for member in members.iter().map(|&member| usize::from(member)) {
            sums.iter_mut().zip(&scores[member]).for_each(|(sum, score)| *sum += score * background[member]);
            weight += background[member];
        }
        sums.iter_mut().for_each(|sum| *sum = if weight > 0.0 { *sum / weight } else { f32::NEG_INFINITY });
        scores.push(sums);
    }
    scores
}

/// The probabilities of the ways into each column's match state (from the begin, match, insert and delete
/// states), then of those out of its node (match to delete, match to insert, and the two loops).
fn steps(profile: &Profile) -> [Vec<f32>; 8] {
    let (columns, occupancy) = (profile.len(), profile.occupancy());
    let stretches: f32 = occupancy.iter().zip((1..=columns).rev()).map(|(p, ends)| p * ends as f32).sum();
    let inner = || profile.transitions[1..columns].iter();
    let arriving = |step: fn(&malleus_core::Transitions) -> f32| [0.0].into_iter().chain(inner().map(step));
    [
        occupancy.iter().map(|p| p / stretches).collect(),
        arriving(|t| t.mm).collect(),
        arriving(|t| t.im).collect(),
        arriving(|t| t.dm).collect(),
        inner().map(|t| t.md).collect(),
        inner().map(|t| t.mi).collect(),
        inner().map(|t| t.ii).collect(),
        inner().map(|t| t.dd).collect(),
    ]
}

/// How columns lie in vectors of sixteen bytes, at `N` bytes a value.
struct Stripes<const N: usize> {
    vectors: usize,
    /// The value of a lane that is past a row's end.
    padding: [u8; N],
}

impl<const N: usize> Stripes<N> {
    fn new(columns: usize, padding: [u8; N]) -> Self {
        Self { vectors: columns.div_ceil(16 / N).max(2), padding }
    }

    /// Appends the vectors of some rows, taking one from each in turn.
    fn push<T: Copy>(&self, out: &mut Fields, rows: &[Vec<T>], encode: impl Fn(T) -> [u8; N]) {
        for vector in 0..self.vectors {
            for row in rows {
                let mut lanes = [0; 16];
                for (lane, bytes) in lanes.as_chunks_mut().0.iter_mut().enumerate() {
                    *bytes =
                        row.get(vector + lane * self.vectors).map_or(self.padding, |&value| encode(value));
                }
                out.0.extend(lanes);
            }
        }
    }

    /// The seven transitions that are used together, then deletions on their own.
    fn push_steps<T: Copy>(&self, out: &mut Fields, steps: &[Vec<T>; 8], encode: impl Fn(T) -> [u8; N]) {
        steps.chunks(7).for_each(|rows| self.push(out, rows, &encode));
    }
}

fn push_start(out: &mut Fields, magic: u32, profile: &Profile) {
    out.integer(magic);
    out.integer(profile.len() as u32);
    out.alphabet(profile.alphabet);
    push_text(out, &text::word(&profile.label.name));
}

/// A length that leaves out the closing zero, then any text.
fn push_text(out: &mut Fields, text: &str) {
    out.integer(text.len() as u32);
    out.0.extend(text.bytes().chain((!text.is_empty()).then_some(0)));
}

/// The nearest whole number, with halves away from zero, without a call to the C library.
fn rounded(value: f32) -> i32 {
    (f64::from(value) + 0.5_f64.copysign(value.into())) as i32
}

fn filter_record(profile: &Profile, scores: &[Vec<f32>]) -> (Vec<u8>, usize) {
    let cost =
        |nats: f32, bias: u8| rounded(-BYTE_SCALE * nats).saturating_add(bias.into()).clamp(0, 255) as u8;
    let best = scores[..profile.alphabet.size()].iter().flatten().fold(0.0, |best, &score| score.max(best));
    let (bias, columns) = (cost(-best, 0), profile.len() as f32);
    let mut out = Fields::default();
    push_start(&mut out, FILTER_MAGIC, profile);
    out.count(profile.max_length);
    out.0.extend([2.0 / (columns * (columns + 1.0)), 0.5, ONWARD].map(|p| cost(p.ln(), 0)));
    out.reals(&[BYTE_SCALE]);
    out.0.extend([BYTE_BASE, bias]);

    let (stripes, mut costs) = (Stripes::new(profile.len(), [u8::MAX]), Fields::default());
    scores.chunks(1).for_each(|row| stripes.push(&mut costs, row, |nats| [cost(nats, bias)]));
    let signed = |cost: u8| bias.wrapping_add(127).saturating_sub(cost) ^ 127;
    for row in costs.0.as_chunks::<16>().0.chunks(stripes.vectors) {
        for vector in row.iter().cycle().take(stripes.vectors + EXTRA_VECTORS) {
            out.0.extend(vector.map(signed));
        }
    }
    out.0.extend(costs.0);

    out.calibration(profile);
    let offsets_at = out.0.len();
    out.0.extend([0; size_of::<[u64; 3]>()]);
    let mut composition = profile.composition.clone().unwrap_or_default();
    composition.resize(MOST_RESIDUES, if composition.is_empty() { -1.0 } else { 0.0 });
    out.reals(&composition);
    out.integer(FILTER_MAGIC);
    (out.0, offsets_at)
}

fn rest_record(entry: &Entry, scores: &[Vec<f32>]) -> Vec<u8> {
    let Profile { label, provenance, .. } = &entry.profile;
    let (columns, steps) = (entry.profile.len(), steps(&entry.profile));
    let mut out = Fields(Vec::with_capacity(6 * (scores.len() + 9) * (columns + 16) + 512));
    push_start(&mut out, REST_MAGIC, &entry.profile);
    push_text(&mut out, &label.accession.as_deref().map(text::word).unwrap_or_default());
    push_text(&mut out, &label.description.as_deref().map(text::line).unwrap_or_default());
    let [reference, structure] =
        [&provenance.reference, &provenance.structure].map(|marks| marks.as_deref().map(str::as_bytes));
    for marks in [reference, entry.notes.mask.as_deref(), structure, Some(&entry.consensus())] {
        match marks {
            Some(marks) => out.track(marks),
            None => out.0.resize(out.0.len() + columns + 2, 0),
        }
    }
    push_words(&mut out, &steps, scores);

    let stripes = Stripes::new(columns, 0_f32.to_le_bytes());
    stripes.push_steps(&mut out, &steps, f32::to_le_bytes);
    scores.chunks(1).for_each(|row| stripes.push(&mut out, row, |nats| nats.exp().to_le_bytes()));
    // Onward and round again, from the end state and from each of the three flanks.
    out.reals(&[0.5, 0.5]);
    out.reals(&[ONWARD, 1.0 - ONWARD].repeat(3));
    out.cutoffs(&label.cutoffs);
    // One joining flank is expected, and mode 1 is local and multi-hit.
    out.reals(&[1.0]);
    [1, TARGET, REST_MAGIC].into_iter().for_each(|value| out.integer(value));
    out.0
}

/// The Viterbi filter's part.
fn push_words(out: &mut Fields, steps: &[Vec<f32>; 8], scores: &[Vec<f32>]) {
    let word = |nats: f32| rounded(WORD_SCALE * nats).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let stripes = Stripes::new(steps[0].len(), i16::MIN.to_le_bytes());
    let mut steps: [Vec<i16>; 8] =
        steps.each_ref().map(|row| row.iter().map(|&p| word(f64::from(p).ln() as f32).min(0)).collect());
    // No insertion may go on for free.
    steps[6].iter_mut().for_each(|step| *step = (*step).min(-1));
    stripes.push_steps(out, &steps, i16::to_le_bytes);
    scores.chunks(1).for_each(|row| stripes.push(out, row, |nats| word(nats).to_le_bytes()));

    let [enter, _, _, from_delete, .., delete_on] = &steps;
    // The most that going on with a deletion can gain over entering afresh.
    let gain = |at: usize| i32::from(delete_on[at - 2]) + i32::from(from_delete[at]) - i32::from(enter[at]);
    let bound = (3..enter.len()).map(gain).fold(i16::MIN.into(), i32::max) as i16;
    let ends = [[word(-LN_2); 2]].into_iter().chain([[word(ONWARD.ln()), 0]; 3]);
    out.0.extend(ends.flatten().flat_map(i16::to_le_bytes));
    out.reals(&[WORD_SCALE]);
    out.0.extend([WORD_BASE, bound].into_iter().flat_map(i16::to_le_bytes));
    out.reals(&[0.0]);
}
