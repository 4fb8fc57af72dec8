//! `malleus completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::options::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that is to load them
    shell: Shell,
}

pub fn run(&Arguments { shell }: &Arguments, session: &Session) -> Result<()> {
    let (mut output, mut script) = (session.create(&[])?, Vec::new());
    // The generator panics if its writer fails, which memory does not.
    clap_complete::generate(shell, &mut crate::Arguments::command(), "malleus", &mut script);
    output.write_all(&script)?;
    Ok(output.finish()?)
}
