//! The Table and Physical views of Cassandra's tables.

use serde::{Deserialize, Serialize};

/// Some partitions of one of Cassandra's tables: as rows, and as the cells that store them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WidePicture {
    /// `keyspace.table`.
    pub table: String,
    /// What the window holds, in one sentence.
    pub headline: String,
    /// The grid's columns. There are none for a column family, which is only its wide rows.
    pub columns: Vec<WideColumn>,
    /// In order of token.
    pub partitions: Vec<PartitionPicture>,
    /// Where the window before this one starts.
    pub previous: Option<String>,
    /// Where the window after this one starts.
    pub next: Option<String>,
}

/// A column of a CQL table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WideColumn {
    /// Its name.
    pub name: String,
    /// `partition key`, `clustering ↓`, `static`, or else its type.
    pub role: String,
    /// Picks its colour, which goes by its role.
    pub colour: usize,
}

/// One partition, which is one row of storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionPicture {
    /// Names its key wherever the picture shows it.
    pub id: u32,
    /// Its key.
    pub key: String,
    /// Its token.
    pub token: String,
    /// The nodes that it belongs on.
    pub replicas: Vec<u8>,
    /// Its first CQL rows. A null is nothing.
    pub rows: Vec<Vec<Option<GridValue>>>,
    /// Its first stored cells, from all its replicas, in their order.
    pub groups: Vec<WideGroup>,
    /// Whether it has more.
    pub has_more: bool,
}

/// A value in the grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridValue {
    /// The same as that of the cells that store it.
    pub id: u32,
    /// As cqlsh shows it, cut short if it is long.
    pub text: String,
}

/// The cells of one CQL row, or of one super column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WideGroup {
    /// The super column's name. Its cells' names then leave that out.
    pub super_column: Option<String>,
    /// The cells.
    pub cells: Vec<WideCell>,
}

/// One stored cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WideCell {
    /// Links it to the value in the grid that it is part of.
    pub id: u32,
    /// Its name, with colons between the parts.
    pub name: String,
    /// Its value, or what it is if it has none.
    pub content: String,
    /// Whether it is a tombstone.
    pub is_tombstone: bool,
    /// Whether it no longer counts, and only waits for a compaction.
    pub is_dead: bool,
    /// Why that is, or how long it has left to live.
    pub remark: Option<String>,
    /// Its timestamp, as text because JavaScript's numbers cannot hold all 64 bits.
    pub timestamp: String,
    /// Its column's colour.
    pub colour: usize,
}
