//! DNA on a protein profile.

use crate::support::{
    Folder, assert_says, coding, column, hemoglobin, records, residues, reverse_complement,
};

/// A folder with a read of one peptide in each of the six frames; and that peptide.
fn with_frames() -> (Folder, String) {
    let (folder, peptide) = (Folder::new(), hemoglobin()[25..75].to_owned());
    let plus = ["", "G", "GG"].map(|lead| lead.to_owned() + &coding(&peptide));
    let minus = plus.clone().map(|bases| reverse_complement(&bases));
    let reads: Vec<_> = plus.iter().chain(&minus).map(|bases| ("read", bases)).collect();
    folder.write_fasta("reads.fa", &reads);
    (folder, peptide)
}

#[test]
fn each_frame_aligns_as_its_protein_does() {
    let (folder, peptide) = with_frames();
    let expected = records(&folder.pipe(0, "align globins.afa - -f a3m", &format!(">p\n{peptide}\n")).out);
    let rows = records(&folder.out("align globins.afa reads.fa -f a3m --scores scores.tsv"));
    assert!(rows.iter().all(|row| row.1 == expected[0].1), "{rows:?}");
    assert_eq!(column(&folder.read("scores.tsv"), "frame"), ["1", "2", "3", "-1", "-2", "-3"]);
    assert_eq!(column(&folder.out("score globins.afa reads.fa"), "strand").concat(), "+++---");
}

#[test]
fn translation_is_announced_once() {
    let (folder, _) = with_frames();
    for command in ["align", "score"] {
        let notes = folder.run(&format!("{command} globins.afa reads.fa reads.fa")).err;
        assert_eq!(notes.matches("translating").count(), 1, "{notes}");
    }
}

#[test]
fn codons_take_three_columns_for_each() {
    let (folder, peptide) = with_frames();
    let acids = records(&folder.out("align globins.afa reads.fa -f a3m --match-only"));
    let codons = records(&folder.out("align globins.afa reads.fa -f a3m --match-only --codons"));
    for ((_, acids), (_, codons)) in acids.iter().zip(&codons) {
        let spelt =
            acids.chars().map(|acid| if acid == '-' { "---".into() } else { coding(&acid.to_string()) });
        assert_eq!(*codons, spelt.collect::<String>());
    }
    let whole = records(&folder.out("align globins.afa reads.fa -f a3m --codons"));
    assert_eq!(residues(&whole[5].1), format!("GG{}", coding(&peptide)));
}

#[test]
fn the_genetic_code_decides_what_tga_means() {
    let (folder, peptide) = with_frames();
    let (before, after) = peptide.split_once('W').unwrap();
    folder.write_fasta("tga.fa", &[("read", format!("{}TGA{}", coding(before), coding(after)))]);
    let translation = |code| {
        residues(
            &records(&folder.out(&format!("align globins.afa tga.fa -f a3m --genetic-code {code}")))[0].1,
        )
    };
    assert_eq!(translation(1), format!("{before}*{after}"));
    assert_eq!(translation(4), peptide);
}

#[test]
fn codons_need_dna_and_a_protein_profile() {
    let (folder, _) = with_frames();
    assert_says(&folder.error("align globins.afa hemoglobins.fa --codons"), &["hemoglobins.fa", "protein"]);
    let profile = folder.copy("inputs/clean/dna.hmm");
    assert_says(&folder.error(&format!("align {profile} reads.fa --codons")), &[&profile, "protein"]);
}
