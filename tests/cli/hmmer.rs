//! HMMER's programs, in what needs no HMMER. `tests/clients` runs them beside the real ones.

use crate::support::{Folder, assert_says, column, numbers, records};

const PROGRAMS: [&str; 13] = [
    "hmmalign",
    "hmmbuild",
    "hmmconvert",
    "hmmemit",
    "hmmfetch",
    "hmmpress",
    "hmmscan",
    "hmmsearch",
    "hmmstat",
    "jackhmmer",
    "nhmmer",
    "nhmmscan",
    "phmmer",
];

/// A folder that also has `globins.hmm`.
fn with_profile() -> Folder {
    let folder = Folder::new();
    folder.run("hmmbuild globins.hmm globins.afa");
    folder
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_whitespace().collect())
        .collect()
}

#[test]
fn the_help_has_the_version_where_clients_look_for_it() {
    let folder = Folder::new();
    for program in PROGRAMS {
        let help = folder.run(&format!("{program} -h"));
        let second = help.out.lines().nth(1).unwrap();
        assert!(second.starts_with("# HMMER 3.4 ") && second.contains("Malleus"), "{second}");
        assert_eq!(help.err, "");
    }
}

#[test]
fn a_negative_number_is_a_value_only_after_an_option() {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    assert_says(&folder.out("hmmsearch -T -5 globins.hmm hemoglobins.fa"), &["score >= -5"]);
    assert_says(&folder.error("hmmconvert -2 globins.hmm"), &["no option \"-2\""]);
}

#[test]
fn an_option_that_is_missing_here_is_refused_by_name_even_beside_the_help() {
    let folder = with_profile();
    for program in PROGRAMS {
        assert_says(&folder.error(&format!("{program} -h --seq_limit 1")), &["--seq_limit"]);
    }
    assert_says(&folder.error("hmmbuild --wgsc out.hmm globins.afa"), &["--wgsc"]);
    assert_says(&folder.error("phmmer --mxfile own hemoglobins.fa hemoglobins.fa"), &["--mxfile"]);
    assert_says(&folder.error("hmmsearch -E 1 -T 1 globins.hmm hemoglobins.fa"), &["-E", "-T"]);
    assert_says(&folder.error("hmmsearch --cut_ga globins.hmm hemoglobins.fa"), &["globins"]);
}

#[cfg(target_os = "linux")]
#[test]
fn links_run_the_programs_and_replace_only_themselves() {
    let folder = with_profile();
    let listed = folder.shell(0, "malleus link-hmmer bin; malleus link-hmmer bin; ls -A bin").out;
    assert_eq!(listed.lines().collect::<Vec<_>>(), PROGRAMS);
    let linked = folder.shell(0, "cat hemoglobins.fa | PATH=bin:$PATH hmmalign globins.hmm -");
    assert_eq!(linked, folder.run("hmmalign globins.hmm hemoglobins.fa"));

    for foreign in ["echo real >own/phmmer", "ln -s ../globins.hmm own/phmmer", "ln -s gone own/phmmer"] {
        let refusal = folder.shell(1, &format!("rm -rf own; mkdir own; {foreign}; malleus link-hmmer own"));
        assert_says(&refusal.err, &["own/phmmer", "nothing was changed"]);
        assert_eq!(folder.shell(0, "ls -A own").out, "phmmer\n");
    }
}

#[test]
fn hmmsearch_has_the_hits_of_search_and_says_nothing_else() {
    let folder = with_profile();
    let printed = folder.run("hmmsearch -o report --tblout /dev/stdout globins.hmm hemoglobins.fa");
    assert_eq!(printed.err, "");
    let (table, own) = (rows(&printed.out), folder.out("search -E 10 globins.hmm hemoglobins.fa"));
    assert_eq!(table.iter().map(|row| row[0]).collect::<Vec<_>>(), column(&own, "target"));
    for (row, bits) in table.iter().zip(numbers(&own, "bits")) {
        assert!((row[5].parse::<f64>().unwrap() - bits).abs() < 0.06, "{row:?}");
    }
    assert_eq!(printed.out.lines().rev().take_while(|line| line.starts_with('#')).count(), 10);
    assert!(folder.read("report").ends_with("//\n[ok]\n"));
}

#[test]
fn hmmscan_counts_profiles_for_its_evalues_and_needs_only_the_pressed_files() {
    let folder = with_profile();
    let table = |program| {
        folder.out(&format!("{program} -o /dev/null --tblout /dev/stdout globins.hmm hemoglobins.fa"))
    };
    let (searched, scanned) = (table("hmmsearch -Z 1"), table("hmmscan"));
    let sorted = |table, sequence: usize| {
        let mut rows: Vec<_> = rows(table).iter().map(|row| [row[sequence], row[4], row[5]]).collect();
        rows.sort_unstable();
        rows
    };
    assert_eq!(sorted(&searched, 0).len(), 10);
    assert_eq!(sorted(&scanned, 2), sorted(&searched, 0));

    folder.run("hmmpress globins.hmm");
    assert_says(&folder.error("hmmpress globins.hmm"), &["globins.hmm.h3m", "-f"]);
    let fetched = folder.out("hmmfetch globins.hmm globins");
    assert!(fetched.contains("\nNAME  globins\n"));
    folder.write("globins.hmm", "# The text is not read.\n");
    assert_eq!(folder.out("hmmfetch globins.hmm globins"), fetched);
    assert_says(&folder.error("hmmfetch globins.hmm other"), &["globins.hmm.h3m", "no profile", "other"]);
    std::fs::remove_file(folder.path("globins.hmm")).unwrap();
    assert_eq!(rows(&table("hmmscan")), rows(&scanned));
    std::fs::remove_file(folder.path("globins.hmm.h3i")).unwrap();
    assert_eq!(folder.out("hmmfetch globins.hmm globins"), fetched);
}

#[test]
fn jackhmmer_finds_distant_globins_in_later_rounds() {
    let folder = Folder::new();
    folder.write_fasta("query.fa", &records(&folder.read("hemoglobins.fa"))[..1]);
    folder.write("all.fa", folder.read("globins.afa").replace('-', ""));
    let included = |options: &str| {
        folder.run(&format!("jackhmmer --incE 1e-20 {options} -o report --tblout table query.fa all.fa"));
        rows(&folder.read("table")).iter().filter(|row| row[17] != "0").count()
    };
    let first = included("-N 1");
    assert!(included("--chkhmm round -A all.sto") > first);
    assert_says(&folder.read("report"), &["@@ Round:                  2", "@@ CONVERGED"]);
    assert_eq!(
        column(&folder.out("show round-2.hmm"), "length"),
        column(&folder.out("show round-1.hmm"), "length")
    );
    assert!(folder.out("view all.sto -f a3m").starts_with(">HBB_HUMAN"));
}

#[test]
fn the_layouts_stay() {
    let folder = with_profile();
    folder.write_fasta("two.fa", &records(&folder.read("hemoglobins.fa"))[1..3]);
    let dna = [folder.copy("inputs/clean/dna.hmm"), folder.copy("inputs/clean/dna.fa")].join(" ");
    for line in [
        "hmmsearch globins.hmm two.fa",
        "hmmalign globins.hmm two.fa",
        "hmmstat globins.hmm",
        &format!("nhmmer {dna}"),
    ] {
        let text = folder.out(line).replace(env!("CARGO_PKG_VERSION"), "VERSION");
        insta::assert_snapshot!(line.split(' ').next().unwrap(), text);
    }
}
