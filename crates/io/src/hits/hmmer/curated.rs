//! The tables that Pfam and Dfam have for their own use, which repeat their headings for each query.

use malleus_core::Hit;

use super::{general, parties};
use crate::number::push_line;

fn name_width(hits: &[Hit], is_scan: bool) -> usize {
    hits.iter().map(|hit| parties(hit, is_scan)[0].name.len()).fold(20, usize::max)
}

/// Appends `--pfamtblout` for one query: its targets, and then their domains, best first.
pub fn push_pfam_table(out: &mut Vec<u8>, hits: &[Hit], is_scan: bool) {
    let width = name_width(hits, is_scan);
    let (rule, narrow) = ("-------------------", width - 1);
    push_line!(out, "# Sequence scores\n# ---------------\n#");
    push_line!(out, "# {:narrow$}   bits   E-value   n   exp  bias    description", "name");
    push_line!(out, "# {rule:>narrow$} ------ --------- --- ----- -----    ---------------------");
    for hit in hits {
        let (target, Hit { bits, bias, survey, .. }) = (parties(hit, is_scan)[0], hit);
        let (name, evalue, domains) = (target.name(), general(hit.evalue, 2), hit.domains.len());
        let (expected, description) = (survey.expected, target.description_or_dash());
        push_line!(
            out,
            "{name:width$}  {bits:6.1} {evalue:>9} {domains:3} {expected:5.1} {bias:5.1}    {description}"
        );
    }
    push_line!(out, "\n# Domain scores\n# -------------\n#");
    push_line!(
        out,
        "# {:narrow$}   bits   E-value   hit  bias env-st env-en ali-st ali-en hmm-st hmm-en     description",
        " name"
    );
    push_line!(
        out,
        "# {rule:>narrow$} ------ --------- ----- -----{}      ---------------------",
        " ------".repeat(6)
    );
    let mut domains: Vec<_> =
        hits.iter().flat_map(|hit| hit.listed().zip(1..).map(move |domain| (hit, domain))).collect();
    domains.sort_by(|(_, (a, _)), (_, (b, _))| a.evalue.total_cmp(&b.evalue));
    for (hit, (domain, number)) in domains {
        let target = parties(hit, is_scan)[0];
        let (name, bits, bias, evalue) = (target.name(), domain.bits, domain.bias, general(domain.evalue, 2));
        let places = [&domain.envelope, &domain.span, &domain.columns()]
            .map(|span| format!("{:6} {:6}", span.start + 1, span.end));
        let (places, description) = (places.join(" "), target.description_or_dash());
        push_line!(
            out,
            "{name:width$}  {bits:6.1} {evalue:>9} {number:5} {bias:5.1} {places}     {description}"
        );
    }
}

/// Appends `--dfamtblout` for one query.
pub fn push_dfam_table(out: &mut Vec<u8>, hits: &[Hit], is_scan: bool) {
    let width = name_width(hits, is_scan);
    let (rule, narrow, length) =
        ("-------------------", width - 1, if is_scan { "modlen" } else { "sq-len" });
    push_line!(out, "# hit scores\n# ----------\n#");
    let numbers = "  bits   e-value  bias  hmm-st  hmm-en strand  ali-st  ali-en  env-st  env-en";
    push_line!(
        out,
        "# {:narrow$} {:20} {:20} {numbers}  {length}   description of target",
        "target name",
        "acc",
        "query name"
    );
    let numbers = "------ --------- ----- ------- ------- ------ ------- ------- ------- ------- -------";
    push_line!(out, "# {rule:narrow$} {rule:20} {rule:20} {numbers}   ---------------------");
    for (hit, domain) in hits.iter().flat_map(|hit| hit.listed().map(move |domain| (hit, domain))) {
        let ([target, query], accession) = (parties(hit, is_scan), parties(hit, true)[0].accession());
        let names = format!("{:width$}  {accession:20} {:20}", target.name(), query.name());
        let scores = format!("{:6.1} {:>9} {:5.1}", hit.bits, general(hit.evalue, 2), hit.bias);
        let (columns, strand) = (domain.columns(), hit.reading.strand_symbol());
        let ([from, to], [start, end]) = (hit.directed(&domain.span), hit.directed(&domain.envelope));
        let places = format!(
            "{:7} {:7} {strand:>4}   {from:7} {to:7} {start:7} {end:7}",
            columns.start + 1,
            columns.end
        );
        push_line!(out, "{names} {scores} {places} {:7}   {}", target.length, target.description_or_dash());
    }
}
