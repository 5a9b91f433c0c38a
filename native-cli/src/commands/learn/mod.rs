//! `colfam learn`: the course in a terminal.

mod conversation;
mod saved;

use std::path::{Path, PathBuf};

use clap::Args;
use colfam_core::Watcher;
use colfam_core::course::{self, Lesson};
use colfam_core::protocol::format::count;

use self::saved::Saved;
use crate::failure::{Failure, Result};
use crate::printer::Printer;
use crate::{script, source};

#[derive(Args)]
#[command(after_help = "Examples:
  colfam learn                      carry on where you stopped
  colfam learn versions
  colfam learn my-lesson.md --check
  colfam learn --export progress.txt")]
pub struct LearnArgs {
    /// A lesson's name from --list, or a Markdown file [default: the first that is not done]
    #[arg(conflicts_with_all = ["list", "export", "import"])]
    lesson: Option<String>,
    /// List the lessons, with your progress
    #[arg(long)]
    list: bool,
    /// Test a lesson: each solution must pass, and each wrong answer fail
    #[arg(long, requires = "lesson")]
    check: bool,
    /// Write your progress to a new file, which the page can import too
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Add the progress in a file to your own
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,
}

pub fn run(args: &LearnArgs, printer: &mut Printer) -> Result<()> {
    if let Some(name) = args.lesson.as_ref().filter(|_| args.check) {
        let lesson = find(name)?;
        lesson.verify(&Watcher::default()).map_err(|error| in_file(name, error))?;
        let tasks = count(lesson.listing().tasks as u64, "task");
        printer.text(&format!("{tasks}: every solution passes, and every wrong answer fails.\n"));
        return Ok(());
    }
    let (mut saved, outline) = (Saved::open()?, course::outline());
    if let Some(path) = &args.import {
        saved.import(path)?;
    }
    if let Some(path) = &args.export {
        saved.export(path)?;
        printer.note(&format!("Wrote your progress to {}.", path.display()));
    }
    let unfinished = outline.iter().find(|lesson| !saved.record.is_done(lesson));
    match args.lesson.as_ref().or(unfinished.map(|lesson| &lesson.id)) {
        _ if args.export.is_some() && !args.list => Ok(()),
        Some(name) if !args.list && args.import.is_none() => {
            conversation::hold(name, find(name)?, &mut saved, printer)
        }
        _ => {
            printer.text(&course::draw_outline(&outline, &saved.record, printer.terminal()));
            Ok(())
        }
    }
}

/// No lesson's id has a dot or a slash in it.
fn find(name: &str) -> Result<Lesson> {
    match course::lesson(name) {
        Err(_) if name.contains(['.', '/', '\\']) || Path::new(name).is_file() => {
            let text = script::decode(name.as_ref(), &source::read(name)?)?;
            Lesson::parse(&text).map_err(|error| in_file(name, error))
        }
        found => Ok(found?),
    }
}

fn in_file(name: &str, error: colfam_core::Error) -> Failure {
    let mut error = error.diagnostic();
    error.message = format!("{name}: {}", error.message);
    Failure(error)
}
