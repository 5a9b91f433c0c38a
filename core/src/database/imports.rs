//! The typed calls that load a whole table.

use std::sync::Arc;

use super::Database;
use crate::model::names;
use crate::text::parse_count;
use crate::transfer::keyspaces::Sample;
use crate::transfer::{self, Destination, ImportOptions, Imported, Loaded, census, live};
use crate::{Error, LiveTable, Result, Spill};

impl Database {
    /// Says where a long import may put what it has finished. Without this, it stays in memory.
    pub fn set_spill(&mut self, spill: Spill) {
        self.session.spill = spill;
    }

    /// Imports a file in any [`ImportFormat`](crate::ImportFormat) as a table named after `file`.
    pub fn import_file(
        &mut self,
        file: &str,
        contents: &[u8],
        options: &ImportOptions,
    ) -> Result<Imported> {
        let name = transfer::table_name_of(file);
        self.import(&name, options, |into| transfer::load(into, file, contents, options))
    }

    /// Loads a built-in sample: `census`, or `census:100000` for that many people. Cassandra has
    /// `blog` and `game`, which count posts and players.
    pub fn load_sample(&mut self, sample: &str, options: &ImportOptions) -> Result<Imported> {
        let (name, rows) =
            sample.split_once(':').map_or((sample, None), |(name, rows)| (name, Some(rows)));
        let keyspace = Sample::named(name);
        if keyspace.is_none() && !name.eq_ignore_ascii_case("census") {
            return Err(Error::invalid(format!("There is no sample called {name}."))
                .hint("Try sample:census:100000, sample:blog or sample:game."));
        }
        let not_a_count = |rows| {
            Error::invalid(format!("'{rows}' is not a number of rows."))
                .hint("Try sample:census:100000.")
        };
        let rows =
            rows.map(|rows| parse_count(rows).ok_or_else(|| not_a_count(rows))).transpose()?;
        if let Some(keyspace) = keyspace {
            return self.load_keyspace(&keyspace, rows, options);
        }
        let people = rows.unwrap_or(census::DEFAULT_PEOPLE);
        self.import(census::TABLE, options, |into| census::load(into, people))
    }

    /// Copies a table from a server, with every version.
    pub fn import_live(
        &mut self,
        table: &dyn LiveTable,
        options: &ImportOptions,
    ) -> Result<Imported> {
        self.import_as_named(table.name(), options, |into| live::copy(into, table))
    }

    /// Lets discovery and SQL see a table on a server, and gives the name that it has here.
    ///
    /// Only a sample is copied. Queries and audits read the server, but everything else would see
    /// just the sample, so this is for a database that does nothing else and is not stored.
    pub fn attach(&mut self, table: Arc<dyn LiveTable>, options: &ImportOptions) -> Result<String> {
        if self.has_host {
            return Err(Error::invalid(
                "A stored database cannot hold a table that is on a server.",
            ));
        }
        let (rows, mut is_whole) = (self.catalog.sample_rows, false);
        let imported = self.import_as_named(table.name(), options, |into| {
            live::sample(into, table.as_ref(), rows).map(|(loaded, whole)| {
                is_whole = whole;
                loaded
            })
        })?;
        self.catalog.attach(&imported.table, table, is_whole);
        Ok(imported.table)
    }

    /// A server's table brings its namespace with it.
    fn import_as_named(
        &mut self,
        name: &str,
        options: &ImportOptions,
        load: impl FnOnce(&mut Destination<'_>) -> Result<Loaded>,
    ) -> Result<Imported> {
        if options.table.is_some() || self.cluster.check_namespace_of(name).is_ok() {
            return self.import(name, options, load);
        }
        let (namespace, _) = names::split_table(name);
        self.cluster.create_namespace(namespace, Default::default())?;
        self.import(name, options, load).inspect_err(|_| _ = self.cluster.drop_namespace(namespace))
    }

    fn import(
        &mut self,
        default_name: &str,
        options: &ImportOptions,
        load: impl FnOnce(&mut Destination<'_>) -> Result<Loaded>,
    ) -> Result<Imported> {
        let Loaded { table, rows, headers, notes } = load(&mut Destination {
            cluster: &mut self.cluster,
            spill: self.session.spill.clone(),
            table: options.table.as_deref().unwrap_or(default_name).to_string(),
            may_replace: options.replace,
        })?;
        let imported = Imported {
            table: table.name().to_string(),
            rows,
            cells: table
                .stores()
                .flat_map(|store| store.files())
                .map(|file| file.summary.cells)
                .sum(),
            families: table
                .schema
                .declared_order()
                .map(|family| table.schema.families[family].name.clone())
                .collect(),
            notes,
            keyspace: None,
        };
        self.cluster.clock.last_stamp = self.cluster.clock.next_stamp();
        self.cluster.install(table);
        self.catalog.set_headers(&imported.table, headers);
        self.session.table = Some(imported.table.clone());
        self.commit();
        Ok(imported)
    }
}
