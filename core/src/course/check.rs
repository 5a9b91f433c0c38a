//! A task's `check` block: things to look at, each followed by what must be true of it.
//!
//! ```text
//! answer                          the learner's latest statement
//! | ada | Leeds                   its rows
//! bytes_read < 20000              what it cost
//! hbase> get 'person', 'ada'      a probe, which runs on a copy of the database
//! no rows
//! else Ada is still there.        what a miss says first
//! table person                    how a table is stored
//! files = 1
//! ```

use std::cmp::Ordering;

use colfam_protocol::Language;

use super::fault;
use super::lesson::Statements;
use super::measure::{self, Measure};
use crate::Result;

#[derive(Clone)]
pub struct Check {
    pub subject: Subject,
    pub rows: Option<Expected>,
    pub is_ordered: bool,
    /// Whether the result may have other rows too.
    pub allows_others: bool,
    pub must_fail: bool,
    pub phrases: Vec<String>,
    pub bounds: Vec<Bound>,
    pub otherwise: Option<String>,
}

#[derive(Clone)]
pub enum Subject {
    Answer,
    Probe(Probe),
    Table(String),
}

pub type Probe = (Language, String);

#[derive(Clone)]
pub enum Expected {
    Rows(Vec<Vec<String>>),
    SameAs(Probe),
}

#[derive(Clone)]
pub struct Bound {
    pub measure: &'static Measure,
    pub allowed: &'static [Ordering],
    /// Such as "under".
    pub wording: &'static str,
    pub limit: u64,
}

const COMPARISONS: [(&str, &[Ordering], &str); 5] = [
    ("=", &[Ordering::Equal], "exactly"),
    ("<", &[Ordering::Less], "under"),
    (">", &[Ordering::Greater], "over"),
    ("<=", &[Ordering::Less, Ordering::Equal], "at most"),
    (">=", &[Ordering::Greater, Ordering::Equal], "at least"),
];

pub fn parse(block: &Statements) -> Result<Vec<Check>> {
    let mut checks: Vec<Check> = Vec::new();
    for (line, text) in (block.line + 1..).zip(block.text.lines().map(str::trim)) {
        match (subject(text), checks.last_mut()) {
            _ if text.is_empty() => {}
            (Some(subject), _) => checks.push(Check::of(subject)),
            (None, Some(check)) => check.add(line, text)?,
            (None, None) => {
                return Err(fault(line, "a check starts with what to look at.")
                    .hint("Write answer, table NAME, or a probe such as hbase> scan 't'"));
            }
        }
    }
    match checks.last() {
        Some(last) if last.asks_something() => Ok(checks),
        _ => Err(fault(block.line, "this check ends without saying what must be true.")
            .hint("Add a line such as | ada | Leeds, or bytes_read < 20000")),
    }
}

impl Check {
    fn of(subject: Subject) -> Check {
        let (rows, phrases, bounds, otherwise) = Default::default();
        let (is_ordered, allows_others, must_fail) = Default::default();
        Check { subject, rows, is_ordered, allows_others, must_fail, phrases, bounds, otherwise }
    }

    fn asks_something(&self) -> bool {
        self.rows.is_some() || self.must_fail || self.phrases.len() + self.bounds.len() > 0
    }

    fn add(&mut self, line: usize, text: &str) -> Result<()> {
        let is_table = matches!(self.subject, Subject::Table(_));
        let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        match (word, rest.trim()) {
            ("else", message) => self.otherwise = Some(message.to_string()),
            _ if is_table => self.bounds.push(bound(line, text, &measure::OF_TABLES)?),
            _ if text.starts_with('|') => {
                let values = text[1..].strip_suffix('|').unwrap_or(&text[1..]).split('|');
                let row = values.map(|value| value.trim().to_string()).collect();
                match &mut self.rows {
                    Some(Expected::Rows(rows)) => rows.push(row),
                    rows => *rows = Some(Expected::Rows(vec![row])),
                }
            }
            ("no", "rows") => self.rows = Some(Expected::Rows(Vec::new())),
            ("in", "order") => self.is_ordered = true,
            ("among", "others") => self.allows_others = true,
            ("refused", "") => self.must_fail = true,
            ("says", phrase) if !phrase.is_empty() => self.phrases.push(phrase.to_string()),
            ("same", rest) => {
                let probe = rest.strip_prefix("as").and_then(|rest| probe(rest.trim()));
                let malformed = || fault(line, "write same as, and then a probe: same as sql> …");
                self.rows = Some(Expected::SameAs(probe.ok_or_else(malformed)?));
            }
            _ => self.bounds.push(bound(line, text, &measure::OF_REPLIES)?),
        }
        Ok(())
    }
}

fn subject(text: &str) -> Option<Subject> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["answer"] => Some(Subject::Answer),
        ["table", name] => Some(Subject::Table(name.to_string())),
        _ => probe(text).map(Subject::Probe),
    }
}

fn probe(text: &str) -> Option<Probe> {
    let (language, statement) = text.split_once('>')?;
    Some((language.parse().ok()?, statement.trim().to_string()))
}

fn bound(line: usize, text: &str, measures: &'static [Measure]) -> Result<Bound> {
    let is_sign = |c: char| "<=>".contains(c);
    let (name, rest) = text.split_at(text.find(is_sign).unwrap_or(text.len()));
    let (name, limit) = (name.trim(), rest.trim_start_matches(is_sign));
    let names: Vec<&str> = measures.iter().map(|measure| measure.name).collect();
    let unknown =
        || fault(line, format!("'{name}' is nothing to check here.")).suggest(name, &names);
    let measure = measures.iter().find(|measure| measure.name == name).ok_or_else(unknown)?;
    let sign = &rest[..rest.len() - limit.len()];
    let comparison = COMPARISONS.into_iter().find(|(known, ..)| *known == sign);
    match (comparison, crate::text::parse_count(limit.trim())) {
        (Some((_, allowed, wording)), Some(limit)) => {
            Ok(Bound { measure, allowed, wording, limit })
        }
        _ => Err(fault(line, format!("compare {name} with a whole number: {name} <= 3"))),
    }
}
