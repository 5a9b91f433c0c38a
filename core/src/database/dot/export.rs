//! `.export`: builds a file in memory, for the host to save or to offer as a download.

use std::io::{self, Write};

use colfam_protocol::format::bytes;
use colfam_protocol::{Reply, SavedFile};

use super::words::Words;
use crate::relational::sql;
use crate::transfer::export::{SafeNames, unwritable, zip};
use crate::{Database, Export, Folder, Result};

#[derive(Clone, Copy)]
enum Form {
    Sqlite,
    Csv,
    Hbase,
    Cql,
    Hive,
    Mapping,
}

/// Each with its extension and its name.
const FORMS: [((Form, &str), &str); 6] = [
    ((Form::Sqlite, "sqlite"), "sqlite"),
    ((Form::Csv, "zip"), "csv"),
    ((Form::Hbase, "hbase"), "hbase"),
    ((Form::Cql, "cql"), "cql"),
    ((Form::Hive, "hql"), "hive"),
    ((Form::Mapping, "toml"), "mapping"),
];

impl Database {
    pub(super) fn dot_export(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let (form, extension) = words.required("a form")?.choice("form", &FORMS)?;
        let with_cells = !words.flag("skip_cells");
        let tables = [self.mapped_table(words.optional())?];
        words.finish()?;
        let mut export = |to: Export<'_>| self.export(&tables, to, with_cells);
        let mut file = Vec::new();
        let written = match form {
            Form::Hbase => export(Export::Hbase(&mut file))?,
            Form::Cql => export(Export::Cql(&mut file))?,
            Form::Hive => export(Export::Hive(&mut file))?,
            Form::Sqlite => {
                let mut connection = sql::in_memory().map_err(unwritable)?;
                let written = export(Export::Sqlite(&connection))?;
                file = connection.serialize(rusqlite::MAIN_DB).map_err(unwritable)?.to_vec();
                written
            }
            Form::Csv => {
                let mut files = Files::default();
                let written = export(Export::Csv(&mut files))?;
                file = zip::archive(files.0)?;
                written
            }
            Form::Mapping => {
                file = self.mapping_file(&tables)?.into();
                "the mapping".to_string()
            }
        };
        let name = format!("{}.{extension}", SafeNames::for_files().grant(&tables[0]));
        reply.text = format!("Wrote {written} to {name} ({}).\n", bytes(file.len() as u64));
        reply.saves.push(SavedFile { name, bytes: file });
        Ok(())
    }
}

#[derive(Default)]
struct Files(Vec<(String, Vec<u8>)>);

impl Folder for Files {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        let place = self.0.len();
        self.0.push((name.to_string(), Vec::new()));
        Ok(&mut self.0[place].1)
    }
}
