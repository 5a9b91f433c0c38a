//! What is declared about keyspaces and tables. Every node knows all of it at once.

use std::collections::BTreeMap;
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use colfam_protocol::syntax::cassandra::cql_name;
use serde::{Deserialize, Serialize};

use super::catalog::is_plain_name;
use super::column_family::ColumnFamily;
use super::level::Levels;
use super::types::{Field, Type, UserType};
use crate::model::{Family, Timestamp};
use crate::{Error, Result};

pub type TableId = u64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Keyspace {
    pub name: String,
    pub replication: Replication,
    /// Only kept and shown: every write is logged.
    pub durable_writes: bool,
    pub tables: BTreeMap<String, Arc<Table>>,
    pub types: BTreeMap<String, UserType>,
    pub levels: Levels,
}

/// How many nodes hold each partition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replication {
    Simple(usize),
    ByDatacenter(BTreeMap<String, usize>),
}

/// A CQL table, or a column family: they are the same thing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// Changes when the table is truncated, which leaves old hints with nowhere to go.
    pub id: TableId,
    pub keyspace: String,
    pub name: String,
    /// As `SELECT *` gives them: the key's in their order, then statics and the rest by name.
    pub columns: Vec<Column>,
    pub dropped: Vec<Dropped>,
    pub indexes: Vec<Index>,
    pub options: Options,
    /// Whether its rows have no marker, as in a column family from before CQL.
    pub is_compact: bool,
    /// What only a column family has, if it was declared as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column_family: Option<Arc<ColumnFamily>>,
    pub block_size: u32,
    pub levels: Levels,
    /// Levels for single partitions, by row key.
    pub row_levels: Vec<(Vec<u8>, Levels)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub field: Field,
    pub role: Role,
    pub is_descending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Partition,
    Clustering,
    Static,
    Regular,
}

/// Dropping a column rewrites no file. Cells up to this timestamp are ignored from then on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    pub column: Column,
    pub through: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Index {
    pub name: String,
    pub column: String,
    pub target: Target,
    /// The class named after USING, if it is a storage-attached index. Those also serve ranges and
    /// several conditions at once. Both kinds are stored alike.
    pub class: Option<String>,
    pub options: BTreeMap<String, String>,
}

/// What an index holds of its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Whole,
    Values,
    Keys,
    Entries,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Seconds, or zero for none.
    pub default_ttl: u32,
    /// Seconds that a tombstone is kept, so that every replica has time to hear of it.
    pub gc_grace: u32,
    /// Whether a read mends the stale replicas that it asked, before it answers.
    pub repairs_reads: bool,
    /// The share of reads that go on to compare every replica, after they have answered.
    pub background_repair: f64,
    /// How many files of a size are merged, unless compaction is turned off.
    pub tier: Option<RangeInclusive<usize>>,
    /// Every option that was given, as DESCRIBE spells it. Most only tune a server.
    pub spelled: BTreeMap<String, String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            default_ttl: 0,
            gc_grace: 864_000,
            repairs_reads: true,
            background_repair: 0.0,
            tier: Some(4..=32),
            spelled: BTreeMap::new(),
        }
    }
}

impl Keyspace {
    pub fn new(name: &str, replication: Replication) -> Keyspace {
        let (tables, types, levels) = Default::default();
        Keyspace {
            name: name.to_string(),
            replication,
            durable_writes: true,
            tables,
            types,
            levels,
        }
    }

    /// Whether statements could have made it, under this name.
    pub fn is_sound(&self, name: &str) -> bool {
        let is_own = |(own, table): (&String, &Arc<Table>)| {
            table.keyspace == name && table.name == *own && table.is_sound()
        };
        self.name == name && is_plain_name(name) && self.tables.iter().all(is_own)
    }
}

impl Replication {
    /// The strategy's class, and its other options.
    pub fn spell(&self) -> (&'static str, BTreeMap<String, String>) {
        let spell = |(name, factor): (&String, &usize)| (name.clone(), factor.to_string());
        match self {
            Replication::Simple(factor) => {
                ("SimpleStrategy", [spell((&"replication_factor".into(), factor))].into())
            }
            Replication::ByDatacenter(factors) => {
                ("NetworkTopologyStrategy", factors.iter().map(spell).collect())
            }
        }
    }

    /// The factor that was asked for, even if there are fewer nodes.
    pub fn total(&self) -> usize {
        match self {
            Replication::Simple(factor) => *factor,
            Replication::ByDatacenter(factors) => factors.values().sum(),
        }
    }
}

impl Column {
    pub fn new(field: Field, role: Role) -> Column {
        Column { field, role, is_descending: false }
    }

    pub fn is_key(&self) -> bool {
        self.role <= Role::Clustering
    }
}

impl Deref for Column {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.field
    }
}

impl Index {
    pub fn ignores_case(&self) -> bool {
        self.options.get("case_sensitive").is_some_and(|flag| flag.eq_ignore_ascii_case("false"))
    }
}

impl Table {
    /// The key's columns must come in their order. The table gets its number when it is installed.
    pub fn new(keyspace: &str, name: &str, columns: Vec<Column>, block_size: u32) -> Table {
        let mut table = Table {
            id: 0,
            keyspace: keyspace.to_string(),
            name: name.to_string(),
            columns,
            dropped: Vec::new(),
            indexes: Vec::new(),
            options: Options::default(),
            is_compact: false,
            column_family: None,
            block_size,
            levels: Levels::default(),
            row_levels: Vec::new(),
        };
        table.sort_columns();
        table
    }

    fn is_sound(&self) -> bool {
        let fits_columns = |family: &Arc<ColumnFamily>| {
            let levels = family.comparators.len();
            (1..=2).contains(&levels)
                && self.clustering().len() == levels
                && self.columns_of(Role::Regular).len() == 1
        };
        is_plain_name(&self.name)
            && self.columns.is_sorted_by_key(|column| column.role)
            && !self.partition_key().is_empty()
            && self.indexes.iter().all(|index| self.column(&index.column).is_some())
            && self
                .options
                .tier
                .as_ref()
                .is_none_or(|tier| (2..=*tier.end()).contains(tier.start()))
            && self.column_family.iter().all(fits_columns)
    }

    pub fn sort_columns(&mut self) {
        self.columns.sort_by_cached_key(|c| (c.role, (!c.is_key()).then(|| c.name.clone())));
    }

    /// `keyspace.table`.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.keyspace, self.name)
    }

    /// The same, as a statement must have it.
    pub fn cql_name(&self) -> String {
        format!("{}.{}", cql_name(&self.keyspace), cql_name(&self.name))
    }

    pub fn columns_of(&self, role: Role) -> &[Column] {
        let before = |next: bool| {
            self.columns.partition_point(|column| column.role < role || next && column.role == role)
        };
        &self.columns[before(false)..before(true)]
    }

    pub fn partition_key(&self) -> &[Column] {
        self.columns_of(Role::Partition)
    }

    pub fn clustering(&self) -> &[Column] {
        self.columns_of(Role::Clustering)
    }

    pub fn primary_key(&self) -> &[Column] {
        &self.columns[..self.columns.partition_point(Column::is_key)]
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// A column's place in `columns`.
    pub fn place_of(&self, name: &str) -> Result<usize> {
        self.columns.iter().position(|column| column.name == name).ok_or_else(|| {
            let (shown, table) = (cql_name(name), self.cql_name());
            let known: Vec<String> = self.columns.iter().map(|c| cql_name(&c.name)).collect();
            Error::invalid(format!("Undefined column name {shown} in table {table}"))
                .suggest(name, &known)
        })
    }

    /// Whether it was declared as a column family. One with two clustering columns is a super one.
    pub fn is_column_family(&self) -> bool {
        self.column_family.is_some()
    }

    /// The names of a column family's columns that have a KEYS index.
    pub fn indexed_names(&self) -> impl Iterator<Item = &[u8]> {
        self.column_family.iter().flat_map(|family| family.indexed())
    }

    pub fn has_indexes(&self) -> bool {
        !self.indexes.is_empty() || self.indexed_names().next().is_some()
    }

    pub fn is_indexed_as(&self, other: &Table) -> bool {
        self.indexes == other.indexes && self.indexed_names().eq(other.indexed_names())
    }

    pub fn has_counters(&self) -> bool {
        self.columns.iter().any(|column| column.of == Type::Counter)
    }

    /// How the storage engine is to write the table's files.
    pub fn family(&self) -> Family {
        Family::new(&self.name).block_size(self.block_size)
    }

    /// Tombstones made before this second may be forgotten.
    pub fn gc_before(&self, now: u32) -> u32 {
        now.saturating_sub(self.options.gc_grace)
    }
}
