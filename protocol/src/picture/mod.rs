//! Pictures as plain data. The engine fills them from its state; the page and the terminal draw
//! them.

mod discovery;
mod event;
mod lab;
mod locality;
mod pivot;
mod regions;
mod regroup;
mod ring;
mod storage;
mod table;
mod wide;

use serde::{Deserialize, Serialize};

pub use discovery::{
    ColumnReport, DiscoveryReport, FamilyKind, FamilyReport, KEY_TYPES, NameShare, Readings, Route,
    TypeReading, VALUE_TYPES,
};
pub use event::{Batch, Event, Events, Rewritten, Vocabulary};
pub use lab::{Figure, LabPicture, LabTrial, Measure};
pub use locality::{BlockRun, LayoutPicture, LocalityPicture, StripPicture};
pub use pivot::{Audit, Misfits, PivotPicture, SqlCell, SqlColumn, SqlTablePicture};
pub use regions::{HeatBand, HeatMap, RegionPicture, RegionsPicture, ServerPicture};
pub use regroup::{Advice, AdvisedQuery, Group, Member, Reading, Regrouping, Verdict};
pub use ring::{
    Fate, HeldCell, KeyPicture, MerklePicture, MessagePicture, NodePicture, RingPicture,
};
pub use storage::{
    Access, BlockPicture, FilePicture, LogPicture, LogRecord, NodeStorage, OpenedFile,
    RegionStores, StoragePicture, StorePicture, StoredCell,
};
pub use table::{CellPicture, Datum, RowPicture, TablePicture, Version};
pub use wide::{GridValue, PartitionPicture, WideCell, WideColumn, WideGroup, WidePicture};

use crate::Language;
use crate::syntax::{Names, quote_argument};

/// The ways of looking at a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ViewKind {
    /// The logical grid: a row for each key.
    #[default]
    Table,
    /// The physical tree: key, family, qualifier, timestamp, value.
    Physical,
    /// The table encoded three ways, lit by the last query.
    Locality,
    /// How cells become SQL rows and columns.
    Pivot,
    /// The log, and each family's memstore and files.
    Storage,
    /// Key ranges on servers, and where writes have gone.
    Regions,
    /// Cassandra's nodes, their replicas of a key, and the messages between them.
    Ring,
    /// The last experiment of the design lab. It needs no table.
    Lab,
}

impl ViewKind {
    /// Every kind of view.
    pub const ALL: [ViewKind; 8] = [
        Self::Table,
        Self::Physical,
        Self::Locality,
        Self::Pivot,
        Self::Storage,
        Self::Regions,
        Self::Ring,
        Self::Lab,
    ];

    /// Whether it is a view of one table.
    pub fn has_table(self) -> bool {
        self != Self::Lab
    }

    /// Whether it can show one of Cassandra's tables, or else one of HBase's.
    pub fn suits(self, is_cassandra: bool) -> bool {
        match self {
            Self::Locality | Self::Regions => !is_cassandra,
            Self::Ring => is_cassandra,
            _ => self.has_table(),
        }
    }

    /// The name that `.view` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Physical => "physical",
            Self::Locality => "locality",
            Self::Pivot => "pivot",
            Self::Storage => "storage",
            Self::Regions => "regions",
            Self::Ring => "ring",
            Self::Lab => "lab",
        }
    }
}

/// Which picture to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The way of looking.
    pub kind: ViewKind,
    /// The table, or the one most recently used.
    pub table: Option<String>,
    /// The first row key to show, or the key to find on the ring. `\xHH` stands for other bytes.
    pub from: Option<String>,
    /// Whose storage to show, for one of Cassandra's tables.
    pub node: Option<u64>,
    /// The file to open, in the storage view.
    pub file: Option<u64>,
    /// The block of that file to decode, if not the first.
    pub block: Option<u64>,
}

impl View {
    /// The statement that asks for this view.
    pub fn statement(&self) -> String {
        let mut statement = format!(".view {}", self.kind.name());
        if let Some(table) = &self.table {
            statement += &format!(" {}", quote_argument(table));
        }
        if let Some(from) = &self.from {
            let option = if self.kind == ViewKind::Ring { "key" } else { "from" };
            statement += &format!(" {option}={}", quote_argument(from));
        }
        for (name, number) in [("node", self.node), ("file", self.file), ("block", self.block)] {
            statement.extend(number.map(|number| format!(" {name}={number}")));
        }
        statement
    }
}

/// A drawn view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Picture {
    /// The logical grid.
    Table(TablePicture),
    /// The physical tree.
    Physical(TablePicture),
    /// Three layouts and what a query read from each.
    Locality(LocalityPicture),
    /// Cells beside the SQL rows they become.
    Pivot(PivotPicture),
    /// The log, memstores and files.
    Storage(Box<StoragePicture>),
    /// Regions, servers and heat.
    Regions(RegionsPicture),
    /// One of Cassandra's tables, beside the wide rows that store it.
    Wide(WidePicture),
    /// Nodes, replicas and messages.
    Ring(Box<RingPicture>),
    /// Designs compared.
    Lab(LabPicture),
}

/// A family as pictures label it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FamilyLabel {
    /// The family's name.
    pub name: String,
    /// The family's place in the order of declaration, which picks its colour everywhere.
    pub colour: usize,
}

/// Everything that the page shows between statements.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The language that the next statement will be read in.
    pub language: Language,
    /// The view, with its table filled in if there is one.
    pub view: View,
    /// Whether that table is one of Cassandra's.
    pub is_cassandra: bool,
    /// Names to complete.
    pub names: Names,
    /// The picture, unless there is nothing to draw.
    pub picture: Option<Picture>,
    /// Why there is no picture.
    pub problem: Option<String>,
    /// The table's families and their mapping.
    pub discovery: Option<DiscoveryReport>,
    /// Queries worth trying on the table.
    pub examples: Vec<Example>,
}

/// A query that shows something about a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// What it asks, in words.
    pub title: String,
    /// The language it is written in.
    pub language: Language,
    /// The statement.
    pub statement: String,
}
