//! Reads Cassandra's tables for SQL and for exports.
//!
//! Cassandra has no joins, so a client that wants one reads each table whole and joins them itself.
//! That is done here too: through the coordinator, at the shell's consistency level.

use colfam_protocol::Cost;

use super::Database;
use crate::cassandra::Reading;
use crate::cassandra::scan::Query as Scan;
use crate::relational::cassandra::{Projection, Sheet, SheetKind, SqlNames};
use crate::relational::sql::{Query, Sink, SqlTable, Usage};
use crate::{Error, Result};

/// The sheets that a query has been given so far, and what reading them took.
#[derive(Default)]
struct Fetched {
    sheets: Vec<Sheet>,
    reading: Reading,
}

impl Database {
    /// Runs a query on HBase's tables and Cassandra's. The cost is that of Cassandra's alone.
    pub(in crate::database) fn run_on_both(
        &mut self,
        query: &Query,
        tables: &[SqlTable],
        sink: &mut dyn Sink,
    ) -> Result<(Usage, Cost)> {
        let mut unread = self.catalog.cassandra_names(&self.ring, &self.cluster)?;
        let mut fetched = Fetched::default();
        if query.reads_catalog() || query.contains("table_info") {
            for names in std::mem::take(&mut unread) {
                let is_mentioned = names.all().any(|(_, name)| query.mentions(name));
                let projection = self.catalog.project(&names, &self.ring, &self.cluster)?;
                if is_mentioned {
                    self.fetch(&names, query, &mut fetched)?;
                }
                let listed = self.listed_sheets(&projection)?.into_iter();
                fetched.sheets.extend(listed.filter(|sheet| !query.mentions(&sheet.name)));
            }
        }
        // A word in a query may be a column's name and a table's too, so SQLite is left to say
        // which tables it lacks. It does that before it gives any row.
        loop {
            let outcome =
                query.run_beside(tables.to_vec(), &fetched.sheets, &self.cluster.watcher, sink);
            let message = outcome.as_ref().err().map(Error::to_string).unwrap_or_default();
            let missing = message.strip_prefix("no such table: ").unwrap_or_default();
            let missing = missing.strip_prefix("main.").unwrap_or(missing);
            let owns = |it: &SqlNames| it.all().any(|(_, name)| name.eq_ignore_ascii_case(missing));
            match unread.iter().position(owns) {
                Some(place) => self.fetch(&unread.swap_remove(place), query, &mut fetched)?,
                None => return Ok((outcome?, self.cost_of(&fetched.reading))),
            }
        }
    }

    /// The names of the columns in some of the sheets.
    pub(in crate::database) fn sheet_columns(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut columns = Vec::new();
        for names in self.catalog.cassandra_names(&self.ring, &self.cluster).unwrap_or_default() {
            for (place, _) in names.all().filter(|(_, name)| is_wanted(name)) {
                let projection = self.catalog.project(&names, &self.ring, &self.cluster);
                let own = projection.iter().flat_map(|it| &it.sheets[place].columns);
                columns.extend(own.map(|(name, _)| name.clone()));
            }
        }
        columns
    }

    /// Reads a table once, for all of its sheets that a query mentions.
    fn fetch(&mut self, names: &SqlNames, query: &Query, fetched: &mut Fetched) -> Result<()> {
        let wanted: Vec<_> = names.all().filter(|(_, name)| query.mentions(name)).collect();
        let projection = self.catalog.project(names, &self.ring, &self.cluster)?;
        let is_wanted = |sheet: usize| wanted.iter().any(|&(place, _)| place == sheet);
        let mut sheets = self.read_sheets(&projection, is_wanted, &mut fetched.reading)?;
        for (number, &(place, name)) in wanted.iter().enumerate() {
            let is_last = wanted[number + 1..].iter().all(|&(other, _)| other != place);
            let sheet = &mut sheets[place];
            let rows = if is_last { std::mem::take(&mut sheet.rows) } else { sheet.rows.clone() };
            fetched.sheets.push(Sheet { name: name.clone(), rows, ..sheet.clone() });
        }
        Ok(())
    }

    /// The sheets that an export of a table has, with their rows.
    pub(in crate::database) fn sheets_to_export(
        &mut self,
        name: &str,
        with_cells: bool,
    ) -> Result<Vec<Sheet>> {
        let projection = self.projection(&*self.cassandra_table(name)?)?;
        let is_wanted = |sheet: &Sheet| with_cells || sheet.kind != SheetKind::Cells;
        let wants = |place: usize| is_wanted(&projection.sheets[place]);
        let sheets = self.read_sheets(&projection, wants, &mut Reading::default())?;
        Ok(sheets.into_iter().filter(|sheet| is_wanted(sheet) && sheet.is_listed()).collect())
    }

    fn read_sheets(
        &mut self,
        projection: &Projection,
        is_wanted: impl Fn(usize) -> bool,
        reading: &mut Reading,
    ) -> Result<Vec<Sheet>> {
        self.check_running()?;
        if reading.tables.is_empty() {
            self.ring.network.turn_page();
            self.cluster.activity.begin();
        }
        let (scan, room) =
            (Scan::all(&projection.table), |sheet| if is_wanted(sheet) { usize::MAX } else { 0 });
        let outcome = self.with_cassandra(|cassandra| {
            std::mem::swap(&mut cassandra.reading, reading);
            let outcome = projection.fill(&mut |visit| cassandra.scan(&scan, visit), room);
            std::mem::swap(&mut cassandra.reading, reading);
            outcome
        });
        // A read may have repaired a replica.
        self.commit();
        self.session.next_levels = Default::default();
        self.follow_ring();
        let advise = |error: Error| match self.ring.advice(&error) {
            Some(advice) => error.hint(advice),
            None => error,
        };
        outcome.map(|(sheets, _)| sheets).map_err(advise)
    }
}
