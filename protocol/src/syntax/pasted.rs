//! What comes along when statements are copied from a terminal or a document: prompts, the answers
//! between the statements, and curly quotes.

use super::{TokenKind, cassandra, tokens};
use crate::Language;

const PLAIN_PROMPTS: [&str; 4] = ["sql>", "sqlite>", "colfam>", "...>"];

/// The real shell cuts a qualifier short at its first colon, unless this has been run. Ours never
/// does, and passes over it.
pub const KEEP_COLONS: &str = "Hbase::Table.class_eval { define_method(:parse_column_name) { \
    |column| parts = org.apache.hadoop.hbase.CellUtil.parseColumn(column.to_java_bytes); \
    [parts[0], parts.at(1)] } }";

/// The length of the prompt that a line starts with, such as `hbase(main):004:0>`.
pub fn prompt_length(line: &str) -> Option<usize> {
    let Some(rest) = line.strip_prefix("hbase") else {
        let plain = PLAIN_PROMPTS.iter().find(|known| line.starts_with(**known));
        return plain.map(|prompt| prompt.len()).or_else(|| cassandra::prompt_length(line));
    };
    let numbered = rest.strip_prefix("(main)").unwrap_or(rest);
    let last = numbered.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
    // A continuation prompt ends in whatever is still open.
    let endings: &[char] =
        if last.len() < numbered.len() { &['>', '*', '"', '\''] } else { &['>'] };
    last.starts_with(endings).then(|| line.len() - last.len() + 1)
}

/// Whether a trimmed line is one that the HBase shell prints, or that starts the shell.
pub fn is_shell_chatter(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(6).collect();
    match words[..] {
        ["ROW", "COLUMN+CELL"] | ["COLUMN", "CELL"] | ["EOF"] | ["=>", ..] => true,
        ["Took", number, "seconds"] | [number, "row(s)", ..] => number.parse::<f64>().is_ok(),
        ["Created", "table", _] | ["COUNTER" | "CURRENT", "VALUE", "=", ..] => true,
        [_, cell, ..] if cell.starts_with("column=") || cell.starts_with("timestamp=") => true,
        _ => launches_shell(&words) || line == KEEP_COLONS,
    }
}

/// `hbase shell`, perhaps after the terminal's own prompt, perhaps with a here-document.
fn launches_shell(words: &[&str]) -> bool {
    let after_prompt =
        words.iter().position(|word| word.ends_with(['$', '#'])).map_or(0, |at| at + 1);
    match words[after_prompt..] {
        [program, "shell", ref rest @ ..] => {
            program.ends_with("hbase")
                && rest.first().is_none_or(|word| word.starts_with(['-', '<']))
        }
        _ => false,
    }
}

/// A statement as SQLite must have it: with straight quotes for curly ones, and no prompts. Every
/// token stays where it was, so SQLite's error positions still fit the original.
pub fn plain_sql(statement: &str) -> String {
    let mut plain = String::with_capacity(statement.len());
    for token in tokens(statement, Language::Sql) {
        let mut inside = token.text.chars();
        match (token.kind, inside.next(), inside.next_back()) {
            (TokenKind::Text, Some(opener @ ('‘' | '’' | '“' | '”')), _) => {
                let quote = if matches!(opener, '‘' | '’') { "'" } else { "\"" };
                let text = inside.as_str().replace("’’", "'").replace(quote, &quote.repeat(2));
                plain.extend([quote, &text, quote]);
            }
            (TokenKind::Space | TokenKind::Comment, ..) if !token.text.starts_with(['-', '/']) => {}
            _ => plain += token.text,
        }
        plain.extend(std::iter::repeat_n(' ', token.span.end.saturating_sub(plain.len())));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curly_quotes_are_straightened_only_where_they_delimit() {
        assert_eq!(plain_sql("x = ‘O’Brien’ OR x = 'a’'"), "x = 'O’Brien'     OR x = 'a’'");
        assert_eq!(plain_sql("SELECT “a”\n ...> FROM t"), "SELECT \"a\"    \n      FROM t");
    }
}
