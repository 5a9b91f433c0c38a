//! All the tables of one database, and the operations on whole tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use colfam_protocol::Cost;
use colfam_protocol::picture::{Batch, Event};
use serde::{Deserialize, Serialize};

use super::namespace::Namespaces;
use super::{Defaults, MAX_SERVERS, Policies, Rules, Schema, Table, split};
use crate::model::{Clock, Timestamp, names};
use crate::storage::{Activity, Journal, Recovered, Rewrite, SavedStore, Trace, activity};
use crate::{Error, Result, Watcher};

/// With this many files in a store, HBase holds up writes until it has merged some.
const BLOCKING_FILES: usize = 16;
/// Every manifest lists them all.
const MOST_REGIONS: usize = 10_000;

/// An operation that can fail works on a snapshot of its table and installs it at the end, so a
/// failure changes nothing.
#[derive(Default)]
pub struct Cluster {
    pub(super) tables: BTreeMap<String, Arc<Table>>,
    pub(super) namespaces: Namespaces,
    pub journal: Journal,
    pub clock: Clock,
    pub watcher: Watcher,
    pub defaults: Defaults,
    pub policies: Policies,
    /// How far the clock runs ahead of the host's. It is stored, so that a restart cannot bring
    /// expired cells back.
    pub clock_lead: i64,
    pub activity: Activity,
    /// Whether something has changed that only a manifest can record.
    pub is_dirty: bool,
    pub(super) last_revision: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedCluster {
    last_stamp: Timestamp,
    clock_lead: i64,
    defaults: Defaults,
    policies: Policies,
    namespaces: Namespaces,
    tables: Vec<Table<SavedStore>>,
}

impl Cluster {
    pub fn save(&self) -> SavedCluster {
        let tables = self.tables().map(|table| table.save()).collect();
        let namespaces = self.namespaces.clone();
        SavedCluster {
            last_stamp: self.clock.last_stamp,
            clock_lead: self.clock_lead,
            defaults: self.defaults,
            policies: self.policies,
            namespaces,
            tables,
        }
    }

    /// Rebuilds the tables from their files, and their memstores from the log.
    pub fn restore(
        saved: SavedCluster,
        mut journal: Journal,
        recovered: &Recovered,
    ) -> Result<Cluster> {
        let restore = |table| Table::restore(table, recovered);
        let mut tables = saved.tables.iter().map(restore).collect::<Result<Vec<_>>>()?;
        let servers = saved.policies.servers;
        let mut regions = tables.iter().flat_map(|table| &table.regions);
        recovered.require(
            (1..=MAX_SERVERS).contains(&servers) && regions.all(|region| region.server <= servers),
            "a region is on no server",
        )?;
        let mut places = BTreeMap::new();
        for (t, table) in tables.iter().enumerate() {
            for (r, region) in table.regions.iter().enumerate() {
                places.extend(
                    region.stores.iter().enumerate().map(|(s, store)| (store.id, (t, r, s))),
                );
            }
        }
        let mut last_stamp = saved.last_stamp;
        let mut replayed = vec![Batch::default(); tables.len()];
        journal.replay(recovered, |sequence, record| {
            last_stamp = last_stamp.max(record.clock);
            let mut is_first_cell = true;
            // The log may still hold cells of stores that have since been dropped or split.
            for (store, cell) in &record.cells {
                let Some(&(t, r, s)) = places.get(store) else { continue };
                tables[t].is_untouched_sample = false;
                let store = &mut tables[t].regions[r].stores[s];
                if !store.has_flushed(sequence) {
                    store.insert(sequence, record.row, cell);
                    replayed[t].records += u64::from(std::mem::take(&mut is_first_cell));
                    activity::add_cell(&mut replayed[t], store.id);
                }
            }
        })?;

        let SavedCluster { clock_lead, defaults, policies, namespaces, .. } = saved;
        let clock = Clock { last_stamp, now: clock_lead };
        let mut cluster = Cluster {
            namespaces,
            journal,
            clock,
            clock_lead,
            defaults,
            policies,
            ..Cluster::default()
        };
        for (table, batch) in tables.iter().zip(replayed).filter(|(_, batch)| batch.records > 0) {
            cluster.activity.record(table.name(), [Event::Replayed(batch)]);
        }
        tables.into_iter().for_each(|table| cluster.install(table));
        cluster.is_dirty = false;
        Ok(cluster)
    }

    /// Sets the clock from the host's.
    pub fn set_time(&mut self, host_time: Timestamp) {
        self.clock.now = host_time.saturating_add(self.clock_lead);
    }

    pub fn host_time(&self) -> Timestamp {
        self.clock.now.saturating_sub(self.clock_lead)
    }

    /// In order of name.
    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.tables.values()
    }

    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        self.tables.get(name).ok_or_else(|| Error::NoSuchTable(name.to_string()))
    }

    pub fn enabled_table(&self, name: &str) -> Result<&Arc<Table>> {
        let table = self.table(name)?;
        if table.enabled { Ok(table) } else { Err(Error::TableDisabled(name.to_string())) }
    }

    /// Adds a table, or replaces the one of the same name.
    pub fn install(&mut self, mut table: Table) {
        if table.regions.iter().any(|region| !region.is_assigned()) {
            self.activity.forget(table.name());
            self.assign(&mut table);
        }
        self.note_change();
        table.revision = self.last_revision;
        self.tables.insert(table.name().to_string(), Arc::new(table));
    }

    /// For a change that only a manifest can record.
    pub(super) fn note_change(&mut self) {
        self.last_revision += 1;
        self.is_dirty = true;
    }

    pub fn create(&mut self, schema: Schema, mut splits: Vec<Vec<u8>>) -> Result<()> {
        if self.tables.contains_key(&schema.name) {
            return Err(Error::TableExists(schema.name));
        }
        self.check_namespace_of(&schema.name)?;
        split::check_room(&schema, splits.len() + 1)?;
        let regions: usize = self.tables().map(|table| table.regions.len()).sum();
        if regions + splits.len() >= MOST_REGIONS {
            let most = colfam_protocol::format::number(MOST_REGIONS as u64);
            return Err(Error::invalid(format!("All tables together may have {most} regions."))
                .hint("Drop a table first."));
        }
        splits.sort();
        if splits.first().is_some_and(Vec::is_empty) {
            return Err(Error::invalid("Empty split key must not be passed in the split keys."));
        }
        splits.iter().try_for_each(|key| names::check_row_key(key))?;
        if let Some(pair) = splits.windows(2).find(|pair| pair[0] == pair[1]) {
            let key = crate::text::escape(&pair[0]);
            let message = format!("All split keys must be unique, found duplicate: {key}, {key}");
            return Err(Error::invalid(message));
        }
        let table = Table::new(schema, splits, &mut self.journal);
        self.install(table);
        Ok(())
    }

    pub fn set_enabled(&mut self, name: &str, enabled: bool) -> Result<()> {
        let table = self.table(name)?;
        if table.enabled == enabled {
            return Ok(());
        }
        let flush_size = self.flush_size(table);
        self.change(name, |table, work| {
            table.enabled = enabled;
            // Closing a region flushes it, and opening one looks for files to merge.
            if enabled { table.compact(None, flush_size, work) } else { table.flush(None, work) }
        })
    }

    pub fn drop_table(&mut self, name: &str) -> Result<()> {
        if self.table(name)?.enabled {
            return Err(Error::TableEnabled(name.to_string()));
        }
        self.tables.remove(name);
        self.activity.forget(name);
        self.note_change();
        Ok(())
    }

    /// Flushes one family, or all of them. As in HBase, a flush that was asked for starts no
    /// compaction, so files pile up until there are too many.
    pub fn flush(&mut self, name: &str, only: Option<&str>) -> Result<()> {
        let table = self.enabled_table(name)?;
        let only = only.map(|family| table.schema.family_index(family)).transpose()?;
        let flush_size = self.flush_size(table);
        self.change(name, |table, work| {
            table.flush(only, work)?;
            table.for_stores(only, |store, family| match store.files().count() {
                ..BLOCKING_FILES => Ok(()),
                _ => store.compact_some(family, flush_size, work),
            })
        })
    }

    /// Flushes a region that is full. Then files are merged if they have piled up, and the region
    /// is split if it has grown too large.
    pub(super) fn flush_region(&mut self, name: &str, region: usize) -> Result<()> {
        let rules = self.rules(self.table(name)?);
        self.change(name, |table, work| {
            let stores = &mut table.regions[region].stores;
            let sizes: Vec<u64> = stores.iter().map(|store| store.memtable().size()).collect();
            for index in rules.stores_to_flush(&sizes) {
                let (store, family) = (&mut stores[index], &table.schema.families[index]);
                if store.flush(family, work)? {
                    store.compact_some(family, rules.flush_size, work)?;
                }
            }
            table.split_overgrown(region..region + 1, rules, work)
        })
    }

    /// A minor compaction: merges the files that the policy picks, which may be none or all.
    pub fn compact(&mut self, name: &str, only: Option<&str>) -> Result<()> {
        let table = self.enabled_table(name)?;
        let only = only.map(|family| table.schema.family_index(family)).transpose()?;
        let rules = self.rules(table);
        self.change(name, |table, work| {
            table.compact(only, rules.flush_size, work)?;
            table.split_overgrown(0..table.regions.len(), rules, work)
        })
    }

    /// Merges each store's files into one. As in HBase, memstores are left as they are.
    pub fn major_compact(&mut self, name: &str, only: Option<&str>) -> Result<()> {
        let table = self.enabled_table(name)?;
        let only = only.map(|family| table.schema.family_index(family)).transpose()?;
        let rules = self.rules(table);
        self.change(name, |table, work| {
            table.for_stores(only, |store, family| store.compact_all(family, work))?;
            for region in table.regions.iter_mut().filter(|_| only.is_none()) {
                region.note_coverage(region.count_stored_rows()?);
            }
            table.split_overgrown(0..table.regions.len(), rules, work)
        })
    }

    /// Flushes every table, after which the log can go.
    pub fn flush_all(&mut self) -> Result<()> {
        let has_unflushed = |table: &&Arc<Table>| table.stores().any(|s| !s.memtable().is_empty());
        let names: Vec<String> =
            self.tables().filter(has_unflushed).map(|t| t.name().to_string()).collect();
        names.iter().try_for_each(|name| self.flush(name, None))
    }

    /// What a trace of reads from these tables comes to.
    pub fn cost<'a>(&self, trace: &Trace, tables: impl IntoIterator<Item = &'a str>) -> Cost {
        let mut cost = trace.cost();
        for table in tables.into_iter().filter_map(|name| self.tables.get(name)) {
            table.charge(trace, &mut cost);
        }
        cost
    }

    /// When a table's regions flush and split.
    pub fn rules(&self, table: &Table) -> Rules {
        Rules::of(&table.schema, self.policies, self.flush_size(table))
    }

    pub(super) fn flush_size(&self, table: &Table) -> u64 {
        table.schema.flush_size.unwrap_or(self.defaults.flush_size)
    }

    pub(super) fn change(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Table, &mut Rewrite<'_>) -> Result<()>,
    ) -> Result<()> {
        let changed = self.changed(name, change)?;
        self.adopt(changed);
        Ok(())
    }

    /// A changed copy of a table, and what was done to it. Nothing shows until it is adopted.
    pub(super) fn changed(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Table, &mut Rewrite<'_>) -> Result<()>,
    ) -> Result<(Table, Vec<Event>)> {
        let mut table = Table::clone(self.table(name)?);
        let (journal, watcher) = (&mut self.journal, &self.watcher);
        let mut work = Rewrite { journal, watcher, now: self.clock.now, events: Vec::new() };
        change(&mut table, &mut work)?;
        Ok((table, work.events))
    }

    pub(super) fn adopt(&mut self, (table, events): (Table, Vec<Event>)) {
        self.activity.record(table.name(), events);
        self.install(table);
    }
}
