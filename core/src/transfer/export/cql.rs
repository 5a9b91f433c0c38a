//! A script for cqlsh that makes the SQL tables in Cassandra. A row key is a partition, and a
//! child table's names are its clustering column.

use std::io::Write;

use colfam_protocol::format::drives_terminal;
use colfam_protocol::syntax::cassandra::cql_string;

use super::tables::{Column, Holds, Tables};
use super::{SafeNames, send, sheets};
use crate::Result;
use crate::relational::cassandra::Sheet;
use crate::relational::sql::quoted;
use crate::relational::{Value, ValueType};
use crate::text::hex::hex;

const LONGEST_TABLE_NAME: usize = 48;

const OPENING: &str = "-- Run with: cqlsh -f FILE
-- One replica suits a trial. Change the replication before you use it for more.
CREATE KEYSPACE IF NOT EXISTS colfam
  WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
";

type Visit<'v> = dyn FnMut(&[Value<'_>]) -> Result<()> + 'v;

/// `families` are the SQL tables of column families. Gives the number of rows.
pub fn write(groups: &[Tables], families: &[Vec<Sheet>], out: &mut dyn Write) -> Result<u64> {
    let (mut names, mut rows) = (SafeNames::ascii(LONGEST_TABLE_NAME), 0);
    let mut name_of = |name: &str| format!("colfam.{}", quoted(&names.grant(name)));
    send(out, OPENING)?;
    for tables in groups {
        for table in tables.survey()? {
            let read = |visit: &mut Visit<'_>| tables.each_row(table.table, visit);
            let name = name_of(&table.table.name);
            rows += write_table(&name, &table.columns, table.key().len(), read, out)?;
        }
    }
    for family in families {
        for (sheet, columns) in family.iter().zip(sheets::survey(family)) {
            let read = |visit: &mut Visit<'_>| {
                sheet.rows.iter().try_for_each(|row| visit(row)).map(|()| sheet.rows.len() as u64)
            };
            rows += write_table(&name_of(&sheet.name), &columns, sheet.key_length, read, out)?;
        }
    }
    Ok(rows)
}

fn write_table(
    name: &str,
    surveyed: &[Column<'_>],
    key_length: usize,
    read: impl FnOnce(&mut Visit<'_>) -> Result<u64>,
    out: &mut dyn Write,
) -> Result<u64> {
    let mut safe = SafeNames::ascii(200);
    let columns: Vec<(String, &str)> =
        surveyed.iter().map(|c| (quoted(&safe.grant(c.name)), cql_type(c))).collect();
    let lines: String = columns.iter().map(|(name, kind)| format!("  {name} {kind},\n")).collect();
    let key: Vec<&str> = columns[..key_length].iter().map(|(name, _)| &**name).collect();
    send(
        out,
        &format!("\nCREATE TABLE {name} (\n{lines}  PRIMARY KEY ({})\n);\n", key.join(", ")),
    )?;

    let (mut names, mut values) = (Vec::new(), Vec::new());
    read(&mut |row| {
        // A NULL that is written out would be stored, as a tombstone.
        for ((value, (name, kind)), column) in row.iter().zip(&columns).zip(surveyed) {
            if *value != Value::Null {
                names.push(name.as_str());
                values.push(literal(value, kind, column.value_type));
            }
        }
        let insert =
            format!("INSERT INTO {name} ({}) VALUES ({});\n", names.join(", "), values.join(", "));
        names.clear();
        values.clear();
        send(out, &insert)
    })
}

/// The narrowest type that holds every value as it is.
fn cql_type(column: &Column<'_>) -> &'static str {
    let Holds { integers, reals, text, blobs, .. } = column.holds;
    match (column.value_type, column.value_type.affinity()) {
        _ if blobs => "blob",
        _ if text => "text",
        (ValueType::Boolean, _) => "boolean",
        _ if integers && reals => "decimal",
        (_, "INTEGER") => "bigint",
        (_, "REAL") => {
            if integers {
                "bigint"
            } else {
                "double"
            }
        }
        (_, "BLOB") => "blob",
        _ => "text",
    }
}

fn literal(value: &Value<'_>, kind: &str, value_type: ValueType) -> String {
    match (kind, value) {
        ("blob", _) => {
            let bytes = value_type.encode(value).unwrap_or_else(|| value.to_string().into());
            format!("0x{}", hex(&bytes))
        }
        ("boolean", _) => (*value != Value::Integer(0)).to_string(),
        ("text", _) => match value.to_string() {
            // cqlsh reads a script by lines, and would change how they end.
            text if text.contains(drives_terminal) => {
                format!("blobAsText(0x{})", hex(text.as_bytes()))
            }
            text => cql_string(&text),
        },
        (_, Value::Real(number)) if number.is_infinite() => {
            if *number < 0.0 { "-Infinity" } else { "Infinity" }.to_string()
        }
        _ => value.to_string(),
    }
}
