//! A page's data must be what the text formats say.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::support::{Folder, Random, coding, hemoglobin, records, reverse_complement};
use crate::text::{awkward_names, with_name};
use crate::threads::on_any_threads;

/// The items of a page's list.
fn data(page: &str, name: &str) -> Vec<Value> {
    let start = format!("<script type=\"application/gzip\" class=\"{name}\"");
    let unpack = |line: &str| {
        let packed = BASE64_STANDARD.decode(line.split(['<', '>']).nth(2).unwrap()).unwrap();
        let mut json = String::new();
        flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut json).unwrap();
        serde_json::from_str::<Vec<Value>>(&json).unwrap()
    };
    page.lines().filter(|line| line.starts_with(&start)).flat_map(unpack).collect()
}

/// Each row of a stack's page, padded again: its letters if `field` is 1, and its confidence if 2.
fn padded(page: &str, field: usize) -> Vec<String> {
    let blank = data(page, "about")[0]["columns"].as_str().unwrap().to_owned();
    let match_places: Vec<_> = blank.match_indices('-').map(|(place, _)| place).collect();
    let row = |row: &Value| {
        let mut cells: Vec<char> = if field == 1 { blank.chars().collect() } else { vec!['.'; blank.len()] };
        let start = |stretch: &Value| stretch[0].as_u64().unwrap() as usize;
        let mut put = |stretch: &Value, places: &mut dyn Iterator<Item = usize>| {
            stretch[field]
                .as_str()
                .unwrap()
                .chars()
                .zip(places)
                .for_each(|(cell, place)| cells[place] = cell);
        };
        put(&row["matches"], &mut match_places[start(&row["matches"])..].iter().copied());
        row["inserts"].as_array().unwrap().iter().for_each(|insert| put(insert, &mut (start(insert)..)));
        cells.into_iter().collect()
    };
    data(page, "rows").iter().map(row).collect()
}

#[test]
fn a_stack_holds_the_alignment_and_its_confidence() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(200);
    let read = |number: usize| match number % 10 {
        0 => random.dna(40),
        1 => random.dna(9) + &gene[..90] + &random.dna(5) + &gene[90..] + &random.dna(7),
        2..5 => reverse_complement(&random.read(&gene, 80, 0.1)),
        _ => random.read(&gene, 80, 0.1),
    };
    let names = (0..600).map(|number| format!("read{number}"));
    folder.write_fasta("reads.fa", &names.zip((0..).map(read)).collect::<Vec<_>>());
    folder.write_fasta("gene.fa", &[("gene", &gene)]);
    folder.write("stops.afa", ">a\nMKV-LE*\n>b\nMK-ALEW\n>c\nMKV---*\n>d\n-------\n>e\n-KV-LEW\n");
    for line in [
        "align gene.fa reads.fa",
        "align gene.fa reads.fa --trim",
        "align gene.fa reads.fa --match-only",
        "align globins.afa hemoglobins.fa",
        "view globins.afa",
        "view stops.afa",
    ] {
        let page = on_any_threads(&folder, &format!("{line} -f html"));
        let fasta = records(&folder.out(&format!("{line} -f fasta")));
        assert!(padded(&page, 1).iter().eq(fasta.iter().map(|record| &record.1)), "{line}");
        let names = fasta.iter().map(|record| record.0.split(' ').next());
        assert!(data(&page, "rows").iter().map(|row| row["name"].as_str()).eq(names), "{line}");

        let stockholm = folder.out(&format!("{line} -f stockholm"));
        let tracks = stockholm.lines().filter(|line| line.starts_with("#=GR"));
        let is_given = |track: &&str| track.contains(|symbol| symbol != '.');
        let confidence = tracks.flat_map(|line| line.rsplit(' ').next()).filter(is_given);
        assert!(padded(&page, 2).iter().map(String::as_str).filter(is_given).eq(confidence), "{line}");
    }
}

#[test]
fn a_search_page_holds_the_table_and_the_pairs() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    folder.run("emit globins.afa -n 300 -o drawn.fa");
    let gene = coding(&hemoglobin());
    folder.write_fasta(
        "genome.fa",
        &[("contig", random.dna(500) + &gene + &random.dna(500) + &reverse_complement(&gene))],
    );
    folder.run("build globins.afa -o globins.hmm");
    for line in ["globins.hmm drawn.fa", "hemoglobins.fa hemoglobins.fa --best", "globins.hmm genome.fa"] {
        let page = on_any_threads(&folder, &format!("search {line} -f html"));
        let jsonl = folder.out(&format!("search {line} -f jsonl"));
        let rows: Vec<Value> = jsonl.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
        assert!(rows.len() > 1 && data(&page, "domains").iter().map(|item| &item[2]).eq(&rows), "{line}");

        let pairs = folder.out(&format!("search {line} -f pairs"));
        let alignments = data(&page, "alignments");
        assert_eq!(alignments.len(), rows.len());
        for (record, lines) in pairs.split(">> ").skip(1).zip(alignments) {
            let blocks = || record.split("\n\n").skip(1).filter(|block| !block.is_empty());
            for (at, word) in [(0, 2), (2, 2), (3, 0)] {
                let part = |block| str::lines(block).nth(at).unwrap().split_whitespace().nth(word).unwrap();
                assert_eq!(lines[at], blocks().map(part).collect::<String>(), "{record}");
            }
        }
    }
}

#[test]
fn names_are_never_markup_and_nothing_is_fetched() {
    let markup = [&b"</script><script>"[..], b"<!--", b"</title><img>", b"'\"&lt;"];
    for name in awkward_names().into_iter().chain(markup) {
        let folder = with_name(name);
        folder.run("search named.fa gene.fa --save-profile named.json");
        let mut library: Value = serde_json::from_str(&folder.read("named.json")).unwrap();
        library["profiles"].as_array_mut().unwrap().truncate(1);
        folder.write("named.json", library.to_string());
        for (command, list, pointer) in [("align", "rows", "/name"), ("search", "domains", "/2/target")] {
            let page = folder.out(&format!("{command} named.json named.fa -f html"));
            let plain = folder.out(&format!("{command} gene.fa gene.fa -f html"));
            assert_eq!(page.matches('<').count(), plain.matches('<').count());
            assert!(!page.replace('\n', "").contains(char::is_control));
            assert!(page.contains("default-src 'none'") && !page.contains(" src="));
            let is_named = |item: &Value| item.pointer(pointer).unwrap().as_str().unwrap().as_bytes() == name;
            assert!(!name.iter().all(u8::is_ascii_graphic) || data(&page, list).iter().any(is_named));
        }
    }
}
