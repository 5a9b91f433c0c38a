//! Discovery, overrides and the pivot, when a table is one of Cassandra's.

use std::sync::Arc;

use colfam_protocol::picture::{Audit, PivotPicture};

use super::Database;
use crate::Result;
use crate::cassandra::schema::Table;
use crate::relational::Override;
use crate::relational::cassandra::{Projection, Sheet, peek};
use crate::views::{self, draw};

impl Database {
    /// The names of Cassandra's tables and column families, each as `keyspace.table`.
    pub fn cassandra_tables(&self) -> Vec<String> {
        self.ring.tables().map(|table| table.full_name()).collect()
    }

    /// The table of this name, unless HBase has one.
    pub(in crate::database) fn cassandra_named(&self, name: &str) -> Option<Arc<Table>> {
        self.cassandra_table(name).ok().filter(|_| self.cluster.table(name).is_err())
    }

    pub(in crate::database) fn projection(&self, table: &Table) -> Result<Projection> {
        self.catalog.projection(table, &self.ring, &self.cluster)
    }

    pub(in crate::database) fn audit_cassandra(&self, table: &Table) -> Result<Audit> {
        let mut read = peek(&self.ring, table, &self.cluster);
        Ok(self.projection(table)?.fill(&mut read, |_| 0)?.1)
    }

    /// Makes all the changes, to either system's tables, or none.
    pub(in crate::database) fn change_mappings(
        &mut self,
        changes: &[(String, Vec<Override>)],
    ) -> Result<()> {
        let (before, mut hbase) = (self.catalog.column_families.clone(), Vec::new());
        let outcome = changes.iter().try_for_each(|change| match self.cassandra_named(&change.0) {
            Some(table) => self.catalog.change_family(&table, &change.1, &self.ring, &self.cluster),
            None => {
                hbase.push(change.clone());
                Ok(())
            }
        });
        let outcome = outcome.and_then(|()| self.catalog.change(&self.cluster, &hbase));
        outcome.inspect_err(|_| self.catalog.column_families = before)
    }

    /// Nothing for a CQL table, whose pivot is the table itself beside its wide rows.
    pub(in crate::database) fn family_pivot(
        &self,
        table: &Table,
        from: &[u8],
    ) -> Result<Option<PivotPicture>> {
        let mut read = peek(&self.ring, table, &self.cluster);
        let pivot = self.projection(table)?.pivot;
        pivot.map(|pivot| views::family_pivot(&pivot, &mut read, from)).transpose()
    }

    /// A table's SQL tables that are worth listing, with no rows.
    pub(in crate::database) fn listed_sheets(&self, projection: &Projection) -> Result<Vec<Sheet>> {
        if projection.sheets.iter().all(Sheet::is_listed) {
            return Ok(projection.sheets.clone());
        }
        let mut read = peek(&self.ring, &projection.table, &self.cluster);
        let listed = projection.fill(&mut read, |_| 1)?.0.into_iter().filter(Sheet::is_listed);
        Ok(listed.map(|sheet| Sheet { rows: Vec::new(), ..sheet }).collect())
    }

    /// A line for each of those.
    pub(in crate::database) fn describe_sheets(&self, table: &Table) -> Result<String> {
        let line =
            |sheet: &Sheet| draw::sql_table(&sheet.name, &sheet.columns, self.session.terminal);
        Ok(self.listed_sheets(&self.projection(table)?)?.iter().map(line).collect())
    }
}
