//! Numbers and lists as people read them.

/// `1234567` as `1,234,567`.
pub fn number(n: u64) -> String {
    let digits = n.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// A number with its noun: `1 file`, `2 families`.
pub fn count(n: u64, noun: &str) -> String {
    match (n, noun.strip_suffix('y').filter(|stem| stem.ends_with(['l', 'r']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(n)),
        _ if noun.ends_with("sh") => format!("{} {noun}es", number(n)),
        (_, None) => format!("{} {noun}s", number(n)),
    }
}

/// A size in decimal units: `512 B`, `65.5 kB`, `1.3 MB`.
pub fn bytes(n: u64) -> String {
    if n < 1000 {
        return format!("{n} B");
    }
    let tenths_of = |unit: u64| n.saturating_add(unit / 20) / (unit / 10);
    let (tenths, name) = [(1_000, "kB"), (1_000_000, "MB")]
        .into_iter()
        .map(|(unit, name)| (tenths_of(unit), name))
        .find(|&(tenths, _)| tenths < 10_000)
        .unwrap_or((tenths_of(1_000_000_000), "GB"));
    format!("{}.{} {name}", tenths / 10, tenths % 10)
}

/// A share that never rounds to "none" or "all" unless it is.
pub fn percent(part: u64, whole: u64) -> String {
    let rounded = (u128::from(part) * 100 + u128::from(whole / 2)) / u128::from(whole.max(1));
    match rounded {
        0 if part > 0 => "under 1%".to_string(),
        100 if part < whole => "over 99%".to_string(),
        _ => format!("{rounded}%"),
    }
}

/// A length of time in its two largest units: `45s`, `29m 10s`, `9d 23h`.
pub fn span(seconds: u64) -> String {
    let parts = [
        (seconds / 86_400, 'd'),
        (seconds / 3600 % 24, 'h'),
        (seconds / 60 % 60, 'm'),
        (seconds % 60, 's'),
    ];
    let largest = parts.into_iter().skip_while(|&(n, unit)| n == 0 && unit != 's').take(2);
    let shown: Vec<String> = largest
        .enumerate()
        .filter(|&(place, (n, _))| place == 0 || n > 0)
        .map(|(_, (n, unit))| format!("{n}{unit}"))
        .collect();
    shown.join(" ")
}

/// A word with a capital, to start a line with.
pub fn capital(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "a", "a and b", or "a, b and c".
pub fn series(items: &[impl ToString]) -> String {
    match items.iter().map(ToString::to_string).collect::<Vec<_>>().as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        few => few.concat(),
    }
}

/// The first few names of a list, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more as u64)),
    }
}

/// Whether a character is a control character, or reorders the text around it.
pub fn drives_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with its control characters spelled out, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if drives_terminal(character) {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                safe += &format!("\\x{byte:02X}");
            }
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_move_to_the_next_unit_when_rounding_reaches_it() {
        assert_eq!(bytes(999), "999 B");
        assert_eq!(bytes(65_536), "65.5 kB");
        assert_eq!(bytes(999_960), "1.0 MB");
        assert_eq!(bytes(2_500_000_000), "2.5 GB");
    }

    #[test]
    fn shares_do_not_round_to_none_or_all() {
        assert_eq!(percent(1, 1000), "under 1%");
        assert_eq!(percent(999, 1000), "over 99%");
        assert_eq!(percent(1, 3), "33%");
        assert_eq!(percent(0, 0), "0%");
    }

    #[test]
    fn nouns_agree_with_their_numbers() {
        assert_eq!(count(1, "family"), "1 family");
        assert_eq!(count(1200, "family"), "1,200 families");
        assert_eq!(count(0, "key"), "0 keys");
        assert_eq!([count(2, "query"), count(2, "flush")], ["2 queries", "2 flushes"]);
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("\x1b[2Jé\n"), "\\x1B[2Jé\\x0A");
    }
}
