//! The steps that the storage engine took for a statement.

use serde::{Deserialize, Serialize};

use crate::format::{bytes, count, number};

/// What the last statement that touched a table did to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Events {
    /// Rises with each such statement. Play the events only when it has changed.
    pub serial: u64,
    /// The last few events, oldest first.
    pub latest: Vec<Event>,
    /// How many came before those.
    pub earlier: u64,
}

/// One step of the engine's work. Stores, files and regions are named by the `id`s that pictures
/// give them, and may be outside the picture, or gone by the end of the statement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// Records were appended to the log, and then their cells put in memstores.
    Wrote(Batch),
    /// After a crash or a restart, the log's unflushed records were put in memstores again.
    Replayed(Batch),
    /// A memstore was written out as a file.
    Flushed(Rewritten),
    /// Files were merged into one.
    Compacted(Rewritten),
    /// A region became two. Each half's files were written afresh.
    Split {
        /// The region that is gone.
        parent: u64,
        /// The lower half and the upper.
        daughters: [u64; 2],
        /// The first key of the upper half.
        key: String,
        /// The size of the new files.
        bytes: u64,
    },
    /// A region was closed on one server and opened on another. No file was copied.
    Moved {
        /// The region.
        region: u64,
        /// The server that it left.
        from: u32,
        /// The server that has it now.
        to: u32,
    },
}

/// Neighbouring records of the log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// How many records. Each is one change to one row.
    pub records: u64,
    /// The cells in them.
    pub cells: u64,
    /// The stores whose memstores took the cells; only the first few, if there are many.
    pub stores: Vec<u64>,
}

/// A flush or a compaction of one store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewritten {
    /// The store.
    pub store: u64,
    /// Its family's name.
    pub family: String,
    /// The files that were merged, and are gone. None for a flush.
    pub inputs: Vec<u64>,
    /// The new file, unless no cell was worth keeping.
    pub file: Option<u64>,
    /// The new file's size.
    pub bytes: u64,
    /// Cells in the new file.
    pub kept: u64,
    /// Cells left out: surplus, expired or deleted versions, and spent markers.
    pub discarded: u64,
}

/// What a system calls the parts of the one storage engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vocabulary {
    /// Where a write goes first.
    pub log: &'static str,
    /// Where it goes next.
    pub memory: &'static str,
    /// What a flush makes.
    pub file: &'static str,
}

impl Vocabulary {
    /// HBase's words.
    pub const HBASE: Vocabulary = Vocabulary { log: "log", memory: "memstore", file: "file" };
    /// Cassandra's.
    pub const CASSANDRA: Vocabulary =
        Vocabulary { log: "commit log", memory: "memtable", file: "SSTable" };
}

impl Event {
    /// The event in words.
    pub fn sentence(&self, Vocabulary { log, memory, file }: Vocabulary) -> String {
        match self {
            Event::Wrote(Batch { records, cells, .. }) => format!(
                "Appended {} to the {log}, then put {} in memory.",
                count(*records, "record"),
                count(*cells, "cell")
            ),
            Event::Replayed(Batch { records, cells, .. }) => format!(
                "Replayed {} from the {log}, which put {} back in memory.",
                count(*records, "record"),
                count(*cells, "cell")
            ),
            Event::Flushed(flush) => {
                format!("Flushed the {memory} of {} {}.", flush.family, flush.outcome(file))
            }
            Event::Compacted(merge) => {
                let files = count(merge.inputs.len() as u64, file);
                format!("Compacted {files} of {} {}.", merge.family, merge.outcome(file))
            }
            Event::Split { parent, daughters: [lower, upper], key, bytes: size } => format!(
                "Split region {parent} at key {key} into regions {lower} and {upper}, rewriting \
                 {}.",
                bytes(*size)
            ),
            Event::Moved { region, from, to } => {
                format!("Moved region {region} from server {from} to server {to}.")
            }
        }
    }
}

impl Rewritten {
    fn outcome(&self, noun: &str) -> String {
        let Some(file) = self.file else {
            return format!("into nothing: {} discarded", count(self.discarded, "cell"));
        };
        let kept =
            format!("into {noun} {file}: {} in {}", count(self.kept, "cell"), bytes(self.bytes));
        match self.discarded {
            0 => kept,
            discarded => format!("{kept}, {} discarded", number(discarded)),
        }
    }
}
