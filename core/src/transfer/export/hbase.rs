//! A script for the HBase shell that makes a table again, with every visible version.

use std::fmt::Write as _;
use std::io::Write;

use colfam_protocol::syntax::{KEEP_COLONS, ruby_string};

use super::send;
use crate::hbase::shell::declaration;
use crate::hbase::{Scanner, Table};
use crate::model::{CellRef, Family, Scan, Timestamp, names};
use crate::text::push_hex_escape;
use crate::{Result, Watcher};

const OPENING: &str = "# Run with: hbase shell -n FILE
# The next line keeps put from cutting a qualifier short at a colon.
";

/// Gives the number of rows.
pub fn write(
    tables: &[&Table],
    now: Timestamp,
    watcher: &Watcher,
    out: &mut dyn Write,
) -> Result<u64> {
    let mut namespaces: Vec<&str> = tables.iter().map(|t| names::split_table(t.name()).0).collect();
    namespaces.retain(|&namespace| namespace != names::DEFAULT_NAMESPACE);
    namespaces.dedup();
    send(out, &format!("{OPENING}{KEEP_COLONS}\n"))?;
    for namespace in namespaces {
        send(out, &format!("create_namespace {}\n", ruby_string(namespace)))?;
    }
    let (mut rows, mut line) = (0, String::new());
    for table in tables {
        let name = ruby_string(table.name());
        send(out, &creation(table))?;
        let mut scanner = Scanner::new(*table, &Scan::all().versions(u32::MAX), now)?;
        while let Some(row) = scanner.next_borrowed()? {
            rows += 1;
            watcher.tick("Writing puts", rows, 0)?;
            line.clear();
            for found in row.columns().flat_map(|versions| versions.iter().rev()) {
                let family = &table.schema.families[found.family].name;
                push_put(&mut line, &name, &row.key, family, &found.cell);
            }
            send(out, &line)?;
        }
    }
    send(out, "exit\n").map(|()| rows)
}

fn creation(table: &Table) -> String {
    // Blocks may be far smaller here than a real server allows.
    let portable =
        |index: usize| table.schema.families[index].clone().block_size(Family::DEFAULT_BLOCK_SIZE);
    let families = table.schema.declared_order().map(|index| declaration(&portable(index)));
    let splits: Vec<String> = table.splits().iter().map(|key| split_key(key)).collect();
    let splits = (!splits.is_empty()).then(|| format!("SPLITS => [{}]", splits.join(", ")));
    let parts: Vec<String> = families.chain(splits).collect();
    format!("\ncreate {}, {}\n", ruby_string(table.name()), parts.join(", "))
}

/// The shell decodes `\xHH` in a split key for itself.
fn split_key(key: &[u8]) -> String {
    let mut text = String::new();
    push_escaped(&mut text, key, b"\\'");
    format!("'{text}'")
}

fn push_put(line: &mut String, table: &str, row: &[u8], family: &str, cell: &CellRef<'_>) {
    let column = [family.as_bytes(), b":", cell.qualifier].concat();
    line.extend(["put ", table]);
    for bytes in [row, &column, cell.value] {
        *line += ", ";
        push_string(line, bytes);
    }
    _ = write!(line, ", {}", cell.timestamp);
    if cell.lifetime.ttl > 0 {
        _ = write!(line, ", {{TTL => {}}}", cell.lifetime.ttl);
    }
    line.push('\n');
}

/// Plain ASCII, so that no locale can change it, and with no `#` for Ruby to run what follows.
pub fn push_string(text: &mut String, bytes: &[u8]) {
    let is_plain = bytes.iter().all(|byte| matches!(byte, b' '..=b'~') && !b"\\'".contains(byte));
    let (quote, special) = if is_plain { ('\'', &b""[..]) } else { ('"', &b"\\\"#"[..]) };
    text.push(quote);
    push_escaped(text, bytes, special);
    text.push(quote);
}

fn push_escaped(text: &mut String, bytes: &[u8], special: &[u8]) {
    for &byte in bytes {
        match byte {
            b' '..=b'~' if !special.contains(&byte) => text.push(byte.into()),
            _ => push_hex_escape(text, byte),
        }
    }
}
