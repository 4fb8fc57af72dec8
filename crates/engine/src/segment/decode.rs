//! Viterbi along each sequence, and its states as positions.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use malleus_io::Segment;
use malleus_markov::{self as markov, Decoder, Emission, Hmm};

use crate::tracks::{Piece, Run, Span};
use crate::{Error, Result, pipeline};

/// The states times the observations that may be undecided.
const UNDECIDED_CELLS: usize = 1 << 22;

/// Decodes on this thread while another reads. A segment ends at `least_gap` positions without observations.
pub(super) fn run<E: Emission<Observation: Send>>(
    hmm: &Hmm<E>,
    pieces: impl Iterator<Item = Result<Piece<E::Observation>>> + Send,
    least_gap: u64,
    mut sink: impl FnMut(Segment) -> Result<()>,
) -> Result<()> {
    let mut current: Option<(Decoder<E>, Ruler)> = None;
    let mut decode = |Piece { file, runs }| -> Result<()> {
        for Run { opens, observations, spans, .. } in runs {
            if let Some(name) = opens {
                let ruler = Ruler { file: Arc::clone(&file), name, least_gap, ..Ruler::default() };
                finish(current.replace((hmm.decoder(UNDECIDED_CELLS / hmm.states()), ruler)), &mut sink)?;
            }
            let (decoder, ruler) = current.as_mut().expect("the first run opens a sequence");
            ruler.spans.extend(spans);
            decoder.push(&observations, &mut ruler.states).map_err(|error| ruler.explain(error))?;
            ruler.measure(&mut sink)?;
        }
        Ok(())
    };
    let has_reader = rayon::current_num_threads() > 1;
    pipeline::ahead(
        has_reader,
        pieces,
        |_| Ok(()),
        |mut pieces| (&mut pieces).try_for_each(|piece| decode(piece?)),
    )?;
    finish(current, &mut sink)
}

fn finish<E: Emission>(
    sequence: Option<(Decoder<E>, Ruler)>,
    sink: &mut impl FnMut(Segment) -> Result<()>,
) -> Result<()> {
    let Some((decoder, mut ruler)) = sequence.filter(|(_, ruler)| !ruler.spans.is_empty()) else {
        return Ok(());
    };
    decoder.finish(&mut ruler.states).map_err(|error| ruler.explain(error))?;
    ruler.measure(sink)?;
    ruler.close(sink)
}

/// Lays the states of one sequence on its positions.
#[derive(Default)]
struct Ruler {
    file: Arc<str>,
    name: String,
    least_gap: u64,
    /// Where the observations lie that have not been measured, and the states that are known of them.
    spans: VecDeque<Span>,
    states: Vec<usize>,
    measured: usize,
    /// The segment that may still grow.
    open: Option<(usize, Range<u64>)>,
}

impl Ruler {
    fn measure(&mut self, sink: &mut impl FnMut(Segment) -> Result<()>) -> Result<()> {
        let mut states = std::mem::take(&mut self.states);
        for same in states.chunk_by(usize::eq) {
            let mut left = same.len();
            while left > 0 {
                let span = &mut self.spans[0];
                let (start, count) = (span.start, span.count.min(left));
                let end = start + count as u64 * span.each;
                (span.start, span.count, left) = (end, span.count - count, left - count);
                if span.count == 0 {
                    self.spans.pop_front();
                }
                match &mut self.open {
                    Some((state, open)) if *state == same[0] && start - open.end < self.least_gap => {
                        open.end = end
                    }
                    _ => {
                        self.close(sink)?;
                        self.open = Some((same[0], start..end));
                    }
                }
            }
        }
        self.measured += states.len();
        states.clear();
        self.states = states;
        Ok(())
    }

    fn close(&mut self, sink: &mut impl FnMut(Segment) -> Result<()>) -> Result<()> {
        self.open.take().map_or(Ok(()), |(state, span)| sink(Segment { sequence: &self.name, span, state }))
    }

    fn explain(&self, error: markov::Error) -> Error {
        let starts =
            self.spans.iter().flat_map(|span| (0..span.count as u64).map(|at| span.start + at * span.each));
        let position = match error {
            markov::Error::Impossible(index) => starts.into_iter().nth(index - self.measured),
            _ => None,
        };
        let cause = position
            .map_or(error.to_string(), |at| format!("position {} is impossible under the model", at + 1));
        Error::unusable(&self.file, format!("sequence {}: {cause}", self.name))
    }
}
