//! Every option that names an output, among pipes, links, redirections, signals and full disks.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, assert_says};

/// Each command, and its options that name an output. The first is the main one.
const JOBS: &[(&str, &[&str])] = &[
    ("build globins.afa", &["-o"]),
    ("align globins.hmm few.fa", &["-o", "--scores"]),
    ("score globins.hmm few.fa", &["-o"]),
    ("search globins.hmm few.fa", &["-o", "--alignment", "--save-profile", "--tblout", "--domtblout"]),
    ("train few.fa", &["-o", "--alignment"]),
    ("emit globins.hmm", &["-o"]),
    ("show globins.hmm", &["-o"]),
    ("view globins.afa", &["-o"]),
    ("index globins.hmm", &["-o"]),
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    folder.shell(0, "head -n 6 hemoglobins.fa > few.fa");
    folder
}

/// Command lines that lack only the name of one output, and print nothing else.
fn open_lines() -> impl Iterator<Item = String> {
    let line = |job, option| match option {
        "-o" => format!("malleus -q {job} -o"),
        _ => format!("malleus -q {job} -o /dev/null {option}"),
    };
    JOBS.iter().flat_map(move |&(job, options)| options.iter().map(move |&option| line(job, option)))
}

fn listing(folder: &Folder) -> String {
    folder.shell(0, "ls -A").out
}

#[test]
fn every_kind_of_destination_gets_the_same_bytes() {
    for line in open_lines() {
        let folder = folder();
        let script = format!(
            "{line} plain; test -s plain
            {line} /dev/stdout | cmp - plain
            echo earlier > log; {line} /dev/stdout >> log; cat <(echo earlier) plain | cmp - log
            {{ {line} /dev/fd/1; echo later; }} > log; cat plain <(echo later) | cmp - log
            {{ {line} /dev/stderr; echo later >&2; }} 2> log; cat plain <(echo later) | cmp - log
            mkfifo pipe; cmp pipe plain & {line} pipe; wait $!; test -p pipe
            {line} >(cmp - plain); wait $!
            ln -s target link; {line} link; test -L link; cmp target plain
            {line} packed.gz; gzip -dc packed.gz | cmp - plain
            {line} packed.zst"
        );
        assert_eq!(folder.shell(0, &script).err, "", "{line}");
        let packed = malleus_io::Input::open(folder.path("packed.zst")).unwrap().into_bytes().unwrap();
        assert_eq!(packed, fs::read(folder.path("plain")).unwrap(), "{line}");
        assert!(fs::read(folder.path("packed.zst")).unwrap().starts_with(b"\x28\xb5\x2f\xfd"));
    }
}

#[test]
fn a_full_disk_is_reported_and_the_earlier_file_stays() {
    let folder = folder();
    folder.write("out", "earlier");
    let before = listing(&folder);
    for line in open_lines() {
        assert_says(&folder.shell(1, &format!("{line} /dev/full")).err, &["/dev/full", "No space"]);
        assert_says(&folder.shell(1, &format!("{line} - > /dev/full")).err, &["standard output", "No space"]);
        let printed = folder.shell(1, &format!("trap '' XFSZ; ulimit -f 0; {line} out"));
        assert_says(&printed.err, &["cannot write out"]);
        assert_eq!((folder.read("out"), listing(&folder)), ("earlier".into(), before.clone()), "{line}");
    }
}

#[test]
fn when_one_output_fails_none_replaces_its_earlier_file() {
    let folder = folder();
    for (job, options) in JOBS.iter().filter(|(_, options)| options.len() > 1) {
        for failing in *options {
            let mut line = job.to_string();
            for option in *options {
                let file = option.trim_start_matches('-');
                folder.write(file, "earlier");
                line += &format!(" {option} {}", if option == failing { "/dev/full" } else { file });
            }
            folder.error(&line);
            let is_kept = |option: &&str| folder.read(option.trim_start_matches('-')) == "earlier";
            assert!(options.iter().all(is_kept), "{line}");
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_costs_no_other_output() {
    let folder = folder();
    // A descriptor whose only reader has gone.
    let closed = "exec 3> >(true); wait $!;";
    for line in open_lines() {
        assert_eq!(folder.shell(0, &format!("{closed} {line} - >&3")).err, "", "{line}");
    }
    folder.write("many.fa", folder.read("hemoglobins.fa").repeat(100));
    for line in ["align globins.hmm many.fa -f a3m --scores", "search globins.hmm few.fa --tblout"] {
        let script = format!(
            "malleus -q {line} whole > /dev/null; {closed} malleus -q {line} kept >&3; cmp whole kept; rm kept"
        );
        assert_eq!(folder.shell(0, &script).err, "");
    }
}

#[test]
fn a_signal_leaves_the_earlier_files_and_nothing_else() {
    let folder = folder();
    folder.write("many.fa", folder.read("hemoglobins.fa").repeat(400));
    folder.shell(0, "mkfifo endless; echo earlier | tee out.a3m out.tsv");
    let before = listing(&folder);
    for (signal, code) in [("INT", 130), ("TERM", 143), ("KILL", 137)] {
        // The pipe holds far less than the file, so most rows are written by the time of the signal.
        let script = format!(
            "set -m; malleus -t 1 align globins.hmm endless -o out.a3m --scores out.tsv &
            exec 3> endless; cat many.fa >&3; trap : INT; kill -{signal} $!; wait $! || exit $?"
        );
        folder.shell(code, &script);
        assert_eq!([folder.read("out.a3m"), folder.read("out.tsv")], ["earlier\n"; 2]);
        assert_eq!(listing(&folder), before);
    }
}

#[test]
fn one_file_under_two_names_is_refused() {
    let folder = folder();
    folder.shell(0, "mkdir inner; ln -s new link; ln -s . here");
    let (line, before) = ("malleus search globins.hmm few.fa", folder.read("few.fa"));
    for outputs in [
        "-o new --tblout link",
        "-o new --tblout inner/../new",
        "--domtblout new --tblout here/new",
        "--tblout redirected > redirected",
    ] {
        assert_says(&folder.shell(1, &format!("{line} {outputs}")).err, &["two outputs"]);
    }
    for outputs in [">> few.fa", "-o /dev/stdout >> few.fa", "--tblout here/few.fa"] {
        assert_says(&folder.shell(1, &format!("{line} {outputs}")).err, &["also an input"]);
    }
    assert_says(&folder.shell(1, &format!("{line} -o absent/")).err, &["directory"]);
    assert_eq!(folder.read("few.fa"), before);
}

#[test]
fn outputs_that_share_standard_output_follow_each_other() {
    let folder = folder();
    folder.write("many.fa", folder.read("hemoglobins.fa").repeat(60));
    folder.run("search globins.hmm many.fa -o first --domtblout second");
    let both = folder.out("search globins.hmm many.fa --domtblout /dev/stdout");
    assert!(both == folder.read("first") + &folder.read("second"));
}

#[test]
fn a_replaced_file_keeps_its_mode_and_a_new_one_obeys_the_umask() {
    let folder = folder();
    folder.shell(
        0,
        "touch old; chmod 604 old; umask 027; malleus align globins.hmm few.fa -o old --scores new",
    );
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old"), mode("new")], [0o604, 0o640]);
}
