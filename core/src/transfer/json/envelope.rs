//! An object that holds its rows in a list, as a web service's reply does.

use colfam_protocol::format::some_of;

use super::{Fields, Json, Values};
use crate::Result;
use crate::transfer::input::quote;
use crate::transfer::plain_title;

/// The family of the fields that stand beside the list.
pub const OUTER_FAMILY: &str = "outer";
/// They are stored again in every row.
const LARGEST_SHARED: usize = 10_000;

/// Names that are made of these words describe the file, as a title does, and not its rows.
#[rustfmt::skip]
const CAPTION_WORDS: [&str; 39] = [
    "count", "cursor", "errors", "error", "exported", "generated", "has", "info", "items", "limit",
    "links", "message", "metadata", "meta", "more", "next", "offset", "ok", "pages", "page",
    "pagination", "paging", "per", "previous", "prev", "results", "rows", "schema", "size", "skip",
    "status", "success", "title", "token", "total", "type", "version", "at", "object",
];

pub struct Envelope<'a> {
    pub rows: Values<'a>,
    /// Data that belongs to all of the rows.
    pub shared: Fields<'a>,
    pub note: String,
}

impl<'a> Envelope<'a> {
    /// Nothing, if no field is a list of objects.
    pub fn open(fields: &Fields<'a>) -> Result<Option<Envelope<'a>>> {
        let holds_objects =
            |value: &Json<'_>| value.is_array() && value.raw[1..].trim_start().starts_with('{');
        let (lists, mut shared): (Fields<'a>, Fields<'a>) =
            fields.iter().cloned().partition(|(_, value)| holds_objects(value));
        let (name, list) = match &lists[..] {
            [] => return Ok(None),
            [(name, list)] => (quote(&**name), *list),
            [(first, _), (second, list), ..] => {
                let (first, second) = (quote(&**first), quote(&**second));
                return Err(list
                    .fault(format!("{second} is a list of objects, and so is {first}"))
                    .hint("A file is one table. Save each list in a file of its own."));
            }
        };
        let others = some_of(&shared.iter().map(|(name, _)| quote(&**name)).collect::<Vec<_>>());
        let size: usize = shared.iter().map(|(name, value)| name.len() + value.raw.len()).sum();
        let remark = if shared.is_empty() {
            String::new()
        } else if shared.iter().all(|(name, _)| is_caption(name)) {
            shared.clear();
            format!(" What describes it is not data: {others}.")
        } else if size <= LARGEST_SHARED {
            format!(" Each has what stands beside it, in family {OUTER_FAMILY}: {others}.")
        } else {
            return Err(list
                .fault(format!("what stands beside {name} is too large for every row: {others}"))
                .hint(
                    "Save the list in a file of its own, or name a key to make one row of all.",
                ));
        };
        let note = format!("The rows are the list {name}.{remark}");
        Ok(Some(Envelope { rows: list.elements(), shared, note }))
    }
}

fn is_caption(name: &str) -> bool {
    let name = plain_title(name);
    let after_word = |rest| CAPTION_WORDS.iter().find_map(|word| str::strip_prefix(rest, word));
    std::iter::successors(Some(name.as_str()), |&rest| after_word(rest)).last() == Some("")
}
