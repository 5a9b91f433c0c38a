//! The Locality view.

use serde::{Deserialize, Serialize};

use super::{FamilyLabel, Regrouping};
use crate::format;

/// The same cells encoded several ways, and what one query read from each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalityPicture {
    /// The comparison, in one sentence.
    pub headline: String,
    /// The query that was run on every layout, if there has been one.
    pub query: Option<String>,
    /// The families whose cells the layouts hold.
    pub families: Vec<FamilyLabel>,
    /// How many blocks each [`BlockRun`] stands for. Above 1 only for large tables.
    pub blocks_per_run: u64,
    /// The layouts, named `rows`, `families` and `columns`; then `regrouped`, if the user has
    /// moved anything.
    pub layouts: Vec<LayoutPicture>,
    /// The viewed table's columns, to drag between families.
    pub regrouping: Regrouping,
    /// What the bytes are, and are not.
    pub caption: String,
}

/// One way of grouping the columns into families.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutPicture {
    /// The name in JSON output.
    pub name: String,
    /// The name for people.
    pub title: String,
    /// How the columns are grouped.
    pub description: String,
    /// The size of its files, with their indexes and Bloom filters.
    pub bytes_stored: u64,
    /// The size of the blocks that the query read.
    pub bytes_read: u64,
    /// Blocks that the query read.
    pub blocks_read: u64,
    /// Files that the query read from.
    pub files_read: u64,
    /// Cells that the query decoded.
    pub cells_examined: u64,
    /// One strip for each file.
    pub strips: Vec<StripPicture>,
}

impl LayoutPicture {
    /// What the query read, beyond the size: "1 file · 12 blocks · 20% of 3.9 MB".
    pub fn detail(&self) -> String {
        format!(
            "{} · {} · {} of {}",
            format::count(self.files_read, "file"),
            format::count(self.blocks_read, "block"),
            format::percent(self.bytes_read, self.bytes_stored),
            format::bytes(self.bytes_stored),
        )
    }
}

/// The blocks of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StripPicture {
    /// The name of the family that the file belongs to in this layout.
    pub name: String,
    /// The size of the file's blocks.
    pub bytes_stored: u64,
    /// The size of those that the query read.
    pub bytes_read: u64,
    /// The blocks, in key order.
    pub runs: Vec<BlockRun>,
}

/// One block, or a few neighbouring ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockRun {
    /// The first row key in the run.
    pub first_row: String,
    /// Blocks in the run.
    pub blocks: u64,
    /// How many of them the query read.
    pub blocks_read: u64,
    /// The size of the run.
    pub bytes: u64,
    /// For each family with cells here, its index in the picture and the bytes of its values.
    pub shares: Vec<(usize, u64)>,
}
