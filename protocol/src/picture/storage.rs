//! The Storage view.

use serde::{Deserialize, Serialize};

use super::{Events, FamilyLabel, View, ViewKind, Vocabulary};
use crate::format::bytes;
use crate::syntax::ruby_string;

/// Where a table's cells lie: in the log, in memstores and in files.
///
/// Buttons: [`StoragePicture::command`] for `flush`, `compact` and `major_compact`;
/// [`StoragePicture::open`]; `.crash`; `.clock +30m`. Keys and values are text with `\xHH` for
/// other bytes, cut short if they are long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoragePicture {
    /// The table's name.
    pub table: String,
    /// What just happened, in one sentence.
    pub headline: String,
    /// The database's time, in UTC.
    pub clock: String,
    /// The families, in the order of declaration; only the first few, if there are many.
    pub families: Vec<FamilyLabel>,
    /// Families left out.
    pub more_families: u64,
    /// The end of the log.
    pub log: LogPicture,
    /// A few neighbouring regions: from `from=`, or else around the last one used.
    pub regions: Vec<RegionStores>,
    /// How many regions the table has.
    pub region_count: u64,
    /// The `from=` of the regions before these.
    pub previous: Option<String>,
    /// The `from=` of the regions after these.
    pub next: Option<String>,
    /// A region is flushed once its memstores together hold more than this.
    pub flush_size: u64,
    /// What the last statement changed. Empty if it only read.
    pub events: Events,
    /// Whether the last statement read the table, so that each file's `access` has a meaning.
    pub was_read: bool,
    /// The file that `file=` asked for.
    pub opened: Option<OpenedFile>,
    /// For one of Cassandra's tables, whose storage this is. There is then one region, of one
    /// store.
    pub node: Option<NodeStorage>,
}

/// The node that a [`StoragePicture`] is of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeStorage {
    /// Its number.
    pub number: u64,
    /// How many nodes there are.
    pub nodes: u64,
    /// Its indexes and its state, in a few words each.
    pub facts: Vec<String>,
}

impl StoragePicture {
    /// The words to draw it in.
    pub fn vocabulary(&self) -> Vocabulary {
        if self.node.is_some() { Vocabulary::CASSANDRA } else { Vocabulary::HBASE }
    }

    /// The view of the same table, and of the same node.
    pub fn view(&self) -> View {
        let node = self.node.as_ref().filter(|it| it.nodes > 1).map(|it| it.number);
        View { kind: ViewKind::Storage, table: Some(self.table.clone()), node, ..View::default() }
    }

    /// What to call a region or a node, and the main facts about it.
    pub fn heading(&self, region: &RegionStores) -> (String, String) {
        let memory = format!(
            "{} in memory, flushed above {}",
            bytes(region.memory_bytes),
            bytes(self.flush_size)
        );
        match &self.node {
            Some(node) => (
                format!("Node {}", node.number),
                [&memory]
                    .into_iter()
                    .chain(&node.facts)
                    .map(|it| format!("· {it}"))
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            None => (
                format!("Region {}", region.id),
                format!("({}) · server {} · {memory}", region.range, region.server),
            ),
        }
    }

    /// A shell command on the table, or on one family: `flush 't', 'f'`. It is in the HBase
    /// shell's language.
    pub fn command(&self, name: &str, family: Option<&str>) -> String {
        let names = [Some(self.table.as_str()), family].into_iter().flatten();
        format!("{name} {}", names.map(ruby_string).collect::<Vec<_>>().join(", "))
    }

    /// The statement that opens a file at one of its blocks.
    pub fn open(&self, file: u64, block: u64) -> String {
        let block = Some(block).filter(|&block| block > 0);
        View { file: Some(file), block, ..self.view() }.statement()
    }

    /// The statement that closes the opened file.
    pub fn close(&self) -> String {
        self.view().statement()
    }
}

/// The log, which all tables share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogPicture {
    /// Records in the log. A log file is removed once all of it is flushed.
    pub records: u64,
    /// The log's size.
    pub bytes: u64,
    /// This table's latest records, oldest first.
    pub tail: Vec<LogRecord>,
}

/// One atomic change to one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRecord {
    /// The record's number.
    pub sequence: u64,
    /// Whether files hold all of it, so that a replay would pass over it.
    pub is_flushed: bool,
    /// Its first cells.
    pub cells: Vec<StoredCell>,
    /// Cells left out.
    pub more_cells: u64,
}

/// A value or a delete marker. Two that are equal are the same cell, shown in two places.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredCell {
    /// The row key.
    pub row: String,
    /// The family.
    pub family: FamilyLabel,
    /// The qualifier.
    pub qualifier: String,
    /// The timestamp, as text because JavaScript's numbers cannot hold all 64 bits.
    pub timestamp: String,
    /// The timestamp as a UTC date and time.
    pub time: String,
    /// The system's name for the kind of delete marker, if the cell is one.
    pub marker: Option<String>,
    /// The value. A marker's is empty.
    pub value: String,
    /// Whether the cell has outlived its own TTL or its family's.
    pub is_past_ttl: bool,
}

impl StoredCell {
    /// `family:qualifier`. Cassandra's cells are of no family, and their names say it all.
    pub fn column(&self) -> String {
        match self.family.name.as_str() {
            "" => self.qualifier.clone(),
            family => format!("{family}:{}", self.qualifier),
        }
    }
}

/// One region's stores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionStores {
    /// The region's number.
    pub id: u64,
    /// Its keys, in words.
    pub range: String,
    /// Its server, counting from 1.
    pub server: u32,
    /// What its memstores hold together, to compare with `flush_size`.
    pub memory_bytes: u64,
    /// One for each of the picture's families.
    pub stores: Vec<StorePicture>,
}

/// One family of one region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorePicture {
    /// Names the store in events.
    pub id: u64,
    /// The memory that its memstore takes.
    pub memory_bytes: u64,
    /// Cells in its memstore.
    pub memory_cells: u64,
    /// Some of those in order: the first, or else from the row last written.
    pub memstore: Vec<StoredCell>,
    /// Its files, oldest first.
    pub files: Vec<FilePicture>,
}

/// A file, as its index describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilePicture {
    /// The file's number.
    pub id: u64,
    /// Its size, with its index and Bloom filter.
    pub bytes: u64,
    /// Cells in it.
    pub cells: u64,
    /// Blocks in it.
    pub blocks: u64,
    /// Its lowest row key.
    pub first_row: String,
    /// Its highest.
    pub last_row: String,
    /// What the last read did with it.
    pub access: Access,
}

/// What a read did with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Nothing: its family was not wanted, or its index ruled it out.
    Untouched,
    /// Its Bloom filter said that the row is not in it.
    Spared,
    /// This many of its blocks were read.
    Read(u64),
}

/// The inside of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedFile {
    /// The file.
    pub file: FilePicture,
    /// Its family.
    pub family: FamilyLabel,
    /// The size of its Bloom filter.
    pub bloom_bytes: u64,
    /// The size of its index, with the file's header and footer.
    pub index_bytes: u64,
    /// The blocks around the one that is open.
    pub blocks: Vec<BlockPicture>,
    /// The number of the block that is open, counting from 0.
    pub block: u64,
    /// That block's first cells, decoded from its bytes, markers included.
    pub cells: Vec<StoredCell>,
    /// Cells of that block left out.
    pub more_cells: u64,
}

/// One entry of a file's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockPicture {
    /// The block's number, counting from 0.
    pub number: u64,
    /// Its size.
    pub bytes: u64,
    /// Its lowest row key.
    pub first_row: String,
    /// Its highest.
    pub last_row: String,
    /// Whether the last read decoded it.
    pub was_read: bool,
}
