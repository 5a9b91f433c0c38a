//! `colfam export`. The result is written under another name and moved into place when it is
//! whole, so a failure leaves nothing behind and harms nothing that was there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use colfam_core::protocol::format::printable;
use colfam_core::rusqlite::Connection;
use colfam_core::{Export, Folder};
use tempfile::TempDir;

use crate::data;
use crate::failure::{Failure, Result};
use crate::options::DataArgs;
use crate::printer::Printer;
use crate::source::Need;
use crate::spool::Spool;

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    data: DataArgs,
    /// What to write
    #[arg(long, value_enum)]
    to: Form,
    /// The new file, or for csv the folder. A script can go to - for standard output
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Overwrite files that are already there
    #[arg(long, alias = "overwrite")]
    force: bool,
    /// Leave out the TABLE_cells tables, which hold the timestamps and older versions
    #[arg(long)]
    skip_cells: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// A SQLite database of the SQL tables, with keys and foreign keys
    Sqlite,
    /// A folder with a CSV file for each SQL table
    Csv,
    /// A script for the HBase shell that makes the table again
    Hbase,
    /// A script for cqlsh that makes the SQL tables in Cassandra
    Cql,
    /// An external table over the HBase table, and views that pivot it on Hive or Spark
    Hive,
}

pub fn run(args: &ExportArgs, printer: &mut Printer) -> Result<()> {
    let out = &args.out;
    let cannot = |why: io::Error| Failure::cannot("write", out, why);
    let staging = match (out == Path::new("-"), args.to) {
        (true, Form::Sqlite | Form::Csv) => {
            return Err(
                Failure::new("Only a script can go to standard output.").hint("Give --out a path.")
            );
        }
        (true, _) => None,
        (false, Form::Csv) if out.is_dir() => Some(staging_in(out).map_err(cannot)?),
        (false, _) => {
            check_free(out, args.force && args.to != Form::Csv)?;
            Some(staging_in(out.parent().unwrap_or(out)).map_err(cannot)?)
        }
    };
    let spool =
        staging.as_ref().map(|staging| Spool::in_folder(staging.path())).unwrap_or_default();
    let need = if args.to == Form::Hive {
        Need::Queries(args.data.sample)
    } else {
        Need::Everything(spool)
    };
    let mut host = data::open_for(need, &args.data, printer)?;
    let tables = data::chosen_tables(&host, &args.data);
    if tables.is_empty() {
        return Err(Failure::new(format!("{} has no tables.", args.data.source)));
    }
    let mut export =
        |to: Export<'_>| host.call(|database| database.export(&tables, to, !args.skip_cells));
    let Some(staging) = staging else { return Ok(export(script(args.to, printer)).map(drop)?) };

    let mut files = Files { folder: staging.path(), names: Vec::new(), open: None };
    let staged = staging.path().join("export");
    let written = match args.to {
        Form::Csv => export(Export::Csv(&mut files))?,
        Form::Sqlite => {
            let failed = |why| Failure::cannot("write", out, why);
            let connection =
                Connection::open(std::path::absolute(&staged).map_err(cannot)?).map_err(failed)?;
            // A half-written file is thrown away, so there is nothing for a journal to protect.
            connection
                .execute_batch("PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536")
                .map_err(failed)?;
            let written = export(Export::Sqlite(&connection))?;
            connection.close().map_err(|(_, why)| failed(why)).map(|()| written)?
        }
        form => export(script(form, files.create("export").map_err(cannot)?))?,
    };
    files.close().map_err(cannot)?;

    let mut moves = vec![(staged, out.clone())];
    if args.to == Form::Csv {
        moves =
            files.names.iter().map(|name| (staging.path().join(name), out.join(name))).collect();
        fs::create_dir_all(out).map_err(cannot)?;
    }
    moves.iter().try_for_each(|(_, to)| check_free(to, args.force))?;
    moves.iter().try_for_each(|(from, to)| fs::rename(from, to)).map_err(cannot)?;
    printer.text(&format!("Wrote {written} to {}.\n", printable(&out.to_string_lossy())));
    Ok(())
}

fn script(form: Form, out: &mut dyn Write) -> Export<'_> {
    match form {
        Form::Cql => Export::Cql(out),
        Form::Hive => Export::Hive(out),
        _ => Export::Hbase(out),
    }
}

fn staging_in(folder: &Path) -> io::Result<TempDir> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    // Without this, the reason would name the folder that could not be made.
    fs::metadata(folder)?;
    TempDir::with_prefix_in(".colfam-export-", folder)
}

/// Only a plain file is ever replaced, and never a folder or a device.
fn check_free(path: &Path, may_replace: bool) -> Result<()> {
    let taken = Failure::cannot("write", path, "it already exists");
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() => Err(taken.hint("Choose another name.")),
        Ok(_) if !may_replace => Err(taken.hint("Choose another name, or add --force.")),
        _ => Ok(()),
    }
}

struct Files<'a> {
    folder: &'a Path,
    names: Vec<String>,
    open: Option<BufWriter<File>>,
}

impl Files<'_> {
    fn close(&mut self) -> io::Result<()> {
        self.open.take().map_or(Ok(()), |file| file.into_inner()?.sync_all())
    }
}

impl Folder for Files<'_> {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        self.close()?;
        self.names.push(name.to_string());
        let file = File::create_new(self.folder.join(name))?;
        Ok(self.open.insert(BufWriter::with_capacity(1 << 16, file)))
    }
}
