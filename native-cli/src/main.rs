//! The `colfam` command: files and a terminal around the core, and no database logic of its own.

mod commands;
mod data;
mod editor;
mod failure;
mod folder;
mod gateway;
mod host;
mod options;
mod printer;
mod progress;
mod saving;
mod script;
mod source;
mod spool;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::printer::Printer;

fn main() -> ExitCode {
    let (cli, mut printer) = (Cli::parse(), Printer::new());
    if let Err(failure) = cli.run(&mut printer) {
        printer.failure(&failure);
    }
    printer.finish()
}
