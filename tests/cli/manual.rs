//! Shell completions and manual pages.

use crate::support::{Folder, assert_says};

#[test]
fn every_shell_is_told_of_every_command() {
    let folder = Folder::new();
    let commands = folder.commands();
    assert!(commands.len() > 10);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = folder.out(&format!("completions {shell}"));
        assert_says(&script, &commands.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_options_and_values() {
    let folder = Folder::new();
    let offers = |words: &str| {
        let script = format!(
            r#"source <(malleus completions bash)
            read -r function < <(complete -p malleus | sed 's/.* -F //; s/ .*//')
            COMP_WORDS=(malleus {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            "$function" malleus "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[*]}}""#
        );
        folder.shell(0, &script).out
    };
    assert_eq!(offers("mer"), "merge\n");
    assert_eq!(offers("search a b --sha"), "--shard\n");
    assert_eq!(offers("search --cutoff ''"), "ga tc nc\n");
    assert_eq!(offers("link-hmmer --qu"), "--quiet\n");
}

#[test]
fn each_command_has_a_page() {
    let folder = Folder::new();
    folder.run("man share/man1");
    assert_eq!(folder.read("share/man1/malleus.1"), folder.out("man"));
    for command in folder.commands() {
        assert_says(&folder.read(&format!("share/man1/malleus-{command}.1")), &[".SH SYNOPSIS", "threads"]);
    }
    assert_says(&folder.error("man globins.afa"), &["cannot make globins.afa"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs man"]
fn man_renders_the_pages_without_warnings() {
    let folder = Folder::new();
    folder.run("man share/man1");
    let render = |page: &str| {
        let printed =
            folder.shell(0, &format!("LC_ALL=C.UTF-8 MANWIDTH=100 man --warnings --nj --nh -M share {page}"));
        assert_eq!(printed.err, "", "{page}");
        printed.out
    };
    assert_says(&render("malleus"), &["malleus-search(1)", "Malleus Manual", "--shard 2/8", "EXIT STATUS"]);
    assert_says(&render("malleus-search"), &["malleus search", "--shard", "--cutoff"]);
    for command in folder.commands() {
        assert_says(&render(&format!("malleus-{command}")), &["NAME", "OPTIONS"]);
    }
}
