//! JSON and JSON Lines. An object is a row, and an object inside it is a family.
//!
//! Other fields go to the default family. Lists, and objects nested deeper, stay JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use colfam_protocol::format::{count, printable};

use super::envelope::{Envelope, OUTER_FAMILY};
use super::{Fields, Json, Values};
use crate::model::CellRef;
use crate::relational::Header;
use crate::transfer::cells::{Cells, UNSTAMPED};
use crate::transfer::input::{self, quote};
use crate::transfer::keys::{self, Entry, KeySource};
use crate::transfer::{DEFAULT_FAMILY, is_key_title};
use crate::{Error, Result};

/// With more names than this, a family's are not kept as a header would be.
const MOST_HEADERS: usize = 200;

pub fn read(cells: &mut Cells<'_>, chosen_key: Option<&str>) -> Result<()> {
    let (text, start) = input::without_code_fence(cells.text);
    let mut documents = Values::new(text, start);
    let mut ahead = documents.clone();
    let Some(first) = ahead.next()? else { return Ok(()) };
    let fields = first.fields()?;
    let is_outermost = text[start..first.offset()].trim().is_empty();

    let mut rows = Vec::new();
    let (mut key_field, mut shared) = (None, Vec::new());
    if is_outermost && ahead.next()?.is_none() && find_key(&fields, chosen_key).is_none() {
        if fields.iter().all(|(_, value)| value.is_object()) && chosen_key.is_none() {
            rows.extend(fields.iter().map(|(key, row)| Entry::new(key.clone(), row.offset())));
            let source = KeySource { title: "the name of each object", is_chosen: true };
            keys::settle(&mut rows, source, text, &mut Vec::new())?;
            return write_rows(cells, &mut rows, None, &shared);
        }
        if let Some(envelope) = Envelope::open(&fields)? {
            cells.notes.push(envelope.note);
            (documents, shared) = (envelope.rows, envelope.shared);
        }
    }

    while let Some(document) = documents.next()? {
        cells.watcher.tick("Reading rows", rows.len() as u64, 0)?;
        let fields = document.fields()?;
        if rows.is_empty() {
            key_field = choose_key(&fields, chosen_key)?;
        }
        let key = fields.iter().find(|(name, _)| Some(name) == key_field.as_ref());
        let key = key.map(|(_, value)| key_text(*value)).transpose()?.flatten();
        rows.push(Entry::new(key.unwrap_or_default(), document.offset()));
    }
    let keeps_keys = match &key_field {
        Some(title) => {
            let source = KeySource { title, is_chosen: chosen_key.is_some() };
            keys::settle(&mut rows, source, text, &mut cells.notes)?
        }
        None => {
            keys::number_rows(&mut rows);
            cells.notes.push("No field could be the row key, so rows are numbered.".to_string());
            false
        }
    };
    write_rows(cells, &mut rows, key_field.as_deref().filter(|_| keeps_keys), &shared)
}

/// The field that the user chose, or else one that is named as keys are.
fn find_key<'f, 'a>(fields: &'f Fields<'a>, chosen: Option<&str>) -> Option<&'f Cow<'a, str>> {
    let mut names = fields.iter().map(|(name, _)| name);
    match chosen {
        Some(chosen) => {
            let exact = names.clone().find(|name| *name == chosen);
            exact.or_else(|| names.find(|name| name.eq_ignore_ascii_case(chosen)))
        }
        None => names.find(|name| is_key_title(name)),
    }
}

fn choose_key<'a>(first: &Fields<'a>, chosen: Option<&str>) -> Result<Option<Cow<'a, str>>> {
    match (find_key(first, chosen), chosen) {
        (Some(name), _) => Ok(Some(name.clone())),
        (None, Some(chosen)) => {
            let names: Vec<String> = first.iter().map(|(name, _)| printable(name)).collect();
            let message = format!("The first object has no field {} to be the key.", quote(chosen));
            Err(Error::invalid(message).suggest(chosen, &names))
        }
        (None, None) => {
            let plain = first.iter().find(|(_, value)| !value.is_object() && !value.is_array());
            Ok(plain.map(|(name, _)| name.clone()))
        }
    }
}

/// MongoDB wraps an id, as in `{"$oid": "…"}`.
fn key_text(value: Json<'_>) -> Result<Option<Cow<'_, str>>> {
    match value.is_object().then(|| value.fields()).transpose()?.as_deref() {
        Some([(name, inner)]) if name.starts_with('$') => inner.text(),
        _ => value.text(),
    }
}

fn write_rows<'a>(
    cells: &mut Cells<'a>,
    rows: &mut [Entry<'a>],
    key_field: Option<&str>,
    shared: &Fields<'a>,
) -> Result<()> {
    let mut names = Names::default();
    let (mut bytes_read, mut bare_rows) = (0, 0);
    // In the file's order, so that families and columns are too.
    rows.sort_unstable_by_key(|row| row.offset);
    for row in rows {
        let document = Json::at(cells.text, row.offset)?;
        let mut found = flatten(document, key_field, shared)?;
        if found.is_empty() {
            bare_rows += 1;
            let (family, qualifier) = (DEFAULT_FAMILY.into(), key_field.unwrap_or("id").into());
            found.push(Found { family, qualifier, value: row.key.clone(), is_plain: true });
        }
        for Found { family, qualifier, value, is_plain } in &found {
            let number = cells.family(row.offset, family.as_bytes())?;
            names.note(number, (family, qualifier), *is_plain, &row.key);
            let cell = CellRef::put(qualifier.as_bytes(), UNSTAMPED, value.as_bytes());
            cells.add(row.offset, row.key.as_bytes(), number, cell)?;
        }
        bytes_read += document.raw.len();
        cells.reached(bytes_read);
    }
    if bare_rows > 0 {
        cells.notes.push(format!(
            "{} with a key and no values. A row needs a cell to exist, so there the key is \
             stored as one too.",
            count(bare_rows, "row")
        ));
    }
    cells.headers = names.headers();
    Ok(())
}

struct Found<'a> {
    family: Cow<'a, str>,
    qualifier: Cow<'a, str>,
    value: Cow<'a, str>,
    /// Whether the document named no family for it.
    is_plain: bool,
}

fn flatten<'a>(
    document: Json<'a>,
    key_field: Option<&str>,
    shared: &Fields<'a>,
) -> Result<Vec<Found<'a>>> {
    let mut found = Vec::new();
    let mut add = |family, qualifier, value: Json<'a>, is_plain| {
        found.extend(value.text()?.map(|value| Found { family, qualifier, value, is_plain }));
        Ok::<(), Error>(())
    };
    for (name, value) in document.fields()? {
        if Some(&*name) == key_field {
            continue;
        }
        match name.split_once(':') {
            Some((family, qualifier)) if !family.is_empty() => {
                add(family.to_string().into(), qualifier.to_string().into(), value, false)?
            }
            _ if value.is_object() => {
                for (qualifier, value) in value.fields()? {
                    add(name.clone(), qualifier, value, false)?;
                }
            }
            _ => add(DEFAULT_FAMILY.into(), name, value, true)?,
        }
    }
    for (name, value) in shared {
        add(OUTER_FAMILY.into(), name.clone(), *value, true)?;
    }
    let mut columns: Vec<_> = found.iter().map(|cell| (&cell.family, &cell.qualifier)).collect();
    columns.sort_unstable();
    if let Some([(family, qualifier), _]) = columns.windows(2).find(|pair| pair[0] == pair[1]) {
        let column = quote(format!("{family}:{qualifier}"));
        return Err(document
            .fault(format!("this object has two values for {column}"))
            .hint("Rename or remove one of them."));
    }
    Ok(found)
}

/// The names in each family, in the order they were first met.
#[derive(Default)]
struct Names(Vec<BTreeMap<String, (usize, Header)>>);

impl Names {
    fn note(&mut self, number: usize, column: (&str, &str), is_plain: bool, row: &str) {
        self.0.resize_with(self.0.len().max(number + 1), BTreeMap::new);
        let (known, (family, qualifier)) = (&mut self.0[number], column);
        if known.len() <= MOST_HEADERS && !known.contains_key(qualifier) {
            let header = Header {
                family: family.to_string(),
                qualifier: qualifier.to_string(),
                names_family: !is_plain,
                example_row: Some(row.to_string()),
            };
            known.insert(qualifier.to_string(), (known.len(), header));
        }
    }

    fn headers(self) -> Vec<Header> {
        let few = self.0.into_iter().filter(|known| known.len() <= MOST_HEADERS);
        let mut all: Vec<(usize, Header)> = few.flat_map(BTreeMap::into_values).collect();
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, header)| header).collect()
    }
}
