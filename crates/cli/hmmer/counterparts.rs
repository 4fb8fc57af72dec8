//! Advice for those who give HMMER's options to Malleus's own commands.

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// HMMER's options, and what Malleus calls them.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("--cpu", "--threads"),
    ("--cut_ga", "--cutoff ga"),
    ("--cut_tc", "--cutoff tc"),
    ("--cut_nc", "--cutoff nc"),
    ("--domE", "--domain-evalue"),
    ("--incE", "--include-evalue"),
    ("-A", "--alignment"),
    ("--mx", "--matrix"),
    ("--watson", "--strand plus"),
    ("--crick", "--strand minus"),
    ("--hand", "--match-columns marked"),
    ("--mapali", "--add-to"),
    ("--outformat", "--format"),
    ("--amino", "--alphabet protein"),
    ("--dna", "--alphabet dna"),
    ("--rna", "--alphabet rna"),
];

/// If the error is about one of these options, makes its tip name the counterpart.
pub fn with_counterpart(mut error: clap::Error) -> clap::Error {
    let word = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    let found = COUNTERPARTS.iter().find(|pair| word.as_deref() == Some(pair.0));
    if let (ErrorKind::UnknownArgument, Some((theirs, ours))) = (error.kind(), found) {
        let tip = format!("HMMER's '{theirs}' is Malleus's '{ours}'");
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
