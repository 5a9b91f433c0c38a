//! The Pivot view, and the count of where a table's cells go.

use serde::{Deserialize, Serialize};

use super::TablePicture;
use crate::format::{count, number};

/// A few stored rows beside the SQL rows that they become.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PivotPicture {
    /// What the pivot does to this table, in one sentence.
    pub headline: String,
    /// The rows as stored.
    pub stored: TablePicture,
    /// The main SQL table, then each child table that is in use.
    pub tables: Vec<SqlTablePicture>,
    /// Where the whole table's cells go.
    pub audit: Audit,
}

/// The part of one SQL table that comes from the rows shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SqlTablePicture {
    /// The SQL table's name.
    pub name: String,
    /// For a child table, the index of its family in the stored picture.
    pub family: Option<usize>,
    /// The columns.
    pub columns: Vec<SqlColumn>,
    /// The rows.
    pub rows: Vec<Vec<SqlCell>>,
}

/// A column of a [`SqlTablePicture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SqlColumn {
    /// The column's name.
    pub name: String,
    /// The index of the family that feeds it. The key column has none.
    pub family: Option<usize>,
}

/// A value of a [`SqlTablePicture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SqlCell {
    /// The value as SQL gives it, or nothing for NULL.
    pub text: Option<String>,
    /// The id of the stored cell that it comes from.
    pub source: Option<u32>,
}

/// A count of every live cell in a table, by where SQL finds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audit {
    /// Live rows.
    pub rows: u64,
    /// Cells that are values in the main table's columns.
    pub in_columns: u64,
    /// Cells that are rows of child tables.
    pub in_children: u64,
    /// Of all those, the values that do not fit their type, and so come through as they are.
    pub misfit_values: u64,
    /// Each SQL column that has such values, or such keys or names.
    pub misfits: Vec<Misfits>,
    /// Cells of static families that are in child tables, because their names have no column.
    pub missed_cells: u64,
    /// The first few of those names, as `family:qualifier`.
    pub missed_names: Vec<String>,
}

/// What does not fit one SQL column's type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misfits {
    /// The SQL table.
    pub table: String,
    /// The column.
    pub column: String,
    /// Its type.
    #[serde(rename = "type")]
    pub value_type: String,
    /// How many do not fit.
    pub count: u64,
    /// The first of them.
    pub example: String,
    /// The key of the row that it is in.
    pub example_row: String,
}

impl Audit {
    /// The count in words.
    pub fn sentence(&self) -> String {
        format!(
            "SQL reaches {}: {} in columns and {} in child tables.",
            count(self.in_columns + self.in_children, "live cell"),
            number(self.in_columns),
            number(self.in_children),
        )
    }

    /// A sentence for each thing that the mapping did not foresee.
    pub fn findings(&self) -> Vec<String> {
        let misfits = self.misfits.iter().map(|found| {
            let Misfits { table, column, value_type, example, example_row, .. } = found;
            format!(
                "{table}.{column} has {} that {value_type} does not fit, such as '{example}' in \
                 row {example_row}. SQL gets them as they are stored.",
                count(found.count, "value"),
            )
        });
        let missed = (self.missed_cells > 0).then(|| {
            format!(
                "Names with no column put {} in child tables: {}.",
                count(self.missed_cells, "cell"),
                self.missed_names.join(", "),
            )
        });
        misfits.chain(missed).collect()
    }
}
