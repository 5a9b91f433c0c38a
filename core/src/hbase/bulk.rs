//! Builds a table's files straight from sorted rows, as HBase's bulk load does.
//!
//! Nothing goes through the log or the memstores. The table appears all at once, or not at all.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use bytes::Bytes;

use super::{Region, Table};
use crate::model::CellRef;
use crate::storage::{Journal, SsTableBuilder, Store};
use crate::{Error, Result};

/// A region's files are built in memory, so a large load starts a new region after this many bytes.
const REGION_SIZE: usize = 192 * 1024 * 1024;

type PutAside = dyn Fn(Bytes) -> Result<Bytes, String> + Send + Sync + RefUnwindSafe;

/// A host's way to take finished work out of memory during a long import.
#[derive(Clone, Default)]
pub struct Spill(Option<Arc<PutAside>>);

impl Spill {
    /// `put_aside` gives the same bytes back, perhaps mapped from a temporary file, or says why it
    /// cannot. They need not be durable.
    pub fn new(
        put_aside: impl Fn(Bytes) -> Result<Bytes, String> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Spill {
        Spill(Some(Arc::new(put_aside)))
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn put_aside(&self, bytes: Bytes) -> Result<Bytes> {
        let Some(put_aside) = &self.0 else { return Ok(bytes) };
        put_aside(bytes).map_err(Error::invalid)
    }
}

pub struct BulkLoader<'j> {
    table: Table,
    journal: &'j mut Journal,
    region: usize,
    region_rows: u64,
    builders: Vec<SsTableBuilder>,
    row: Vec<u8>,
    /// For each family, the number of the last row that it had a cell in.
    last_rows: Vec<u64>,
    rows: u64,
    row_is_empty: bool,
    /// Nothing, if the table is to keep the regions that it has.
    spill: Option<Spill>,
    region_bytes: usize,
}

impl<'j> BulkLoader<'j> {
    /// `table` must be blank.
    pub fn new(table: Table, journal: &'j mut Journal) -> BulkLoader<'j> {
        BulkLoader {
            builders: table.schema.families.iter().map(SsTableBuilder::new).collect(),
            last_rows: vec![0; table.schema.families.len()],
            table,
            journal,
            region: 0,
            region_rows: 0,
            row: Vec::new(),
            rows: 0,
            row_is_empty: true,
            spill: None,
            region_bytes: 0,
        }
    }

    /// Bounds the memory that the load takes, by cutting regions and putting their files aside.
    pub fn in_pieces(self, spill: Spill) -> BulkLoader<'j> {
        BulkLoader { spill: Some(spill), ..self }
    }

    /// Keys must rise.
    pub fn start_row(&mut self, key: &[u8]) -> Result<()> {
        let has_reached = |loader: &Self| {
            let next = loader.table.regions.get(loader.region + 1);
            next.is_some_and(|next| next.start.as_slice() <= key)
        };
        if self.region_bytes >= REGION_SIZE && self.spill.is_some() && !has_reached(self) {
            let stores = self.builders.iter().map(|_| Store::new(self.journal.new_id())).collect();
            let region = Region::new(self.journal.new_id(), key.to_vec(), stores);
            self.table.regions.insert(self.region + 1, region);
        }
        while has_reached(self) {
            self.finish_region()?;
        }
        self.region_bytes += key.len();
        key.clone_into(&mut self.row);
        self.rows += 1;
        self.row_is_empty = true;
        Ok(())
    }

    /// Adds a cell to the current row, and returns the number of the block it went into. Each
    /// family's cells must come in order.
    #[inline]
    pub fn add(&mut self, family: usize, cell: &CellRef<'_>) -> usize {
        self.region_rows += u64::from(std::mem::take(&mut self.row_is_empty));
        let starts_row = std::mem::replace(&mut self.last_rows[family], self.rows) != self.rows;
        self.region_bytes += cell.qualifier.len() + cell.value.len() + 4;
        self.builders[family].add(&self.row, starts_row, cell)
    }

    pub fn finish(mut self) -> Result<Table> {
        self.spill = None;
        self.finish_region()?;
        Ok(self.table)
    }

    fn finish_region(&mut self) -> Result<()> {
        let region = &mut self.table.regions[self.region];
        for (family, builder) in self.builders.iter_mut().enumerate() {
            let fresh = SsTableBuilder::new(&self.table.schema.families[family]);
            if let Some(mut bytes) = std::mem::replace(builder, fresh).finish() {
                if let Some(spill) = &self.spill {
                    bytes = spill.put_aside(bytes)?;
                }
                region.stores[family].add_file(self.journal.new_sstable(bytes)?);
            }
        }
        region.note_coverage(std::mem::take(&mut self.region_rows));
        (self.region, self.region_bytes) = (self.region + 1, 0);
        Ok(())
    }
}
