//! The summary that ends each query's part of the text report.

use malleus_core::filter::Passes;

use super::{Report, general};
use crate::number::push_line;

/// What one query was compared with.
#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    /// The number of profiles, and of their columns.
    pub profiles: [u64; 2],
    /// The number of sequences, and of their residues on all searched strands.
    pub sequences: [u64; 2],
    /// What passed the filters and at which P-values, where that is counted for each query.
    pub passes: Option<(Passes, [f64; 3])>,
    /// The number of reported hits.
    pub hits: usize,
    /// The search spaces of targets and of domains, where the user set them.
    pub spaces: [Option<f64>; 2],
}

impl Report {
    /// Appends the summary.
    pub fn push_statistics(&self, out: &mut Vec<u8>, statistics: &Statistics) {
        let Statistics { profiles, sequences, passes, hits, spaces } = *statistics;
        push_line!(out, "Internal pipeline statistics summary:\n-------------------------------------");
        let mut line =
            |label: &str, count: f64, note: &str| push_line!(out, "{label:28} {count:15.0}  {note}");
        let (nodes, residues) =
            (format!("({} nodes)", profiles[1]), format!("({} residues searched)", sequences[1]));
        let (profiles, sequences) = (profiles[0] as f64, sequences[0] as f64);
        if self.is_scan {
            line("Query sequence(s):", sequences, &residues);
            line("Target model(s):", profiles, &nodes);
        } else {
            line("Query model(s):", profiles, &nodes);
            line("Target sequences:", sequences, &residues);
        }
        if self.is_windowed {
            return push_line!(out, "{:28} {hits:15}", "Total number of hits:");
        }
        let targets = if self.is_scan { profiles } else { sequences };
        if let Some((Passes { ungapped, composition, gapped, forward }, [first, second, third])) = passes {
            let filters = [
                ("MSV", ungapped, first),
                ("bias", composition, first),
                ("Vit", gapped, second),
                ("Fwd", forward, third),
            ];
            for (filter, passed, pvalue) in filters {
                let share = general(passed as f64 / targets.max(1.0), 6);
                let note = format!("({share}); expected {:.1} ({})", pvalue * targets, general(pvalue, 6));
                line(&format!("Passed {filter} filter:"), passed as f64, &note);
            }
        }
        let note =
            if spaces[0].is_some() { "[as set by --Z on cmdline]" } else { "[actual number of targets]" };
        line("Initial search space (Z):", spaces[0].unwrap_or(targets), note);
        let note = match spaces[1] {
            Some(_) => "[as set by --domZ on cmdline]",
            None => "[number of targets reported over threshold]",
        };
        line("Domain search space  (domZ):", spaces[1].unwrap_or(hits as f64), note);
    }
}
