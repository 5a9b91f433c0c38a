//! Loads one of Cassandra's samples, all of it or none.

use super::Database;
use crate::transfer::keyspaces::Sample;
use crate::{Error, ImportOptions, Imported, Result};

impl Database {
    pub(in crate::database) fn load_keyspace(
        &mut self,
        sample: &Sample,
        rows: Option<u64>,
        options: &ImportOptions,
    ) -> Result<Imported> {
        if options.table.is_some() {
            return Err(Error::invalid(format!(
                "The tables of {} have names already.",
                sample.name
            )));
        }
        self.check_running().and_then(|()| self.ring.check_all_reachable())?;
        let rows = sample.check(&self.ring, rows, options.replace)?;
        let mut imported = Err(Error::Cancelled);
        self.atomically(|database| {
            imported = database.with_cassandra(|cassandra| sample.load(cassandra, rows));
            imported.clone().map(drop)
        })?;
        self.commit();
        self.session.client.keyspace = Some(sample.name.to_string());
        self.session.table = imported.as_ref().ok().map(|imported| imported.table.clone());
        imported
    }
}
