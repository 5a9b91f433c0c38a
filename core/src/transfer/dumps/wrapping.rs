//! Undoes the HBase shell's wrapping. On a terminal, a key and its cell each wrap in a column of
//! their own, anywhere at all:
//!
//! ```text
//!  a-rather-lo column=d:pet, timestamp=17000
//!  ng-key      00000000, value=Rex
//! ```

use crate::text::cut;

/// One cell's lines. Offsets and widths are in characters.
pub struct Wrapped<'a> {
    /// Where in the file the first line starts.
    pub origin: usize,
    pub key_start: usize,
    cell_start: usize,
    keys: Vec<&'a str>,
    cells: Vec<&'a str>,
}

impl<'a> Wrapped<'a> {
    /// A line whose cell starts at byte `at`.
    pub fn start(origin: usize, line: &'a str, at: usize) -> Wrapped<'a> {
        let (key, cell) = line.split_at(at);
        let indent = key.len() - key.trim_start().len();
        Wrapped {
            origin,
            key_start: key[..indent].chars().count(),
            cell_start: key.chars().count(),
            keys: vec![without_gap(&key[indent..])],
            cells: vec![cell],
        }
    }

    /// Whether a line has nothing in the key's column, and something in the cell's.
    pub fn has_only_cell(&self, line: &str) -> bool {
        let (key, cell) = cut(line, self.cell_start);
        key.trim().is_empty() && !cell.is_empty()
    }

    /// Whether a line could carry on a key that filled its column.
    pub fn could_continue_key(&self, line: &str) -> bool {
        let (key, cell) = cut(line, self.cell_start);
        let is_full = |piece: &&str| piece.trim_end().chars().count() + 1 >= self.key_width();
        self.keys.last().is_some_and(is_full)
            && cut(key, self.key_start).0.trim().is_empty()
            && (cell.is_empty() || key.ends_with(char::is_whitespace))
    }

    /// Whether `at` is where the cell's column starts in a line.
    pub fn is_aligned(&self, line: &str, at: usize) -> bool {
        line[..at].chars().count() == self.cell_start
    }

    pub fn push(&mut self, line: &'a str) {
        let (key, cell) = cut(line, self.cell_start);
        let key = cut(key, self.key_start).1;
        self.keys.push(cut(key, self.key_width()).0);
        self.cells.push(cell);
    }

    /// No line is wider than the cell's column, and those that wrap fill it.
    pub fn widest_wrapped_piece(&self) -> usize {
        let pieces = used(&self.cells).iter().filter(|_| self.cells.len() > 1);
        pieces.map(|piece| piece.chars().count()).max().unwrap_or(0)
    }

    pub fn key(&self) -> String {
        join(&self.keys, self.key_width())
    }

    /// Whether the key starts with a byte that is spelled `\xHH`, and so may sort before a space.
    pub fn starts_escaped(&self) -> bool {
        self.keys[0].starts_with('\\')
    }

    /// Editors strip the spaces at the end of a line, and `width` puts them back.
    pub fn cell(&self, width: usize) -> String {
        join(&self.cells, width)
    }

    /// The first line's cell, with any spaces at its end.
    pub fn unpadded_cell(&self) -> &'a str {
        self.cells[0]
    }

    fn key_width(&self) -> usize {
        self.cell_start.saturating_sub(self.key_start + 1)
    }
}

fn without_gap(key: &str) -> &str {
    key.strip_suffix(char::is_whitespace).unwrap_or(key)
}

fn used<'p, 'a>(pieces: &'p [&'a str]) -> &'p [&'a str] {
    &pieces[..pieces.iter().rposition(|piece| !piece.trim().is_empty()).map_or(0, |last| last + 1)]
}

fn join(pieces: &[&str], width: usize) -> String {
    let Some((last, whole)) = used(pieces).split_last() else { return String::new() };
    let mut joined = String::new();
    for piece in whole {
        joined += piece;
        joined.extend(std::iter::repeat_n(' ', width.saturating_sub(piece.chars().count())));
    }
    joined + last.trim_end()
}
