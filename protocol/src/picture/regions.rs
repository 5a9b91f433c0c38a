//! The Regions view.

use serde::{Deserialize, Serialize};

use super::{Events, FamilyLabel};
use crate::syntax::{quote_argument, ruby_string};

/// A table's key ranges, the servers that hold them, and where writes have gone.
///
/// Buttons: [`RegionPicture::split`], [`RegionPicture::move_to`] and `balancer`, which are in the
/// HBase shell's language; [`RegionsPicture::generate`]; `.set servers N`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionsPicture {
    /// The table's name.
    pub table: String,
    /// What just happened, in one sentence.
    pub headline: String,
    /// The families, in the order of declaration; only the first few, if there are many.
    pub families: Vec<FamilyLabel>,
    /// Every server, with its share of this table.
    pub servers: Vec<ServerPicture>,
    /// The regions in key order, from `from=` on; only the first few dozen, if there are many.
    pub regions: Vec<RegionPicture>,
    /// How many regions the table has.
    pub region_count: u64,
    /// The `from=` of the regions before these.
    pub previous: Option<String>,
    /// The `from=` of the regions after these.
    pub next: Option<String>,
    /// The latest writes, unless there have been none since the database was opened.
    pub heat: Option<HeatMap>,
    /// What the last statement changed.
    pub events: Events,
    /// When this table's regions flush and split, in words.
    pub caption: String,
}

impl RegionsPicture {
    /// The ways in which `.generate` can make row keys.
    pub const KEYS: [&str; 4] = ["sequential", "salted", "hashed", "reversed"];

    /// The statement that writes made-up rows to a table, creating it with small sizes if need be.
    pub fn generate(table: &str, rows: u64, keys: &str) -> String {
        format!(".generate {} {rows} keys={keys}", quote_argument(table))
    }
}

/// A region server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServerPicture {
    /// Its number, counting from 1.
    pub number: u32,
    /// This table's regions on it.
    pub regions: u64,
    /// Other tables' regions on it, which the balancer counts too.
    pub other_regions: u64,
    /// The size of the files of this table's regions.
    pub file_bytes: u64,
    /// What their memstores hold.
    pub memory_bytes: u64,
    /// How many of the heat map's writes it took, whoever holds those keys now.
    pub writes: u64,
}

/// A range of keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionPicture {
    /// The region's number, which names it in events.
    pub id: u64,
    /// The name that `split` and `move` take.
    pub encoded_name: String,
    /// Its first key, which is empty for the first region.
    pub start: String,
    /// Its keys, in words.
    pub range: String,
    /// Its server.
    pub server: u32,
    /// How many files it has.
    pub files: u64,
    /// Their size.
    pub file_bytes: u64,
    /// The size of the files of each of the picture's families.
    pub family_bytes: Vec<u64>,
    /// What its memstores hold.
    pub memory_bytes: u64,
    /// It splits when one family's files outgrow this. Nothing, if splitting is turned off.
    pub split_size: Option<u64>,
    /// How many of the heat map's writes were to its keys.
    pub writes: u64,
}

impl RegionPicture {
    /// The statement that splits the region in the middle.
    pub fn split(&self) -> String {
        format!("split {}", ruby_string(&self.encoded_name))
    }

    /// The statement that moves the region to a server.
    pub fn move_to(&self, server: u32) -> String {
        format!("move {}, 'server{server}'", ruby_string(&self.encoded_name))
    }
}

/// Writes counted by key range and by time. Every count is exact.
///
/// The clock stands still during a statement, so time is measured in writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    /// How many writes are shown. Only the latest are remembered.
    pub writes: u64,
    /// Writes in each slice of time. The last slice may have fewer.
    pub writes_per_slice: u64,
    /// The key ranges, in order, covering the whole table.
    pub bands: Vec<HeatBand>,
}

/// One key range of a [`HeatMap`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatBand {
    /// Its keys, in words.
    pub range: String,
    /// Writes to those keys in each slice of time, oldest first.
    pub writes: Vec<u64>,
}
