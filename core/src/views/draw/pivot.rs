//! Stored rows, and under them the SQL tables that they become.

use colfam_protocol::picture::{PivotPicture, SqlTablePicture};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, table};
use crate::text::{Align, Grid, shorten};

pub fn draw(picture: &PivotPicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    canvas.line("");
    canvas.line("As stored");
    table::grid(&picture.stored, canvas);
    for table in &picture.tables {
        let how = match table.family {
            None => "names become columns".to_string(),
            Some(family) => {
                format!("names in {} become values", picture.stored.families[family].name)
            }
        };
        canvas.line("");
        canvas.line(&format!(
            "{} {}",
            canvas.terminal.bold(&table.name),
            canvas.terminal.dim(&format!("◀ {how}"))
        ));
        sql_table(picture, table, canvas);
    }
    canvas.line("");
    super::discovery::draw_audit(&picture.audit, canvas);
}

/// Columns that would run off the screen go in another grid below, each with the key again.
fn sql_table(picture: &PivotPicture, table: &SqlTablePicture, canvas: &mut Canvas) {
    let text = |row: usize, column: usize| {
        shorten(table.rows[row][column].text.as_deref().unwrap_or("NULL"), 28)
    };
    let width = |column: usize| {
        let values = (0..table.rows.len()).map(|row| text(row, column).width());
        3 + values.chain([table.columns[column].name.width()]).max().unwrap_or(0)
    };
    let mut parts = vec![vec![0]];
    for column in 1..table.columns.len() {
        let fits = |part: &&mut Vec<usize>| {
            part.len() == 1
                || part.iter().chain([&column]).map(|&c| width(c)).sum::<usize>()
                    <= canvas.terminal.drawing_width()
        };
        match parts.last_mut().filter(fits) {
            Some(part) => part.push(column),
            None => parts.push(vec![0, column]),
        }
    }
    let terminal = canvas.terminal;
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            canvas.line("");
        }
        let mut grid = Grid::new(part.iter().map(|&column| table.columns[column].name.clone()));
        for row in 0..table.rows.len() {
            part.iter().for_each(|&column| grid.push(&text(row, column), Align::Left));
        }
        grid.draw(&mut canvas.text, |column, text, out| match table.columns[part[column]].family {
            Some(family) => *out += &terminal.family(picture.stored.families[family].colour, text),
            None => *out += text,
        });
    }
}
