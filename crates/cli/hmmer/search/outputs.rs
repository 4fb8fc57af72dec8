//! The files of a search program.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use malleus_core::{Aligned, Hit, Profile, Reading};
use malleus_io::hmmer::{HitTable, push_dfam_table, push_pfam_table, write_hit_table};
use malleus_io::{HmmerAlignment, HmmerLayout, Library, Output, ProfileFormat, text, write_profiles};
use rayon::prelude::*;

use super::plan::{Answer, Plan};
use super::settings;
use crate::hmmer::Call;
use crate::options::Session;

/// Where each output goes.
#[derive(Default)]
pub struct Paths {
    pub report: Option<PathBuf>,
    pub targets: Option<PathBuf>,
    pub domains: Option<PathBuf>,
    /// Pfam's or Dfam's table.
    pub curated: Option<PathBuf>,
    pub alignment: Option<PathBuf>,
    pub profiles: Option<PathBuf>,
}

impl Paths {
    /// Most pipelines throw the report away, and then it need not be made.
    pub fn want_report(&self) -> bool {
        self.report.as_deref() != Some(Path::new("/dev/null"))
    }

    /// Whether any output has a part for each query, even one without hits.
    pub fn go_by_query(&self) -> bool {
        self.want_report() || self.curated.is_some()
    }
}

/// One query's part of the outputs that go by query.
#[derive(Clone, Default)]
pub struct Parts {
    pub report: Vec<u8>,
    pub curated: Vec<u8>,
    pub alignment: Vec<u8>,
}

pub struct Outputs<'a> {
    plan: &'a Plan,
    trailer: String,
    report: Output,
    targets: Option<Output>,
    domains: Option<Output>,
    curated: Option<Output>,
    alignment: Option<Output>,
    profiles: Option<Output>,
    /// Further files that appear with the others.
    pub more: Vec<Output>,
}

impl<'a> Outputs<'a> {
    pub fn create(plan: &'a Plan, call: &Call, session: &Session) -> Result<Self> {
        let inputs = plan.inputs();
        let (inputs, paths) = (inputs.each_ref().map(|path| path.as_ref()), &plan.paths);
        let mut report = session.create(&inputs)?;
        let extras = [&paths.targets, &paths.domains, &paths.curated, &paths.alignment, &paths.profiles];
        let [targets, domains, curated, alignment, profiles] = session.create_extras(extras, &inputs)?;
        report.write_all(settings::heading(plan, call).as_bytes())?;
        let trailer = settings::trailer(plan, call);
        Ok(Self { plan, trailer, report, targets, domains, curated, alignment, profiles, more: Vec::new() })
    }

    /// Renders answers on all threads, some at a time.
    pub fn write_answers(&mut self, answers: &[Answer]) -> Result<()> {
        let plan = self.plan;
        let render = |answers: &[Answer]| {
            let mut parts = Parts::default();
            answers.iter().try_for_each(|answer| parts.push_answer(plan, answer)).map(|()| parts)
        };
        for group in answers.chunks(512) {
            let parts: Vec<_> = group.par_chunks(4).map(render).collect::<Result<_>>()?;
            parts.iter().try_for_each(|parts| self.write(parts))?;
        }
        Ok(())
    }

    pub fn write(&mut self, parts: &Parts) -> Result<()> {
        self.report.write_all(&parts.report)?;
        for (file, text) in [(&mut self.curated, &parts.curated), (&mut self.alignment, &parts.alignment)] {
            file.iter_mut().try_for_each(|file| {
                write_in_turn(&mut self.report, file, |file| Ok(file.write_all(text)?))
            })?;
        }
        Ok(())
    }

    pub fn write_profiles(&mut self, library: &Library) -> Result<()> {
        let Some(file) = &mut self.profiles else { return Ok(()) };
        let profiles: Vec<_> = library.profiles()?.into_iter().map(Arc::unwrap_or_clone).collect();
        Ok(write_profiles(file, &profiles, ProfileFormat::Hmm)?)
    }

    pub fn finish(mut self, hits: &[Hit]) -> Result<()> {
        let layout = self.plan.report;
        let per_target = HitTable::of_targets(layout.is_windowed);
        let curated = self.curated.as_mut().filter(|_| !layout.is_windowed);
        let tables = [
            (self.targets.as_mut(), Some(per_target)),
            (self.domains.as_mut(), Some(HitTable::Domains)),
            (curated, None),
        ];
        for (file, table) in tables.into_iter().filter_map(|(file, table)| Some((file?, table))) {
            write_in_turn(&mut self.report, file, |file| {
                table.map_or(Ok(()), |table| write_hit_table(file, hits, table, layout.is_scan))?;
                Ok(file.write_all(self.trailer.as_bytes())?)
            })?;
        }
        self.report.write_all(b"[ok]\n")?;
        let extras = [self.targets, self.domains, self.curated, self.alignment, self.profiles];
        Ok(Output::finish_all(extras.into_iter().flatten().chain(self.more).chain([self.report]))?)
    }
}

/// Writes to a file that may share standard output with the report, so that their lines do not mix.
fn write_in_turn(
    report: &mut Output,
    file: &mut Output,
    write: impl FnOnce(&mut Output) -> Result<()>,
) -> Result<()> {
    report.flush()?;
    write(file)?;
    Ok(file.flush()?)
}

impl Parts {
    fn push_answer(&mut self, plan: &Plan, answer: &Answer) -> Result<()> {
        if plan.paths.want_report() {
            plan.report.push_query(&mut self.report, answer.query);
            plan.report.push_hits(&mut self.report, answer.hits, None);
            plan.report.push_statistics(&mut self.report, &answer.statistics);
            self.report.extend(b"//\n");
        }
        self.push_extras(plan, None, answer.hits)
    }

    /// Adds a query's hits to the curated table and to the alignment, which a query's own row may head.
    pub fn push_extras(
        &mut self,
        plan: &Plan,
        query: Option<(&Profile, &Aligned)>,
        hits: &[Hit],
    ) -> Result<()> {
        if plan.paths.curated.is_some() {
            let push = if plan.report.is_windowed { push_dfam_table } else { push_pfam_table };
            push(&mut self.curated, hits, plan.report.is_scan);
        }
        let Some(path) = &plan.paths.alignment else { return Ok(()) };
        let file = path.to_string_lossy();
        Ok(match push_alignment(&mut self.alignment, plan, query, hits)? {
            0 => writeln!(self.report, "# No hits satisfy inclusion thresholds; no alignment saved"),
            rows => writeln!(
                self.report,
                "# Alignment of {rows} hits satisfying inclusion thresholds saved to: {}",
                text::line(&file)
            ),
        }?)
    }
}

/// Appends the included domains as Stockholm, and tells how many rows that has.
pub fn push_alignment(
    out: &mut Vec<u8>,
    plan: &Plan,
    query: Option<(&Profile, &Aligned)>,
    hits: &[Hit],
) -> Result<usize> {
    let rows_of = |hit: &Hit| {
        let source =
            if hit.target.description.is_empty() { &hit.target.name } else { &hit.target.description };
        let row = |domain| Aligned {
            description: format!("[subseq from] {source}"),
            reading: Reading::default(),
            ..hit.row(domain)
        };
        hit.included().map(row).collect::<Vec<_>>()
    };
    let rows: Vec<_> =
        query.map(|(_, row)| row.clone()).into_iter().chain(hits.iter().flat_map(rows_of)).collect();
    let profile = query.map(|query| query.0).or(hits.first().map(|hit| &*hit.profile));
    if let Some(profile) = profile.filter(|_| !rows.is_empty()) {
        let (columns, label) = (profile.len(), Some(&profile.label));
        let layout = if plan.report.width.is_some() { HmmerLayout::Stockholm } else { HmmerLayout::Pfam };
        HmmerAlignment { rows: &rows, columns, label, ..HmmerAlignment::default() }.write(out, layout)?;
    }
    Ok(rows.len())
}
