use serde::{Deserialize, Serialize};

use crate::format;

/// What a read touched, as counted by the reader that decoded it.
///
/// A block counts once in a statement however often it is visited, as it would behind a block
/// cache. Indexes and Bloom filters stay in memory and are not counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Files from which at least one block was read.
    pub files_read: u64,
    /// Data blocks read.
    pub blocks_read: u64,
    /// The size of those blocks.
    pub bytes_read: u64,
    /// Times that a Bloom filter spared a file.
    pub bloom_skips: u64,
    /// Cells decoded and judged, in memory and in files.
    pub cells_examined: u64,
    /// Cells that the read asked for.
    pub cells_returned: u64,
    /// Cassandra's tombstones among the cells that the read had to return to its coordinator.
    pub tombstones_read: u64,
    /// If an index chose the rows: the cells that a scan would have had to examine instead.
    pub cells_without_index: Option<u64>,
    /// Every family of the tables that were read, including those that were skipped.
    pub families: Vec<FamilyCost>,
}

/// One family's share of a [`Cost`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FamilyCost {
    /// The family's table.
    pub table: String,
    /// The family's name.
    pub family: String,
    /// Files from which at least one block was read.
    pub files_read: u64,
    /// Data blocks read.
    pub blocks_read: u64,
    /// The size of those blocks.
    pub bytes_read: u64,
}

/// Adds a later read, in which a block that both touched counts again.
impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.bloom_skips += other.bloom_skips;
        self.cells_examined += other.cells_examined;
        self.cells_returned += other.cells_returned;
        self.tombstones_read += other.tombstones_read;
        self.cells_without_index = self.cells_without_index.or(other.cells_without_index);
        other.families.into_iter().for_each(|share| self.add_family(share));
    }
}

impl Cost {
    /// Adds what was read from one family, to its share and to the totals.
    pub fn add_family(&mut self, share: FamilyCost) {
        self.files_read += share.files_read;
        self.blocks_read += share.blocks_read;
        self.bytes_read += share.bytes_read;
        let is_same = |it: &&mut FamilyCost| it.family == share.family && it.table == share.table;
        match self.families.iter_mut().find(is_same) {
            Some(known) => {
                known.files_read += share.files_read;
                known.blocks_read += share.blocks_read;
                known.bytes_read += share.bytes_read;
            }
            None => self.families.push(share),
        }
    }

    /// The cost in words, or nothing if no table was read.
    pub fn sentence(&self) -> Option<String> {
        if self.families.is_empty() {
            return None;
        }
        let mut sentence = self.files_in_words();
        if self.tombstones_read > 0 {
            sentence += &format!("; met {}", format::count(self.tombstones_read, "tombstone"));
        }
        if let Some(all) = self.cells_without_index {
            let (examined, all) = (format::number(self.cells_examined), format::count(all, "cell"));
            sentence += &format!("; with an index, examined {examined} where a scan takes {all}");
        }
        Some(sentence)
    }

    fn files_in_words(&self) -> String {
        if self.blocks_read == 0 {
            let cells = format::count(self.cells_examined, "cell");
            return format!("read no file; examined {cells} in memory");
        }
        let names = |read: bool| -> Vec<&str> {
            let chosen = self.families.iter().filter(|cost| (cost.blocks_read > 0) == read);
            chosen.map(|cost| cost.family.as_str()).collect()
        };
        let mut sentence = format!(
            "read {} ({}) from {}",
            format::bytes(self.bytes_read),
            format::count(self.blocks_read, "block"),
            format::some_of(&names(true)),
        );
        let skipped = names(false);
        if !skipped.is_empty() {
            sentence += &format!("; no file of {}", format::some_of(&skipped));
        }
        sentence
    }
}
