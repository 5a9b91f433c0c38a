//! What the views of HBase's tables have in common.

use std::ops::Range;

use colfam_protocol::format::{count, series};
use colfam_protocol::picture::FamilyLabel;

use crate::hbase::Table;
use crate::storage::Tally;
use crate::text;

const FAMILIES_SHOWN: usize = 16;

/// A family's index in the schema, and its label.
pub type Labelled = (usize, FamilyLabel);

/// In the order of declaration.
pub fn labels(table: &Table) -> impl Iterator<Item = Labelled> {
    table.schema.declared_order().enumerate().map(|(colour, family)| {
        (family, FamilyLabel { name: table.schema.families[family].name.clone(), colour })
    })
}

pub fn shown_families(table: &Table) -> Vec<Labelled> {
    labels(table).take(FAMILIES_SHOWN).collect()
}

/// Some neighbouring regions, and the keys that lead to those before and after them.
pub struct Page {
    pub regions: Range<usize>,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl Page {
    /// The regions are cut into pages of this length. This is the one that holds a region.
    pub fn around(table: &Table, region: usize, length: usize) -> Page {
        let first = region - region % length;
        let start = |index: usize| Some(text::escape(&table.regions.get(index)?.start));
        Page {
            regions: first..table.regions.len().min(first + length),
            previous: first.checked_sub(length).and_then(start),
            next: start(first + length),
        }
    }
}

/// "2 flushes, 1 compaction and 1 split", or nothing if there were none.
pub fn upkeep(tally: &Tally) -> Option<String> {
    let Tally { flushes, compactions, splits, moves, .. } = *tally;
    let kinds =
        [(flushes, "flush"), (compactions, "compaction"), (splits, "split"), (moves, "move")];
    let parts: Vec<String> =
        kinds.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
    (!parts.is_empty()).then(|| series(&parts))
}
