//! A table beside the wide rows that store it. Both are drawn from the same stored cells.

use std::collections::BTreeMap;

use colfam_protocol::format::{count, span};
use colfam_protocol::picture::{
    GridValue, PartitionPicture, WideCell, WideColumn, WideGroup, WidePicture,
};

use crate::Result;
use crate::cassandra::cell::{self, Cell};
use crate::cassandra::layout::{self, STATICS};
use crate::cassandra::row::Row;
use crate::cassandra::schema::{Column, Role, Table};
use crate::cassandra::spell::{Purpose, Spelled, brief};
use crate::cassandra::{Ring, token};
use crate::model::{KeyRange, Timestamp};
use crate::storage::{StoreReader, Trace, last_write};
use crate::text::shorten;

const PARTITIONS_SHOWN: usize = 8;
const CELLS_SHOWN: usize = 40;
const COLUMNS_SHOWN: usize = 24;
/// A row is drawn whole or not at all, so reading goes on past the cells shown, but only so far.
const CELLS_READ: usize = 5_000;

/// The keys of the first few partitions from one on.
pub fn keys_from(reader: &mut StoreReader<'_>, start: &[u8], most: usize) -> Result<Vec<Vec<u8>>> {
    let (mut keys, trace) = (Vec::new(), &mut Trace::default());
    reader.seek(&KeyRange { start: start.into(), stop: None }, trace)?;
    while let Some(key) = reader.row().filter(|_| keys.len() < most).map(Vec::from) {
        reader.leave_row(&key, trace)?;
        keys.push(key);
    }
    Ok(keys)
}

/// The stored cells of a partition's first rows, winners and losers alike, and whether it has more.
pub fn first_cells(
    reader: &mut StoreReader<'_>,
    table: &Table,
    key: &[u8],
    enough: usize,
) -> Result<(Vec<Cell>, bool)> {
    let (mut cells, mut row_start, trace) = (Vec::<Cell>::new(), 0, &mut Trace::default());
    reader.seek_cell(key, &[], trace)?;
    while let Some(cell) = reader.next_cell(last_write::END, trace)? {
        let row = |name| if name < STATICS { name } else { table.address(name).row };
        if cells.last().is_none_or(|last| row(&last.name) != row(cell.qualifier)) {
            row_start = cells.len();
        }
        if row_start >= enough || cells.len() == CELLS_READ {
            cells.truncate(row_start);
            return Ok((cells, true));
        }
        // Replicas that agree have the same cell.
        let mut namesakes = cells.iter().rev().take_while(|other| other.name == cell.qualifier);
        if !namesakes.any(|other| other.as_ref() == cell) {
            cells.push(cell.into());
        }
    }
    Ok((cells, false))
}

/// The window starts at `from`. Without that, it is the first, unless the key last used is not in
/// it.
pub fn wide(
    ring: &Ring,
    table: &Table,
    from: Option<Vec<u8>>,
    now: Timestamp,
) -> Result<WidePicture> {
    let mut reader = ring.reader(table);
    let mut keys =
        keys_from(&mut reader, from.as_deref().unwrap_or_default(), PARTITIONS_SHOWN + 1)?;
    let focus = ring.focus.key.as_ref().filter(|(id, key)| {
        *id == table.id && keys.get(PARTITIONS_SHOWN).is_some_and(|next| key >= next)
    });
    if let (None, Some((_, key))) = (from, focus) {
        keys = Some(keys_from(&mut reader, key, PARTITIONS_SHOWN + 1)?)
            .filter(|it| !it.is_empty())
            .unwrap_or(keys);
    }
    let next = keys.split_off(keys.len().min(PARTITIONS_SHOWN)).pop();
    let mut previous: Option<Vec<u8>> = None;
    for _ in 0..PARTITIONS_SHOWN {
        let Some(bound) = previous.as_ref().or(keys.first()) else { break };
        previous = reader.row_before(Some(bound), &mut Trace::default())?.or(previous);
    }

    let mut painter = Painter { table, now: last_write::seconds(now), ids: BTreeMap::new() };
    let mut partitions = Vec::new();
    for key in &keys {
        let (cells, has_more) = first_cells(&mut reader, table, key, CELLS_SHOWN)?;
        partitions.push(PartitionPicture {
            replicas: ring.replicas_of(table, key),
            ..painter.partition(key, &cells, has_more)
        });
    }
    let columns = table
        .columns
        .iter()
        .take(COLUMNS_SHOWN)
        .filter(|_| !table.is_column_family())
        .map(heading)
        .collect();
    let is_whole = next.is_none() && previous.is_none() && partitions.iter().all(|it| !it.has_more);
    Ok(WidePicture {
        table: table.full_name(),
        headline: headline(table, &partitions, is_whole),
        columns,
        partitions,
        previous: previous.map(|key| table.exact_key(&key)),
        next: next.map(|key| table.exact_key(&key)),
    })
}

fn headline(table: &Table, partitions: &[PartitionPicture], is_whole: bool) -> String {
    let groups = || partitions.iter().flat_map(|partition| &partition.groups);
    let cells = || groups().flat_map(|group| &group.cells);
    let (name, wide_rows) = (table.full_name(), count(partitions.len() as u64, "wide row"));
    let stored = match cells().filter(|cell| cell.is_tombstone).count() as u64 {
        0 => count(cells().count() as u64, "cell"),
        tombstones => format!(
            "{}, counting {}",
            count(cells().count() as u64, "cell"),
            count(tombstones, "tombstone")
        ),
    };
    let these = if is_whole { "" } else { " shown" };
    match groups().filter(|group| group.super_column.is_some()).count() as u64 {
        _ if partitions.is_empty() => format!("{name} has 0 rows{these}."),
        0 if table.is_column_family() => format!("{name} has {wide_rows}{these}, with {stored}."),
        0 => {
            let rows = partitions.iter().map(|partition| partition.rows.len() as u64).sum();
            format!("{name}: {}{these}, stored as {wide_rows} of {stored}.", count(rows, "CQL row"))
        }
        supers => format!(
            "{name} has {wide_rows}{these}, with {} of {stored}.",
            count(supers, "super column")
        ),
    }
}

fn colour(role: Role) -> usize {
    match role {
        Role::Regular => 0,
        Role::Partition => 1,
        Role::Clustering => 2,
        Role::Static => 3,
    }
}

fn heading(column: &Column) -> WideColumn {
    let role = match column.role {
        Role::Partition => "partition key".to_string(),
        Role::Clustering => format!("clustering {}", if column.is_descending { '↓' } else { '↑' }),
        Role::Static => "static".to_string(),
        Role::Regular => shorten(&column.type_name(), 24),
    };
    WideColumn { name: column.name.clone(), role, colour: colour(column.role) }
}

struct Painter<'a> {
    table: &'a Table,
    now: u32,
    /// A number for each partition key, row and column, by the start of their cells' names.
    ids: BTreeMap<(Vec<u8>, Vec<u8>), u32>,
}

impl Painter<'_> {
    fn id(&mut self, key: &[u8], name: Vec<u8>) -> u32 {
        let next = self.ids.len() as u32;
        *self.ids.entry((key.into(), name)).or_insert(next)
    }

    fn partition(&mut self, key: &[u8], stored: &[Cell], has_more: bool) -> PartitionPicture {
        let table = self.table;
        let winners = cell::merge(stored.iter());
        let nests = table.is_column_family() && table.clustering().len() == 2;
        let mut groups: Vec<(Vec<String>, WideGroup)> = Vec::new();
        for cell in stored.iter().take(2 * CELLS_SHOWN) {
            let mut spelled = table.spell(&cell.as_ref());
            let is_named =
                !matches!(spelled.purpose, Purpose::PartitionTombstone | Purpose::RangeTombstone);
            let length = if cell.name.starts_with(STATICS) || nests {
                1
            } else {
                table.clustering().len() * usize::from(!table.is_column_family())
            };
            let group: Vec<String> =
                spelled.name.iter().take(length).filter(|_| is_named).cloned().collect();
            let super_column =
                (nests && is_named && !spelled.name.is_empty()).then(|| spelled.name.remove(0));
            if groups.last().is_none_or(|(last, _)| *last != group) {
                groups.push((group, WideGroup { super_column, cells: Vec::new() }));
            }
            let drawn = self.cell(key, cell, spelled, &winners);
            groups.last_mut().into_iter().for_each(|(_, group)| group.cells.push(drawn.clone()));
        }
        PartitionPicture {
            id: self.id(key, b"key".into()),
            key: table.spell_key(key),
            token: token::split(key).0.to_string(),
            replicas: Vec::new(),
            rows: if table.is_column_family() {
                Vec::new()
            } else {
                self.rows(key, winners, has_more)
            },
            groups: groups.into_iter().map(|(_, group)| group).collect(),
            has_more: has_more || stored.len() > 2 * CELLS_SHOWN,
        }
    }

    fn cell(&mut self, key: &[u8], cell: &Cell, spelled: Spelled, winners: &[Cell]) -> WideCell {
        let (table, address) = (self.table, self.table.address(&cell.name));
        let left = |until: u32| span(until.saturating_sub(self.now).into());
        let grace_ends = cell.lifetime.deletion_time.saturating_add(table.options.gc_grace);
        let (is_dead, remark) = match winners.iter().find(|winner| winner.name == cell.name) {
            _ if table.has_dropped(&cell.as_ref()) => {
                (true, Some("its column was dropped".to_string()))
            }
            None => (true, Some("under a tombstone".to_string())),
            Some(winner) if winner != cell => (
                true,
                Some(if winner.is_tombstone() { "deleted" } else { "overwritten" }.to_string()),
            ),
            _ if cell.is_tombstone() && grace_ends < self.now => {
                (true, Some("its grace is over".to_string()))
            }
            _ if cell.is_tombstone() => (false, Some(format!("kept {} more", left(grace_ends)))),
            _ if !cell.as_ref().is_live(self.now) => (true, Some("expired".to_string())),
            _ => (
                false,
                (cell.lifetime.ttl > 0)
                    .then(|| format!("{} to live", left(cell.lifetime.deletion_time))),
            ),
        };
        let column =
            address.column.filter(|_| cell.name.as_slice() >= STATICS && !table.is_column_family());
        let role = match column {
            Some("") => Role::Clustering,
            _ => column.and_then(|name| table.column(name)).map_or(Role::Regular, |it| it.role),
        };
        WideCell {
            id: self.id(
                key,
                column.map_or(cell.name.clone(), |name| layout::name_in(address.row, name)),
            ),
            name: spelled.name.join(":"),
            content: match spelled.purpose {
                Purpose::Value => spelled.value,
                Purpose::RowMarker => "(row marker)".to_string(),
                tombstone => tombstone.name().to_string(),
            },
            is_tombstone: cell.is_tombstone(),
            is_dead,
            remark,
            timestamp: cell.timestamp.to_string(),
            colour: colour(role),
        }
    }

    fn rows(
        &mut self,
        key: &[u8],
        mut cells: Vec<Cell>,
        has_more: bool,
    ) -> Vec<Vec<Option<GridValue>>> {
        let (table, key_parts) = (self.table, self.table.key_parts(key));
        cells.retain(|cell| cell.as_ref().is_live(self.now) && !table.has_dropped(&cell.as_ref()));
        let (statics, mut rest) = layout::split_statics(&cells);
        let whole = Row::of_statics(table, key, &key_parts, statics);
        let mut rows: Vec<Row<'_>> = std::iter::from_fn(|| whole.next(&mut rest, false)).collect();
        if rows.is_empty() && !statics.is_empty() && !has_more {
            rows.push(whole);
        }
        let mut draw = |row: &Row<'_>| {
            let value = |(place, column): (usize, &Column)| {
                let name = match column.role {
                    Role::Partition => b"key".into(),
                    Role::Clustering => layout::name_in(row.prefix, ""),
                    Role::Static => layout::name_in(STATICS, &column.name),
                    Role::Regular => layout::name_in(row.prefix, &column.name),
                };
                Some(GridValue {
                    text: brief(&column.of, &row.value(place)?),
                    id: self.id(key, name),
                })
            };
            table.columns.iter().enumerate().take(COLUMNS_SHOWN).map(value).collect()
        };
        rows.iter().map(&mut draw).collect()
    }
}
