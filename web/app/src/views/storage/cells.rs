//! Stored cells, a line each.

use std::hash::{DefaultHasher, Hash, Hasher};

use colfam_protocol::format::count;
use colfam_protocol::picture::StoredCell;
use yew::prelude::*;

use crate::controls::family_class;
use crate::views::link::Link;
use crate::views::tree::shown;

/// Some cells, and how many more there are. Tab stops at the first.
pub fn cell_lines(cells: &[StoredCell], more: u64, link: &Link) -> Html {
    html! {
        <>
            { for cells.iter().enumerate().map(|(index, cell)| cell_line(cell, index == 0, link)) }
            if more > 0 { <small>{"and "}{count(more, "more cell")}</small> }
        </>
    }
}

/// A cell on one line, linked to its copies in the log, the memstore and the opened file.
fn cell_line(cell: &StoredCell, is_stop: bool, link: &Link) -> Html {
    let mut identity = DefaultHasher::new();
    (&cell.row, &cell.family.name, &cell.qualifier, &cell.timestamp, &cell.marker)
        .hash(&mut identity);
    let content = html! {
        <span title={format!("{} UTC ({})", cell.time, cell.timestamp)}>
            <b>{&cell.row}</b>{" "}
            <span class="column">{cell.column()}</span>
            if let Some(marker) = &cell.marker {
                {" ✕ "}{marker}
            } else {
                {" = "}{shown(&cell.value)}
            }
            if cell.is_past_ttl { <i>{" past its TTL"}</i> }
            <small>{" @"}{&cell.timestamp}</small>
        </span>
    };
    link.cell(
        identity.finish() as u32,
        classes!("line", family_class(cell.family.colour)),
        is_stop,
        content,
    )
}
