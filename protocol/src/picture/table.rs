//! The Table and Physical views of HBase's tables.

use serde::{Deserialize, Serialize};

use super::FamilyLabel;

/// A window of a table's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TablePicture {
    /// The table's name.
    pub table: String,
    /// What the window holds, in one sentence.
    pub headline: String,
    /// The families, in the order of declaration.
    pub families: Vec<FamilyLabel>,
    /// The rows, in key order.
    pub rows: Vec<RowPicture>,
    /// Where the window before this one starts.
    pub previous: Option<String>,
    /// Where the window after this one starts.
    pub next: Option<String>,
}

/// One row of a [`TablePicture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowPicture {
    /// The row key.
    pub key: Datum,
    /// The cells, by family and then by qualifier.
    pub cells: Vec<CellPicture>,
    /// Cells left out because the row is too wide to draw.
    pub more_cells: u64,
}

/// One cell with its visible versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellPicture {
    /// Names this cell wherever else the picture shows it.
    pub id: u32,
    /// An index into the picture's families.
    pub family: usize,
    /// The qualifier.
    pub qualifier: Datum,
    /// The versions, newest first. Never empty.
    pub versions: Vec<Version>,
    /// Versions left out because there are too many to draw.
    pub more_versions: u64,
}

/// One version of a cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The timestamp, as text because JavaScript's numbers cannot hold all 64 bits.
    pub timestamp: String,
    /// The timestamp as a UTC date and time.
    pub time: String,
    /// The value.
    pub value: Datum,
}

/// Bytes made fit to show. Long ones are cut short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Datum {
    /// The bytes as text, with `\xHH` for those that are not.
    pub text: String,
    /// The bytes in hexadecimal.
    pub hex: String,
    /// How many bytes there are in all.
    pub length: usize,
}
