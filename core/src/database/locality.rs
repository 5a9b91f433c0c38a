//! Runs the last query again on other layouts of its tables.

use std::sync::Arc;

use colfam_protocol::picture::LocalityPicture;

use super::{Database, Read};
use crate::hbase::Scanner;
use crate::locality::{self, Grouping, Layout, Members, Trial};
use crate::storage::Trace;
use crate::{Error, Result};

impl Database {
    /// Encodes the table several ways and, if the last query read it, runs that on each.
    pub(super) fn locality(&mut self, name: &str) -> Result<LocalityPicture> {
        let regrouping = self.regrouping(name)?;
        let last = self.session.last_read.clone();
        if let Some(last) = last.filter(|last| last.tables.iter().any(|table| table == name)) {
            match self.trials(&last.tables, Some(&last.read), regrouping.is_changed) {
                Err(error) if is_outdated(&error) => {}
                trials => return Ok(locality::picture(&trials?, Some(last.statement), regrouping)),
            }
        }
        let trials = self.trials(&[name.to_string()], None, regrouping.is_changed)?;
        Ok(locality::picture(&trials, None, regrouping))
    }

    fn trials(
        &mut self,
        tables: &[String],
        read: Option<&Read>,
        regroups: bool,
    ) -> Result<Vec<Trial>> {
        self.layouts.keep_only(tables);
        let trial = |_| Trial { layouts: Vec::new(), trace: Trace::default() };
        let mut trials: Vec<Trial> = (0..3 + usize::from(regroups)).map(trial).collect();
        for name in tables {
            let mapped = self.catalog.mapped(&self.cluster, name)?;
            let table = self.cluster.table(name)?;
            let schema = &table.schema;
            let groupings = [
                Grouping::rows(schema),
                Grouping::families(schema),
                Grouping::columns(schema, &mapped.mapping),
                Members::of(schema, &mapped.mapping).grouping(&self.moves(name)),
            ];
            for (trial, grouping) in trials.iter_mut().zip(groupings) {
                trial.layouts.push(self.layouts.get(&self.cluster, table, grouping)?);
            }
        }
        if let Some(read) = read {
            for trial in &mut trials {
                trial.trace = self.read_layouts(read, &trial.layouts)?;
            }
        }
        Ok(trials)
    }

    pub(super) fn read_layouts(&mut self, read: &Read, layouts: &[Arc<Layout>]) -> Result<Trace> {
        match read {
            Read::Scan(scan) => {
                let mut scanner = Scanner::new(layouts[0].as_ref(), scan, self.cluster.clock.now)?;
                let mut rows = 0;
                while scanner.next_borrowed()?.is_some() {
                    rows += 1;
                    self.cluster.watcher.tick("Scanning", rows, 0)?;
                }
                Ok(scanner.trace().clone())
            }
            #[cfg(feature = "sql")]
            Read::Sql(query) => {
                Ok(self.query_layouts(query, layouts, &mut super::results::Discard)?.trace)
            }
        }
    }
}

/// Whether a query failed because its tables or their mapping have changed since it was run.
pub(super) fn is_outdated(error: &Error) -> bool {
    matches!(
        error,
        Error::Invalid(_)
            | Error::NoSuchTable(_)
            | Error::NoSuchFamily { .. }
            | Error::TableDisabled(_)
    )
}
