//! Lines of text in columns.

use unicode_width::UnicodeWidthStr;

use super::{Canvas, padding};

/// Rows of text in aligned columns, with no rules between them.
#[derive(Default)]
pub struct Columns {
    /// A letter for each column: `r` to align it right, or `l`.
    aligns: &'static str,
    /// Each row's cells, and then text that is not measured, and so may be coloured.
    rows: Vec<(Vec<String>, String)>,
    has_heading: bool,
}

impl Columns {
    pub fn new(aligns: &'static str) -> Columns {
        Columns { aligns, ..Columns::default() }
    }

    pub fn heading<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Columns {
        self.row(names.into_iter().map(String::from), "");
        Columns { has_heading: true, ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>, end: &str) {
        self.rows.push((cells.into_iter().collect(), end.to_string()));
    }

    /// Columns beyond the letters given are aligned as the last.
    pub fn draw(&self, indent: usize, canvas: &mut Canvas) {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|(cells, _)| cells.get(column));
            cells.map(|cell| cell.width()).max().unwrap_or(0)
        };
        let count = self.rows.iter().map(|(cells, _)| cells.len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..count).map(width).collect();
        for (number, (cells, end)) in self.rows.iter().enumerate() {
            let aligns = self.aligns.chars().chain(self.aligns.chars().last().into_iter().cycle());
            let mut line = String::new();
            for ((cell, &width), align) in cells.iter().zip(&widths).zip(aligns) {
                let space = padding(cell, width);
                line += &if align == 'r' { space + cell } else { format!("{cell}{space}") };
                line += "  ";
            }
            if number == 0 && self.has_heading {
                line = canvas.terminal.dim(line.trim_end());
            }
            canvas.line(&format!("{}{line}{end}", " ".repeat(indent)));
        }
    }
}
