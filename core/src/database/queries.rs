//! Runs SQL: maps the tables that a query mentions, and hands them to SQLite.

use std::io::Write;
use std::sync::Arc;

use colfam_protocol::format::count;
use colfam_protocol::syntax::plain_sql;
use colfam_protocol::{Cost, Reply};

use super::results::{self, Collector, Format};
use super::{Database, LastRead, Read};
use crate::hbase::RowSource;
use crate::locality::Layout;
use crate::relational::Value;
use crate::relational::sql::{Query, Role, Sink, SqlTable, Usage};
use crate::{Error, Result};

/// The result of a query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The columns' names.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<Value<'static>>>,
    /// What it took.
    pub summary: Summary,
}

/// What a query did, apart from its rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Rows returned.
    pub rows: u64,
    /// What was read.
    pub cost: Cost,
    /// Doubts about the types of the columns that were read.
    pub notes: Vec<String>,
}

impl Database {
    /// Runs a read-only SQL query over the tables' mappings.
    pub fn sql(&mut self, query: &str) -> Result<Answer> {
        let mut collector = Collector::default();
        let summary = self.query(query, &mut collector)?;
        Ok(Answer { columns: collector.columns, rows: collector.rows, summary })
    }

    /// Runs a query and writes its rows out. CSV and JSON are written as they are produced.
    pub fn write_sql(
        &mut self,
        query: &str,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<Summary> {
        let mut writer = results::writer(format, self.session.terminal, out);
        let summary = self.query(query, writer.as_mut())?;
        writer.finish().map(|()| summary)
    }

    pub(super) fn run_query(&mut self, query: &str, reply: &mut Reply) -> Result<()> {
        let mut out = Vec::new();
        let mut table = results::writer(Format::Table, self.session.terminal, &mut out);
        let mut sink = results::Kept { rows: &mut reply.rows, next: table.as_mut() };
        let Summary { rows, cost, notes } = self.query(query, &mut sink)?;
        table.finish()?;
        drop(table);
        reply.text = format!("{}({})\n", String::from_utf8_lossy(&out), count(rows, "row"));
        (reply.cost, reply.notes) = (cost, notes);
        Ok(())
    }

    fn query(&mut self, text: &str, sink: &mut dyn Sink) -> Result<Summary> {
        self.session.seed = self.session.seed.wrapping_add(1);
        let query = Query::new(plain_sql(text), self.cluster.clock.now, self.session.seed);
        let tables = self.tables_for(&query)?;
        let (Usage { rows, trace, tables: read, columns, .. }, on_ring) = self
            .run_on_both(&query, &tables, sink)
            .map_err(|error| self.add_hint(error, &query, &tables))?;

        let mut notes = Vec::new();
        for name in &read {
            let was_read =
                |table: &str, column| columns.get(table).is_some_and(|used| used.contains(&column));
            let mapped = self.catalog.mapped(&self.cluster, name)?;
            notes.extend(mapped.mapping.notes(&self.cluster.table(name)?.schema, was_read));
        }
        let mut cost = self.cluster.cost(&trace, read.iter().map(String::as_str));
        if !on_ring.families.is_empty() {
            cost += on_ring;
            return Ok(Summary { rows, cost, notes });
        }
        self.cluster.activity.begin();
        read.iter().for_each(|name| self.cluster.activity.note_read(name, &trace, None));
        if !read.is_empty() {
            self.session.table = self
                .session
                .table
                .take()
                .filter(|table| read.contains(table))
                .or(read.first().cloned());
            let tables = read.into_iter().collect();
            self.session.last_read =
                Some(LastRead { statement: text.to_string(), tables, read: Read::Sql(query) });
        }
        Ok(Summary { rows, cost, notes })
    }

    /// Runs a query again with some tables swapped for other layouts of them.
    pub(super) fn query_layouts(
        &mut self,
        query: &Query,
        layouts: &[Arc<Layout>],
        sink: &mut dyn Sink,
    ) -> Result<Usage> {
        let mut tables = self.tables_for(query)?;
        for table in &mut tables {
            if let Some(layout) =
                layouts.iter().find(|layout| layout.schema().name == table.source.schema().name)
            {
                table.source = Arc::clone(layout) as Arc<dyn RowSource>;
            }
        }
        query.run(tables, &self.cluster.watcher, sink)
    }

    /// The SQL tables that are worth listing, with empty child tables left out.
    pub(super) fn listed_tables(&mut self) -> Result<Vec<SqlTable>> {
        self.sql_tables(true, |_| false)
    }

    fn tables_for(&mut self, query: &Query) -> Result<Vec<SqlTable>> {
        self.sql_tables(query.reads_catalog(), |name| query.mentions(name))
    }

    pub(super) fn sql_tables(
        &mut self,
        all_listed: bool,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<SqlTable>> {
        let all = self.catalog.table_names(&self.cluster)?;
        let mut taken: Vec<String> =
            all.iter().flat_map(|(_, names)| names.all()).map(|n| n.to_ascii_lowercase()).collect();
        let mut tables = Vec::new();
        for (table, names) in all.into_iter().filter(|(table, _)| table.enabled) {
            let mut roles = vec![(names.main.clone(), Role::Main)];
            roles.extend(
                table
                    .schema
                    .declared_order()
                    .map(|family| (names.children[family].clone(), Role::Child(family))),
            );
            roles.push((names.cells.clone(), Role::Cells));
            // `order` is `order_` in SQL, but it also answers to its own name in quotes.
            let own_name = table.name().to_ascii_lowercase();
            if !all_listed && !taken.contains(&own_name) && !own_name.starts_with("sqlite_") {
                roles.push((table.name().to_string(), Role::Main));
                taken.push(own_name);
            }
            for (name, role) in roles.into_iter().filter(|(name, _)| all_listed || is_wanted(name))
            {
                let mapped = self.catalog.mapped_as(table, names.clone(), &self.cluster)?;
                if let (Role::Child(family), false) = (role, is_wanted(&name))
                    && mapped.live.is_none()
                    && !mapped.audit(table, &self.cluster)?.child_is_listed[family]
                {
                    continue;
                }
                tables.push(SqlTable {
                    name,
                    role,
                    source: Arc::clone(table) as _,
                    mapping: Arc::clone(&mapped.mapping),
                    live: mapped.live.clone(),
                });
            }
        }
        Ok(tables)
    }

    /// Helps with the two commonest mistakes: a table's name and a column's.
    fn add_hint(&self, error: Error, query: &Query, tables: &[SqlTable]) -> Error {
        let message = error.to_string();
        let name_after =
            |prefix| message.strip_prefix(prefix).and_then(|rest: &str| rest.rsplit('.').next());
        if let Some(typed) = name_after("no such table: ") {
            let all = self.catalog.table_names(&self.cluster).unwrap_or_default();
            let owner = all
                .iter()
                .find(|(_, names)| names.all().any(|name| name.eq_ignore_ascii_case(typed)));
            if let Some((table, _)) = owner.filter(|(table, _)| !table.enabled) {
                return Error::TableDisabled(table.name().to_string());
            }
            let mut names: Vec<&String> = all.iter().flat_map(|(_, names)| names.all()).collect();
            let on_ring =
                self.catalog.cassandra_names(&self.ring, &self.cluster).unwrap_or_default();
            names.extend(on_ring.iter().flat_map(|names| &names.listed));
            let error = error
                .hint("Load a table first, for example with .load sample:census")
                .suggest(typed, &names);
            return query.find(typed).into_iter().fold(error, Error::at);
        }
        let Some(typed) = name_after("no such column: ") else { return error };
        let mut columns: Vec<&str> =
            tables.iter().flat_map(SqlTable::columns).map(|(name, _)| name).collect();
        let on_ring = self.sheet_columns(|name| query.mentions(name));
        let suffix = format!("_{}", typed.to_lowercase());
        match columns.iter().find(|name| name.to_lowercase().ends_with(&suffix)) {
            Some(name) => error
                .hint(format!("Did you mean {name}? A column's name starts with its family's.")),
            None => {
                columns.extend(on_ring.iter().map(String::as_str));
                error.suggest(typed, &columns)
            }
        }
    }
}
