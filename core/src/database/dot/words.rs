//! Cuts a dot command into words. Quotes keep spaces, and a quote inside them is written twice.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use colfam_protocol::format::number;

use crate::text::parse_count;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub span: Range<usize>,
}

/// A command's plain words, in order, and its `key=value` options.
pub struct Words {
    plain: Vec<Word>,
    options: Vec<(String, Word)>,
    end: usize,
}

impl Words {
    pub fn parse(line: &str) -> Result<Words> {
        let line = line.trim_end().trim_end_matches(';');
        let mut words = Words { plain: Vec::new(), options: Vec::new(), end: line.len() };
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') && !rest.starts_with("-- ") {
            let start = line.len() - rest.len();
            let key = rest.split_once('=').filter(|(key, _)| {
                !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
            });
            let unclosed = || Error::invalid("This quote is never closed.").at(start..line.len());
            let (text, after) =
                first_word(key.map_or(rest, |(_, value)| value)).ok_or_else(unclosed)?;
            let word = Word { text, span: start..line.len() - after.len() };
            match key {
                Some((key, _)) => words.options.push((key.to_string(), word)),
                None => words.plain.push(word),
            }
            rest = after.trim_start();
        }
        Ok(words)
    }

    pub fn peek(&self) -> Option<&str> {
        self.plain.first().map(|word| word.text.as_str())
    }

    pub fn optional(&mut self) -> Option<Word> {
        (!self.plain.is_empty()).then(|| self.plain.remove(0))
    }

    pub fn required(&mut self, what: &str) -> Result<Word> {
        self.optional()
            .ok_or_else(|| Error::invalid(format!("Expected {what} here.")).at(self.end..self.end))
    }

    /// Takes a plain word wherever it stands, and says whether it was there.
    pub fn flag(&mut self, name: &str) -> bool {
        self.plain.extract_if(.., |word| word.text.eq_ignore_ascii_case(name)).count() > 0
    }

    pub fn option(&mut self, key: &str) -> Option<Word> {
        self.options
            .extract_if(.., |(known, _)| known.eq_ignore_ascii_case(key))
            .last()
            .map(|(_, word)| word)
    }

    /// Takes all that is left, in order: each value, with the name before its `=` if it has one.
    pub fn take_pairs(&mut self, what: &str) -> Result<Vec<(Option<String>, Word)>> {
        let split = |word: Word| match word.text.split_once('=') {
            Some((name, text)) => (Some(name.into()), Word { text: text.into(), span: word.span }),
            None => (None, word),
        };
        let named = self.options.drain(..).map(|(name, word)| (Some(name), word));
        let mut pairs: Vec<_> = self.plain.drain(..).map(split).chain(named).collect();
        pairs.sort_by_key(|(_, word)| word.span.start);
        if pairs.is_empty() { self.required(what).map(|_| pairs) } else { Ok(pairs) }
    }

    /// Refuses whatever has not been taken.
    pub fn finish(&self) -> Result<()> {
        match (self.plain.first(), self.options.first()) {
            (Some(word), _) => Err(word.error(format!("'{}' has no meaning here.", word.text))),
            (_, Some((key, word))) => Err(word.error(format!("There is no option {key}= here."))),
            (None, None) => Ok(()),
        }
    }
}

impl Word {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.span.clone())
    }

    pub fn number(&self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        let (least, most) = (number(*range.start()), number(*range.end()));
        parse_count(&self.text)
            .filter(|value| range.contains(value))
            .ok_or_else(|| self.error(format!("{what} is a whole number from {least} to {most}.")))
    }

    /// The one of these things that the word names.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(T, &str)]) -> Result<T> {
        let found = choices.iter().find(|(_, name)| name.eq_ignore_ascii_case(&self.text));
        found.map(|(choice, _)| *choice).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(_, name)| *name).collect();
            self.error(format!("There is no {what} called {}.", self.text))
                .suggest(&self.text, &names)
        })
    }

    pub fn parse<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.text.parse().map_err(|error: Error| error.at(self.span.clone()))
    }
}

/// The word that `text` starts with, and what follows it. Nothing, if a quote is left open.
fn first_word(text: &str) -> Option<(String, &str)> {
    let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) else {
        let (word, after) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        return Some((word.to_string(), after));
    };
    let (mut word, mut rest) = (String::new(), &text[1..]);
    loop {
        let (piece, after) = rest.split_once(quote)?;
        word += piece;
        let Some(more) = after.strip_prefix(quote) else { return Some((word, after)) };
        word.push(quote);
        rest = more;
    }
}
