//! Picks what a job needs from a file that holds several profiles.

use malleus_core::{Label, Profile};
use malleus_io::Input;

use crate::{Building, Error, Result, load_profiles};

/// What picks a profile: its name, and its accession with or without the version.
pub fn names_of(label: &Label) -> impl Iterator<Item = &str> {
    let accessions = label.accession.iter().flat_map(|full| full.split('.').take(1).chain([&**full]));
    [&*label.name].into_iter().chain(accessions)
}

fn is_called(label: &Label, name: &str) -> bool {
    names_of(label).any(|own| own == name)
}

/// The profiles of a file, or only those with one of the given names or accessions.
pub fn pick_profiles(input: Input, names: &[String], building: &Building) -> Result<Vec<Profile>> {
    let file = input.name().to_owned();
    let mut profiles = load_profiles(input, building)?;
    let is_missing = |name: &&String| !profiles.iter().any(|profile| is_called(&profile.label, name));
    if let Some(missing) = names.iter().find(is_missing) {
        let missing = malleus_io::text::word(missing);
        return Err(Error::unusable(&file, format!("no profile has the name or accession {missing}")));
    }
    profiles.retain(|profile| names.is_empty() || names.iter().any(|name| is_called(&profile.label, name)));
    Ok(profiles)
}

/// The one profile that a file holds or that a name picks.
pub fn pick_profile(input: Input, name: Option<&str>, building: &Building) -> Result<Profile> {
    let file = input.name().to_owned();
    let picked = pick_profiles(input, name.map(str::to_owned).as_slice(), building)?;
    let cause = match <[Profile; 1]>::try_from(picked) {
        Ok([profile]) => return Ok(profile),
        Err(all) if name.is_some() => format!("{} profiles have that name; pick by accession", all.len()),
        Err(all) => {
            let first = all.first().map_or("", |profile| &profile.label.name);
            format!("it holds {} profiles; pick one with --name, such as {first}", all.len())
        }
    };
    Err(Error::unusable(&file, cause))
}
