//! A table: a schema, and regions that between them cover every key.

use colfam_protocol::Cost;
use serde::{Deserialize, Serialize};

use super::{Region, Schema};
use crate::Result;
use crate::model::{Family, KeyRange, Timestamp};
use crate::storage::{Journal, Recovered, Rewrite, SavedStore, Store, Trace};

/// `S` is a live store, or a saved one in the manifest. Cloning gives a cheap snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<S = Store> {
    pub schema: Schema,
    pub enabled: bool,
    /// In key order. The first starts at the empty key, and each ends where the next starts.
    pub regions: Vec<Region<S>>,
    /// Whether the table is sample data that nobody has written to, and so is safe to replace.
    pub is_untouched_sample: bool,
    /// Whether any cell was written with a time to live of its own.
    pub has_expiring_cells: bool,
    /// Changes whenever the table does, so that what is worked out from it can be cached.
    #[serde(skip)]
    pub revision: u64,
}

impl Table {
    /// An empty table, with a region starting at each of the sorted `splits` after the first.
    pub fn new(schema: Schema, splits: Vec<Vec<u8>>, journal: &mut Journal) -> Table {
        let region = |start| {
            let stores = schema.families.iter().map(|_| Store::new(journal.new_id())).collect();
            Region::new(journal.new_id(), start, stores)
        };
        let regions = std::iter::once(Vec::new()).chain(splits).map(region).collect();
        Table {
            schema,
            enabled: true,
            regions,
            is_untouched_sample: false,
            has_expiring_cells: false,
            revision: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.schema.name
    }

    pub fn splits(&self) -> Vec<Vec<u8>> {
        self.regions.iter().skip(1).map(|region| region.start.clone()).collect()
    }

    pub fn region_index(&self, row: &[u8]) -> usize {
        self.regions.partition_point(|region| region.start.as_slice() <= row).saturating_sub(1)
    }

    /// The keys of these neighbouring regions.
    pub fn keys_of(&self, regions: std::ops::Range<usize>) -> KeyRange {
        let stop = self.regions.get(regions.end).map(|next| next.start.clone());
        KeyRange { start: self.regions[regions.start].start.clone(), stop }
    }

    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        self.regions.iter().flat_map(|region| &region.stores)
    }

    /// One family's stores, in key order.
    pub fn stores_of(&self, family: usize) -> impl Iterator<Item = &Store> {
        self.regions.iter().map(move |region| &region.stores[family])
    }

    /// About as many as the rows of the fullest family.
    pub fn row_estimate(&self) -> u64 {
        let rows_of = |family| self.stores_of(family).map(Store::row_estimate).sum::<u64>();
        (0..self.schema.families.len()).map(rows_of).max().unwrap_or(0)
    }

    /// Works on each store of one family, or of all.
    pub fn for_stores(
        &mut self,
        only: Option<usize>,
        mut work: impl FnMut(&mut Store, &Family) -> Result<()>,
    ) -> Result<()> {
        let stores =
            self.regions.iter_mut().flat_map(|region| region.stores.iter_mut().enumerate());
        stores
            .filter(|(family, _)| only.is_none_or(|only| only == *family))
            .try_for_each(|(family, store)| work(store, &self.schema.families[family]))
    }

    pub fn flush(&mut self, only: Option<usize>, work: &mut Rewrite<'_>) -> Result<()> {
        self.for_stores(only, |store, family| store.flush(family, work).map(drop))
    }

    pub fn compact(
        &mut self,
        only: Option<usize>,
        always_below: u64,
        work: &mut Rewrite<'_>,
    ) -> Result<()> {
        self.for_stores(only, |store, family| store.compact_some(family, always_below, work))
    }

    /// Whether nothing at all is stored, not even a delete marker.
    pub fn is_blank(&self) -> bool {
        self.stores().all(|store| store.memtable().is_empty() && store.files().next().is_none())
    }

    /// Two equal editions of a table read alike.
    pub fn edition(&self, now: Timestamp) -> (u64, Option<Timestamp>) {
        let expires =
            self.has_expiring_cells || self.schema.families.iter().any(|f| f.ttl.is_some());
        (self.revision, expires.then_some(now))
    }

    /// Adds this table's share of a trace to a cost. `Trace::cost` has the rest.
    pub fn charge(&self, trace: &Trace, cost: &mut Cost) {
        for family in self.schema.declared_order() {
            let usage = trace.usage(self.stores_of(family).flat_map(Store::files));
            cost.add_family(usage.of_family(self.name(), &self.schema.families[family].name));
        }
    }

    pub fn save(&self) -> Table<SavedStore> {
        self.with_stores(Store::save)
    }

    pub fn restore(saved: &Table<SavedStore>, recovered: &Recovered) -> Result<Table> {
        let is_whole = |region: &Region<_>| region.stores.len() == saved.schema.families.len();
        let starts = || saved.regions.iter().map(|region| region.start.as_slice());
        let tiles = starts().next() == Some(&[]) && starts().is_sorted_by(|a, b| a < b);
        recovered.require(saved.schema.is_sound(), "a table's families are not valid")?;
        recovered.require(
            tiles && saved.regions.iter().all(is_whole),
            "a table's regions do not match its keys and families",
        )?;
        let mut table = saved.with_stores(SavedStore::without_files);
        for (region, saved) in table.regions.iter_mut().zip(&saved.regions) {
            for (store, saved) in region.stores.iter_mut().zip(&saved.stores) {
                store.restore_files(saved, recovered)?;
            }
        }
        Ok(table)
    }
}

impl<S> Table<S> {
    fn with_stores<T>(&self, convert: impl Fn(&S) -> T) -> Table<T> {
        Table {
            schema: self.schema.clone(),
            enabled: self.enabled,
            regions: self.regions.iter().map(|region| region.with_stores(&convert)).collect(),
            is_untouched_sample: self.is_untouched_sample,
            has_expiring_cells: self.has_expiring_cells,
            revision: self.revision,
        }
    }
}
