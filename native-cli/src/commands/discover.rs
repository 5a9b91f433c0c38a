//! `colfam discover`: the verdicts on each table, and its mapping.

use std::path::{Path, PathBuf};

use clap::Args;
use colfam_core::Database;
use colfam_core::protocol::picture::{Audit, DiscoveryReport};
use colfam_core::protocol::syntax::quote_argument;
use serde::Serialize;

use crate::data;
use crate::failure::Result;
use crate::options::DataArgs;
use crate::printer::{Printer, Style};
use crate::saving::Saver;
use crate::script::run_text;
use crate::source::{self, Need};

#[derive(Args)]
pub struct DiscoverArgs {
    #[command(flatten)]
    pub data: DataArgs,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Check the mapping against every cell [default: unless SOURCE is a folder or a server]
    #[arg(long)]
    pub audit: bool,
    /// Write the mapping to a new file, to edit and pass to --map
    #[arg(long, value_name = "MAP.toml")]
    pub save: Option<PathBuf>,
}

pub fn run(args: &DiscoverArgs, printer: &mut Printer) -> Result<()> {
    #[derive(Serialize)]
    struct Output {
        tables: Vec<Table>,
    }
    #[derive(Serialize)]
    struct Table {
        #[serde(flatten)]
        report: DiscoveryReport,
        #[serde(skip_serializing_if = "Option::is_none")]
        audit: Option<Audit>,
    }
    let mut host = data::open_for(Need::Queries(args.data.sample), &args.data, printer)?;
    let tables = data::chosen_tables(&host, &args.data);
    // What is stored or on a server may be vast, but a file has just been read whole anyway.
    let source = &args.data.source;
    let audits = args.audit || !(source::is_address(source) || Path::new(source).is_dir());
    if tables.is_empty() {
        printer.note(&format!("{} has no tables.", args.data.source));
    }
    if let Some(path) = &args.save {
        Saver::default()
            .write(path, host.call(|database| database.mapping_file(&tables))?.as_bytes())?;
    }
    if args.json {
        let describe = |database: &mut Database, table: &str| {
            let report = database.discover(table)?;
            Ok(Table { report, audit: audits.then(|| database.audit(table)).transpose()? })
        };
        let reports = tables.iter().map(|table| host.call(|database| describe(database, table)));
        printer.json(&Output { tables: reports.collect::<colfam_core::Result<_>>()? });
        return Ok(());
    }
    for (index, table) in tables.iter().enumerate() {
        printer.text(if index == 0 { "" } else { "\n" });
        run_text(&mut host, printer, Style::Text, &format!(".discover {}", quote_argument(table)))?;
        if audits {
            printer.text("\n");
            run_text(
                &mut host,
                printer,
                Style::Text,
                &format!(".audit {}", quote_argument(table)),
            )?;
        }
    }
    Ok(())
}
