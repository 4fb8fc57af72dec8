//! The band gives what the full matrix gives, without being told a width.

use crate::support::{Folder, Random, placements, records};

#[test]
fn hard_reads_align_as_in_the_full_matrix() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(1500);
    let (left, right) = gene.split_at(600);
    folder.write_fasta("gene.fa", &[("gene", &gene)]);
    let reads = [
        ("insertion", [left, &random.dna(300), right].concat()),
        ("deletion", [left, &right[300..]].concat()),
        ("low-complexity", [left, &"A".repeat(120), right].concat()),
        ("noisy", random.mutate(&gene, 0.2)),
    ];
    folder.write_fasta("reads.fa", &reads);
    let [banded, full] =
        ["", "--full"].map(|option| records(&folder.out(&format!("align gene.fa reads.fa -f a3m {option}"))));
    for ((name, banded), (_, full)) in banded.iter().zip(&full) {
        let (banded, full) = (placements(banded), placements(full));
        let moved = banded.iter().zip(&full).filter(|(banded, full)| banded != full).count();
        assert!(1000 * moved <= full.len(), "{name}: {moved} residues moved");
        assert!(banded.iter().flatten().count() >= 1190, "{name}");
    }
}

#[test]
fn a_long_sequence_aligns_from_end_to_end() {
    let (folder, mut random) = (Folder::new(), Random::new(2));
    let genome = random.dna(30_000);
    folder.write_fasta("relative.fa", &[("relative", random.mutate(&genome, 0.1))]);
    folder.write_fasta("genome.fa", &[("genome", genome)]);
    let row = records(&folder.out("align genome.fa relative.fa -f a3m")).remove(0).1;
    assert!(placements(&row).iter().flatten().count() > 29_500);
}
