//! `colfam import`: a source into a database folder.

use std::path::PathBuf;

use clap::Args;

use crate::failure::Result;
use crate::options::LoadArgs;
use crate::printer::Printer;
use crate::source;

#[derive(Args)]
pub struct ImportArgs {
    /// A data file, a script, sample:census[:ROWS], a REST table's address, or - for standard input
    pub source: String,
    /// The database folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    pub db: PathBuf,
    #[command(flatten)]
    pub load: LoadArgs,
}

pub fn run(args: &ImportArgs, printer: &mut Printer) -> Result<()> {
    let (host, loaded) = source::open(&args.source, Some(&args.db), &args.load, printer)?;
    printer.text(&loaded);
    host.close()
}
