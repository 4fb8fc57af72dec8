//! Runs `malleus` in a scratch folder, and reads what it prints.

mod random;

use std::collections::HashMap;
use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

pub use random::Random;

/// A scratch folder, in which commands run.
pub struct Folder(TempDir);

/// What a command printed.
#[derive(Debug, PartialEq)]
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Folder {
    /// A folder with `globins.afa` and `hemoglobins.fa` in it.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.copy("globins.afa");
        folder.copy("hemoglobins.fa");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Brings a fixture in, and returns its name there, which has no spaces.
    pub fn copy(&self, path: &str) -> String {
        let name = path.replace(['/', ' '], "_");
        self.write(&name, std::fs::read(fixture(path)).unwrap());
        name
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn write_fasta(&self, name: &str, records: &[(impl AsRef<str>, impl AsRef<str>)]) {
        let texts = records.iter().map(|(name, text)| format!(">{}\n{}\n", name.as_ref(), text.as_ref()));
        self.write(name, texts.collect::<String>());
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `malleus` with the words of `line` and the given standard input, and checks its exit code.
    #[track_caller]
    pub fn pipe(&self, code: i32, line: &str, input: &str) -> Printed {
        let mut command = cargo_bin_cmd!("malleus");
        command.current_dir(&self.0).args(line.split_whitespace()).write_stdin(input);
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "malleus {line}\n{err}");
        Printed { out, err }
    }

    /// Runs a Bash script in which `malleus` is a command, and checks its exit code.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn shell(&self, code: i32, script: &str) -> Printed {
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(&self.0).env("PATH", search_path()).args(["-e", "-o", "pipefail", "-c", script]);
        let output = bash.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{script}\n{err}");
        Printed { out, err }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        self.pipe(0, line, "")
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        self.run(line).out
    }

    /// The message of a command that must exit with 1.
    #[track_caller]
    pub fn error(&self, line: &str) -> String {
        self.pipe(1, line, "").err
    }

    /// The commands that `--help` lists.
    pub fn commands(&self) -> Vec<String> {
        let help = self.out("--help");
        let lines = help.lines().skip_while(|&line| line != "Commands:").take_while(|line| !line.is_empty());
        let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        names.filter(|&name| !["", "help"].contains(&name)).map(String::from).collect()
    }
}

/// A `PATH` that leads to `malleus` first.
#[cfg(unix)]
pub fn search_path() -> String {
    let program = PathBuf::from(env!("CARGO_BIN_EXE_malleus"));
    format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap())
}

fn fixture(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "fixtures", path].iter().collect()
}

pub fn fixture_text(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap()
}

/// Human hemoglobin beta.
pub fn hemoglobin() -> String {
    records(&fixture_text("hemoglobins.fa")).remove(0).1
}

/// The header and the joined lines of each FASTA record.
pub fn records(fasta: &str) -> Vec<(String, String)> {
    let record = |text: &str| {
        let (header, rest) = text.split_once('\n').unwrap();
        (header.to_owned(), rest.replace('\n', ""))
    };
    fasta.split('>').skip(1).map(record).collect()
}

/// The rows of a TSV table, by column name.
pub fn table(tsv: &str) -> Vec<HashMap<String, String>> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|fields| header.clone().zip(fields).collect()).collect()
}

/// One column of a TSV table.
pub fn column(tsv: &str, name: &str) -> Vec<String> {
    table(tsv).iter().map(|row| row[name].clone()).collect()
}

pub fn numbers(tsv: &str, name: &str) -> Vec<f64> {
    column(tsv, name).iter().map(|field| field.parse().unwrap()).collect()
}

/// The fields of each SAM record.
pub fn sam_records(sam: &str) -> Vec<Vec<&str>> {
    sam.lines().filter(|line| !line.starts_with('@')).map(|line| line.split('\t').collect()).collect()
}

/// The letters of an aligned row, in upper case.
pub fn residues(row: &str) -> String {
    row.to_ascii_uppercase().replace(['-', '.'], "")
}

/// The match column of each residue of an A3M row, from 0.
pub fn placements(row: &str) -> Vec<Option<usize>> {
    let mut columns = 0..;
    let place = |letter| match letter {
        'a'..='z' => Some(None),
        '-' => columns.next().and(None),
        _ => Some(columns.next()),
    };
    row.chars().filter_map(place).collect()
}

/// DNA that codes for a protein.
pub fn coding(protein: &str) -> String {
    let codons = "GCA TGC GAC GAA TTC GGA CAC ATC AAA CTG ATG AAC CCA CAA CGT AGC ACA GTA TGG TAC";
    let codon = |acid| codons.split(' ').nth("ACDEFGHIKLMNPQRSTVWY".find(acid).unwrap()).unwrap();
    protein.chars().map(codon).collect()
}

pub fn reverse_complement(bases: &str) -> String {
    bases.chars().rev().map(|base| char::from(b"TGCA"["ACGT".find(base).unwrap()])).collect()
}

#[track_caller]
pub fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "`{part}` is missing from: {message}");
    }
}
