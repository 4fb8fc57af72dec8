//! Joins the pieces into which frameshifts and stop codons cut a translated domain.
//!
//! A piece that passed the filters and lacks some of the profile is a reason to look beside it, in all
//! three frames and without filters. Pieces that follow one another in both the sequence and the profile
//! are then chained. A joint replaces the later piece's cost of starting anywhere by that of starting here.

use std::collections::BTreeMap;
use std::ops::Range;

use malleus_core::domains::{Finder, Scoring};
use malleus_core::filter::Ungapped;
use malleus_core::{Domain, Op, Path, Scorer};

use super::targets::{Targets, open_frames};

/// A piece that lacks fewer columns than this at one end has nothing to find there.
const SHORTEST_PIECE: usize = 10;
/// Pieces this strong are looked beside.
const ANCHOR_BITS: f32 = 10.0;
/// Weaker pieces than this add nothing, even at the best of joints.
const LEAST_BITS: f64 = -4.0;
/// What a frameshift or a stop codon costs, before the size of the gap.
const BREAK_BITS: f32 = 7.0;
/// The most residues, beyond the columns between them, that may separate two pieces.
const LONGEST_INSERT: usize = 200;
/// The most residues or columns that two pieces may both claim.
const LONGEST_OVERLAP: usize = 30;

/// A domain, after the track that it starts on. Its residues are codes.
type Piece = (usize, Domain);

pub(super) struct Joiner<'a> {
    pub scorer: &'a Scorer<'a>,
    pub targets: &'a Targets,
    pub finder: &'a mut Finder,
    pub scoring: Scoring,
}

impl Joiner<'_> {
    /// The joined domains. Positions come in as residues of a frame, and go out as bases of a strand.
    pub fn join(&mut self, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut stretches = BTreeMap::<usize, Vec<Piece>>::new();
        pieces
            .into_iter()
            .for_each(|piece| stretches.entry(piece.0 / 3).or_default().push(self.in_bases(piece)));
        let joined = stretches.into_iter().flat_map(|(stretch, mut pieces)| {
            self.look_beside(3 * stretch..3 * stretch + 3, &mut pieces);
            pieces.sort_by_key(|(track, piece)| (piece.span.start, *track));
            self.chain(&pieces)
        });
        joined.collect()
    }

    fn in_bases(&self, (track, mut piece): Piece) -> Piece {
        let frame = usize::from(self.targets.tracks[track].reading.frame.unwrap_or(0));
        for range in [&mut piece.span, &mut piece.envelope] {
            *range = frame + 3 * range.start..frame + 3 * range.end;
        }
        (track, piece)
    }

    /// Where some bases of the strand lie among a track's codes.
    fn codes_of(&self, track: usize, bases: Range<usize>) -> Range<usize> {
        let track = &self.targets.tracks[track];
        let place = |base: usize| {
            let residue = base.saturating_sub(usize::from(track.reading.frame.unwrap_or(0))) / 3;
            (track.codes.start + residue.saturating_sub(track.offset)).min(track.codes.end)
        };
        place(bases.start)..place(bases.end)
    }

    fn look_beside(&mut self, tracks: Range<usize>, pieces: &mut Vec<Piece>) {
        let (columns, mut wanted) = (self.scorer.profile().len(), Vec::new());
        for (_, anchor) in pieces.iter().filter(|(_, piece)| piece.bits >= ANCHOR_BITS) {
            let (reach, span) = (|missing: usize| 4 * missing + 30, &anchor.span);
            let (before, after) = (anchor.columns().start, columns - anchor.columns().end);
            wanted.extend(
                (before >= SHORTEST_PIECE).then(|| span.start.saturating_sub(reach(before))..span.start + 30),
            );
            wanted.extend(
                (after >= SHORTEST_PIECE).then(|| span.end.saturating_sub(30)..span.end + reach(after)),
            );
        }
        wanted.sort_by_key(|bases| bases.start);
        wanted.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        for track in tracks {
            let own = pieces.iter().filter(|piece| piece.0 == track);
            let taken: Vec<_> = own.map(|piece| self.codes_of(track, piece.1.envelope.clone())).collect();
            for bases in &wanted {
                for frame in open_frames(&self.targets.codes, self.codes_of(track, bases.clone())) {
                    for part in without(frame, &taken).into_iter().filter(|part| part.len() >= SHORTEST_PIECE)
                    {
                        let (codes, start) = (
                            &self.targets.codes[part.clone()],
                            self.targets.tracks[track].position(part.start),
                        );
                        for mut piece in self.finder.find_above(self.scorer, codes, self.scoring, LEAST_BITS)
                        {
                            piece.shift(start);
                            pieces.push(self.in_bases((track, piece)));
                        }
                    }
                }
            }
        }
    }

    /// The best chain, then the best of what is left, and so on.
    fn chain(&self, pieces: &[Piece]) -> Vec<Piece> {
        let reach = 3 * (self.scorer.profile().len() + LONGEST_INSERT);
        // For each piece, the bits of the best chain that ends with it, and the piece before.
        let mut best: Vec<(f32, Option<usize>)> = Vec::new();
        for (at, (_, piece)) in pieces.iter().enumerate() {
            let near =
                (0..at).rev().take_while(|&from| pieces[from].1.span.start + 3 * reach >= piece.span.start);
            let joined =
                near.filter_map(|from| Some((best[from].0 + self.gain(&pieces[from].1, piece)?, Some(from))));
            best.push(
                joined.fold((piece.bits, None), |best, other| if other.0 > best.0 { other } else { best }),
            );
        }
        let mut order: Vec<_> = (0..pieces.len()).collect();
        order.sort_by(|&a, &b| best[b].0.total_cmp(&best[a].0));
        let (mut is_used, mut joined) = (vec![false; pieces.len()], Vec::new());
        for last in order {
            let chain = std::iter::successors(Some(last), |&at| best[at].1);
            let chain: Vec<_> = chain.take_while(|&at| !std::mem::replace(&mut is_used[at], true)).collect();
            if let Some((&first, rest)) = chain.split_last() {
                let (mut whole, mut previous) = (pieces[first].1.clone(), &pieces[first]);
                for next in rest.iter().rev().map(|&at| &pieces[at]) {
                    self.append(&mut whole, std::mem::replace(&mut previous, next), next);
                }
                joined.push((pieces[first].0, whole));
            }
        }
        joined
    }

    /// The bits that a piece adds to a chain that ends with `before`, if it can follow that.
    fn gain(&self, before: &Domain, piece: &Domain) -> Option<f32> {
        let (shared, column) = first_new_match(before, piece)?;
        let residues = (piece.span.start + 3 * shared - before.span.end) / 3;
        let columns = column - before.columns().end;
        if residues > columns + LONGEST_INSERT {
            return None;
        }
        let anywhere = -(Ungapped::entry_bits(self.scorer.profile().len())
            + Ungapped::flank_bits(self.scoring.length)) as f32;
        // Rough priors on where the next piece starts, which add up to less than one.
        let here = BREAK_BITS
            + (1.0 + residues.min(columns) as f32).log2()
            + 2.0 * (1.0 + residues.abs_diff(columns) as f32).log2();
        let own = (piece.bits + anywhere) * (1.0 - shared as f32 / piece.residues.len() as f32);
        Some(own - here.min(anywhere)).filter(|&gain| gain > 0.0)
    }

    /// Extends `whole`, which ends with `before`, by the next piece and what lies between them.
    fn append(&self, whole: &mut Domain, (earlier_track, before): &Piece, (track, piece): &Piece) {
        let (Some((shared, column)), Some(gain)) = (first_new_match(before, piece), self.gain(before, piece))
        else {
            return;
        };
        let between = &self.targets.codes
            [self.codes_of(*earlier_track, before.span.end..piece.span.start + 3 * shared)];
        let columns = column - before.columns().end;
        let paired = between.len().min(columns);
        let mut path: Path = whole
            .path
            .placed_runs()
            .filter(|&(_, residue, _)| residue < whole.residues.len())
            .map(|(run, ..)| (run.op, run.len as usize))
            .collect();
        path.push(Op::Match, paired);
        path.push(Op::Insert, between.len() - paired);
        path.push(Op::Delete, columns - paired);
        for (run, residue, start) in piece.path.placed_runs() {
            let passed = if run.op == Op::Insert {
                shared.saturating_sub(residue)
            } else {
                column.saturating_sub(start)
            };
            path.push(run.op, (run.len as usize).saturating_sub(passed));
        }
        let (old, new) = (whole.residues.len() as f32, (piece.residues.len() - shared) as f32);
        let mean = |a: f32, b: f32| (a * old + b * new) / (old + new + between.len() as f32);
        (whole.accuracy, whole.identity) =
            (mean(whole.accuracy, piece.accuracy), mean(whole.identity, piece.identity));
        whole.residues.extend(between.iter().chain(&piece.residues[shared..]));
        whole.confidence.extend(between.iter().map(|_| &0).chain(&piece.confidence[shared..]));
        (whole.span.end, whole.envelope.end, whole.path) =
            (piece.span.end, piece.envelope.end.max(whole.envelope.end), path);
        (whole.bits, whole.bias) = (whole.bits + gain, whole.bias + piece.bias);
        whole.frameshifts += u32::from(track != earlier_track);
    }
}

/// The residue and column of a piece's first match that lies past `before` in both.
fn first_new_match(before: &Domain, piece: &Domain) -> Option<(usize, usize)> {
    let columns = before.columns().end;
    let is_new = |&(residue, column): &(usize, usize)| {
        piece.span.start + 3 * residue >= before.span.end && column >= columns
    };
    piece.path.matches().take(LONGEST_OVERLAP).find(is_new)
}

/// The parts of a range outside of some others.
fn without(range: Range<usize>, taken: &[Range<usize>]) -> Vec<Range<usize>> {
    taken.iter().fold(vec![range], |parts, taken| {
        let halves =
            |part: Range<usize>| [part.start..part.end.min(taken.start), part.start.max(taken.end)..part.end];
        parts.into_iter().flat_map(halves).filter(|part| !part.is_empty()).collect()
    })
}
