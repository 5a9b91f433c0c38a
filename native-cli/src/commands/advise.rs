//! `colfam advise`: families for a workload.

use std::path::PathBuf;

use clap::Args;
use colfam_core::Bytes;
use colfam_core::protocol::picture::Picture;
use colfam_core::protocol::syntax::quote_argument;

use crate::failure::{Failure, Result};
use crate::options::DataArgs;
use crate::printer::Printer;
use crate::{data, script, source};

#[derive(Args)]
pub struct AdviseArgs {
    #[command(flatten)]
    pub data: DataArgs,
    /// SQL queries, each with an optional line such as "-- weight: 10" above it
    #[arg(value_name = "WORKLOAD.sql")]
    pub workload: PathBuf,
    /// What each further family adds to a score, for its cost to writes [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u64).range(..=1000))]
    pub family_cost: Option<u64>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &AdviseArgs, printer: &mut Printer) -> Result<()> {
    // Read first, so that a mistyped name does not wait for a long import.
    let file = args.workload.to_string_lossy();
    let workload = Bytes::from(script::decode(&args.workload, &source::read(&file)?)?);
    let mut host = data::open(&args.data, printer)?;

    let mut statement = format!(".advise workload={}", quote_argument(&file));
    statement
        .extend(args.data.load.table.iter().map(|table| format!(" {}", quote_argument(table))));
    statement.extend(args.family_cost.map(|cost| format!(" family_cost={cost}")));
    let reply =
        host.call(|database| database.execute_with(&statement, &mut |_| Ok(workload.clone())));
    if let Some(error) = reply.error {
        return Err(Failure(error));
    }
    reply.notes.iter().for_each(|note| printer.note(note));
    let view = reply.view.filter(|_| args.json);
    match view.map(|view| host.call(|database| database.picture(&view))).transpose()? {
        Some(Picture::Locality(picture)) => printer.json(&picture.regrouping.advice),
        _ => printer.text(&reply.text),
    }
    Ok(())
}
