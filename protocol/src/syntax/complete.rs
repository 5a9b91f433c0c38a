//! Completes commands and names, for both consoles.

use serde::{Deserialize, Serialize};

use super::lexer::keywords;
use super::{TokenKind, is_dot_command, tokens, words};
use crate::Language;

/// The names in a database that are worth completing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names {
    /// Stored tables.
    pub tables: Vec<String>,
    /// Families, and static columns as `family:qualifier`.
    pub columns: Vec<String>,
    /// SQL tables and columns.
    pub sql: Vec<String>,
    /// Cassandra's keyspaces, tables and columns.
    pub cassandra: Vec<String>,
    /// The keyspace in use, which Cassandra's prompts show.
    pub keyspace: Option<String>,
}

/// Ways to finish the word before the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// Where the word starts. A candidate replaces the text from here to the cursor.
    pub start: usize,
    /// The candidates, likeliest kind first.
    pub candidates: Vec<String>,
}

/// Completes the end of `typed`, which is the input up to the cursor.
pub fn complete(typed: &str, language: Language, names: &Names) -> Completion {
    fn all(list: &[impl AsRef<str>]) -> Vec<&str> {
        list.iter().map(AsRef::as_ref).collect()
    }
    let last = tokens(typed, language).last();
    let start_of = |kind| last.as_ref().filter(|t| t.kind == kind).map(|t| t.span.start);
    let word_start = start_of(TokenKind::Word).unwrap_or(typed.len());

    let (start, pool) = if is_dot_command(typed) || typed == "." {
        match (typed.split_once(' '), typed.rfind(' ')) {
            (Some((command, _)), Some(space)) => {
                let own = words::DOT_ARGUMENTS.iter().find(|(name, _)| *name == command);
                let mut pool = own.map_or(Vec::new(), |(_, arguments)| arguments.to_vec());
                let usage = words::DOT_COMMANDS.iter().find(|(name, ..)| *name == command);
                if usage.is_some_and(|(_, arguments, _)| arguments.contains("TABLE")) {
                    pool.extend(all(&names.tables));
                }
                if matches!(command, ".map" | ".regroup") {
                    pool.extend(all(&names.columns));
                }
                (space + 1, pool)
            }
            _ => (0, words::DOT_COMMANDS.iter().map(|(name, ..)| *name).collect()),
        }
    } else if language != Language::Hbase {
        if start_of(TokenKind::OpenText).is_some() {
            return Completion::default();
        }
        let known = if language.is_cassandra() { &names.cassandra } else { &names.sql };
        let [first, second] = keywords(language);
        (word_start, [&all(known), first, second].concat())
    } else if let Some(quote) = start_of(TokenKind::OpenText) {
        let is_first_argument = !typed[..quote].contains(',');
        let inside = quote + typed[quote..].chars().next().map_or(0, char::len_utf8);
        (inside, all(if is_first_argument { &names.tables } else { &names.columns }))
    } else if typed[..word_start].trim().is_empty() {
        (word_start, words::HBASE_COMMANDS.to_vec())
    } else {
        (word_start, words::HBASE_OPTIONS.to_vec())
    };

    let prefix = typed[start..].to_lowercase();
    let mut seen = std::collections::BTreeSet::new();
    let fitting =
        pool.into_iter().filter(|it| it.to_lowercase().starts_with(&prefix) && seen.insert(*it));
    Completion { start, candidates: fitting.map(String::from).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_in_a_statement_decides_what_is_offered() {
        let names = Names {
            tables: vec!["person".into()],
            columns: vec!["pets".into(), "pets:cat".into()],
            sql: vec!["person_pets".into()],
            ..Names::default()
        };
        let offered = |typed, language| complete(typed, language, &names).candidates;
        assert_eq!(offered("sc", Language::Hbase), ["scan"]);
        assert_eq!(offered("scan 'pe", Language::Hbase), ["person"]);
        assert_eq!(offered("get 'person', '1', 'pe", Language::Hbase), ["pets", "pets:cat"]);
        assert_eq!(offered("scan 'person', {LI", Language::Hbase), ["LIMIT"]);
        assert_eq!(offered("select * from pe", Language::Sql), ["person_pets"]);
        assert_eq!(offered(".view lo", Language::Sql), ["locality"]);
        assert_eq!(offered(".export csv pe", Language::Sql), ["person"]);
        assert_eq!(complete("scan 'pe", Language::Hbase, &names).start, 6);
    }
}
