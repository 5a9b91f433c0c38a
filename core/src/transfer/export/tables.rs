//! The SQL tables of one stored table, as an export reads them.
//!
//! A column of ours may hold anything, but other systems convert or refuse what does not match its
//! type. So an export first finds out what each column really holds.

use crate::model::Timestamp;
use crate::relational::sql::{Query, Role, Sink, SqlTable, quoted};
use crate::relational::{Value, ValueType};
use crate::{Result, Watcher};

pub struct Tables {
    /// The main table first.
    pub all: Vec<SqlTable>,
    pub now: Timestamp,
    pub watcher: Watcher,
}

pub struct Surveyed<'a> {
    pub table: &'a SqlTable,
    pub columns: Vec<Column<'a>>,
}

pub struct Column<'a> {
    pub name: &'a str,
    pub value_type: ValueType,
    pub holds: Holds,
}

#[derive(Clone, Copy, Default)]
pub struct Holds {
    pub integers: bool,
    pub reals: bool,
    pub text: bool,
    /// Such as `007`, which a column of numbers would turn into 7.
    pub text_like_numbers: bool,
    pub blobs: bool,
}

impl Tables {
    /// Gives the number of rows.
    pub fn read(&self, table: &SqlTable, sink: &mut dyn Sink) -> Result<u64> {
        let text = format!("SELECT * FROM {}", quoted(&table.name));
        let query = Query::new(text, self.now, 0);
        Ok(query.run(vec![table.clone()], &self.watcher, sink)?.rows)
    }

    pub fn each_row(
        &self,
        table: &SqlTable,
        visit: impl FnMut(&[Value<'_>]) -> Result<()>,
    ) -> Result<u64> {
        self.read(table, &mut EachRow(visit))
    }

    pub fn survey(&self) -> Result<Vec<Surveyed<'_>>> {
        let mut surveyed: Vec<Surveyed<'_>> = Vec::new();
        for table in &self.all {
            // Undecoded cells may be anything, and are too many to read twice.
            let column = |(name, value_type)| {
                let blobs = table.role == Role::Cells && ["qualifier", "value"].contains(&name);
                Column { name, value_type, holds: Holds { blobs, ..Holds::default() } }
            };
            let mut columns: Vec<Column<'_>> = table.columns().into_iter().map(column).collect();
            if table.role != Role::Cells {
                self.each_row(table, |row| {
                    columns.iter_mut().zip(row).for_each(|(column, value)| column.holds.add(value));
                    Ok(())
                })?;
            }
            // Keys are joined, so they have one type everywhere.
            columns[0].holds = surveyed.first().map_or(&columns, |main| &main.columns)[0].holds;
            surveyed.push(Surveyed { table, columns });
        }
        Ok(surveyed)
    }
}

impl Surveyed<'_> {
    pub fn key(&self) -> &[Column<'_>] {
        &self.columns[..self.table.key_length()]
    }
}

impl Holds {
    pub fn add(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => {}
            Value::Integer(_) => self.integers = true,
            Value::Real(_) => self.reals = true,
            Value::Text(text) => {
                self.text = true;
                self.text_like_numbers =
                    self.text_like_numbers || text.trim().parse::<f64>().is_ok();
            }
            Value::Blob(_) => self.blobs = true,
        }
    }
}

struct EachRow<F>(F);

impl<F: FnMut(&[Value<'_>]) -> Result<()>> Sink for EachRow<F> {
    fn columns(&mut self, _: &[&str]) -> Result<()> {
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.0(values)
    }
}
