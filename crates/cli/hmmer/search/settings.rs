//! The comments that record how a search was run: above the report, and below each table.

use std::path::Path;
use std::time::SystemTime;

use malleus_io::text;

use super::plan::Plan;
use crate::hmmer::common::{RULE, VERSION};
use crate::hmmer::{Call, Setting};

/// The options that the report mentions.
const SETTINGS: &[Setting] = &[
    ("rounds", "maximum iterations set to:", "{}"),
    ("output", "output directed to file:", "{}"),
    ("alignment", "MSA of all hits saved to file:", "{}"),
    ("tblout", "per-seq hits tabular output:", "{}"),
    ("domtblout", "per-dom hits tabular output:", "{}"),
    ("pfamtblout", "pfam-style tabular hit output:", "{}"),
    ("dfamtblout", "hits output in Dfam format:", "{}"),
    ("acc", "prefer accessions over names:", "yes"),
    ("noali", "show alignments in output:", "no"),
    ("notextw", "max ASCII text line length:", "unlimited"),
    ("textw", "max ASCII text line length:", "{}"),
    ("popen", "gap open probability:", "{}"),
    ("pextend", "gap extend probability:", "{}"),
    ("mx", "subst score matrix (built-in):", "{}"),
    ("evalue", "sequence reporting threshold:", "E-value <= {}"),
    ("bits", "sequence reporting threshold:", "score >= {}"),
    ("domain_evalue", "domain reporting threshold:", "E-value <= {}"),
    ("domain_bits", "domain reporting threshold:", "score >= {}"),
    ("included_evalue", "sequence inclusion threshold:", "E-value <= {}"),
    ("included_bits", "sequence inclusion threshold:", "score >= {}"),
    ("included_domain_evalue", "domain inclusion threshold:", "E-value <= {}"),
    ("included_domain_bits", "domain inclusion threshold:", "score >= {}"),
    ("gathering", "model-specific thresholding:", "GA cutoffs"),
    ("noise", "model-specific thresholding:", "NC cutoffs"),
    ("trusted", "model-specific thresholding:", "TC cutoffs"),
    ("max", "Max sensitivity mode:", "on [all heuristic filters off]"),
    ("first", "MSV filter P threshold:", "<= {}"),
    ("second", "Vit filter P threshold:", "<= {}"),
    ("third", "Fwd filter P threshold:", "<= {}"),
    ("nobias", "biased composition HMM filter:", "off"),
    ("watson", "search only top strand:", "on"),
    ("crick", "search only bottom strand:", "on"),
    ("nonull2", "null2 bias corrections:", "off"),
    ("space", "sequence search space set to:", "{}"),
    ("domain_space", "domain search space set to:", "{}"),
    ("seed", "random number seed set to:", "{}"),
    ("longest_hit", "window length :", "{}"),
    ("cpu", "number of worker threads:", "{}"),
];

fn shown(path: &Path) -> String {
    text::line(&path.to_string_lossy()).into_owned()
}

/// The banner and the settings.
pub fn heading(plan: &Plan, call: &Call) -> String {
    let (queries, targets) = match (plan.report.is_scan, plan.takes_sequences, plan.report.is_windowed) {
        (true, ..) => ("query sequence file:", "target HMM database:"),
        (_, true, _) => ("query sequence file:", "target sequence database:"),
        (.., true) => ("query file:", "target sequence database:"),
        _ => ("query HMM file:", "target sequence database:"),
    };
    let settings = [(queries, shown(&plan.queries)), (targets, shown(&plan.targets))]
        .into_iter()
        .chain(call.settings(SETTINGS));
    let lines: String = settings.map(|(label, value)| format!("# {label:32} {value}\n")).collect();
    format!("{}{lines}{RULE}\n\n", call.banner())
}

/// The ten lines that end a table. Scripts cut them off by their number.
pub fn trailer(plan: &Plan, call: &Call) -> String {
    let facts = [
        ("Program:", call.name().to_owned()),
        ("Version:", format!("{VERSION} (Malleus {})", env!("CARGO_PKG_VERSION"))),
        ("Pipeline mode:", if plan.report.is_scan { "SCAN" } else { "SEARCH" }.to_owned()),
        ("Query file:", shown(&plan.queries)),
        ("Target file:", shown(&plan.targets)),
        ("Option settings:", call.command_line()),
        ("Current dir:", shown(&std::env::current_dir().unwrap_or_default())),
        ("Date:", humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
    ];
    format!("#\n{}# [ok]\n", facts.map(|(label, value)| format!("# {label:16} {value}\n")).concat())
}
