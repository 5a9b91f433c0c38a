//! One lexer for every language. It never fails, because it also runs on half-typed input.

use std::ops::Range;

use super::cassandra;
use super::pasted::prompt_length;
use super::words::{self, holds};
use crate::Language;

/// Symbols of more than one character.
const CQL_OPERATORS: [&str; 6] = ["<=", ">=", "!=", "+=", "-=", ".."];
const OPERATORS: [&str; 12] =
    ["=>", "...", "..", "::", "**", "+=", "-=", "==", "!=", "<<", "&&", "||"];

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or keyword.
    Word,
    /// A number, without its sign.
    Number,
    /// Quoted text, with its quotes.
    Text,
    /// Quoted text whose closing quote is missing.
    OpenText,
    /// A comment, or a prompt that was pasted along with its line.
    Comment,
    /// Punctuation or an operator.
    Symbol,
    /// White space within a line.
    Space,
    /// The end of a line.
    Newline,
}

/// A piece of a statement. Together, a statement's tokens cover all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'a str,
    /// Where it lies in the statement.
    pub span: Range<usize>,
}

impl Token<'_> {
    /// Whether the token means something, as space and comments do not.
    pub fn is_significant(&self) -> bool {
        !matches!(self.kind, TokenKind::Space | TokenKind::Newline | TokenKind::Comment)
    }

    /// Whether the token is a word of the language itself.
    pub fn is_keyword(&self, language: Language) -> bool {
        self.kind == TokenKind::Word && keywords(language).iter().any(|list| holds(list, self.text))
    }
}

pub(super) fn keywords(language: Language) -> [&'static [&'static str]; 2] {
    match language {
        Language::Hbase => [words::HBASE_COMMANDS, words::HBASE_OPTIONS],
        Language::Cql => [cassandra::CQL_RESERVED, cassandra::CQL_KEYWORDS],
        Language::Cli => [cassandra::CLI_COMMANDS, cassandra::CLI_KEYWORDS],
        Language::Sql => [words::SQL_RESERVED, words::SQL_KEYWORDS],
    }
}

/// Splits text into tokens.
pub fn tokens(text: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut starts_line) = (0, true);
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let prompt = if starts_line { prompt_length(rest) } else { None };
        let (kind, length) = match prompt {
            Some(length) => (TokenKind::Comment, length),
            None => first_token(rest, language)?,
        };
        starts_line = kind == TokenKind::Newline || starts_line && kind == TokenKind::Space;
        let span = start..start + length;
        start = span.end;
        Some(Token { kind, text: &text[span.clone()], span })
    })
}

fn first_token(rest: &str, language: Language) -> Option<(TokenKind, usize)> {
    let first = rest.chars().next()?;
    let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    let operators: &[&str] = if language.is_cassandra() { &CQL_OPERATORS } else { &OPERATORS };
    Some(if first == '\n' {
        (TokenKind::Newline, 1)
    } else if is_space(first) {
        (TokenKind::Space, run(is_space))
    } else if let Some(token) = language.is_cassandra().then(|| cassandra_token(rest)).flatten() {
        token
    } else if first.is_ascii_digit() {
        (TokenKind::Number, number_length(rest))
    } else if is_word(first) {
        (TokenKind::Word, run(is_word))
    } else if let Some(length) = comment_length(rest, language) {
        (TokenKind::Comment, length)
    } else if let Some(closers) = closing_quotes(first, language) {
        quoted(rest, closers, language)
    } else if let Some(operator) = operators.iter().find(|known| rest.starts_with(**known)) {
        (TokenKind::Symbol, operator.len())
    } else {
        (TokenKind::Symbol, first.len_utf8())
    })
}

/// The literals that only Cassandra has: bare UUIDs, `1.`, `1e-5` and `$$text$$`.
fn cassandra_token(rest: &str) -> Option<(TokenKind, usize)> {
    if let Some(body) = rest.strip_prefix("$$") {
        let closed = body.find("$$").map(|end| (TokenKind::Text, end + 4));
        return Some(closed.unwrap_or((TokenKind::OpenText, rest.len())));
    }
    if rest.get(..36).is_some_and(cassandra::is_uuid) {
        return Some((TokenKind::Number, 36));
    }
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = Some(digits(rest)).filter(|&whole| whole > 0)?;
    if rest[end..].starts_with('.') && !rest[end..].starts_with("..") {
        end += 1 + digits(&rest[end + 1..]);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = rest.as_bytes()[end..] {
        end += 2;
    }
    Some((TokenKind::Number, rest[end..].find(|c| !is_word(c)).map_or(rest.len(), |n| end + n)))
}

fn is_space(character: char) -> bool {
    character != '\n' && (character.is_whitespace() || character == '\u{feff}')
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn number_length(rest: &str) -> usize {
    let end_of_run =
        |from: usize| rest[from..].find(|c| !is_word(c)).map_or(rest.len(), |n| from + n);
    let whole = end_of_run(0);
    match rest.as_bytes()[whole..] {
        [b'.', digit, ..] if digit.is_ascii_digit() => end_of_run(whole + 1),
        _ => whole,
    }
}

fn comment_length(rest: &str, language: Language) -> Option<usize> {
    let to_line_end = || rest.find('\n').unwrap_or(rest.len());
    let openers: &[&str] = match language {
        Language::Hbase => &["#", "//"],
        Language::Cql | Language::Cli => &["#", "//", "--"],
        Language::Sql => &["--"],
    };
    if openers.iter().any(|opener| rest.starts_with(opener)) {
        return Some(to_line_end());
    }
    let body = rest.strip_prefix("/*").filter(|_| language != Language::Hbase)?;
    Some(body.find("*/").map_or(rest.len(), |end| end + 4))
}

/// Word processors curl quotes, and not always the right way round.
fn closing_quotes(opener: char, language: Language) -> Option<&'static [char]> {
    match (opener, language) {
        ('\'', _) => Some(&['\'']),
        ('"', _) => Some(&['"']),
        ('‘' | '’', _) => Some(&['‘', '’', '\'']),
        ('“' | '”', _) => Some(&['“', '”', '"']),
        ('`', Language::Sql) => Some(&['`']),
        ('[', Language::Sql) => Some(&[']']),
        _ => None,
    }
}

fn quoted(rest: &str, closers: &[char], language: Language) -> (TokenKind, usize) {
    let mut interpolates = language == Language::Hbase && closers.contains(&'"');
    let mut characters = rest.chars();
    characters.next();
    while let Some(character) = characters.next() {
        let after = characters.as_str();
        let closes = closers.contains(&character) && !is_apostrophe(rest, after, closers);
        let escapes_next = match language {
            Language::Hbase | Language::Cli => character == '\\',
            Language::Cql | Language::Sql => closes && after.starts_with(character),
        };
        if escapes_next {
            characters.next();
        } else if closes {
            return (TokenKind::Text, rest.len() - after.len());
        } else if interpolates && character == '#' && after.starts_with('{') {
            match interpolation_length(after) {
                Some(length) => characters = after[length..].chars(),
                None => interpolates = false,
            }
        }
    }
    (TokenKind::OpenText, rest.len())
}

/// In `‘O’Brien’`, the quote before `after` has letters on both sides, and so closes nothing.
fn is_apostrophe(whole: &str, after: &str, closers: &[char]) -> bool {
    let before = whole[..whole.len() - after.len()].chars().rev().nth(1);
    closers.contains(&'’')
        && before.is_some_and(char::is_alphabetic)
        && after.starts_with(char::is_alphabetic)
}

/// The length of the `{…}` that `rest` starts with, inside a Ruby string. The code in it may have
/// quotes and braces of its own, but must end on the same line.
pub fn interpolation_length(rest: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    for (index, byte) in rest.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
        match (quote, byte) {
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth <= 1 => return Some(index + 1),
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, language: Language) -> Vec<&str> {
        tokens(text, language).filter(Token::is_significant).map(|token| token.text).collect()
    }

    #[test]
    fn each_language_escapes_quotes_its_own_way() {
        assert_eq!(pieces(r"'it\'s' # no", Language::Hbase), [r"'it\'s'"]);
        assert_eq!(pieces(r"'it''s' '\' -- no", Language::Sql), ["'it''s'", r"'\'"]);
    }

    #[test]
    fn a_range_is_not_a_fraction() {
        assert_eq!(pieces("1..9 1.5", Language::Hbase), ["1", "..", "9", "1.5"]);
    }
}
