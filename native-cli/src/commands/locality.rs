//! `colfam locality`: what one query reads from each layout.

use clap::Args;
use colfam_core::Language;
use colfam_core::protocol::picture::{Picture, View, ViewKind};
use colfam_core::protocol::syntax::{is_dot_command, starts_statement};

use crate::data;
use crate::failure::{Failure, Result};
use crate::options::DataArgs;
use crate::printer::{Printer, Style};
use crate::script::run_text;

#[derive(Args)]
pub struct LocalityArgs {
    #[command(flatten)]
    pub data: DataArgs,
    /// A SQL query, or a get, scan or count of the HBase shell
    pub query: String,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &LocalityArgs, printer: &mut Printer) -> Result<()> {
    let mut host = data::open(&args.data, printer)?;
    let is_shell = args.query.lines().any(|line| {
        !is_dot_command(line) && starts_statement(&line.replace('(', " "), Language::Hbase)
    });
    host.database.set_language(if is_shell { Language::Hbase } else { Language::Sql });
    let replies = host.call(|database| database.execute_script(&args.query));
    if let Some((reply, error)) =
        replies.iter().find_map(|reply| Some((reply, reply.error.clone()?)))
    {
        printer.failure_in(&Failure(error), &reply.statement);
        return Ok(());
    }
    let view = View { kind: ViewKind::Locality, ..View::default() };
    match host.call(|database| database.picture(&view))? {
        Picture::Locality(picture)
            if picture.query.is_some()
                && replies.iter().any(|reply| !reply.cost.families.is_empty()) =>
        {
            if args.json {
                printer.json(&picture)
            } else {
                run_text(&mut host, printer, Style::Text, &view.statement())?
            }
            Ok(())
        }
        _ => Err(Failure::new("The query reads no table, so there is nothing to compare.")
            .hint("Give a SELECT from a table, or a get, count or scan without RAW.")),
    }
}
