//! One domain's alignment in the text report.

use malleus_core::{Domain, Hit, Op};

use crate::alignment::{Step, confidence_symbol, steps};

/// A line holds at least this many columns, however long the names.
const NARROWEST: usize = 40;

/// Appends the groups of lines, each followed by a blank one. The names are the profile's and the sequence's.
pub(super) fn push(out: &mut Vec<u8>, hit: &Hit, domain: &Domain, names: [&str; 2], width: Option<usize>) {
    let (profile, alphabet, steps) = (&*hit.profile, hit.profile.alphabet, steps(&domain.path));
    let [first, _] = hit.directed(&domain.span);
    let position = |residue: usize| if hit.reading.is_reversed() { first - residue } else { first + residue };
    let name_width = names[0].chars().count().max(names[1].chars().count());
    let digits = domain.span.end.max(domain.columns().end).ilog10() as usize + 1;
    let room =
        width.map_or(usize::MAX, |width| width.saturating_sub(name_width + 2 * digits + 5).max(NARROWEST));

    let code = |step: Step| alphabet.code(domain.residues[step.residue]);
    let letter = |step: Step| alphabet.letters()[usize::from(code(step))];
    let consensus: Vec<_> = domain.columns().map(|column| profile.consensus_letter(column + 1)).collect();
    let expected = |step: Step| consensus[step.column - steps[0].column];
    let blank = " ".repeat(name_width + digits + 4);
    let tracks = [(&profile.provenance.structure, " CS"), (&profile.provenance.reference, " RF")];
    for steps in steps.chunks(room) {
        let mut line = |before: &str, after: &str, cell: &dyn Fn(Step) -> u8| {
            out.extend_from_slice(before.as_bytes());
            out.extend(steps.iter().map(|&step| cell(step)));
            out.extend_from_slice(after.as_bytes());
            out.push(b'\n');
        };
        let margins = |name: &str, [from, to]: [String; 2]| {
            (format!("  {name:>name_width$} {from:>digits$} "), format!(" {to:digits$}"))
        };
        let (start, last) = (steps[0], steps[steps.len() - 1]);
        let in_column =
            |step: Step, cell: &dyn Fn(Step) -> u8| if step.op == Op::Insert { b'.' } else { cell(step) };

        for (marks, tag) in tracks.iter().filter_map(|(marks, tag)| Some((marks.as_ref()?.as_bytes(), tag))) {
            line(&blank, tag, &|step| in_column(step, &|step| marks[step.column]));
        }
        let columns = [start.column + 1, last.column + usize::from(last.op.takes_column())];
        let (before, after) = margins(names[0], columns.map(|column| column.to_string()));
        line(&before, &after, &|step| in_column(step, &expected));
        line(&blank, "", &|step| match step.op {
            Op::Match if letter(step).eq_ignore_ascii_case(&expected(step)) => expected(step),
            Op::Match if profile.favours(step.column + 1, code(step)) => b'+',
            _ => b' ',
        });
        let end = last.residue + usize::from(last.op.takes_residue());
        let ends = (start.residue < end).then(|| [start.residue, end - 1].map(|at| position(at).to_string()));
        let (before, after) = margins(names[1], ends.unwrap_or_else(|| ["-".into(), "-".into()]));
        line(&before, &after, &|step| match step.op {
            Op::Match => letter(step),
            Op::Insert => letter(step).to_ascii_lowercase(),
            _ => b'-',
        });
        line(&blank, " PP", &|step| match step.op {
            Op::Delete => b'.',
            _ => confidence_symbol(domain.confidence[step.residue]),
        });
        out.push(b'\n');
    }
}
