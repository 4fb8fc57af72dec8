//! Reading alignments.

mod common;

use common::{alignment, fixture, memory, message, short_profile, texts};
use malleus_core::Cutoff;
use malleus_io::{AlignmentFormat, AlignmentStyle, Input, read_alignments, write_alignment};

fn marks(text: &str) -> Option<String> {
    let marked = alignment(memory(text)).unwrap().marked?;
    Some(marked.iter().map(|&is_match| if is_match { 'x' } else { '.' }).collect())
}

#[test]
fn stockholm_annotation_is_kept() {
    let text = "# STOCKHOLM 1.0\n#=GF ID toy\n#=GF AC PF1.2\n#=GF DE A toy\n#=GF DE family\n#=GF GA 25.0 21.5;\n\
                #=GF TC 30;\n#=GS b DE second row\n\na AC.\nb A-g\n#=GC SS_cons <<.\n#=GC RF xx.\n\n\
                b U\na U\n#=GC SS_cons >\n#=GC RF u\n//\n";
    let found = alignment(memory(text)).unwrap();
    assert_eq!(texts(&found), ["AC-U", "A-GU"]);
    assert_eq!(found.rows[1].description, "second row");
    assert_eq!((found.reference.unwrap(), found.structure.unwrap()), (b"xx.u".into(), b"<<.>".into()));
    assert_eq!(marks(text).unwrap(), "xx.x");
    let label = found.label;
    assert_eq!(
        [label.name, label.accession.unwrap(), label.description.unwrap()],
        ["toy", "PF1.2", "A toy family"]
    );
    assert_eq!(label.cutoffs.gathering, Some(Cutoff { target: 25.0, domain: 21.5 }));
    assert_eq!(label.cutoffs.trusted, Some(Cutoff { target: 30.0, domain: 30.0 }));
}

#[test]
fn many_alignments_keep_their_order_and_report_the_first_error() {
    let family = |n: usize| format!("# STOCKHOLM 1.0\n#=GF ID {n}\nrow {}\n//\n", "ACGT".repeat(100));
    let text: String = (0..3000).map(family).collect();
    let found = read_alignments(memory(&text).unwrap()).unwrap();
    assert!(found.iter().map(|one| one.label.name.parse()).eq((0..3000).map(Ok)));

    let broken = text.replace("ID 1500\nrow A", "ID 1500\nrow ?").replace("ID 2900\nrow A", "ID 2900\nrow ?");
    assert!(message(alignment(memory(broken))).starts_with("memory, line 6003:"));
}

#[test]
fn a_truncated_alignment_is_not_joined_to_the_next() {
    let text = "# STOCKHOLM 1.0\na AC\n# STOCKHOLM 1.0\nb AC\n//\n";
    assert!(message(alignment(memory(text))).contains("truncated"));
    assert!(message(alignment(memory("CLUSTAL\n\na AC\nb AC\n\na GT\n"))).contains("truncated"));
    assert!(message(alignment(memory("xx x\nac-t\n"))).contains("truncated"));
}

#[test]
fn case_marks_columns_only_where_it_is_consistent() {
    assert_eq!(marks(">a\nAc-G\n>b\n-.-G\n").unwrap(), "x.xx");
    assert_eq!(marks(">a\nac-g\n>b\na-cg\n"), None);
    assert_eq!(marks(">soft\nacGT\n>hard\nACGT\n"), None);
}

#[test]
fn a3m_is_recognised_even_with_rows_of_one_length() {
    let text = ">ss_conf\n998\n>a\nAcG-\n>b\nAGTt\n";
    assert_eq!(texts(&alignment(memory(text)).unwrap()), ["ACG--", "A-GTT"]);
    assert_eq!(marks(text).unwrap(), "x.xx.");
}

#[test]
fn clustal_may_have_counts_and_names_cut_to_the_same() {
    let text =
        "MUSCLE (3.8) multiple sequence alignment\n\nname AC- 2\nname A-G 2\n     *\n\nname T 3\nname C 3\n";
    assert_eq!(texts(&alignment(memory(text)).unwrap()), ["AC-T", "A-GC"]);
}

#[test]
fn the_classic_stack_is_printed_again_with_every_residue_gap_and_column() {
    let path = fixture("classic-stack.txt");
    let stack = alignment(Input::open(&path)).unwrap();
    let marked = stack.marked.clone().unwrap();
    let mut profile = short_profile("dna", 1);
    let columns = marked.iter().filter(|&&is_match| is_match).count();
    profile.matches = vec![0.25; 4 * columns];
    profile.transitions.resize(columns + 1, profile.transitions[1]);

    let print = |style| {
        let mut out = Vec::new();
        write_alignment(&mut out, &stack, &marked, &profile, AlignmentFormat::Stack, style).unwrap();
        String::from_utf8(out).unwrap()
    };
    let bare = print(AlignmentStyle { names: false, ..Default::default() });
    assert_eq!(bare.to_lowercase(), std::fs::read_to_string(path).unwrap().to_lowercase());
    let wrapped = alignment(memory(print(AlignmentStyle { wrap: Some(60), ..Default::default() }))).unwrap();
    assert_eq!((texts(&wrapped), &wrapped.marked), (texts(&stack), &stack.marked));
}
