//! The shape of statements: their tokens, where each ends, and what might be typed next.
//!
//! What a statement means is the engine's business.

pub mod cassandra;
mod complete;
mod extent;
mod highlight;
mod lexer;
mod markdown;
mod pasted;
mod script;
pub mod words;

pub use complete::{Completion, Names, complete};
pub use extent::starts_statement;
pub use highlight::{Highlight, highlight};
pub use lexer::{Token, TokenKind, interpolation_length, tokens};
pub use pasted::{KEEP_COLONS, plain_sql, prompt_length};
pub use script::{Script, Statement, is_complete};

/// Whether a statement takes one line and works in every language: colfam's own, and `nodetool`.
pub fn is_dot_command(statement: &str) -> bool {
    let mut characters = statement.trim_start().chars();
    characters.next() == Some('.') && characters.next().is_some_and(char::is_alphabetic)
        || statement.split_whitespace().next() == Some("nodetool")
}

/// Writes text as a string of the HBase shell.
pub fn ruby_string(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}

/// Writes a `nodetool` command on a table, which is given as `keyspace.table`.
pub fn nodetool(command: &str, table: &str) -> String {
    format!("nodetool {command} {}", table.replacen('.', " ", 1))
}

/// Writes text as one argument of a dot command, in quotes if it needs them.
pub fn quote_argument(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-.:/\\".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        text.to_string()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
