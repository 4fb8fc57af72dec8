//! Writes HMMER3/f. No `DATE` line is made up, so the same profile is always the same bytes.

use std::fmt::Display;

use malleus_core::{Alphabet, Cutoff, Profile};

use crate::number::{push_fixed, push_formatted};
use crate::{Error, Notes, Result, cutoffs, text};

/// The width of a number with the spaces before it.
const FIELD: usize = 9;
const INDENT: &[u8] = b"        ";

pub(in crate::profile) fn check_representable(profile: &Profile) -> Result<()> {
    if !profile.has_nine_transitions() {
        return Ok(());
    }
    Err(Error::Unrepresentable(format!(
        "profile '{}' has nine transitions, and HMMER's format holds only seven; write it as JSON, \
         with --format json or a name that ends in .json",
        text::line(&profile.label.name)
    )))
}

pub(in crate::profile) fn render(profile: &Profile) -> Vec<u8> {
    render_noted(profile, &Notes::default())
}

pub(in crate::profile) fn render_noted(profile: &Profile, notes: &Notes) -> Vec<u8> {
    let node_bytes = (2 * profile.alphabet.size() + 12) * FIELD;
    let mut out = Vec::with_capacity((profile.len() + 6) * node_bytes);
    push_header(&mut out, profile, notes);
    if let Some(mean) = &profile.composition {
        push_line(&mut out, b"  COMPO ", mean);
    }
    let consensus = notes.consensus.clone().unwrap_or_else(|| profile.consensus());
    let mut insert_line = Vec::new();
    for (node, t) in profile.transitions.iter().enumerate() {
        if node > 0 {
            let mask = notes.mask.as_ref().map_or(b'-', |mask| mask[node - 1]);
            push_match_line(&mut out, profile, node, consensus[node - 1], mask);
        }
        if node == 0 || profile.insert_emissions(node) != profile.insert_emissions(node - 1) {
            insert_line.clear();
            push_line(&mut insert_line, INDENT, profile.insert_emissions(node));
        }
        out.extend_from_slice(&insert_line);
        // Node 0 has no delete state; the format fills its place with a certain step to the match state.
        let (dm, dd) = if node == 0 { (1.0, 0.0) } else { (t.dm, t.dd) };
        push_line(&mut out, INDENT, &[t.mm, t.mi, t.md, t.im, t.ii, dm, dd]);
    }
    out.extend_from_slice(b"//\n");
    out
}

fn push_header(out: &mut Vec<u8>, profile: &Profile, notes: &Notes) {
    let Profile { label, provenance, alphabet, .. } = profile;
    push_formatted(out, format_args!("HMMER3/f [Malleus {}]\n", env!("CARGO_PKG_VERSION")));
    let mut tag = |tag: &str, value: &dyn Display| push_formatted(out, format_args!("{tag:<5} {value}\n"));
    let yes_or_no = |yes: bool| if yes { "yes" } else { "no" };

    // HMMER takes a word that starts with `#` for a comment.
    tag("NAME", &text::first_field(&label.name));
    label.accession.iter().for_each(|accession| tag("ACC", &text::first_field(accession)));
    // HMMER refuses a tag without a value.
    label
        .description
        .iter()
        .map(|d| text::line(d))
        .filter(|d| !d.trim().is_empty())
        .for_each(|d| tag("DESC", &d));
    tag("LENG", &profile.len());
    profile.max_length.iter().for_each(|length| tag("MAXL", length));
    tag("ALPH", if *alphabet == Alphabet::Protein { &"amino" } else { alphabet });
    tag("RF", &yes_or_no(provenance.reference.is_some()));
    tag("MM", &yes_or_no(notes.mask.is_some()));
    tag("CONS", &"yes");
    tag("CS", &yes_or_no(provenance.structure.is_some()));
    tag("MAP", &yes_or_no(provenance.columns.is_some()));
    notes.date.iter().for_each(|date| tag("DATE", &text::line(date)));
    for (number, command) in (1..).zip(notes.commands.iter().flat_map(|commands| commands.lines())) {
        tag("COM", &format_args!("[{number}] {}", text::line(command)));
    }
    provenance.sequences.iter().for_each(|count| tag("NSEQ", count));
    provenance.effective_sequences.iter().for_each(|weight| tag("EFFN", &format_args!("{weight:.6}")));
    notes.checksum.iter().for_each(|checksum| tag("CKSUM", checksum));
    for (name, Cutoff { target, domain }) in cutoffs::tagged(&label.cutoffs) {
        if alphabet.is_nucleotide() && target == domain {
            tag(name, &format_args!("{target:.2}"));
        } else {
            tag(name, &format_args!("{target:.2} {domain:.2}"));
        }
    }
    if let Some(fitted) = profile.calibration {
        for (score, tail) in
            [("MSV", fitted.ungapped), ("VITERBI", fitted.viterbi), ("FORWARD", fitted.forward)]
        {
            tag("STATS", &format_args!("LOCAL {score:<8} {:8.4} {:8.5}", tail.location, tail.slope));
        }
    }

    out.extend_from_slice(b"HMM     ");
    for &letter in &alphabet.letters()[..alphabet.size()] {
        push_formatted(out, format_args!("     {}   ", char::from(letter)));
    }
    out.extend_from_slice(b"\n            m->m     m->i     m->d     i->m     i->i     d->m     d->d\n");
}

fn push_match_line(out: &mut Vec<u8>, profile: &Profile, column: usize, consensus: u8, mask: u8) {
    let provenance = &profile.provenance;
    let mark = |track: &Option<String>| match track.as_ref().map(|track| track.as_bytes()[column - 1]) {
        Some(mark) if mark.is_ascii_graphic() => mark,
        Some(_) => b'.',
        None => b'-',
    };
    push_formatted(out, format_args!("{column:>7} "));
    push_costs(out, profile.match_emissions(column));
    match &provenance.columns {
        Some(columns) => push_formatted(out, format_args!(" {:>6}", columns[column - 1])),
        None => out.extend_from_slice(b"      -"),
    }
    let marks = [consensus, mark(&provenance.reference), mask, mark(&provenance.structure)];
    out.extend(marks.into_iter().flat_map(|mark| [b' ', mark]));
    out.push(b'\n');
}

fn push_line(out: &mut Vec<u8>, start: &[u8], probabilities: &[f32]) {
    out.extend_from_slice(start);
    push_costs(out, probabilities);
    out.push(b'\n');
}

fn push_costs(out: &mut Vec<u8>, probabilities: &[f32]) {
    for &probability in probabilities {
        let cost = f64::from(-probability.ln());
        match (cost * 1e5 + 0.5) as u32 {
            _ if probability <= 0.0 => out.extend_from_slice(b"        *"),
            scaled @ ..1_000_000 => {
                let [units, a, b, c, d, e] =
                    [100_000, 10_000, 1000, 100, 10, 1].map(|n| b'0' + (scaled / n % 10) as u8);
                out.extend_from_slice(&[b' ', b' ', units, b'.', a, b, c, d, e]);
            }
            _ => {
                out.push(b' ');
                push_fixed(out, cost, 5);
            }
        }
    }
}
