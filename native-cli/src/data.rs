//! Opens data to look at, with the sample size and the mapping that the user chose.

use crate::failure::Result;
use crate::host::Host;
use crate::options::DataArgs;
use crate::printer::{Printer, Style};
use crate::script::{self, run_text};
use crate::source::{self, Need};
use crate::spool::Spool;

pub fn open(args: &DataArgs, printer: &mut Printer) -> Result<Host> {
    open_for(Need::Everything(Spool::default()), args, printer)
}

/// The table that was named, or else all of them.
pub fn chosen_tables(host: &Host, args: &DataArgs) -> Vec<String> {
    let all = || [host.database.tables(), host.database.cassandra_tables()].concat();
    args.load.table.clone().map_or_else(all, |table| vec![table])
}

pub fn open_for(need: Need, args: &DataArgs, printer: &mut Printer) -> Result<Host> {
    let (mut host, _) = source::open_for(need, &args.source, None, &args.load, printer)?;
    if let Some(rows) = args.sample {
        run_text(&mut host, printer, Style::Quiet, &source::set_sample(rows))?;
    }
    if let Some(path) = &args.map {
        let toml = script::decode(path, &source::read(&path.to_string_lossy())?)?;
        host.call(|database| database.apply_mapping_file(&toml))?;
    }
    Ok(host)
}
