//! The interactive shell.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use colfam_core::{Database, Language};
use rustyline::error::ReadlineError;

use crate::editor::{self, Assistant, unusable};
use crate::failure::Result;
use crate::host::Host;
use crate::options::{LoadArgs, SOURCE, SessionArgs};
use crate::printer::{Printer, Style};
use crate::script::Runner;
use crate::source;

#[derive(Args, Default)]
pub struct ShellArgs {
    #[arg(help = SOURCE)]
    pub source: Option<String>,
    #[command(flatten)]
    pub session: SessionArgs,
    #[command(flatten)]
    pub load: LoadArgs,
}

pub fn run(args: &ShellArgs, printer: &mut Printer) -> Result<()> {
    let db = args.session.db.as_deref();
    let (mut host, loaded) = match &args.source {
        Some(source) => source::open(source, db, &args.load, printer)?,
        None => (Host::open(db, printer.terminal())?, String::new()),
    };
    host.database.set_language(args.session.lang.unwrap_or_default());
    if let Some(folder) = args.source.as_ref().filter(|source| Path::new(source).is_dir()) {
        printer.note(&format!("This is a copy in memory. To keep changes, use --db {folder}."));
    }
    if io::stdin().is_terminal() {
        let place = db.map_or("memory only".to_string(), |db| db.display().to_string());
        printer.text(&format!(
            "colfam {} ({place}). Type .help for commands, and Tab to complete.\n{loaded}",
            env!("CARGO_PKG_VERSION")
        ));
        // History can hold data, so it is kept only beside data that is kept.
        converse(&mut host, printer, db.map(|db| db.join(".history")))?;
        printer.forgive();
    } else {
        _ = Runner { host: &mut host, printer, style: Style::Text, name: Some("standard input") }
            .run_standard_input()?;
    }
    host.close()
}

fn converse(host: &mut Host, printer: &mut Printer, history: Option<PathBuf>) -> Result<()> {
    let mut editor = editor::open(&host.progress)?;
    if let Some(path) = history.as_ref().filter(|path| path.exists()) {
        editor.load_history(path).map_err(unusable)?;
    }

    for number in 1_u64.. {
        let language = host.database.language();
        let names = host.call(Database::names);
        let prompt = prompt(language, number, names.keyspace.as_deref());
        editor.set_helper(Some(Assistant { language, names, colour: printer.terminal().colour }));
        _ = printer.flush();
        let typed = match editor.readline(&prompt) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => break,
            Err(why) => return Err(unusable(why)),
        };
        if let Some(Err(why)) = history.as_ref().map(|path| editor.append_history(path)) {
            printer.note(&format!("The history was not saved: {why}."));
        }
        host.database.set_terminal(printer.terminal());
        if (Runner { host, printer, style: Style::TextWithCost, name: None })
            .run(&typed)?
            .is_break()
        {
            break;
        }
    }
    Ok(())
}

fn prompt(language: Language, number: u64, keyspace: Option<&str>) -> String {
    match language {
        Language::Hbase => format!("hbase:{number:03}:0> "),
        Language::Cql => {
            format!("cqlsh{}> ", keyspace.map_or(String::new(), |it| format!(":{it}")))
        }
        Language::Cli => format!("[default@{}] ", keyspace.unwrap_or("unknown")),
        other => format!("{other}> "),
    }
}
