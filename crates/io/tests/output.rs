//! Output files appear whole or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use malleus_io::{Error, Input, Output, Result};

fn write(path: &Path, text: &str) -> Result<()> {
    let mut output = Output::create(Some(path), &[])?;
    output.write_all(text.as_bytes())?;
    output.finish()
}

#[test]
fn an_unfinished_output_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    write(&path, "earlier").unwrap();
    let mut output = Output::create(Some(&path), &[]).unwrap();
    output.write_all(&[b'x'; 200_000]).unwrap();
    drop(output);
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let (input, alias) = (folder.path().join("in.fa"), folder.path().join("alias.fa"));
    fs::write(&input, ">a\nAC\n").unwrap();
    fs::hard_link(&input, &alias).unwrap();
    let refusal = Output::create(Some(&alias), &[&input]).err().unwrap().to_string();
    assert!(refusal.contains("alias.fa: it is also an input"), "{refusal}");
}

#[test]
fn names_choose_compression() {
    let folder = tempfile::tempdir().unwrap();
    let text = ">a\nACGT\n".repeat(1000);
    for name in ["a.gz", "a.zst", "a.bz2", "a.xz"] {
        let path = folder.path().join(name);
        write(&path, &text).unwrap();
        assert!(fs::metadata(&path).unwrap().len() < 200, "{name}");
        assert_eq!(Input::open(&path).unwrap().into_bytes().unwrap(), text.as_bytes(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("target", &link).unwrap();
    for text in ["creates the target", "replaces it"] {
        write(&link, text).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_in_place_and_its_closing_is_recognised() {
    use std::io::Read;
    use std::os::fd::AsRawFd;

    let (mut reader, writer) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", writer.as_raw_fd());
    write(path.as_ref(), "ab").unwrap();
    let mut received = [0; 2];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"ab");

    let mut output = Output::create(Some(path.as_ref()), &[]).unwrap();
    drop(reader);
    assert!(Error::from(output.write_all(&[0; 200_000]).unwrap_err()).is_broken_pipe());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_with_the_files_name() {
    for length in [1, 200_000] {
        let error = write("/dev/full".as_ref(), &"x".repeat(length)).unwrap_err();
        assert!(error.to_string().starts_with("cannot write /dev/full: No space"), "{error}");
    }
}
