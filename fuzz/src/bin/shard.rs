//! The only shard of a search, merged and written in every format.
#![no_main]

use std::io::sink;

use malleus_engine::Result;
use malleus_engine::choices::HIT_FORMATS;
use malleus_engine::search::{alignments, merge};
use malleus_io::hmmer::{HitTable, write_hit_table};
use malleus_io::{AlignmentFormat, AlignmentWriter, Format, write_hits};

fn check(bytes: &[u8]) -> Result<()> {
    let mut merged = merge([malleus_fuzz::open(bytes)])?;
    let (profiles, first_rows, hits) = (merged.profiles()?, merged.first_rows(), &merged.found.hits);
    for format in HIT_FORMATS.iter().map(|choice| choice.1) {
        write_hits(&mut sink(), hits, format, Default::default()).unwrap();
    }
    for table in [HitTable::Targets, HitTable::Nucleotide, HitTable::Domains] {
        write_hit_table(&mut sink(), hits, table, false).unwrap();
    }
    for (profile, rows) in alignments((&profiles, &first_rows), hits, false) {
        let writer = AlignmentWriter::new(profile, AlignmentFormat::Stockholm, Default::default());
        writer.unwrap().write_all(&mut sink(), rows).unwrap();
    }
    merged.keep_best_chains();
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(&malleus_fuzz::resealed(bytes), |format| format == Format::Shard, check)
});
