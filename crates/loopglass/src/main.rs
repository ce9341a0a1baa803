//! The command line.

mod examples;
mod explore;
mod options;
mod output;
mod reruns;
mod run;
mod test;
mod view;
mod why;

use std::{io, process::ExitCode};

use browser::InputError;
use clap::{
    CommandFactory, Parser, Subcommand,
    error::{ContextKind, ContextValue},
};
use output::diagnostics;

/// The browser's event loop as a program: runs scripts and pages in Chromium's order.
#[derive(Parser)]
#[command(version, after_help = examples::ALL)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script or a page, and print its console
    #[command(after_help = examples::RUN)]
    Run(run::Run),
    /// Say why each line came when it did, and whether that order can be relied on
    #[command(after_help = examples::WHY)]
    Why(why::Why),
    /// Step through the stack, the queues and the frames in a web page
    View(view::View),
    /// Try other legal orders; report, shrink and save those that break the page
    #[command(after_help = examples::EXPLORE)]
    Explore(explore::Explore),
    /// Run Vitest tests on this loop, in one order or many
    Test(test::Test),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

/// The exit codes. A later one outranks an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Fine = 0,
    PageFailed = 1,
    BadInput = 2,
    Limit = 3,
    Interrupted = 130,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "loopglass", &mut script);
    io::Write::write_all(&mut io::stdout(), &script)?;
    Ok(Status::Fine)
}

/// A target in place of a command gets a tip.
fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|mut error| {
        if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
            && word.contains(['.', '/'])
        {
            let tip = format!("to run it, use 'loopglass run {}'", options::shell_word(word));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn main() -> ExitCode {
    let outcome = match parse_arguments().command {
        Command::Completions { shell } => print_completions(shell),
        Command::Run(run) => run.execute(),
        Command::Why(why) => why.execute(),
        Command::View(view) => view.execute(),
        Command::Explore(explore) => explore.execute(),
        Command::Test(test) => test.execute(),
    };
    let status = match outcome {
        Ok(status) => status,
        // The reader, such as `head`, has all that it wants.
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Fine,
        Err(error) => {
            let _ = diagnostics::print(&diagnostics::from_error(error));
            Status::BadInput
        }
    };
    ExitCode::from(status as u8)
}
