//! A profile that passed its checks is read back from what we write, and every kernel can take it.

use malleus_core::filter::{Bank, Gapped, Ungapped};
use malleus_core::{Aligner, Decoding, Level, Mode, Profile};
use malleus_io::{
    Entry, Library, Pressed, ProfileFormat, Result, map_entries, read_profiles, write_profiles,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::open;

const SEQUENCE: &[u8] = b"ACGTTGCANAGT";

pub fn profiles(bytes: &[u8]) -> Result<()> {
    map_entries(open(bytes)?, Ok, |entry| {
        let profile = &entry.profile;
        expect_read_back(&entry);
        expect_usable(profile, bytes.len());
        scan(
            Ungapped {
                thirds: &Ungapped::tabulate(profile.alphabet, &profile.matches),
                columns: profile.len(),
            },
            profile,
        );
        Ok(())
    })
}

pub fn library(bytes: &[u8]) -> Result<()> {
    let library = Library::open(open(bytes)?)?;
    for at in 0..library.summaries().len() {
        let profile = library.profile(at)?;
        expect_usable(&profile, bytes.len());
        scan(library.ungapped(at), &profile);
    }
    Ok(())
}

fn expect_read_back(entry: &Entry) {
    let read = |bytes: Vec<u8>| read_profiles(open(&bytes)?).map(|mut found| found.remove(0));
    let (profile, mut json) = (&entry.profile, Vec::new());
    write_profiles(&mut json, std::slice::from_ref(profile), ProfileFormat::Json).unwrap();
    assert_eq!(&read(json).unwrap(), profile);
    if profile.has_nine_transitions() {
        return;
    }
    Pressed::new(entry).unwrap();
    assert_eq!(read(entry.binary().unwrap()).unwrap().matches, profile.matches);
    match read(entry.text().unwrap()) {
        Ok(found) => {
            assert_eq!(found.len(), profile.len());
            assert!(found.matches.iter().zip(&profile.matches).all(|(a, b)| (a - b).abs() < 0.02));
        }
        // Rounding may push a sum over the very edge of what is tolerated.
        Err(error) => {
            let message = error.to_string();
            assert!(message.contains("sum to 0.990") || message.contains("sum to 1.010"), "{message}");
        }
    }
}

/// `choice` picks one way of aligning, which is quicker than trying all.
fn expect_usable(profile: &Profile, choice: usize) {
    let mode = [Mode::Auto, Mode::Global, Mode::Glocal, Mode::Read, Mode::Local][choice % 5];
    let decoding = [Decoding::Posterior, Decoding::Viterbi][choice % 2];
    let (readings, mut work) = ([profile.alphabet.encode(SEQUENCE)], Default::default());
    let aligner = Aligner::new(profile, mode, decoding, true);
    let path = aligner.align(&readings, f32::NEG_INFINITY, &mut work).unwrap().path;
    let steps = path.runs().iter().filter(|run| run.op.takes_residue());
    assert_eq!(steps.map(|run| run.len as usize).sum::<usize>(), SEQUENCE.len());

    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    aligner.sample(&readings, f32::NEG_INFINITY, 1, &mut random, &mut work).unwrap();
    profile.emit(&mut random);
    // Calibration takes as long as a hundred inputs.
    if choice.is_multiple_of(61) {
        Profile { calibration: None, max_length: None, ..profile.clone() }.complete_statistics();
    }
}

fn scan(ungapped: Ungapped, profile: &Profile) {
    let codes = profile.alphabet.encode(SEQUENCE);
    Bank::new(Level::new(), &[(ungapped, 0)]).scan(
        &mut [(&codes[..], 0)].into_iter(),
        codes.len(),
        &mut drop,
    );
    Gapped::new(Level::new(), profile).scores(&[&codes], &mut Default::default());
}
