//! Draws pictures as text. Colour helps where there is some, and is never the only signal.

mod advice;
mod columns;
mod discovery;
mod lab;
mod locality;
mod pivot;
mod regions;
mod ring;
mod storage;
mod table;
mod wide;

use colfam_protocol::picture::{Picture, View, ViewKind};
use unicode_width::UnicodeWidthStr;

pub use self::advice::advice;
pub use self::discovery::{audit, discovery, sql_table};
use crate::text::Terminal;

pub fn picture(picture: &Picture, terminal: Terminal) -> String {
    let mut canvas = Canvas { text: String::new(), terminal };
    match picture {
        Picture::Table(picture) => table::logical(picture, &mut canvas),
        Picture::Physical(picture) => table::physical(picture, &mut canvas),
        Picture::Locality(picture) => locality::draw(picture, &mut canvas),
        Picture::Pivot(picture) => pivot::draw(picture, &mut canvas),
        Picture::Storage(picture) => storage::draw(picture, &mut canvas),
        Picture::Regions(picture) => regions::draw(picture, &mut canvas),
        Picture::Wide(picture) => wide::draw(picture, &mut canvas),
        Picture::Ring(picture) => ring::draw(picture, &mut canvas),
        Picture::Lab(picture) => lab::draw(picture, &mut canvas),
    }
    canvas.text
}

struct Canvas {
    text: String,
    terminal: Terminal,
}

impl Canvas {
    fn line(&mut self, line: &str) {
        self.text += line.trim_end();
        self.text.push('\n');
    }

    fn headline(&mut self, sentence: &str) {
        self.paragraph("", sentence, Terminal::bold);
    }

    fn aside(&mut self, sentence: &str) {
        self.paragraph("", sentence, Terminal::dim);
    }

    fn prose(&mut self, indent: &str, words: &str) {
        self.paragraph(indent, words, |_, line| line.to_string());
    }

    /// Says how to see another stretch of a table, if there is one.
    fn link(&mut self, label: &str, kind: ViewKind, table: &str, from: &Option<String>) {
        if from.is_some() {
            let view =
                View { kind, table: Some(table.into()), from: from.clone(), ..View::default() };
            self.aside(&format!("{label}: {}", view.statement()));
        }
    }

    fn next_rows(&mut self, kind: ViewKind, table: &str, next: &Option<String>) {
        next.iter().for_each(|_| self.line(""));
        self.link("Next rows", kind, table, next);
    }

    fn other_regions(
        &mut self,
        kind: ViewKind,
        table: &str,
        [previous, next]: [&Option<String>; 2],
    ) {
        self.link("Earlier regions", kind, table, previous);
        self.link("Later regions", kind, table, next);
    }

    /// Wraps at spaces, with `indent` before each line.
    fn paragraph(&mut self, indent: &str, words: &str, paint: fn(Terminal, &str) -> String) {
        let room = self.terminal.drawing_width() - indent.len();
        let mut lines = vec![String::new()];
        for word in words.split(' ') {
            match lines.last_mut() {
                Some(line) if line.is_empty() => *line += word,
                Some(line) if line.width() + 1 + word.width() <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_string()),
            }
        }
        lines.iter().for_each(|line| self.line(&format!("{indent}{}", paint(self.terminal, line))));
    }
}

/// Spaces that bring `text` up to a width on the screen.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}
