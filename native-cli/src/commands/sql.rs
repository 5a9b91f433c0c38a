//! `colfam sql`: a query's rows, written as they are produced.

use clap::{Args, ValueEnum};
use colfam_core::Language;
use colfam_core::protocol::syntax::{Script, is_dot_command};

use crate::data;
use crate::failure::{Failure, Result};
use crate::options::DataArgs;
use crate::printer::{Printer, Style};
use crate::script::run_text;
use crate::source::Need;
use crate::spool::Spool;

#[derive(Args)]
pub struct SqlArgs {
    #[command(flatten)]
    pub data: DataArgs,
    /// The query. Lines such as .map may come before it
    #[arg(allow_hyphen_values = true)]
    pub query: String,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

impl From<Format> for colfam_core::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Table => Self::Table,
            Format::Csv => Self::Csv,
            Format::Json => Self::Json,
        }
    }
}

pub fn run(args: &SqlArgs, printer: &mut Printer) -> Result<()> {
    let mut script = Script::new(&args.query);
    let statements: Vec<&str> =
        std::iter::from_fn(|| script.next_statement(Language::Sql)).map(|s| s.text).collect();
    if statements.is_empty() {
        return Err(Failure::new("The query is empty.")
            .hint("To list the tables, give .tables as the query."));
    }
    // Any other command would take a server's sample for its table.
    let is_of_mapping = |statement: &&str| {
        let command = statement.split_whitespace().next().unwrap_or_default().trim_end_matches(';');
        !is_dot_command(statement) || [".map", ".discover", ".tables", ".audit"].contains(&command)
    };
    let need = match statements.iter().all(is_of_mapping) {
        true => Need::Queries(args.data.sample),
        false => Need::Everything(Spool::default()),
    };
    let mut host = data::open_for(need, &args.data, printer)?;
    for (index, &statement) in statements.iter().enumerate() {
        if is_dot_command(statement) {
            let style = if index + 1 == statements.len() { Style::Text } else { Style::Quiet };
            run_text(&mut host, printer, style, statement)?;
            continue;
        }
        match host.call(|database| database.write_sql(statement, args.format.into(), printer)) {
            Ok(summary) => {
                summary.notes.iter().for_each(|note| printer.note(note));
                if printer.terminal().width.is_some() {
                    printer.cost(&summary.cost);
                }
            }
            Err(error) => printer.failure_in(&error.into(), statement),
        }
    }
    Ok(())
}
