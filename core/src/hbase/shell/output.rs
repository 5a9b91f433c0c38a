//! Lays text out as the HBase shell does.

use std::borrow::Cow;
use std::fmt::Write;

use colfam_protocol::format;

use crate::text::{self, MAX_REPLY, cut};
use crate::{Error, Result};

pub struct Output {
    text: String,
    /// On a terminal, the two columns are padded and wrapped to fit it.
    widths: Option<(usize, usize)>,
}

impl Output {
    pub fn new(terminal_width: Option<usize>) -> Output {
        let widths = terminal_width.filter(|&width| width >= 8).map(|w| (w / 4, w - w / 4 - 2));
        Output { text: String::new(), widths }
    }

    pub fn line(&mut self, line: &str) {
        self.text += &format::printable(line);
        self.text.push('\n');
    }

    pub fn header(&mut self, first: &str, second: &str) {
        let width = self.widths.map_or(0, |(width, _)| width);
        self.line(&format!("{first:width$}  {second}"));
    }

    /// Text that need not end a line.
    pub fn write(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' | '\t' => self.text.push(character),
                _ => self.text += &format::printable(character.encode_utf8(&mut [0; 4])),
            }
        }
    }

    pub fn row(&mut self, first: &str, second: &str) -> Result<()> {
        let (first, second) = (printable(first), printable(second));
        let Some((first_width, second_width)) = self.widths else {
            let _ = writeln!(self.text, " {first} {second}");
            return self.check_size();
        };
        let (mut first, mut second) = (&*first, &*second);
        while !(first.is_empty() && second.is_empty()) {
            let (left, right);
            (left, first) = cut(first, first_width);
            (right, second) = cut(second, second_width);
            let _ = writeln!(self.text, " {left:first_width$} {right}");
        }
        self.check_size()
    }

    pub fn check_size(&mut self) -> Result<()> {
        if self.text.len() > MAX_REPLY {
            self.text.clear();
            return Err(text::too_much_output().hint("Add LIMIT, or a STARTROW and STOPROW."));
        }
        Ok(())
    }

    /// What the listing commands print.
    pub fn names(&mut self, title: &str, names: &[&str]) {
        self.line(title);
        names.iter().for_each(|name| self.line(name));
        self.footer(names.len() as u64);
    }

    pub fn footer(&mut self, rows: u64) {
        self.line(&format!("{rows} row(s)"));
    }

    pub fn error(&mut self, error: &Error, command: Option<&str>) {
        self.line("");
        self.line(&format!("ERROR: {error}"));
        self.line("");
        if let Some(command) = command {
            self.line(&format!("For usage try 'help \"{command}\"'"));
            self.line("");
        }
    }

    pub fn finish(mut self) -> String {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text
    }
}

/// HBase's `toStringBinary`: all but printable ASCII becomes `\xHH`, and so does a backslash.
pub fn binary(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'\\' => text.push(byte.into()),
            _ => text::push_hex_escape(&mut text, byte),
        }
    }
    text
}

/// Only what a formatter has decoded can hold a control character, so the rest is not copied.
fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text.into() } else { format::printable(text).into() }
}
