//! Bytes, times and tables as text. Everything here is safe to print on a terminal.

pub(crate) mod encoding;
mod grid;
pub(crate) mod hex;
mod style;

use std::fmt::Write;

use colfam_protocol::format;

pub(crate) use grid::{Align, Grid};
pub use style::Terminal;

use crate::Error;
use crate::model::Timestamp;

/// A reply is built whole in memory, so it has a limit.
pub(crate) const MAX_REPLY: usize = 256 * 1024 * 1024;

pub(crate) fn too_much_output() -> Error {
    Error::invalid(format!("The answer is larger than {} MiB.", MAX_REPLY >> 20))
}

pub(crate) fn push_hex_escape(text: &mut String, byte: u8) {
    let _ = write!(text, "\\x{byte:02X}");
}

/// Shows UTF-8 as it is, and other bytes and control characters as `\xHH`.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        // A backslash is spelled out only where it would pass for the start of an escape.
        text += &format::printable(&chunk.valid().replace("\\x", "\\x5Cx"));
        chunk.invalid().iter().for_each(|&byte| push_hex_escape(&mut text, byte));
    }
    text
}

/// The inverse of [`escape`].
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split("\\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(hex::unhex) {
            Some(byte) => bytes.extend(byte.iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"\\x".iter().chain(piece.as_bytes())),
        }
    }
    bytes
}

/// JSON on one line, with even those control characters escaped that JSON would allow.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    if !json.contains(format::drives_terminal) {
        return json;
    }
    let escape = |c: char| match format::drives_terminal(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    json.chars().map(escape).collect()
}

/// Whether a spreadsheet would run this text, unless it is a number.
pub(crate) fn starts_as_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A count as people type it: `1000`, `1,000` or `1_000`.
pub(crate) fn parse_count(text: &str) -> Option<u64> {
    text.replace([',', '_'], "").parse().ok()
}

/// Each command's name and usage, with its purpose below.
pub(crate) fn describe_commands(commands: &[(&str, &str, &str)]) -> String {
    let describe = |(name, usage, purpose): &(&str, &str, &str)| {
        format!("{}\n    {purpose}.\n", format!("{name} {usage}").trim_end())
    };
    commands.iter().map(describe).collect()
}

/// Splits text after this many characters.
pub(crate) fn cut(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(place, _)| place))
}

/// Cuts text to a number of characters, with an ellipsis if any are lost.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_string(),
    }
}

/// A statement as a label.
pub(crate) fn one_line(statement: &str) -> String {
    let words: Vec<&str> = statement.split_whitespace().take(80).collect();
    format::printable(&shorten(&words.join(" "), 80))
}

/// A key or a value as a label: escaped, and cut short if it is long.
pub(crate) fn brief(bytes: &[u8]) -> String {
    const CHARACTERS: usize = 40;
    shorten(&escape(&bytes[..bytes.len().min(4 * (CHARACTERS + 1))]), CHARACTERS)
}

/// A timestamp in UTC, spelled as Java's `LocalDateTime` does: without zeros at the end.
pub(crate) fn time(timestamp: Timestamp) -> String {
    // The calendar repeats every 400 years, which lets a library that stops at 9999 date anything.
    const CYCLE: i64 = 146_097 * 86_400_000;
    let (cycles, within) = (timestamp.div_euclid(CYCLE), timestamp.rem_euclid(CYCLE));
    let instant = jiff::Timestamp::from_millisecond(within).unwrap_or_default();
    let time = jiff::tz::Offset::UTC.to_datetime(instant);
    let year = i64::from(time.year()) + 400 * cycles;
    let sign = if year > 9999 { "+" } else { "" };
    let (month, day, hour, minute) = (time.month(), time.day(), time.hour(), time.minute());
    let minutes = format!("{sign}{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}");
    match (time.second(), time.millisecond()) {
        (0, 0) => minutes,
        (second, 0) => format!("{minutes}:{second:02}"),
        (second, millisecond) => format!("{minutes}:{second:02}.{millisecond:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_loses_nothing() {
        for bytes in [&b"caf\xc3\xa9"[..], b"\xff\x00", br"C:\x41\y", b"\x1b[2J"] {
            assert_eq!(unescape(&escape(bytes)), bytes);
        }
        assert_eq!(escape(b"caf\xc3\xa9\xff\n"), r"café\xFF\x0A");
    }

    #[test]
    fn times_drop_trailing_zeros_and_reach_the_greatest_timestamp() {
        assert_eq!(time(0), "1970-01-01T00:00");
        assert_eq!(time(1_000), "1970-01-01T00:00:01");
        assert_eq!(time(1_700_000_000_020), "2023-11-14T22:13:20.020");
        // What Java gives for Long.MAX_VALUE milliseconds.
        assert_eq!(time(i64::MAX), "+292278994-08-17T07:12:55.807");
    }
}
