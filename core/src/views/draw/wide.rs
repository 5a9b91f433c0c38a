//! A CQL table, and under it the wide rows that store it.

use colfam_protocol::picture::{PartitionPicture, ViewKind, WideCell, WidePicture};

use super::Canvas;
use super::columns::Columns;
use crate::text::{Align, Grid, shorten};

pub fn draw(picture: &WidePicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    let rows: Vec<_> = picture.partitions.iter().flat_map(|partition| &partition.rows).collect();
    if !picture.columns.is_empty() && !rows.is_empty() {
        let room = (canvas.terminal.drawing_width() / picture.columns.len()).max(24);
        let mut grid = Grid::new(picture.columns.iter().map(|column| column.name.clone()));
        for value in rows.into_iter().flatten() {
            grid.push(
                &value.as_ref().map_or("null".to_string(), |it| shorten(&it.text, room)),
                Align::Left,
            );
        }
        let terminal = canvas.terminal;
        canvas.line("");
        grid.draw(&mut canvas.text, |column, text, out| {
            *out += &terminal.family(picture.columns[column].colour, text)
        });
    }
    picture.partitions.iter().for_each(|it| partition(it, canvas));
    canvas.next_rows(ViewKind::Table, &picture.table, &picture.next);
}

fn partition(partition: &PartitionPicture, canvas: &mut Canvas) {
    let terminal = canvas.terminal;
    canvas.line("");
    canvas.line(&format!(
        "{} {}",
        terminal.bold(&format!("Row key {}", partition.key)),
        terminal.dim(&format!("· token {}", partition.token))
    ));
    let mut lines = Columns::new("l");
    for group in &partition.groups {
        group.super_column.iter().for_each(|name| lines.row([format!("{name} ▾")], ""));
        for cell @ WideCell { name, remark, .. } in &group.cells {
            let indent = if group.super_column.is_some() { "  " } else { "" };
            let content = match cell.content.as_str() {
                content if cell.is_tombstone => format!("✕ {content}"),
                "" => "(empty)".to_string(),
                content => format!("= {content}"),
            };
            let remark = remark.as_ref().map_or(String::new(), |remark| format!("({remark})"));
            lines.row(
                [format!("{indent}{name}"), content, format!("@{}", cell.timestamp)],
                &terminal.dim(&remark),
            );
        }
    }
    lines.draw(2, canvas);
    if partition.has_more {
        canvas.line(&terminal.dim("  and more cells"));
    }
}
