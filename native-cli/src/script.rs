//! Feeds a script to the host, from a file or as it arrives on standard input.

use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::path::Path;

use colfam_core::Language;
use colfam_core::protocol::syntax::Script;

use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::printer::{Printer, Style};

pub struct Runner<'a> {
    pub host: &'a mut Host,
    pub printer: &'a mut Printer,
    pub style: Style,
    /// The script's name, for error messages. Typed statements have none.
    pub name: Option<&'a str>,
}

impl Runner<'_> {
    /// Runs all of a text. `Break` means that it asked to exit, or that nobody is listening.
    pub fn run(&mut self, text: &str) -> Result<ControlFlow<()>> {
        Ok(self.run_part(text, 0, true)?.map_continue(drop))
    }

    /// Runs each statement as soon as it has arrived, so that a program can wait for its reply.
    pub fn run_standard_input(&mut self) -> Result<ControlFlow<()>> {
        let mut input = BufReader::with_capacity(1 << 20, io::stdin());
        let (mut text, mut lines_before) = (String::new(), 0);
        loop {
            let mut read_line = |input: &mut BufReader<_>| {
                input
                    .read_line(&mut text)
                    .map_err(|why| Failure::cannot("read", "standard input".as_ref(), why))
            };
            let is_last = read_line(&mut input)? == 0;
            while input.buffer().contains(&b'\n') {
                read_line(&mut input)?;
            }
            if lines_before == 0 {
                text = with_line_feeds(text);
            }
            match self.run_part(&text, lines_before, is_last)? {
                ControlFlow::Continue(used) if !is_last => {
                    lines_before += text.drain(..used).filter(|&c| c == '\n').count()
                }
                flow => return Ok(flow.map_continue(drop)),
            }
        }
    }

    /// Returns the length of what was run. Unless `is_last`, an unfinished statement is left.
    fn run_part(
        &mut self,
        text: &str,
        lines_before: usize,
        is_last: bool,
    ) -> Result<ControlFlow<(), usize>> {
        let mut script = if is_last { Script::new(text) } else { Script::arriving(text) };
        while let Some(statement) = script.next_statement(self.host.database.language()) {
            let outcome = self.host.submit(statement.text, lines_before + statement.line);
            let exits = self.show_ready();
            outcome?;
            // With a folder to fill, a script is worth finishing even if nobody reads its output.
            if exits || self.printer.is_closed() && !self.host.is_durable() {
                return self.sync().map(ControlFlow::Break);
            }
        }
        self.sync().map(|()| ControlFlow::Continue(script.position()))
    }

    fn sync(&mut self) -> Result<()> {
        let outcome = self.host.sync();
        self.show_ready();
        _ = self.printer.flush();
        outcome
    }

    /// Says whether one of the replies asked to exit.
    fn show_ready(&mut self) -> bool {
        let ready = self.host.take_ready();
        ready.iter().for_each(|answered| self.printer.reply(answered, self.style, self.name));
        if !ready.is_empty() && self.host.is_durable() {
            _ = self.printer.flush();
        }
        ready.iter().any(|answered| answered.reply.exit)
    }
}

/// A script's text. A byte-order mark, as Windows editors write, picks its encoding.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(with_line_feeds(text.into_owned())),
        (_, encoding, true) => {
            Err(Failure::cannot("read", path, format!("it is not {} text", encoding.name()))
                .hint("Save it as UTF-8."))
        }
    }
}

/// A text with no line feed at all may end its lines with carriage returns.
fn with_line_feeds(text: String) -> String {
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

pub fn language_of(path: &Path) -> Option<Language> {
    Language::of_extension(path.extension()?.to_str()?)
}

/// Runs statements that a command has made up.
pub fn run_text(host: &mut Host, printer: &mut Printer, style: Style, text: &str) -> Result<()> {
    Runner { host, printer, style, name: None }.run(text).map(drop)
}
