//! Opens whatever the user named as a SOURCE.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use colfam_core::protocol::syntax::quote_argument;
use colfam_core::{Bytes, ImportFormat, ImportOptions, Language};

use crate::failure::{Failure, Result};
use crate::gateway::Gateway;
use crate::host::{Answered, Host};
use crate::options::LoadArgs;
use crate::printer::{Printer, Style};
use crate::script::{self, Runner};
use crate::spool::Spool;

/// How much of a table on a server a command needs.
pub enum Need {
    /// A sample of this many rows, and then whatever each query asks for.
    Queries(Option<u64>),
    /// A copy, which may be kept in the spool if there is no database folder.
    Everything(Spool),
}

/// A host with the source's data in it, and the sentence that says what was loaded, if a file was.
pub fn open(
    source: &str,
    db: Option<&Path>,
    load: &LoadArgs,
    printer: &mut Printer,
) -> Result<(Host, String)> {
    open_for(Need::Everything(Spool::default()), source, db, load, printer)
}

pub fn open_for(
    need: Need,
    source: &str,
    db: Option<&Path>,
    load: &LoadArgs,
    printer: &mut Printer,
) -> Result<(Host, String)> {
    let open_host = |terminal| {
        let host = Host::open(db, terminal)?;
        Ok::<_, Failure>(match &need {
            Need::Everything(spool) if db.is_none() => host.spooling(spool.clone()),
            _ => host,
        })
    };
    let path = Path::new(source);
    if path.is_dir() {
        if db.is_some() {
            return Err(Failure::new(format!(
                "{source} is a folder, and cannot be loaded into another."
            ))
            .hint(format!("To work on it, give it as --db {source}.")));
        }
        return Ok((Host::open_copy(path, printer.terminal())?, String::new()));
    }
    if is_address(source) {
        let gateway = Gateway::connect(source)?;
        return read_gateway(gateway, open_host(printer.terminal())?, &need, load);
    }
    // The source is opened first, so that a mistyped name leaves no empty database behind.
    let input = if source.starts_with("sample:") { Box::new(io::empty()) } else { reader(source)? };
    let mut host = open_host(printer.terminal())?;
    let contents = host.spool.read_all(input).map_err(|why| Failure::cannot("read", path, why))?;

    let is_data = load.from.is_some() || load.columns.is_some();
    if let Some(language) = ImportFormat::script_language(source, &contents).filter(|_| !is_data) {
        host.database.set_language(language);
        let mut runner =
            Runner { host: &mut host, printer, style: Style::Quiet, name: Some(source) };
        _ = runner.run(&script::decode(path, &contents)?)?;
        host.database.set_language(Language::default());
        return Ok((host, String::new()));
    }
    host.submit_with(&load_statement(source, load), 0, Some(contents))?;
    host.sync()?;
    let mut loaded = String::new();
    for Answered { reply, .. } in host.take_ready() {
        if let Some(mut error) = reply.error {
            error.message = format!("{source}: {}", error.message);
            return Err(Failure(error));
        }
        reply.notes.iter().for_each(|note| printer.note(note));
        loaded += &reply.text;
    }
    Ok((host, loaded))
}

pub fn is_address(source: &str) -> bool {
    source.contains("://")
}

fn read_gateway(
    gateway: Gateway,
    mut host: Host,
    need: &Need,
    load: &LoadArgs,
) -> Result<(Host, String)> {
    let LoadArgs { table, key, columns, from, separator, encoding, replace } = load;
    if [key, columns, from, separator, encoding].iter().any(|option| option.is_some()) {
        return Err(Failure::new(
            "A table on a server is not a file, and takes none of a file's options.",
        )
        .hint("Give only --table and --replace."));
    }
    let mut options = ImportOptions::default();
    (options.table, options.replace) = (table.clone(), *replace);
    if let Need::Queries(sample) = need {
        if let Some(error) = sample.and_then(|rows| host.database.execute(&set_sample(rows)).error)
        {
            return Err(Failure(error));
        }
        host.call(|database| database.attach(Arc::new(gateway), &options))?;
        return Ok((host, String::new()));
    }
    let imported = host.call(|database| database.import_live(&gateway, &options))?;
    host.store()?;
    Ok((host, imported.sentence() + "\n"))
}

pub fn set_sample(rows: u64) -> String {
    format!(".set sample_rows {rows}")
}

pub fn read(name: &str) -> Result<Bytes> {
    let contents = Spool::default().read_all(reader(name)?);
    contents.map_err(|why| Failure::cannot("read", name.as_ref(), why))
}

fn reader(name: &str) -> Result<Box<dyn Read>> {
    if name == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(name).map_err(|why| Failure::cannot("read", name.as_ref(), why))?))
}

fn load_statement(source: &str, load: &LoadArgs) -> String {
    let mut statement = format!(".load {}", quote_argument(source));
    let options = [
        ("table", &load.table),
        ("from", &load.from),
        ("key", &load.key),
        ("columns", &load.columns),
        ("separator", &load.separator),
        ("encoding", &load.encoding),
    ];
    for (option, value) in options {
        statement.extend(value.iter().map(|value| format!(" {option}={}", quote_argument(value))));
    }
    statement + if load.replace { " replace" } else { "" }
}
