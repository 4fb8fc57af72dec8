//! How each job's keywords reach the engine.

use std::borrow::Cow;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;

use malleus_core::Decoding;
use malleus_core::filter::Stringency;
use malleus_engine::choices::{CUTOFFS, DECODINGS, MATRICES, METHODS, MODES, QUERY_KINDS, TRANSITIONS};
use malleus_engine::search::{
    Findings, GivenThresholds, Queries, QueryOptions, SearchOptions, Threshold, find, load_queries,
};
use malleus_engine::tables::{SCORE_COLUMNS, score_cells};
use malleus_engine::{
    AlignOptions, Building, Score, ScoreOptions, TrainOptions, given_rows, name_of, reaches,
};
use pyo3::prelude::*;

use crate::alignment::{Alignment, Placing};
use crate::hits::{Hits, Setting};
use crate::options::Options;
use crate::rows::{Rows, Value};
use crate::running::run;
use crate::sources::{OneProfile, Profiles, Source, Targets};

#[pyfunction]
pub fn align(
    py: Python,
    profile: OneProfile,
    sequences: Vec<Source>,
    add_to: Option<Source>,
    options: Options,
) -> PyResult<Alignment> {
    let samples = options.count("sample")?.map(|count| match NonZeroU32::try_from(count) {
        Ok(count) if count.get() <= AlignOptions::MOST_SAMPLES => Ok(count),
        _ => Err(options.invalid("sample", format!("it must be at most {}", AlignOptions::MOST_SAMPLES))),
    });
    let how = AlignOptions {
        mode: options.choice("mode", MODES)?,
        decoding: options.choice("decode", DECODINGS)?,
        is_full: options.get("full")?,
        reading: options.reading()?,
        as_codons: options.get("codons")?,
        is_forced: options.get("force")?,
        wants_confidence: options.get("confidence")?,
        samples: samples.transpose()?,
        seed: options.get("seed")?,
    };
    options
        .refuse_both([("sample", how.samples.is_some()), ("decode", how.decoding != Decoding::default())])?;
    options.refuse_both([("add_to", add_to.is_some()), ("codons", how.as_codons)])?;
    let (building, threads) = (options.building()?.for_sequences(), options.threads()?);
    let (name, least_bits): (Option<String>, _) = (options.get("name")?, options.number("min_bits")?);
    let targets = Targets::new(sequences, &options)?;
    run(py, threads, move |caller| {
        let (profile, file) = profile.load(name.as_deref(), &building)?;
        let (shown, placing) = match how.shown(&profile, &file)? {
            Cow::Borrowed(_) => (profile.clone(), Placing::Whole),
            Cow::Owned(codons) => (Arc::new(codons), Placing::Codons),
        };
        let mut rows =
            add_to.map(|given| given_rows(given.open()?, &profile)).transpose()?.unwrap_or_default();
        malleus_engine::align(
            &profile,
            targets.sequences(caller)?,
            &how,
            |batch| batch,
            |batch| {
                rows.extend(batch.into_iter().filter(|row| reaches(row, least_bits)));
                Ok(())
            },
        )?;
        Ok(Alignment::new(shown, rows, placing, threads))
    })
}

#[pyfunction]
pub fn score(
    py: Python,
    profiles: Profiles,
    names: Vec<String>,
    sequences: Vec<Source>,
    options: Options,
) -> PyResult<Rows> {
    let how = ScoreOptions { best_only: options.get("best")?, reading: options.reading()? };
    let (building, targets) = (options.building()?.for_sequences(), Targets::new(sequences, &options)?);
    run(py, options.threads()?, move |caller| {
        let (profiles, mut values) = (profiles.load(&names, &building)?, Vec::new());
        let push = |batch: &mut Vec<Value>, score: Score| batch.extend(score_cells(&score).map(Value::from));
        malleus_engine::score(&profiles, targets.sequences(caller)?, &how, push, |batch| {
            values.extend(batch);
            Ok(())
        })?;
        Ok(Rows::new(SCORE_COLUMNS.len(), values))
    })
}

#[pyfunction]
pub fn search(py: Python, queries: Profiles, targets: Vec<Source>, options: Options) -> PyResult<Hits> {
    let (evalue, bits) = (options.positive("evalue")?, options.number("bits")?);
    let given = GivenThresholds {
        target: Threshold::either(evalue, bits),
        domain_evalue: options.positive("domain_evalue").and_then(|_| options.get("domain_evalue"))?,
        include_evalue: options.positive("include_evalue")?,
        rounds: options.count("rounds")?.map_or(1, NonZeroUsize::get),
    };
    let how = SearchOptions {
        cutoff: options.optional_choice("cutoff", CUTOFFS)?,
        space: options.positive("space")?,
        stringency: options.get::<bool>("max")?.then_some(Stringency::NONE),
        best_only: options.get("best")?,
        max_hits: options.count("max_hits")?.map(NonZeroUsize::get),
        reading: options.reading()?,
        seed: options.get("seed")?,
        ..given.options()
    };
    options.refuse_both([("evalue", evalue.is_some()), ("bits", bits.is_some())])?;
    options.refuse_both([("rounds", given.rounds > 1), ("cutoff", how.cutoff.is_some())])?;
    let query = QueryOptions {
        kind: options.optional_choice("query_is", QUERY_KINDS)?,
        building: options.building()?.for_sequences(),
        matrix: options.choice("matrix", MATRICES)?,
        ..QueryOptions::default()
    };
    let (targets, threads) = (Targets::new(targets, &options)?, options.threads()?);
    run(py, threads, move |caller| {
        let queries = match queries {
            Profiles::Library(library) => Queries { library: library.shared, singles: None },
            Profiles::File(source) => load_queries(source.open()?, &query, &**caller)?,
            listed => malleus_io::Library::new(listed.load(&[], &query.building)?).into(),
        };
        let is_nucleotide = queries.is_nucleotide();
        let Findings { found, mut profiles, first_rows } =
            find(&queries, targets.sequences(caller)?, &how, given.rounds, false)?;
        profiles.truncate(first_rows.len());
        let aligns_only_included = given.inclusion().is_some();
        let setting = Setting { first_rows, is_nucleotide, aligns_only_included, threads };
        Ok(Hits { hits: found.hits.into(), profiles, setting })
    })
}

#[pyfunction]
pub fn train(
    py: Python,
    sequences: Vec<Source>,
    start: Option<OneProfile>,
    options: Options,
) -> PyResult<Alignment> {
    let mut how = TrainOptions {
        method: options.choice("method", METHODS)?,
        from: None,
        nine_transitions: options.choice("transitions", TRANSITIONS)?,
        seed: options.get("seed")?,
    };
    let by_file = || sequences.first().filter(|_| start.is_none()).map(|first| name_of(&first.name()));
    let (name, threads) = (options.get::<Option<String>>("name")?.or_else(by_file), options.threads()?);
    let targets = Targets::new(sequences, &options)?;
    run(py, threads, move |caller| {
        if let Some(start) = start {
            how.from = Some(Arc::unwrap_or_clone(start.load(None, &Building::default())?.0));
        }
        let mut trained = malleus_engine::train(targets.sequences(caller)?, &how)?;
        trained.profile.label.name = name.unwrap_or(trained.profile.label.name);
        Ok(Alignment::new(trained.profile.into(), trained.rows, Placing::Whole, threads))
    })
}

#[pyfunction]
pub fn embed_page(page: &str, height: u32) -> String {
    malleus_io::embed_page(page, height)
}
