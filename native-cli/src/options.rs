//! The options that several commands share.

use std::path::PathBuf;

use clap::Args;
use colfam_core::Language;

pub const SOURCE: &str = "A data file (CSV, JSON, or what scan or cbt printed), a script, a \
    database folder, sample:census|blog|game[:ROWS], http[s]://GATEWAY/TABLE, or - for standard \
    input";

#[derive(Args, Default)]
pub struct SessionArgs {
    /// Keep the data in this folder
    #[arg(long, value_name = "DIR")]
    pub db: Option<PathBuf>,
    /// hbase, cql, cli or sql [default: by a script's extension, or else hbase]
    #[arg(long, value_name = "L")]
    pub lang: Option<Language>,
}

/// Data to look at without changing it.
#[derive(Args)]
pub struct DataArgs {
    #[arg(help = SOURCE)]
    pub source: String,
    /// Use the mapping in this file
    #[arg(long, value_name = "MAP.toml")]
    pub map: Option<PathBuf>,
    /// Rows for discovery to sample [default: 1000]
    #[arg(long, alias = "sample-rows", value_name = "ROWS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub sample: Option<u64>,
    #[command(flatten)]
    pub load: LoadArgs,
}

#[derive(Args, Default)]
pub struct LoadArgs {
    /// The table's name [default: the file's]
    #[arg(long, value_name = "T", help_heading = "Reading a file")]
    pub table: Option<String>,
    /// The column of row keys [default: id or else the first, if it is unique and never empty]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading a file")]
    pub key: Option<String>,
    /// For a file with no header, its columns as ImportTsv takes them: HBASE_ROW_KEY,d:a,d:b
    #[arg(long, value_name = "LIST", help_heading = "Reading a file")]
    pub columns: Option<String>,
    /// What kind of file it is [default: found from the file]
    #[arg(long, value_name = "FORMAT", help_heading = "Reading a file")]
    #[arg(value_parser = ["csv", "cells", "json", "rest", "scan", "cbt"], ignore_case = true)]
    pub from: Option<String>,
    /// The character between fields, or "tab" [default: found from the file]
    #[arg(long, value_name = "CHAR", help_heading = "Reading a file")]
    pub separator: Option<String>,
    /// The file's encoding, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME", help_heading = "Reading a file")]
    pub encoding: Option<String>,
    /// Throw away an existing table of the same name
    #[arg(long, help_heading = "Reading a file")]
    pub replace: bool,
}
