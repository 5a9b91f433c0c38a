//! What discovery found in a table, and the mapping that is in force.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The types that `.map … type=` takes.
pub const VALUE_TYPES: [&str; 17] = [
    "text",
    "integer",
    "real",
    "real_comma",
    "date",
    "date_dmy",
    "date_mdy",
    "boolean",
    "json",
    "uuid",
    "java_short",
    "java_int",
    "java_long",
    "java_float",
    "java_double",
    "java_uuid",
    "blob",
];

/// The types that row keys and a child table's names can have. Under the others, two could become
/// one.
pub const KEY_TYPES: [&str; 12] = [
    "text",
    "integer",
    "real",
    "date",
    "uuid",
    "java_short",
    "java_int",
    "java_long",
    "java_float",
    "java_double",
    "java_uuid",
    "blob",
];

/// What a family's qualifiers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FamilyKind {
    /// Names that a programmer chose. Each becomes a column.
    Static,
    /// Names that are data. Each cell becomes a row of a child table.
    Dynamic,
    /// Some of each.
    Mixed,
}

impl FamilyKind {
    /// Every kind.
    pub const ALL: [FamilyKind; 3] = [Self::Static, Self::Dynamic, Self::Mixed];

    /// The name that `.map` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Dynamic => "dynamic",
            Self::Mixed => "mixed",
        }
    }
}

impl fmt::Display for FamilyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What discovery found in a table, and how the table is mapped to SQL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiscoveryReport {
    /// The table's name.
    pub name: String,
    /// The verdicts, in one sentence.
    pub headline: String,
    /// Rows in the sample.
    pub sampled_rows: u64,
    /// Whether the sample is the whole table.
    pub sampled_all: bool,
    /// The SQL table with a row for each row key.
    pub sql_table: String,
    /// The SQL table with every visible version, undecoded.
    pub cells_table: String,
    /// The SQL column that holds the row key.
    pub key_column: String,
    /// The type that row keys are read as.
    pub key_type: String,
    /// Other ways to read the row keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_readings: Option<Readings>,
    /// The families, in the order of declaration.
    pub families: Vec<FamilyReport>,
    /// Values that could be read in two ways, or that do not fit their column.
    pub notes: Vec<String>,
}

/// One family of a [`DiscoveryReport`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FamilyReport {
    /// The family's name.
    pub name: String,
    /// Picks the family's colour.
    pub colour: usize,
    /// The kind in force: the user's choice if there is one, or else discovery's.
    pub kind: FamilyKind,
    /// The kind that discovery chose.
    pub discovered: FamilyKind,
    /// False when the evidence is thin or points both ways.
    pub confident: bool,
    /// Whether the user has overridden anything about this family.
    pub edited: bool,
    /// The evidence, in plain words.
    pub reasons: Vec<String>,
    /// The qualifiers that are columns of the main SQL table.
    pub columns: Vec<ColumnReport>,
    /// For a level of a super column family, where its names go, which is not always that table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Route>,
    /// Sampled rows that have a cell in this family.
    pub rows: u64,
    /// Distinct qualifiers in the sample.
    pub distinct_names: u64,
    /// The commonest of them.
    pub names: Vec<NameShare>,
    /// The SQL table for cells that have no column.
    pub child_table: String,
    /// The child table's column for qualifiers.
    pub name_column: String,
    /// The type that qualifiers are read as.
    pub name_type: String,
    /// Other ways to read the qualifiers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name_readings: Option<Readings>,
    /// The child table's column for values.
    pub value_column: String,
    /// The type that its values are read as.
    pub value_type: String,
    /// Other ways to read its values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_readings: Option<Readings>,
}

/// Something stored, and the SQL column that it goes to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// A name, or words for many.
    pub from: String,
    /// `table.column`.
    pub to: String,
    /// The column's type.
    #[serde(rename = "type")]
    pub value_type: String,
}

/// A qualifier that is a SQL column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnReport {
    /// The qualifier, with `\xHH` for bytes that are not text.
    pub qualifier: String,
    /// The SQL column.
    pub name: String,
    /// The type that its values are read as.
    #[serde(rename = "type")]
    pub value_type: String,
    /// Other ways to read its values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub readings: Option<Readings>,
}

/// A few stored values that could be several things, under each type that they could have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    /// The values as they are stored, with `\xHH` for bytes that are not text.
    pub stored: Vec<String>,
    /// The types.
    pub types: Vec<TypeReading>,
}

/// One type of some [`Readings`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeReading {
    /// The type's name.
    #[serde(rename = "type")]
    pub value_type: String,
    /// What SQL would give for each stored value.
    pub values: Vec<String>,
}

/// How common a qualifier is in the sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameShare {
    /// The qualifier.
    pub name: String,
    /// Sampled rows that have it.
    pub rows: u64,
}
