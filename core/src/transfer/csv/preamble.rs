//! Finds the table in a file: its separator, and which line is its header.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::records::{Fields, Records};
use crate::relational::ValueType;
use crate::transfer::input;
use crate::{Error, Result, text};

const SEPARATORS: [u8; 4] = *b",\t;|";
const RECORDS_EXAMINED: usize = 60;

pub struct Start<'a> {
    pub header: Fields<'a>,
    pub header_offset: usize,
    /// At the first record after the header.
    pub records: Records<'a>,
    pub notes: Vec<String>,
}

/// At the first record, whatever that is.
pub fn first_records(text: &str, separator: Option<u8>) -> Records<'_> {
    let (text, mut start) = input::without_code_fence(text);
    // Excel reads and writes a first line that names the separator.
    let declared = match text.as_bytes()[start..] {
        [b's' | b'S', b'e', b'p', b'=', named @ ..=b'~', b'\r' | b'\n', ..] => Some(named),
        _ => None,
    };
    start += declared.map_or(0, |_| "sep=,".len());
    let separator = separator.or(declared).unwrap_or_else(|| likeliest_separator(text, start));
    Records::new(text, separator, start)
}

pub fn find_header(text: &str, separator: Option<u8>) -> Result<Start<'_>> {
    let mut records = first_records(text, separator);
    let first = examine(records.clone());
    let mut notes = Vec::new();
    if let [(header_offset, families), (offset, qualifiers), ..] = &first[..]
        && let Some(header) = join_header_rows(families, qualifiers)
    {
        records.position = *offset;
        records.read(&mut Vec::new())?;
        notes.push("The header is two lines: families, and then qualifiers.".to_string());
        return Ok(Start { header, header_offset: *header_offset, records, notes });
    }
    let titles = count_titles(&first);
    if let Some((offset, fields)) = first[..titles].first() {
        let example = text::shorten(&text::escape(fields.join(" ").trim().as_bytes()), 60);
        records.position = first[titles].0;
        let (from, header) = (records.line_at(*offset), records.line_at(records.position));
        notes.push(format!(
            "The header is on line {header}. What is above it, from line {from} ('{example}'), \
             is not data."
        ));
    }
    let mut header = Vec::new();
    let empty =
        || Error::invalid("The file is empty.").hint("Its first line should name the columns.");
    let header_offset = records.read(&mut header)?.ok_or_else(empty)?;
    if is_data(&header) {
        let width = first.iter().map(|(_, fields)| fields.len()).max().unwrap_or(0);
        header = (1..=width).map(|number| format!("column_{number}").into()).collect();
        records.position = header_offset;
        notes.push(format!(
            "Line {} is data, so the columns are numbered. Name them with columns= (--columns).",
            records.line_at(header_offset)
        ));
    }
    records.trimmed = 0;
    Ok(Start { header, header_offset, records, notes })
}

/// `cbt import` takes families above qualifiers, with nothing above the keys. A family reaches
/// rightwards to the next.
fn join_header_rows<'a>(families: &Fields<'a>, qualifiers: &Fields<'a>) -> Option<Fields<'a>> {
    let starts_so =
        |fields: &Fields<'_>| fields.len() > 1 && fields[0].is_empty() && !fields[1].is_empty();
    let mut family = "";
    let column = |(index, qualifier): (usize, &Cow<'_, str>)| {
        family = families.get(index).filter(|name| !name.is_empty()).map_or(family, |name| name);
        if qualifier.is_empty() { "".into() } else { format!("{family}:{qualifier}").into() }
    };
    let is_header = starts_so(families)
        && starts_so(qualifiers)
        && !families.iter().any(|name| name.contains(':'))
        && !qualifiers.iter().all(|name| name.is_empty() || is_value(name));
    is_header.then(|| qualifiers.iter().enumerate().map(column).collect())
}

/// With no header to go by, a title is known by having just one field.
pub fn pass_titles(records: &mut Records<'_>) -> Option<String> {
    let first = examine(records.clone());
    let filled = |fields: &Fields<'_>| fields.iter().filter(|field| !field.is_empty()).count();
    let widest = first.iter().map(|(_, fields)| filled(fields)).max()?;
    let is_title = |(_, fields): &&(usize, Fields<'_>)| filled(fields) == 1 && widest > 2;
    // Lines such as `Exported,2024-01-31` may follow a title.
    let is_caption = |(_, fields): &&(usize, Fields<'_>)| filled(fields) < 3.min(widest);
    first.first().filter(is_title)?;
    records.position = first.get(first.iter().take_while(is_caption).count())?.0;
    let line = records.line_at(records.position);
    Some(format!("The data starts on line {line}. What is above it is taken as a title."))
}

/// The first records, as far as they can be read.
pub fn examine(mut records: Records<'_>) -> Vec<(usize, Fields<'_>)> {
    let next = || {
        let mut fields = Vec::new();
        records.read(&mut fields).ok().flatten().map(|offset| (offset, fields))
    };
    std::iter::from_fn(next).take(RECORDS_EXAMINED).collect()
}

/// The true separator cuts the header, and cuts the other records into as many fields.
fn likeliest_separator(text: &str, start: usize) -> u8 {
    let score = |separator: u8| {
        let records = examine(Records::new(text, separator, start));
        let table = &records[count_titles(&records)..];
        let width = table.first().map_or(0, |(_, header)| header.len());
        let agreeing = table.iter().filter(|(_, fields)| fields.len() == width).count();
        // Tabs are so rare in values that they win a tie.
        (width > 1, agreeing, separator == b'\t', width)
    };
    SEPARATORS.into_iter().min_by_key(|&separator| Reverse(score(separator))).unwrap_or(b',')
}

/// How many records come before the header: a title, or lines such as `Exported,2024-01-31`.
fn count_titles(records: &[(usize, Fields<'_>)]) -> usize {
    let reach = |fields: &Fields<'_>| {
        fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    };
    let filled = |fields: &Fields<'_>| fields.iter().filter(|field| !field.is_empty()).count();
    let widest = records.iter().map(|(_, fields)| filled(fields)).max().unwrap_or(0);
    let is_title = |fields: &Fields<'_>| {
        filled(fields) < widest && (reach(fields) <= 2 || 2 * filled(fields) < widest)
    };
    let titles = records.iter().take_while(|(_, fields)| is_title(fields)).count();

    let Some(((_, header), rows)) = records[titles..].split_first() else { return 0 };
    let rows_as_wide = rows.iter().filter(|(_, fields)| fields.len() >= reach(header)).count();
    // A line of several fields could as well be a header that lacks some names, so it takes more
    // proof.
    let is_one_field = records[..titles].iter().any(|(_, fields)| reach(fields) == 1);
    let is_header = is_one_field || is_plainly_a_header(header, rows);
    if is_header && 2 * rows_as_wide > rows.len() { titles } else { 0 }
}

fn is_value(field: &str) -> bool {
    [ValueType::Real, ValueType::Date]
        .iter()
        .any(|value_type| value_type.fit(field.as_bytes()).is_some())
}

/// A name is not a number or a date, unless the columns are a run of years, days or places.
fn is_data(first: &Fields<'_>) -> bool {
    let whole = |field: &Cow<'_, str>| field.parse::<u16>().ok();
    let counts_up = |pair: &[Cow<'_, str>]| {
        whole(&pair[0])
            .zip(whole(&pair[1]))
            .is_some_and(|(one, next)| next.checked_sub(one) == Some(1))
    };
    let is_year = |field| whole(field).is_some_and(|year| (1900..2100).contains(&year));
    let is_period = |field| is_year(field) || ValueType::Date.fit(field.as_bytes()).is_some();
    let is_run = first.iter().all(is_period) || first[0] == "0" && first.windows(2).all(counts_up);
    is_value(&first[0]) && !(is_run && first.len() > 1)
}

/// Whether it has no numbers or dates, and either stands above some or names families.
fn is_plainly_a_header(header: &Fields<'_>, rows: &[(usize, Fields<'_>)]) -> bool {
    let has_value = |fields: &Fields<'_>| fields.iter().any(|field| is_value(field));
    let names_families = 2 * header.iter().filter(|name| name.contains(':')).count() > header.len();
    !has_value(header) && (names_families || rows.iter().all(|(_, fields)| has_value(fields)))
}
