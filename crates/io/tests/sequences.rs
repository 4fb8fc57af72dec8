//! Reading FASTA and FASTQ in chunks.

mod common;

use common::{memory, message, sequences};
use malleus_core::Alphabet;
use malleus_io::{Batch, Phred, Result, SequenceReader};

fn in_chunks(text: &str, about_bytes: usize) -> Result<Vec<Batch>> {
    let mut reader = SequenceReader::new(memory(text)?, None, None)?;
    std::iter::from_fn(|| reader.next_chunk(about_bytes).transpose()).map(|chunk| chunk?.parse()).collect()
}

#[test]
fn errors_in_late_chunks_give_true_lines() {
    let fasta = ">a\r\nACGT\r\nACGT\r\n".repeat(20_000) + ">last\r\nAC?T\r\n";
    let expected = "memory, line 60002: record 'last': the character '?' is not a residue";
    assert_eq!(message(in_chunks(&fasta, 1000)), expected);

    let fastq = "@a\nACGT\n+\n@III\n".repeat(20_000) + "@short\nACGT\n+\nIII\n@next\nAC\n+\nII\n";
    assert_eq!(
        message(in_chunks(&fastq, 1000)),
        "memory, line 80001: record 'short': 4 bases but 3 quality values"
    );
}

#[test]
fn a_record_longer_than_a_chunk_stays_whole() {
    let (bases, qualities) = ("ACGT\n".repeat(60_000), "@III\n".repeat(60_000));
    for text in
        [format!(">long\n{bases}>short\nAC\n"), format!("@long\n{bases}+\n{qualities}@short\nAC\n+\nII\n")]
    {
        let counts: Vec<_> = in_chunks(&text, 100).unwrap().iter().map(Batch::residue_count).collect();
        assert_eq!(counts, [240_000, 2]);
    }
}

#[test]
fn the_alphabet_waits_for_the_first_residues() {
    let text = ">nothing\n".repeat(40_000) + ">something\nACGU\n";
    assert_eq!(sequences(memory(text)).unwrap().alphabet(), Alphabet::Rna);
}

#[test]
fn fastq_may_have_blank_lines_empty_reads_and_dots() {
    let batch = sequences(memory("\n@a\n\n+\n\n\n@b x y\nAC.T\n+b x y\n+@II\n\n@c\nA\n+\nI")).unwrap();
    let reads: Vec<_> =
        batch.iter().map(|read| (read.description, read.residues, read.qualities.unwrap())).collect();
    assert_eq!(reads, [("", &b""[..], &b""[..]), ("x y", b"ACNT", b"+@II"), ("", b"A", b"I")]);
}

#[test]
fn phred_64_is_recognised_only_where_33_is_impossible() {
    let read = |qualities: &str, phred| {
        let input = memory(format!("@r\nACGT\n+\n{qualities}\n"))?;
        let batch = SequenceReader::new(input, None, phred)?.read_all()?;
        Ok(String::from_utf8_lossy(batch.get(0).qualities.unwrap()).into_owned())
    };
    assert_eq!(read("Bah;", None).unwrap(), "#BI!");
    for unchanged in ["IIII", "#ahh", "~~hh"] {
        assert_eq!(read(unchanged, None).unwrap(), unchanged);
    }
    assert_eq!(read("IIII", Some(Phred::P64)).unwrap(), "****");
    assert_eq!(read("Bahh", Some(Phred::P33)).unwrap(), "Bahh");
    assert!(message(read("#III", Some(Phred::P64))).contains("--phred 33"));
}

#[test]
fn alignments_give_their_rows_without_gaps() {
    let text = "# STOCKHOLM 1.0\n#=GS a DE first\na MK-L*\nb M..Lw\n//\n# STOCKHOLM 1.0\nc EF\n//\n";
    let batches = in_chunks(text, 4).unwrap();
    let rows: Vec<_> =
        batches.iter().flat_map(Batch::iter).map(|row| (row.description, row.residues)).collect();
    assert_eq!(rows, [("first", &b"MKL"[..]), ("", b"MLw"), ("", b"EF")]);
}

#[test]
fn progress_reaches_the_size_of_the_stored_file() {
    let input = common::case("sequences/gzip.fa.gz").unwrap();
    let progress = input.progress();
    sequences(Ok(input)).unwrap();
    assert_eq!(Some(progress.read()), progress.total());
}

#[test]
fn a_library_is_not_decoded_as_text() {
    let bytes = b"MALLEUSX\r\n\xff\0\r";
    let input = memory(bytes).unwrap();
    assert_eq!(input.kind(), malleus_io::Kind::Library);
    assert_eq!(input.into_bytes().unwrap(), bytes);
}

#[test]
fn lines_of_any_width_give_the_same_residues_and_the_same_faults() {
    let residues: String = "ACDEFGHIKLMNPQRSTVWYacdxz".chars().cycle().take(700).collect();
    for width in 1..=200 {
        let lines: Vec<_> = residues.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        let text = format!(">a\n{0}\n\n>b two words\n{0}\n", lines.join("\n"));
        let batch = sequences(memory(text.repeat(2))).unwrap();
        assert!(batch.iter().map(|record| record.residues).eq([residues.as_bytes(); 4]), "{width}");

        let place = text.len() - 1 - (7 * width) % 700;
        let line = text[..place].matches('\n').count() + 1;
        for stray in ['?', '@', '[', '`', '{', 'é'] {
            let damaged = format!("{}{stray}{}{text}", &text[..place], &text[place..]);
            let expected =
                format!("memory, line {line}: record 'b': the character '{stray}' is not a residue");
            assert_eq!(message(sequences(memory(damaged))), expected);
        }
    }
}
