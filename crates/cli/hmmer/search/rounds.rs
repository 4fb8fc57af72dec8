//! jackhmmer, whose report has a part for each round.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use malleus_core::Hit;
use malleus_engine::search::{Round, Rounds, SearchOptions, search_in_rounds};
use malleus_io::hmmer::Party;
use malleus_io::{Output, ProfileFormat, write_profiles};

use super::Phmmer;
use super::outputs::{Outputs, Parts, push_alignment};
use super::plan::Plan;
use crate::hmmer::modelling::Counting;
use crate::hmmer::{Call, common};
use crate::options::{Session, count};

#[derive(clap::Args)]
pub struct Jackhmmer {
    #[command(flatten)]
    search: Phmmer,
    /// The most rounds
    #[arg(short = 'N', default_value = "5", value_name = "N", value_parser = count::<NonZeroUsize>)]
    rounds: NonZeroUsize,
    /// Save the profiles of each round as PREFIX-ROUND.hmm
    #[arg(long, value_name = "PREFIX")]
    chkhmm: Option<PathBuf>,
    /// Save the alignments of each round as PREFIX-ROUND.sto
    #[arg(long, value_name = "PREFIX")]
    chkali: Option<PathBuf>,
    #[command(flatten)]
    counting: Counting,
}

impl Jackhmmer {
    pub fn run(self, call: &Call) -> Result<()> {
        let mut plan = self.search.plan();
        let thresholds = &mut plan.options.thresholds;
        for (threshold, options) in [
            (&mut thresholds.included_target, ["included_evalue", "included_bits"]),
            (&mut thresholds.included_domain, ["included_domain_evalue", "included_domain_bits"]),
        ] {
            if options.iter().all(|option| call.given(option).is_none()) {
                *threshold = SearchOptions::ROUND_INCLUSION;
            }
        }
        let session = common::session(plan.paths.report.clone(), None, &plan.threads)?;
        let mut outputs = Outputs::create(&plan, call, &session)?;
        let (queries, sequences) = plan.open(&session)?;
        let rounds = Rounds { most: self.rounds.get(), recipe: self.counting.recipe() };
        let mut journal = Journal {
            plan: &plan,
            session: &session,
            most: rounds.most,
            parts: vec![Parts::default(); queries.library.summaries().len()],
            checkpoints: [(self.chkhmm, Vec::new()), (self.chkali, Vec::new())],
        };
        let found =
            search_in_rounds(&queries, sequences, &plan.options, rounds, |round| journal.add(&round))?.found;
        journal.parts.iter().try_for_each(|parts| outputs.write(parts))?;
        outputs.more.extend(journal.checkpoints.into_iter().flat_map(|(_, files)| files));
        outputs.finish(&found.hits)
    }
}

/// The queries go through the rounds together, so each one's text waits for those before it.
struct Journal<'a> {
    plan: &'a Plan,
    session: &'a Session,
    most: usize,
    parts: Vec<Parts>,
    /// For profiles and for alignments, the prefix and each round's file.
    checkpoints: [(Option<PathBuf>, Vec<Output>); 2],
}

impl Journal<'_> {
    fn add(&mut self, round: &Round) -> Result<()> {
        let &Round { number, profile, hits, earlier, first_row, new_targets, .. } = round;
        let (plan, query) = (self.plan, first_row.map(|row| (profile, row)));
        if let Some(file) = self.checkpoint(0, "hmm", number)? {
            write_profiles(file, std::slice::from_ref(profile), ProfileFormat::Hmm)?;
        }
        if let Some(file) = self.checkpoint(1, "sto", number)? {
            let mut text = Vec::new();
            push_alignment(&mut text, plan, query, hits)?;
            file.write_all(&text)?;
        }

        let rows = |hits: &[Hit]| 1 + hits.iter().flat_map(Hit::included).count();
        let (parts, before, columns) = (&mut self.parts[round.query], rows(earlier), profile.len());
        let out = &mut parts.report;
        if number == 1 {
            plan.report.push_query(out, Party::profile(&profile.label, columns).as_sequence());
        } else {
            let (domains, targets) = (before - 1, earlier.iter().filter(|hit| hit.is_included).count());
            writeln!(out, "@@\n@@ Round:                  {number}")?;
            writeln!(
                out,
                "@@ Included in MSA:        {before} subsequences (query + {domains} subseqs from {targets} targets)"
            )?;
            writeln!(out, "@@ Model size:             {columns} positions\n@@")?;
        }
        writeln!(out)?;
        if plan.paths.want_report() {
            plan.report.push_hits(out, hits, Some(earlier));
        }
        plan.report.push_statistics(
            out,
            &plan.statistics([1, columns as u64], round.space, Some(round.passes), hits),
        );
        writeln!(out, "\n@@ New targets included:   {new_targets}")?;
        writeln!(
            out,
            "@@ New alignment includes: {} subseqs (was {before}), including original query",
            rows(hits)
        )?;
        if new_targets == 0 {
            writeln!(out, "@@\n@@ CONVERGED (in {number} rounds). \n@@\n")?;
        } else if number < self.most {
            return Ok(writeln!(out, "@@ Continuing to next round.\n")?);
        }
        parts.push_extras(plan, query, hits)?;
        Ok(writeln!(parts.report, "//")?)
    }

    /// A round's file of one kind, if those are saved.
    fn checkpoint(&mut self, kind: usize, extension: &str, round: usize) -> Result<Option<&mut Output>> {
        let (Some(prefix), files) = &mut self.checkpoints[kind] else { return Ok(None) };
        if files.len() < round {
            let mut name = prefix.clone().into_os_string();
            name.push(format!("-{round}.{extension}"));
            let inputs = [&*self.plan.queries, &*self.plan.targets];
            files.extend(self.session.create_extras([&Some(name.into())], &inputs)?.into_iter().flatten());
        }
        Ok(files.last_mut())
    }
}
