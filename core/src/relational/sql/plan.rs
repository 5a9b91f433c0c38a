//! Decides what to read for one use of a table in a query: which families, and which keys.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use rusqlite::types::ValueRef;
use rusqlite::vtab::{IndexConstraintOp as Op, IndexInfo, OrderBy};

use super::lookup::Lookup;
use super::{Context, Role, SqlTable};
use crate::hbase::Selection;
use crate::model::{Qualifiers, names};
use crate::relational::ValueType;
use crate::storage::Store;

const KEY: usize = 0;
const FAMILY_OF_CELLS: usize = 1;
/// SQLite's mask of used columns has one bit for this column and all that follow it.
const LAST_MASKED: usize = 63;

pub struct Plan {
    pub selection: Selection,
    pub access: Access,
    /// The SQL columns that are read.
    pub used: Vec<usize>,
    /// Text that a row must have in a column. SQLite is never shown the other rows.
    pub required: Vec<Required>,
    /// The columns by which the cursor is to bring rows together, if SQLite need not sort them.
    pub groups: Vec<usize>,
}

pub struct Required {
    /// Among the SQL table's.
    pub column: usize,
    pub family: usize,
    pub qualifier: Vec<u8>,
    pub value: Vec<u8>,
}

/// How rows are found, given the values that SQLite will pass.
pub enum Access {
    /// A get of the key.
    Get,
    /// A scan, between bounds on the key if there are any. They are passed lower first.
    Scan { has_lower: bool, has_upper: bool },
    /// A join on another column. The first pass is a scan, and later ones use a [`Lookup`].
    Match { column: usize, has_run: AtomicBool, lookup: OnceLock<Lookup> },
}

/// A condition on a column that SQLite can give the other side of.
#[derive(Clone, Copy)]
struct Condition<'a> {
    index: usize,
    column: usize,
    op: &'a Op,
    /// Whether it compares text byte for byte, as keys sort.
    is_bytewise: bool,
}

impl Plan {
    /// The text that a column has in every row that is returned, if one is required of it.
    #[inline]
    pub fn constant(&self, column: usize) -> Option<&[u8]> {
        self.required.iter().find(|it| it.column == column).map(|it| &it.value[..])
    }

    pub fn new(
        table: &SqlTable,
        context: &Context,
        info: &mut IndexInfo,
    ) -> rusqlite::Result<Plan> {
        let offered: Vec<_> =
            info.constraints().map(|c| (c.is_usable(), c.column(), c.operator())).collect();
        let mut conditions = Vec::new();
        for (index, (is_usable, column, op)) in offered.iter().enumerate() {
            let is_limit = matches!(
                op,
                Op::SQLITE_INDEX_CONSTRAINT_LIMIT | Op::SQLITE_INDEX_CONSTRAINT_OFFSET
            );
            if let (true, false, Ok(column)) = (is_usable, is_limit, usize::try_from(*column)) {
                let is_bytewise = info.collation(index)?.eq_ignore_ascii_case("binary");
                conditions.push(Condition { index, column, op, is_bytewise });
            }
        }
        let used = used_columns(table, context, info.col_used());
        let selection = select(table, context, &used, &conditions, info)?;
        let access = choose_access(table, &selection, &conditions, info)?;
        let mut plan = Plan { selection, access, used, required: Vec::new(), groups: Vec::new() };
        if let Access::Scan { has_lower, has_upper } = plan.access {
            let arguments = usize::from(has_lower) + usize::from(has_upper);
            plan.required = require(table, &conditions, arguments, info)?;
            // In a join, rows in key order make the other table's gets cheap.
            let is_joined = offered.iter().any(|(is_usable, ..)| !is_usable);
            // SQLite does not tell a GROUP BY from an ORDER BY when the query has both.
            if context.query.mentions("group") && !is_joined {
                plan.groups = group(info);
            }
        }
        Ok(plan)
    }
}

/// Takes over the tests of a text column for equality with a constant, where bytes decide.
fn require(
    table: &SqlTable,
    conditions: &[Condition<'_>],
    arguments: usize,
    info: &mut IndexInfo,
) -> rusqlite::Result<Vec<Required>> {
    let mut required = Vec::new();
    for condition in conditions.iter().filter(|c| c.is_equality() && table.role == Role::Main) {
        let mapped = condition.column.checked_sub(1).map(|index| &table.mapping.columns[index]);
        let (Some(mapped), Some(ValueRef::Text(text))) = (mapped, info.rhs_value(condition.index)?)
        else {
            continue;
        };
        if mapped.sql.value_type == ValueType::Text && names::is_text(text) {
            let (qualifier, value) = (mapped.qualifier.clone(), text.to_vec());
            required.push(Required {
                column: condition.column,
                family: mapped.family,
                qualifier,
                value,
            });
            let mut usage = info.constraint_usage(condition.index);
            usage.set_argv_index((arguments + required.len()) as i32);
            usage.set_omit(true);
        }
    }
    Ok(required)
}

/// Offers rows in the order that SQLite asks for, if it is by plain columns other than the key.
fn group(info: &mut IndexInfo) -> Vec<usize> {
    let column = |by: OrderBy<'_>| {
        usize::try_from(by.column()).ok().filter(|&column| column != KEY && !by.is_order_by_desc())
    };
    let columns = info.order_bys().map(column).collect::<Option<Vec<_>>>().unwrap_or_default();
    if !columns.is_empty() {
        info.set_order_by_consumed(true);
    }
    columns
}

fn used_columns(table: &SqlTable, context: &Context, mask: u64) -> Vec<usize> {
    // Past the mask, a column can only be used by its name or by one of these.
    let text = &context.query.lower_case;
    let names_all = text.replace("(*)", "").contains('*') || text.contains("natural");
    let is_named = |name: &str| names_all || text.contains(&name.to_ascii_lowercase());
    let is_used = |index: usize, name| {
        mask >> index.min(LAST_MASKED) & 1 == 1 && (index < LAST_MASKED || is_named(name))
    };
    table
        .columns()
        .into_iter()
        .enumerate()
        .filter(|&(index, (name, _))| is_used(index, name))
        .map(|(index, _)| index)
        .collect()
}

fn select(
    table: &SqlTable,
    context: &Context,
    used: &[usize],
    conditions: &[Condition<'_>],
    info: &IndexInfo,
) -> rusqlite::Result<Selection> {
    let schema = table.source.schema();
    let mut selection = Selection::nothing(schema, context.query.now);
    match table.role {
        Role::Main => {
            for column in
                used.iter().filter_map(|index| table.mapping.columns.get(index.checked_sub(1)?))
            {
                selection.want(column.family, Some(&column.qualifier));
            }
            // A row with none of the wanted cells is all NULLs. It must still be found, which
            // can mean reading other families, unless a condition would throw it away.
            selection.every_row = !conditions.iter().any(|c| c.column != KEY && rejects_null(c.op));
        }
        Role::Child(family) => selection.want(family, None),
        Role::Cells => {
            let mut named = None;
            for condition in
                conditions.iter().filter(|c| c.column == FAMILY_OF_CELLS && c.is_equality())
            {
                if let Some(ValueRef::Text(name)) = info.rhs_value(condition.index)? {
                    named = Some(name);
                }
            }
            selection = selection.all_versions();
            for (wanted, family) in selection.families.iter_mut().zip(&schema.families) {
                *wanted = named
                    .is_none_or(|name| name == family.name.as_bytes())
                    .then_some(Qualifiers::All);
            }
        }
    }
    Ok(selection)
}

fn choose_access(
    table: &SqlTable,
    selection: &Selection,
    conditions: &[Condition<'_>],
    info: &mut IndexInfo,
) -> rusqlite::Result<Access> {
    let stored = table.source.stored();
    // A floor keeps the plans for small tables the same as those for large ones.
    let rows = stored.row_estimate().max(1_000) as f64;
    let on_key = |ops: &[Op]| {
        conditions.iter().find(|c| c.column == KEY && c.is_bytewise && ops.contains(c.op))
    };
    let offer = |name: &str,
                 arguments: &[&Condition<'_>],
                 rows_out: f64,
                 cost: f64,
                 info: &mut IndexInfo| {
        for (place, condition) in arguments.iter().enumerate() {
            info.constraint_usage(condition.index).set_argv_index(place as i32 + 1);
        }
        info.set_estimated_rows(rows_out.ceil() as i64);
        info.set_estimated_cost(cost);
        let families = selection.families.iter().zip(&table.source.schema().families);
        let families: Vec<&str> =
            families.filter(|(wanted, _)| wanted.is_some()).map(|(_, f)| f.name.as_str()).collect();
        info.set_idx_str(&format!("{name} [{}]", families.join(", ")))
    };

    if let Some(equality) = on_key(&[Op::SQLITE_INDEX_CONSTRAINT_EQ]) {
        // Keys match exactly. Left to check, SQLite would take `007` for 7.
        info.constraint_usage(equality.index).set_omit(true);
        offer("get", &[equality], if table.role == Role::Main { 1.0 } else { 2.0 }, 5.0, info)?;
        return Ok(Access::Get);
    }
    for condition in conditions.iter().filter(|c| c.is_equality()) {
        if info.rhs_value(condition.index)?.is_none() && !info.is_in_constraint(condition.index)? {
            offer("lookup", &[condition], 10.0, 100.0, info)?;
            return Ok(Access::Match {
                column: condition.column,
                has_run: false.into(),
                lookup: OnceLock::new(),
            });
        }
    }

    // Blobs sort after all text in SQL, but among it in the store.
    let key_type = table.mapping.key.value_type;
    let is_text = matches!(key_type, ValueType::Text | ValueType::Date | ValueType::Uuid);
    let sorts_as_stored =
        is_text && table.live.is_none() && !stored.stores().any(Store::has_binary_keys);
    let upper = on_key(&[Op::SQLITE_INDEX_CONSTRAINT_LT, Op::SQLITE_INDEX_CONSTRAINT_LE]);
    // Below any text there are no blobs.
    let can_bound =
        sorts_as_stored || is_text && upper.is_some() || key_type.affinity() == "INTEGER";
    let lower = on_key(&[Op::SQLITE_INDEX_CONSTRAINT_GT, Op::SQLITE_INDEX_CONSTRAINT_GE])
        .filter(|_| can_bound);
    let upper = upper.filter(|_| can_bound);
    let bounds: Vec<_> = lower.into_iter().chain(upper).collect();
    let scanned = rows / [1.0, 3.0, 9.0][bounds.len()];
    let filtered = if conditions.len() > bounds.len() { scanned / 4.0 } else { scanned };
    offer(if bounds.is_empty() { "scan" } else { "range" }, &bounds, filtered, scanned, info)?;
    let wants_key_order =
        info.order_bys().map(|by| (by.column(), by.is_order_by_desc())).eq([(KEY as i32, false)]);
    info.set_order_by_consumed(sorts_as_stored && wants_key_order);
    Ok(Access::Scan { has_lower: lower.is_some(), has_upper: upper.is_some() })
}

impl Condition<'_> {
    fn is_equality(&self) -> bool {
        self.is_bytewise && *self.op == Op::SQLITE_INDEX_CONSTRAINT_EQ
    }
}

fn rejects_null(op: &Op) -> bool {
    use Op::*;
    matches!(
        op,
        SQLITE_INDEX_CONSTRAINT_EQ
            | SQLITE_INDEX_CONSTRAINT_NE
            | SQLITE_INDEX_CONSTRAINT_GT
            | SQLITE_INDEX_CONSTRAINT_GE
            | SQLITE_INDEX_CONSTRAINT_LT
            | SQLITE_INDEX_CONSTRAINT_LE
            | SQLITE_INDEX_CONSTRAINT_LIKE
            | SQLITE_INDEX_CONSTRAINT_GLOB
            | SQLITE_INDEX_CONSTRAINT_ISNOTNULL
    )
}
