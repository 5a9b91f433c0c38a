//! A few rows of a table, for the logical grid and the physical tree.

use colfam_protocol::format::count;
use colfam_protocol::picture::{CellPicture, Datum, RowPicture, TablePicture, Version};

use super::stored;
use crate::hbase::{Scanner, Table};
use crate::model::{RowBuffer, RowCell, Scan, Timestamp};
use crate::{Result, text};

pub const COLUMNS_PER_FAMILY: usize = 40;
const VERSIONS_SHOWN: usize = 20;
const BYTES_SHOWN: usize = 256;

/// Consecutive rows with all their visible versions.
pub struct Window<'a> {
    pub table: &'a Table,
    pub rows: Vec<RowBuffer<'a>>,
    /// Indexes into the schema's families, in the order that pictures list them.
    pub families: Vec<usize>,
    previous: Option<String>,
    next: Option<String>,
}

/// A column of one row that is drawn.
pub struct Shown<'w, 'a> {
    pub id: u32,
    /// The family's index in the picture.
    pub place: usize,
    pub versions: &'w [RowCell<'a>],
}

impl<'a> Window<'a> {
    pub fn read(
        table: &'a Table,
        from: &[u8],
        length: usize,
        now: Timestamp,
    ) -> Result<Window<'a>> {
        let mut rows = Vec::new();
        let mut ahead = Scanner::new(
            table,
            &Scan::all().from(from).versions(u32::MAX).limit(length as u64 + 1),
            now,
        )?;
        while let Some(row) = ahead.next_borrowed()? {
            rows.push(row.clone());
        }
        let next = rows.split_off(length.min(rows.len())).first().map(|row| text::escape(&row.key));
        let mut previous = None;
        let mut behind =
            Scanner::new(table, &Scan::all().to(from).reversed().limit(length as u64), now)?;
        while let Some(row) = behind.next_borrowed()? {
            previous = Some(text::escape(&row.key));
        }
        Ok(Window {
            table,
            rows,
            families: table.schema.declared_order().collect(),
            previous,
            next,
        })
    }

    /// For each row, the columns that fit in a picture.
    pub fn shown(&self) -> Vec<Vec<Shown<'_, 'a>>> {
        let mut ids = 0..;
        let mut all = Vec::new();
        for row in &self.rows {
            let mut shown = Vec::new();
            for (place, &family) in self.families.iter().enumerate() {
                let columns = row
                    .columns()
                    .filter(|versions| versions[0].family == family)
                    .take(COLUMNS_PER_FAMILY);
                shown.extend(columns.zip(&mut ids).map(|(versions, id)| Shown {
                    id,
                    place,
                    versions,
                }));
            }
            all.push(shown);
        }
        all
    }

    pub fn picture(&self) -> TablePicture {
        let row_picture = |(row, shown): (&RowBuffer<'_>, Vec<Shown<'_, '_>>)| RowPicture {
            key: datum(&row.key),
            more_cells: (row.columns().count() - shown.len()) as u64,
            cells: shown.iter().map(cell_picture).collect(),
        };

        TablePicture {
            table: self.table.name().to_string(),
            headline: self.headline(),
            families: stored::labels(self.table).map(|(_, label)| label).collect(),
            rows: self.rows.iter().zip(self.shown()).map(row_picture).collect(),
            previous: self.previous.clone(),
            next: self.next.clone(),
        }
    }

    fn headline(&self) -> String {
        let name = self.table.name();
        let rows = count(self.rows.len() as u64, "row");
        let cells = count(self.rows.iter().map(|row| row.columns().count() as u64).sum(), "cell");
        let families = count(self.families.len() as u64, "family");
        match (self.rows.first(), &self.previous, &self.next) {
            (None, None, _) => format!("{name} has {families} and no rows yet."),
            (None, ..) => format!("{name} has no rows from that key on."),
            (_, None, None) => format!("{name} has {rows}, with {cells} in {families}."),
            (Some(first), ..) => {
                let key = text::shorten(&text::escape(&first.key), 30);
                format!(
                    "{rows} of {name}, from key {key} on in byte order, with {cells} in \
                     {families}."
                )
            }
        }
    }
}

fn cell_picture(shown: &Shown<'_, '_>) -> CellPicture {
    let version = |found: &RowCell<'_>| Version {
        timestamp: found.cell.timestamp.to_string(),
        time: text::time(found.cell.timestamp),
        value: datum(found.cell.value),
    };
    CellPicture {
        id: shown.id,
        family: shown.place,
        qualifier: datum(shown.versions[0].cell.qualifier),
        versions: shown.versions.iter().take(VERSIONS_SHOWN).map(version).collect(),
        more_versions: shown.versions.len().saturating_sub(VERSIONS_SHOWN) as u64,
    }
}

pub fn datum(bytes: &[u8]) -> Datum {
    let (start, more) =
        if bytes.len() > BYTES_SHOWN { (&bytes[..BYTES_SHOWN], "…") } else { (bytes, "") };
    let hex: Vec<String> = start.iter().map(|byte| format!("{byte:02X}")).collect();
    Datum { text: text::escape(start) + more, hex: hex.join(" ") + more, length: bytes.len() }
}
