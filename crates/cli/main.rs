//! The `malleus` command line.

mod commands;
mod hmmer;
mod options;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Profile HMMs for DNA and protein: build, align, score and search.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(
    after_help = "HMMER's programs are commands too, with their own options: try `malleus hmmsearch -h`."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    shared: options::Shared,
}

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let outcome = match hmmer::Call::recognise(&words) {
        Some(call) => call.run(),
        None => {
            let Arguments { command, shared } = terminal::parse(&words);
            shared.start().and_then(|session| command.run(&session))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` that has seen enough is no failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    match (
        error.downcast_ref(),
        error.downcast_ref::<malleus_io::Error>(),
        error.downcast_ref::<std::io::Error>(),
    ) {
        (Some(malleus_engine::Error::Io(error)), ..) | (_, Some(error), _) => error.is_broken_pipe(),
        (.., error) => error.is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe),
    }
}
