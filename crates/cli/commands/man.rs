//! `malleus man`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use malleus_engine::Monitor;
use malleus_io::Output;

use crate::options::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where a page for each command goes, such as ~/.local/share/man/man1 [default: print the main page]
    folder: Option<PathBuf>,
}

pub fn run(Arguments { folder }: &Arguments, session: &Session) -> Result<()> {
    let mut program = crate::Arguments::command().disable_help_subcommand(true);
    program.build();
    match folder {
        Some(_) if session.output.is_some() => {
            bail!("-o takes only the main page; give either it or a folder")
        }
        Some(folder) => write_all(&program, folder, session),
        None => {
            let mut output = session.create(&[])?;
            render(&program, &mut output)?;
            Ok(output.finish()?)
        }
    }
}

fn write_all(program: &Command, folder: &Path, session: &Session) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| anyhow!("cannot make {}: {cause}", folder.display()))?;
    let mut files = Vec::new();
    for command in [program].into_iter().chain(program.get_subcommands()) {
        let mut file = Output::create(Some(&folder.join(page(command).get_filename())), &[])?;
        render(command, &mut file)?;
        files.push(file);
    }
    let note = format!("wrote {} pages to {}", files.len(), folder.display());
    Output::finish_all(files)?;
    session.terminal.note(&note);
    Ok(())
}

/// The main page also has examples.
fn render(command: &Command, out: &mut Output) -> Result<()> {
    page(command).render(out)?;
    let examples = if command.has_subcommands() { include_str!("man.roff") } else { "" };
    Ok(out.write_all(examples.as_bytes())?)
}

fn page(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("Malleus ", env!("CARGO_PKG_VERSION"))).manual("Malleus Manual")
}
