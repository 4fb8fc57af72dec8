//! `hmmbuild`

mod options;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use malleus_core::{Alignment, Profile, Row};
use malleus_engine::{Building, build_each, build_profile};
use malleus_io::{
    Entry, HmmerAlignment, HmmerLayout, Input, Notes, Output, aligned_rows, alignment_checksum, text,
};

pub use options::Arguments;

use super::{Call, align, common};

/// What is written for one alignment.
struct Built {
    is_nucleotide: bool,
    /// Its line of the summary, after the number.
    summary: String,
    profile: Vec<u8>,
    resaved: Vec<u8>,
}

pub fn run(arguments: &Arguments, call: &Call) -> Result<()> {
    if arguments.hmmfile_out == Path::new("-") {
        bail!("the profiles need a file of their own, since the summary goes to standard output");
    }
    let (alphabet, inputs) = (arguments.alphabet.alphabet(), [arguments.msafile.as_path()]);
    let session = common::session(arguments.summary.clone(), alphabet, &arguments.threads)?;
    let mut summary = session.create(&inputs)?;
    let [mut profiles, mut resaved] =
        session.create_extras([&Some(arguments.hmmfile_out.clone()), &arguments.resaved], &inputs)?;

    let building = Building { recipe: arguments.recipe(), alphabet, calibrates: false };
    let built = build_each(Input::open(inputs[0])?, &building, |alignment, file, building| {
        build(arguments, alignment, file, building)
    })?;
    if arguments.name.is_some() && built.len() > 1 {
        bail!("-n is for one alignment, but {} has {}", inputs[0].display(), built.len());
    }

    write!(summary, "{}", call.banner())?;
    for (label, value) in call.settings(options::SETTINGS) {
        writeln!(summary, "# {label:<33} {value}")?;
    }
    let (window, rule) = if built[0].is_nucleotide { ("     W", " -----") } else { ("", "") };
    writeln!(summary, "{}\n", common::RULE)?;
    writeln!(summary, "# idx name                  nseq  alen  mlen{window} eff_nseq re/pos description")?;
    writeln!(summary, "#---- -------------------- ----- ----- -----{rule} -------- ------ -----------")?;
    for (number, built) in (1..).zip(&built) {
        writeln!(summary, "{number:<5} {}", built.summary)?;
    }
    writeln!(summary)?;
    for built in &built {
        profiles.iter_mut().try_for_each(|out| out.write_all(&built.profile))?;
        resaved.iter_mut().try_for_each(|out| out.write_all(&built.resaved))?;
    }
    Ok(Output::finish_all([Some(summary), profiles, resaved].into_iter().flatten())?)
}

fn build(
    arguments: &Arguments,
    mut alignment: Alignment,
    file: &str,
    building: &Building,
) -> malleus_engine::Result<Built> {
    if let Some(name) = &arguments.name {
        alignment.label.name.clone_from(name);
    }
    alignment.weights.take_if(|_| arguments.counting.wnone);
    let counted = build_profile(&alignment, file, building)?;
    let (alphabet, mut resaved) = (counted.alphabet, Vec::new());
    let mut entry = match &alignment.rows[..] {
        [row] if arguments.singlemx => {
            let letters: Vec<u8> = row.text.iter().copied().filter(|&cell| cell != Row::GAP).collect();
            let profile = arguments.single().substitutions(alphabet).profile(counted.label, &letters);
            Entry { profile, notes: Notes::default() }
        }
        _ => Entry {
            notes: Notes { checksum: Some(alignment_checksum(&alignment, alphabet)), ..Notes::default() },
            profile: counted,
        },
    };
    let profile = &mut entry.profile;
    if alphabet.is_nucleotide() {
        let by_tail = || arguments.w_beta.map(|tail| profile.length_passed_by(tail.into()));
        profile.max_length = arguments.w_length.or_else(by_tail);
    }
    profile.complete_statistics();
    let summary = summary(profile, &alignment);
    if arguments.resaved.is_some() {
        resave(&mut resaved, alignment, profile, building)?;
    }
    Ok(Built { is_nucleotide: alphabet.is_nucleotide(), summary, profile: entry.text()?, resaved })
}

fn summary(profile: &Profile, alignment: &Alignment) -> String {
    format!(
        "{:<20} {:>5} {:>5} {:>5}{} {:8.2} {:6.3} {}",
        text::word(&profile.label.name),
        alignment.rows.len(),
        alignment.width(),
        profile.len(),
        profile.max_length.map(|length| format!(" {length:>5}")).unwrap_or_default(),
        profile.provenance.effective_sequences.unwrap_or_default(),
        profile.information().sum::<f32>() / profile.len() as f32,
        text::line(profile.label.description.as_deref().unwrap_or_default()),
    )
}

fn resave(
    out: &mut Vec<u8>,
    mut alignment: Alignment,
    profile: &Profile,
    building: &Building,
) -> malleus_io::Result<()> {
    let is_match: Vec<bool> = match &profile.provenance.columns {
        Some(map) => (1..).take(alignment.width()).map(|column| map.binary_search(&column).is_ok()).collect(),
        None => alignment.rows[0].text.iter().map(|&cell| cell != Row::GAP).collect(),
    };
    let settled = building.recipe.settle(&mut alignment, profile.alphabet, &is_match);
    let mut rows = aligned_rows(&alignment, &is_match);
    rows.iter_mut().for_each(|row| align::respell(row, profile));
    let (weights, fragments, label) = (&settled.weights, &settled.fragments, Some(&profile.label));
    HmmerAlignment { rows: &rows, columns: profile.len(), trim: false, label, weights, fragments }
        .write(out, HmmerLayout::Stockholm)
}
