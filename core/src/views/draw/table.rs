//! The logical grid and the physical tree.

use colfam_protocol::format::count;
use colfam_protocol::picture::{CellPicture, TablePicture, ViewKind};

use super::Canvas;
use crate::text::{Align, Grid, shorten};

pub fn logical(picture: &TablePicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    canvas.line("");
    grid(picture, canvas);
    canvas.next_rows(ViewKind::Table, &picture.table, &picture.next);
}

/// A column for each family, and a line for each cell of a row.
pub fn grid(picture: &TablePicture, canvas: &mut Canvas) {
    let headers =
        ["row key".to_string()].into_iter().chain(picture.families.iter().map(|f| f.name.clone()));
    let room = (canvas.terminal.drawing_width().saturating_sub(12) / picture.families.len())
        .saturating_sub(3)
        .max(16);
    let mut grid = Grid::new(headers);
    for row in &picture.rows {
        let of_family = |family| row.cells.iter().filter(|cell| cell.family == family).collect();
        let by_family: Vec<Vec<&CellPicture>> =
            (0..picture.families.len()).map(of_family).collect();
        let more = (row.more_cells > 0).then(|| format!("+{}", row.more_cells));
        let height = by_family.iter().map(Vec::len).max().unwrap_or(0);
        for line in 0..height + usize::from(more.is_some()) {
            let key = if line == 0 {
                Some(shorten(&row.key.text, 24))
            } else {
                more.clone().filter(|_| line == height)
            };
            grid.push(&key.unwrap_or_default(), Align::Left);
            for cells in &by_family {
                let text = cells
                    .get(line)
                    .map(|cell| format!("{}={}", cell.qualifier.text, cell.versions[0].value.text));
                grid.push(&shorten(&text.unwrap_or_default(), room), Align::Left);
            }
        }
    }
    let terminal = canvas.terminal;
    grid.draw(&mut canvas.text, |column, text, out| match column.checked_sub(1) {
        Some(family) => *out += &terminal.family(picture.families[family].colour, text),
        None => *out += text,
    });
}

pub fn physical(picture: &TablePicture, canvas: &mut Canvas) {
    let terminal = canvas.terminal;
    // What a branch starts with, and what stands under it.
    let branch = |index: usize, siblings: usize| {
        if index + 1 == siblings { ("└─ ", "   ") } else { ("├─ ", "│  ") }
    };
    canvas.headline(&picture.headline);
    canvas.aside("Row key, then family, qualifier, timestamp and value.");
    for row in &picture.rows {
        canvas.line("");
        canvas.line(&terminal.bold(&row.key.text));
        let families: Vec<&[CellPicture]> =
            row.cells.chunk_by(|a, b| a.family == b.family).collect();
        for (index, cells) in families.iter().enumerate() {
            let (family, (start, outer)) =
                (&picture.families[cells[0].family], branch(index, families.len()));
            canvas.line(&format!("{start}{}", terminal.family(family.colour, &family.name)));
            for (index, cell) in cells.iter().enumerate() {
                let (start, inner) = branch(index, cells.len());
                canvas.line(&format!(
                    "{outer}{start}{}",
                    terminal.family(family.colour, &cell.qualifier.text)
                ));
                for (index, version) in cell.versions.iter().enumerate() {
                    let (start, timestamp) =
                        (branch(index, cell.versions.len()).0, terminal.dim(&version.timestamp));
                    canvas
                        .line(&format!("{outer}{inner}{start}{timestamp}  {}", version.value.text));
                }
                if cell.more_versions > 0 {
                    canvas.line(&format!(
                        "{outer}{inner}   and {}",
                        count(cell.more_versions, "older version")
                    ));
                }
            }
        }
        if row.more_cells > 0 {
            canvas.line(&format!("   and {}", count(row.more_cells, "more cell")));
        }
    }
    canvas.next_rows(ViewKind::Physical, &picture.table, &picture.next);
}
