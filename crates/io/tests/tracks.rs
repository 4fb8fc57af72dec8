//! bedGraph, FASTA in stretches, and the models of `segment`.

use malleus_io::{
    BedGraphReader, Input, Interval, Kind, Result, SequenceReader, StretchReader, read_segment_model,
    write_segment_model,
};
use serde_json::{Value, json};

fn input(text: &str) -> Input {
    Input::from_bytes("file", text.into()).unwrap()
}

fn intervals(text: &str, piece_bytes: usize) -> Result<Vec<Interval>> {
    let (mut reader, mut all) = (BedGraphReader::new(input(text))?, Vec::new());
    while let Some(intervals) = reader.next_intervals(piece_bytes)? {
        all.extend(intervals);
    }
    Ok(all)
}

#[test]
fn a_track_is_read_as_browsers_and_tools_write_it() {
    let rows = "1\t0\t10\t1.5\r\n1 10  20 -2e1\n\n# a note\n1\t30\t31\t0\nchrX\t5\t6\t7";
    let interval =
        |opens: Option<&str>, span, value| Interval { opens: opens.map(String::from), span, value };
    let expected = [
        interval(Some("1"), 0..10, 1.5),
        interval(None, 10..20, -20.0),
        interval(None, 30..31, 0.0),
        interval(Some("chrX"), 5..6, 7.0),
    ];
    for header in ["", "browser position chr1\ntrack type=bedGraph name=\"my depth\"\n", "track name=a\n"] {
        let text = format!("{header}{rows}");
        assert_eq!(input(&text).kind(), Kind::Track);
        for piece_bytes in [1, 20, usize::MAX] {
            assert_eq!(intervals(&text, piece_bytes).unwrap(), expected);
        }
    }
}

#[test]
fn a_bad_line_of_a_track_is_named() {
    for (line, cause) in [
        ("b\t10\t20\tNaN", "'NaN' is not a finite number"),
        ("b\t10\t20\tinf", "not a finite number"),
        ("b\t10\t20\t1,5", "decimal point"),
        ("b\t10\t20", "this line has 3"),
        ("b\t10\t20\t1\t+", "this line has 5"),
        ("b\t-1\t20\t1", "not a whole number"),
        ("b\t20\t20\t1", "not past its start"),
        ("b\t9\t20\t1", "no overlaps"),
        ("a\t10\t20\t1", "'a' comes back"),
        ("b\t10\t10000000001\t1", "passes the limit"),
    ] {
        let message = intervals(&format!("a\t0\t10\t1\nb\t0\t10\t1\n{line}\n"), 1).unwrap_err().to_string();
        assert!(message.starts_with("file, line 3: ") && message.contains(cause), "{message}");
    }
}

/// Names and residues.
type Records = Vec<(String, Vec<u8>)>;

/// The records, and the most residues that were held at once.
fn in_stretches(text: &str, bytes: usize) -> Result<(Records, usize)> {
    let mut reader = StretchReader::new(SequenceReader::new(input(text), None, None)?);
    let (mut records, mut most) = (Records::new(), 0);
    while let Some(stretches) = reader.next_stretches(bytes)? {
        most = most.max(stretches.batch.residue_count());
        for (index, record) in stretches.batch.iter().enumerate() {
            if index > 0 || !stretches.continues {
                records.push((record.name.into(), Vec::new()));
            }
            records.last_mut().unwrap().1.extend(record.residues);
        }
    }
    Ok((records, most))
}

#[test]
fn stretches_are_the_records_wherever_they_are_cut() {
    let text =
        "# top\n>a long title\n1 MKWEF LL*QQ 11\n;a comment\nEF-*\nPP*\n>empty\n>b\nMKW>joined on\nEEFF*";
    let whole = SequenceReader::new(input(text), None, None).unwrap().read_all().unwrap();
    let expected: Vec<_> = whole.iter().map(|record| (record.name.into(), record.residues.into())).collect();
    for bytes in 0..=text.len() {
        assert_eq!(in_stretches(text, bytes).unwrap().0, expected, "{bytes}");
        let message = in_stretches(&text.replace("PP", "P?P"), bytes).unwrap_err().to_string();
        assert!(message.starts_with("file, line 6: record 'a'"), "{message}");
    }
    assert_eq!(in_stretches(&format!(">one line\n{}\n", "ACGT".repeat(10_000)), 100).unwrap().1, 100);
}

fn models() -> [Value; 2] {
    let model = |observes, emits: [Value; 2]| {
        json!({"malleus_segment_model": 1, "observes": observes, "states": [
            {"name": "low", "start": 1.0, "transitions": [0.75, 0.25], "emits": emits[0]},
            {"name": "high", "start": 0.0, "transitions": [0.0, 1.0], "emits": emits[1]},
        ]})
    };
    let residues = [[0.25; 4], [0.5, 0.0, 0.125, 0.375]].map(|row| json!({"residues": [row]}));
    let levels = [-1.5, 30.0].map(|level| json!({"levels": {"level": level, "spread": 3.0}}));
    [
        model(json!({"residues": {"alphabet": "dna", "order": 0}}), residues),
        model(json!({"levels": {"bin": 50}}), levels),
    ]
}

#[test]
fn a_model_is_written_as_it_was_read() {
    for model in models() {
        let mut written = Vec::new();
        write_segment_model(&mut written, &read_segment_model(input(&model.to_string())).unwrap()).unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), model);
    }
}

#[test]
fn a_bad_model_is_explained() {
    for (kind, place, value, cause) in [
        (0, "/malleus_segment_model", json!(2), "version 2 needs a newer Malleus"),
        (0, "/observes/residues/order", json!(1), "state 'low': order 1 needs 20 probabilities"),
        (0, "/observes/residues/order", json!(u64::MAX), "at most 10"),
        (0, "/observes/residues/alphabet", json!("protein"), "for each letter"),
        (
            0,
            "/states/1/emits/residues/0/0",
            json!(0.75),
            "state 'high': the probabilities of context 0 sum to 1.25",
        ),
        (0, "/states/0/transitions", json!([1.0]), "square"),
        (0, "/states/0/start", json!(-1.0), "negative"),
        (0, "/states", json!([]), "at least one state"),
        (1, "/observes/levels/bin", json!(0), "a bin has 1 to"),
        (1, "/states/0/emits/levels/spread", json!(0.0), "spread above zero"),
        (1, "/states/0/emits/levels/spread", json!(1e-200), "variance must be above zero"),
        (1, "/states/0/emits/levels/level", Value::Null, "line 1"),
    ] {
        let mut model = models()[kind].clone();
        *model.pointer_mut(place).unwrap() = value;
        let message = read_segment_model(input(&model.to_string())).unwrap_err().to_string();
        assert!(message.starts_with("file: ") && message.contains(cause), "{message}");
    }
}
