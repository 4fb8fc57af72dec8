//! Profiles from whatever the user has: a file of them, or alignments to build from.

use std::path::Path;

use malleus_core::estimate::Recipe;
use malleus_core::{Alignment, Alphabet, LetterCounts, Profile};
use malleus_io::{Input, Kind, read_alignments, read_profiles, text};
use rayon::prelude::*;

use crate::{Error, Result, Stop};

/// How profiles are made from alignments.
#[derive(Clone, Copy, Debug)]
pub struct Building {
    /// The method.
    pub recipe: Recipe,
    /// The alphabet, if it is not to be recognised.
    pub alphabet: Option<Alphabet>,
    /// Whether to fit the score statistics, which aligning does without.
    pub calibrates: bool,
}

impl Default for Building {
    fn default() -> Self {
        Self { recipe: Recipe::default(), alphabet: None, calibrates: true }
    }
}

impl Building {
    /// The same, where the alphabet was given for the sequences. Those that are said to be protein can meet
    /// only a protein profile, so that holds for both; nucleotides can meet either kind.
    pub fn for_sequences(self) -> Self {
        Self { alphabet: self.alphabet.filter(|alphabet| !alphabet.is_nucleotide()), ..self }
    }
}

/// The profiles of a file, or those that its alignments make. There is at least one.
pub fn load_profiles(input: Input, building: &Building) -> Result<Vec<Profile>> {
    if matches!(input.kind(), Kind::Alignment | Kind::Fasta) {
        return build_profiles(input, building);
    }
    let profiles = read_profiles(input)?;
    if building.calibrates { calibrated(profiles) } else { Ok(profiles) }
}

/// Fits the statistics that are missing. Thousands of profiles take long, so this heeds a [`Stop`].
pub(crate) fn calibrated(mut profiles: Vec<Profile>) -> Result<Vec<Profile>> {
    let stop = Stop::current();
    profiles
        .par_iter_mut()
        .try_for_each(|profile| stop.check().map(|()| _ = profile.complete_statistics()))?;
    Ok(profiles)
}

/// A profile for each alignment of a file. One that has no name takes the file's.
///
/// ```
/// use malleus_engine::{Building, build_profiles};
/// use malleus_io::{Input, ProfileFormat, write_profiles};
///
/// let family = Input::from_bytes("motif.afa", ">a\nACGT-ACGT\n>b\nACGTTACGT\n>c\nACGT-ACGA\n".into())?;
/// let profiles = build_profiles(family, &Building::default())?;
/// assert_eq!((&*profiles[0].label.name, profiles[0].len()), ("motif", 8));
///
/// let mut file = Vec::new();
/// write_profiles(&mut file, &profiles, ProfileFormat::Hmm)?;
/// assert!(file.starts_with(b"HMMER3/f"));
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn build_profiles(input: Input, building: &Building) -> Result<Vec<Profile>> {
    build_each(input, building, |alignment, file, building| build_profile(&alignment, file, building))
}

/// Calls `build` on each alignment of a file, with the file's name and its alphabet settled.
pub fn build_each<T: Send>(
    input: Input,
    building: &Building,
    build: impl Fn(Alignment, &str, &Building) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let file = input.name().to_owned();
    let alignments = read_alignments(input).map_err(|error| match error.is_unaligned() {
        true => Error::Refused(format!("{error}; `malleus train` learns a profile from unaligned sequences")),
        false => error.into(),
    })?;
    let building = Building { alphabet: building.alphabet.or_else(|| alphabet_of(&alignments)), ..*building };
    let is_alone = alignments.len() == 1;
    let built = alignments.into_par_iter().enumerate().with_max_len(1).map(|(index, mut alignment)| {
        Stop::current().check()?;
        if alignment.label.name.is_empty() && !is_alone {
            alignment.label.name = format!("{}-{}", name_of(&file), index + 1);
        }
        build(alignment, &file, &building)
    });
    // Collected first, so that the error reported is the earliest one on any number of threads.
    built.collect::<Vec<_>>().into_iter().collect()
}

/// The profile of one alignment that came from `file`.
pub fn build_profile(alignment: &Alignment, file: &str, building: &Building) -> Result<Profile> {
    let name = if alignment.label.name.is_empty() { name_of(file) } else { alignment.label.name.clone() };
    let fail = |cause: &dyn std::fmt::Display| Error::unusable(file, format!("alignment {name}: {cause}"));
    let alphabet =
        building.alphabet.or_else(|| alphabet_of([alignment])).ok_or_else(|| fail(&"it has no residues"))?;
    if alphabet.is_nucleotide() && alphabet_of([alignment]) == Some(Alphabet::Protein) {
        let is_foreign = |&&letter: &&u8| letter.is_ascii_alphabetic() && !alphabet.accepts(letter);
        if let Some(&letter) = alignment.rows.iter().find_map(|row| row.text.iter().find(is_foreign)) {
            return Err(fail(&format!(
                "it has the protein letter {}, but the file is read as {alphabet}",
                char::from(letter)
            )));
        }
    }
    let mut profile = building.recipe.build(alignment, alphabet).map_err(|cause| fail(&cause))?;
    profile.label.name = name;
    if building.calibrates {
        profile.complete_statistics();
    }
    Ok(profile)
}

/// The alphabet that the first rows show.
fn alphabet_of<'a>(alignments: impl IntoIterator<Item = &'a Alignment>) -> Option<Alphabet> {
    let (mut counts, mut cells) = (LetterCounts::default(), 0);
    for row in alignments.into_iter().flat_map(|alignment| &alignment.rows) {
        counts.add(&row.text);
        cells += row.text.len();
        if cells > 20_000 && counts.alphabet().is_some() {
            break;
        }
    }
    counts.alphabet()
}

/// A file's name without its folder and extensions.
pub fn name_of(file: &str) -> String {
    let file = if file == "-" { "standard input" } else { file };
    let name = Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file);
    let format = malleus_io::format_extension(Path::new(file));
    let cut = format.and_then(|extension| name.to_ascii_lowercase().rfind(&format!(".{extension}")));
    text::word(&name[..cut.unwrap_or(name.len())]).into_owned()
}

/// The alphabet that profiles share, as far as it matters for reading sequences.
pub(crate) fn common_alphabet<'a>(
    mut profiles: impl Iterator<Item = (&'a str, Alphabet)>,
) -> Result<Alphabet> {
    let (name, first) = profiles.next().ok_or_else(|| Error::Refused("there are no profiles".into()))?;
    match profiles.find(|(_, alphabet)| alphabet.is_nucleotide() != first.is_nucleotide()) {
        None => Ok(first),
        Some((other, alphabet)) => Err(Error::Refused(format!(
            "profile {} is {first} and profile {} is {alphabet}; run each kind on its own",
            text::word(name),
            text::word(other)
        ))),
    }
}
