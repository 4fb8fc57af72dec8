//! HMMER's tables, whose fields are separated by spaces.

use std::io::Write;

use malleus_core::Hit;

use super::{Party, best_scores, parties, scores};
use crate::Result;
use crate::hits::write_in_parallel;
use crate::number::{general, push_formatted};

/// One of HMMER's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitTable {
    /// `--tblout` for proteins: a line for each target.
    Targets,
    /// `--domtblout`: a line for each domain.
    Domains,
    /// `--tblout` for nucleotide profiles: a line for each hit.
    Nucleotide,
}

impl HitTable {
    /// The table of `--tblout`.
    pub fn of_targets(is_nucleotide: bool) -> Self {
        if is_nucleotide { Self::Nucleotide } else { Self::Targets }
    }
}

/// Writes a table. With `is_scan` the profiles are called the targets, as hmmscan has it.
pub fn write_hit_table(out: &mut dyn Write, hits: &[Hit], table: HitTable, is_scan: bool) -> Result<()> {
    let widest = |side: usize, least: usize| {
        hits.iter().map(|hit| parties(hit, is_scan)[side].name.len()).fold(least, usize::max).min(100)
    };
    let (first, second) = (widest(0, 20), widest(1, 20));
    let length = |title| if table == HitTable::Domains { vec![(title, 5)] } else { Vec::new() };
    let names = [
        vec![("target name", first), ("accession", 10)],
        length("tlen"),
        vec![("query name", second), ("accession", 10)],
        length("qlen"),
    ];
    let names = names.concat();
    let (groups, numbers) = headings(table, is_scan);
    let titles = names
        .iter()
        .map(|(title, width)| format!("{title:width$}"))
        .chain(numbers.iter().map(|(title, width)| format!("{title:>width$}")));
    let rules = names.iter().chain(numbers).map(|&(_, width)| "-".repeat(width));
    if !groups.is_empty() {
        writeln!(
            out,
            "#{:indent$}{groups}",
            "",
            indent = names.iter().map(|name| name.1 + 1).sum::<usize>() - 1
        )?;
    }
    writeln!(
        out,
        "# {} description of target",
        titles.collect::<Vec<_>>().join(" ").replacen("name  ", "name", 1)
    )?;
    writeln!(out, "#{} ---------------------", &rules.collect::<Vec<_>>().join(" ")[1..])?;

    write_in_parallel(out, hits, |out, hits| {
        for hit in hits {
            let [target, query] = parties(hit, is_scan);
            let length = |side: &Party| {
                if table == HitTable::Domains { format!(" {:5}", side.length) } else { String::new() }
            };
            let names = format!(
                "{:first$} {:10}{} {:second$} {:10}{}",
                target.name(),
                target.accession(),
                length(&target),
                query.name(),
                query.accession(),
                length(&query)
            );
            let mut line = |numbers: &str| {
                push_formatted(out, format_args!("{names} {numbers} {}\n", target.description_or_dash()))
            };
            match table {
                HitTable::Targets => line(&target_numbers(hit)),
                HitTable::Domains => domain_numbers(hit).for_each(|numbers| line(&numbers)),
                HitTable::Nucleotide => {
                    nucleotide_numbers(hit, target.length).for_each(|numbers| line(&numbers))
                }
            }
        }
    })
}

#[rustfmt::skip]
fn headings(table: HitTable, is_scan: bool) -> (&'static str, &'static [(&'static str, usize)]) {
    match table {
        HitTable::Targets => (
            "--- full sequence ---- --- best 1 domain ---- --- domain number estimation ----",
            &[("E-value", 9), ("score", 6), ("bias", 5), ("E-value", 9), ("score", 6), ("bias", 5), ("exp", 5),
              ("reg", 3), ("clu", 3), ("ov", 3), ("env", 3), ("dom", 3), ("rep", 3), ("inc", 3)],
        ),
        HitTable::Domains => (
            "--- full sequence --- -------------- this domain -------------   hmm coord   ali coord   env coord",
            &[("E-value", 9), ("score", 6), ("bias", 5), ("#", 3), ("of", 3), ("c-Evalue", 9), ("i-Evalue", 9),
              ("score", 6), ("bias", 5), ("from", 5), ("to", 5), ("from", 5), ("to", 5), ("from", 5), ("to", 5), ("acc", 4)],
        ),
        HitTable::Nucleotide if is_scan => (
            "",
            &[("hmmfrom", 7), ("hmm to", 7), ("alifrom", 7), ("ali to", 7), ("envfrom", 7), ("env to", 7),
              ("modlen", 7), ("strand", 6), ("E-value", 9), ("score", 6), ("bias", 5)],
        ),
        HitTable::Nucleotide => (
            "",
            &[("hmmfrom", 7), ("hmm to", 7), ("alifrom", 7), ("ali to", 7), ("envfrom", 7), ("env to", 7),
              ("sq len", 7), ("strand", 6), ("E-value", 9), ("score", 6), ("bias", 5)],
        ),
    }
}

fn target_numbers(hit: &Hit) -> String {
    let best = best_scores(hit);
    let (survey, all) = (hit.survey, hit.domains.len());
    let (listed, included) = (hit.listed().count(), hit.included().count());
    format!(
        "{} {best} {:5.1} {:3} {:3} {:3} {all:3} {all:3} {listed:3} {included:3}",
        scores(hit.evalue, hit.bits, hit.bias),
        survey.expected,
        survey.regions,
        survey.split,
        survey.overlaps
    )
}

fn domain_numbers(hit: &Hit) -> impl Iterator<Item = String> {
    let (whole, of) = (scores(hit.evalue, hit.bits, hit.bias), hit.listed().count());
    hit.listed().zip(1..).map(move |(domain, number)| {
        let (columns, [from, to], [start, end]) =
            (domain.columns(), hit.directed(&domain.span), hit.directed(&domain.envelope));
        format!(
            "{whole} {number:3} {of:3} {:>9} {} {:5} {:5} {from:5} {to:5} {start:5} {end:5} {:4.2}",
            general(domain.conditional_evalue, 2),
            scores(domain.evalue, domain.bits, domain.bias),
            columns.start + 1,
            columns.end,
            domain.accuracy
        )
    })
}

fn nucleotide_numbers(hit: &Hit, length: usize) -> impl Iterator<Item = String> {
    hit.listed().map(move |domain| {
        let (columns, [from, to], [start, end]) =
            (domain.columns(), hit.directed(&domain.span), hit.directed(&domain.envelope));
        format!(
            "{:7} {:7} {from:7} {to:7} {start:7} {end:7} {length:7} {:>4}   {} ",
            columns.start + 1,
            columns.end,
            hit.reading.strand_symbol(),
            scores(hit.evalue, hit.bits, hit.bias)
        )
    })
}
