use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::format::printable;
use crate::picture::View;
use crate::{Cost, Language, Rows, Share};

/// The answer to one statement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The statement as it was run.
    pub statement: String,
    /// The language that was current when it ran.
    pub language: Language,
    /// What the shell prints, errors included, up to the line that reports the time taken.
    pub text: String,
    /// The result as values. It stays with the engine.
    #[serde(skip)]
    pub rows: Rows,
    /// Whether the shell would go on to print the time taken.
    pub timed: bool,
    /// The value that the HBase shell prints last, after `=>`.
    pub returned: Option<String>,
    /// Things the user should know that are not part of the result.
    pub notes: Vec<String>,
    /// What the statement read.
    pub cost: Cost,
    /// Why the statement failed, if it did.
    pub error: Option<Diagnostic>,
    /// The view that the statement asked for. `text` holds it as drawn for a terminal.
    pub view: Option<View>,
    /// What `.share` found.
    pub share: Option<Share>,
    /// Whether the statement asked to leave the shell.
    pub exit: bool,
    /// Files that the statement made, for the host to save. They stay with the engine.
    #[serde(skip)]
    pub saves: Vec<SavedFile>,
}

/// What `.export` or `COPY TO` made. The host decides whether its name is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedFile {
    /// The name, as it was typed.
    pub name: String,
    /// The contents.
    pub bytes: Vec<u8>,
}

impl Reply {
    /// Whether the statement succeeded.
    pub fn ok(&self) -> bool {
        self.error.is_none()
    }

    /// Everything the shell prints. The engine has no clock, so the host says how long it took.
    pub fn output(&self, seconds: Option<f64>) -> String {
        let mut output = self.text.clone();
        if let (true, Some(seconds)) = (self.timed, seconds) {
            output += &match (self.language, seconds * 1000.0) {
                (Language::Cli, short @ ..10.0) => format!("Elapsed time: {short:.2} msec(s).\n"),
                (Language::Cli, long) => format!("Elapsed time: {long:.0} msec(s).\n"),
                _ => format!("Took {seconds:.4} seconds\n"),
            };
        }
        if let Some(value) = &self.returned {
            output += &format!("=> {value}\n");
        }
        output
    }
}

/// What went wrong, where, and how to mend it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// What went wrong.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
    /// The bytes of the statement that are at fault.
    pub span: Option<Range<usize>>,
}

impl Diagnostic {
    /// The line of the statement that is at fault, cut into the text before the fault, the fault
    /// itself, and the text after it. Long pieces are shortened.
    pub fn excerpt(&self, statement: &str) -> Option<[String; 3]> {
        const REACH: usize = 60;
        let span = self.span.clone()?;
        let before = statement.get(..span.start)?.rsplit('\n').next()?;
        let line = statement.get(span.start..)?.lines().next().unwrap_or_default();
        let (fault, after) = line.split_at_checked(span.len().min(line.len()))?;
        let start = before.char_indices().nth_back(REACH).map_or(0, |(index, _)| index);
        let shown = |piece: &str| {
            printable(&piece.replace('\t', " ").chars().take(REACH + 1).collect::<String>())
        };
        Some([&before[start..], fault, after].map(shown))
    }
}

/// How far a long statement has got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// What is being done, such as "Reading rows".
    pub task: String,
    /// Units of work done.
    pub done: u64,
    /// Units of work in all, or 0 when that cannot be known.
    pub total: u64,
}
