//! A workload file: SQL queries, each with an optional `-- weight: N` above it or on its last line.

use colfam_protocol::Language;
use colfam_protocol::syntax::{Script, is_dot_command};

use super::regroup::Weighted;
use super::{Database, Format};
use crate::text::parse_count;
use crate::{Error, Result};

const MOST_QUERIES: usize = 100;
const MOST_WEIGHT: u64 = 1_000_000_000;

impl Database {
    /// Runs each query once, to check it and to learn which tables it reads.
    pub(super) fn read_workload(&mut self, file: &str, text: &str) -> Result<Vec<Weighted>> {
        let mut reads = Vec::new();
        for (line, query, weight) in parse(file, text)? {
            let earlier = self.session.last_read.take();
            let outcome = self.write_sql(query, Format::Csv, &mut std::io::sink());
            let read = std::mem::replace(&mut self.session.last_read, earlier);
            outcome.map_err(|error| placed(error, file, line))?;
            let idle = || placed(Error::invalid("This query reads no table."), file, line);
            reads.push((read.ok_or_else(idle)?, weight));
        }
        Ok(reads)
    }
}

/// Each query, between its line and its weight.
fn parse<'a>(file: &str, text: &'a str) -> Result<Vec<(usize, &'a str, u64)>> {
    let (mut script, mut lines) = (Script::new(text), (1..).zip(text.lines()).peekable());
    let mut queries = Vec::new();
    while let Some(statement) = script.next_statement(Language::Sql) {
        if is_dot_command(statement.text) {
            let error = Error::invalid("A workload holds only SQL queries.");
            return Err(placed(error, file, statement.line));
        }
        let (last_line, mut weight) = (statement.line + statement.text.matches('\n').count(), 1);
        while let Some((number, line)) = lines.next_if(|(number, _)| *number <= last_line) {
            weight =
                weight_in(line).map_err(|error| placed(error, file, number))?.unwrap_or(weight);
        }
        queries.push((statement.line, statement.text, weight));
    }
    match queries.len() {
        1..=MOST_QUERIES => Ok(queries),
        0 => Err(Error::invalid(format!("{file} has no queries."))
            .hint("Write SELECTs, each ending in ; and each after a line such as -- weight: 10")),
        _ => Err(Error::invalid(format!("{file} has more than {MOST_QUERIES} queries."))
            .hint("Keep one of each kind, and give it a weight: -- weight: 10")),
    }
}

fn weight_in(line: &str) -> Result<Option<u64>> {
    let comment = line.rsplit_once("--").map(|(_, comment)| comment.trim().to_lowercase());
    let Some(rest) = comment.as_ref().and_then(|comment| comment.strip_prefix("weight")) else {
        return Ok(None);
    };
    let rest = rest.trim_start();
    // Any other comment that starts with the word is prose.
    if !rest.starts_with(|next: char| next.is_ascii_digit() || ":=".contains(next)) {
        return Ok(None);
    }
    let number = rest.trim_start_matches([':', '=']).split_whitespace().next();
    let weight = number.and_then(parse_count);
    let bad = || Error::invalid("A weight is a whole number from 1 to 1,000,000,000.");
    weight.filter(|weight| (1..=MOST_WEIGHT).contains(weight)).map(Some).ok_or_else(bad)
}

/// The error's span is in the query and not in the running statement, so a line replaces it.
fn placed(error: Error, file: &str, line: usize) -> Error {
    let Error::Invalid(diagnostic) = error else { return error };
    let error = Error::invalid(format!("{file}, line {line}: {}", diagnostic.message));
    diagnostic.hint.into_iter().fold(error, Error::hint)
}
