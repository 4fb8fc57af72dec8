//! Hits as features on their targets: GFF3 and BED.

use super::Row;
use crate::number::{push_formatted, push_significant};
use crate::text;

pub(super) fn push_gff(out: &mut Vec<u8>, Row { hit, domain, .. }: &Row) {
    let (label, columns) = (&hit.profile.label, domain.columns());
    let kind = if hit.profile.alphabet.is_nucleotide() { "nucleotide_match" } else { "protein_hmm_match" };
    push_escaped(out, &text::word(&hit.target.name), |byte| {
        byte.is_ascii_alphanumeric() || b".:^*$@!+_?-|".contains(&byte)
    });
    let (start, end, strand) = (domain.span.start + 1, domain.span.end, hit.reading.strand_symbol());
    push_formatted(
        out,
        format_args!("\tmalleus\t{kind}\t{start}\t{end}\t{:.2}\t{strand}\t.\tName=", domain.bits),
    );
    let is_plain = |byte: u8| !byte.is_ascii_control() && !b";=&,%".contains(&byte);
    push_escaped(out, &text::word(&label.name), is_plain);
    out.extend_from_slice(b";Target=");
    push_escaped(out, &text::word(&label.name), is_plain);
    push_formatted(out, format_args!(" {} {};evalue=", columns.start + 1, columns.end));
    push_significant(out, domain.evalue);
    for (key, value) in [(";accession=", &label.accession), (";Note=", &label.description)] {
        if let Some(value) = value {
            out.extend_from_slice(key.as_bytes());
            push_escaped(out, &text::line(value), is_plain);
        }
    }
    if domain.frameshifts > 0 {
        push_formatted(out, format_args!(";frameshifts={}", domain.frameshifts));
    }
    out.push(b'\n');
}

fn push_escaped(out: &mut Vec<u8>, text: &str, is_plain: impl Fn(u8) -> bool) {
    text.bytes().for_each(|byte| {
        if is_plain(byte) { out.push(byte) } else { push_formatted(out, format_args!("%{byte:02X}")) }
    });
}

/// BED's score must be a whole number up to 1000.
pub(super) fn push_bed(out: &mut Vec<u8>, Row { hit, domain, .. }: &Row) {
    let (target, profile) = (text::bed_sequence(&hit.target.name), text::word(&hit.profile.label.name));
    let (span, score, strand) =
        (&domain.span, domain.bits.round().clamp(0.0, 1000.0) as u32, hit.reading.strand_symbol());
    push_formatted(
        out,
        format_args!("{target}\t{}\t{}\t{profile}\t{score}\t{strand}\n", span.start, span.end),
    );
}
