//! SQL over the mapping. SQLite does the joins, grouping and sorting; this adapter gives it rows.
//!
//! Each SQL table is a *virtual table*. SQLite says which columns and conditions a query has,
//! [`plan`] turns that into families and keys to read, and [`cursor`] pivots the cells it finds.
//! Nothing is copied into SQLite, and every query gets a fresh, locked-down [`sandbox`].

mod cursor;
mod functions;
mod groups;
mod keys;
mod lookup;
mod plan;
mod reader;
mod sandbox;
mod sheets;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use colfam_protocol::Language;
use colfam_protocol::syntax::tokens;
use rusqlite::types::ValueRef;

pub use self::sandbox::in_memory;
pub use self::sheets::store as store_sheet;
pub use self::table::{Role, SqlTable, quoted};
use super::Value;
use super::cassandra::Sheet;
use crate::model::Timestamp;
use crate::storage::Trace;
use crate::{Error, Result, Watcher};

/// Takes a query's answer as it is produced.
pub trait Sink {
    fn columns(&mut self, names: &[&str]) -> Result<()>;

    fn row(&mut self, values: &[Value<'_>]) -> Result<()>;
}

/// A query, with everything from outside that could change its answer.
#[derive(Clone)]
pub struct Query {
    text: String,
    /// SQLite folds the case of ASCII letters only.
    lower_case: String,
    now: Timestamp,
    seed: u64,
}

/// What a query did.
#[derive(Default)]
pub struct Usage {
    pub rows: u64,
    pub trace: Trace,
    /// The stored tables that it read.
    pub tables: BTreeSet<String>,
    /// The indexes of the columns that it read, by SQL table.
    pub columns: BTreeMap<String, BTreeSet<usize>>,
    /// Why it stopped, when SQLite knows only that it did.
    failure: Option<Error>,
}

/// What the virtual tables of one query share.
pub struct Context {
    query: Query,
    watcher: Watcher,
    usage: Mutex<Usage>,
}

impl Context {
    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps an error of ours, and gives SQLite one of its own to stop with.
    fn fail(&self, error: Error) -> rusqlite::Error {
        let message = error.to_string();
        self.usage().failure = Some(error);
        rusqlite::Error::ModuleError(message)
    }
}

impl Query {
    pub fn new(text: String, now: Timestamp, seed: u64) -> Query {
        Query { lower_case: text.to_ascii_lowercase(), text, now, seed }
    }

    /// Whether the query could be naming this table. Only those need to be mapped.
    pub fn mentions(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Where a name stands in the query as a whole word.
    pub fn find(&self, name: &str) -> Option<Range<usize>> {
        let text = &self.lower_case;
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let name = name.to_ascii_lowercase();
        let mut places = text.match_indices(&name).map(|(start, _)| start..start + name.len());
        places.find(|place| {
            !text[..place.start].ends_with(is_word) && !text[place.end..].starts_with(is_word)
        })
    }

    /// Whether the query may ask which tables there are.
    pub fn reads_catalog(&self) -> bool {
        ["sqlite_master", "sqlite_schema", "table_list"].iter().any(|name| self.contains(name))
    }

    /// Whether some lower-case text is in the query, even as part of a word.
    pub fn contains(&self, text: &str) -> bool {
        self.lower_case.contains(text)
    }

    pub fn run(
        &self,
        tables: Vec<SqlTable>,
        watcher: &Watcher,
        sink: &mut dyn Sink,
    ) -> Result<Usage> {
        self.run_beside(tables, &[], watcher, sink)
    }

    /// Like `run`, with more tables whose rows have been read already.
    pub fn run_beside(
        &self,
        tables: Vec<SqlTable>,
        sheets: &[Sheet],
        watcher: &Watcher,
        sink: &mut dyn Sink,
    ) -> Result<Usage> {
        let (query, watcher) = (self.clone(), watcher.clone());
        let context = Arc::new(Context { query, watcher, usage: Mutex::default() });
        let outcome = self.stream(tables, sheets, &context, sink);
        let mut usage = std::mem::take(&mut *context.usage());
        match outcome {
            Ok(rows) => Ok(Usage { rows, ..usage }),
            Err(error) => Err(usage.failure.take().unwrap_or_else(|| self.explain(error))),
        }
    }

    fn stream(
        &self,
        tables: Vec<SqlTable>,
        sheets: &[Sheet],
        context: &Arc<Context>,
        sink: &mut dyn Sink,
    ) -> rusqlite::Result<u64> {
        let connection = sandbox::open(tables, sheets, context)?;
        let mut statement = connection.prepare(&self.text)?;
        if !statement.readonly() {
            return Err(context.fail(read_only()));
        }
        let width = statement.column_count();
        let names =
            (0..width).map(|index| statement.column_name(index)).collect::<Result<Vec<_>, _>>()?;
        sink.columns(&names).map_err(|error| context.fail(error))?;

        let (mut rows, mut count) = (statement.query([])?, 0);
        while let Some(row) = rows.next()? {
            let values = (0..width)
                .map(|index| row.get_ref(index).map(value_of))
                .collect::<Result<Vec<_>, _>>()?;
            sink.row(&values).map_err(|error| context.fail(error))?;
            count += 1;
        }
        Ok(count)
    }

    fn explain(&self, error: rusqlite::Error) -> Error {
        use rusqlite::Error::*;
        use rusqlite::ErrorCode::{AuthorizationForStatementDenied, DiskFull};
        let first_word = tokens(&self.text, Language::Sql).find(|token| token.is_significant());
        let writes = [
            "insert", "update", "delete", "replace", "create", "drop", "alter", "vacuum", "attach",
        ];
        let is_write =
            first_word.is_some_and(|word| writes.contains(&word.text.to_lowercase().as_str()));
        match error {
            _ if is_write || error.sqlite_error_code() == Some(AuthorizationForStatementDenied) => {
                read_only()
            }
            _ if error.sqlite_error_code() == Some(DiskFull) => {
                Error::invalid("A query may hold 1 GiB to sort, to group or to tell rows apart.")
                    .hint("Select fewer columns or rows, or export to SQLite and ask there.")
            }
            SqlInputError { msg, offset, .. } => {
                let start = usize::try_from(offset).unwrap_or(self.text.len());
                let token =
                    tokens(&self.text, Language::Sql).find(|token| token.span.contains(&start));
                token.into_iter().fold(Error::invalid(msg), |error, token| error.at(token.span))
            }
            MultipleStatement => Error::invalid("There is more than one statement here.")
                .hint("Run them one at a time."),
            Empty => Error::invalid("There is no query here."),
            InvalidParameterCount(..) => {
                Error::invalid("A query cannot have parameters.").hint("Write the values in.")
            }
            other => Error::invalid(other.to_string()),
        }
    }
}

fn read_only() -> Error {
    Error::invalid("SQL here is read-only: it can only SELECT.")
        .hint("Change data with put and delete in the HBase shell: .lang hbase")
}

#[inline]
pub fn value_ref<'a>(value: &'a Value<'_>) -> ValueRef<'a> {
    match value {
        Value::Null => ValueRef::Null,
        Value::Integer(number) => ValueRef::Integer(*number),
        Value::Real(number) => ValueRef::Real(*number),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Blob(bytes) => ValueRef::Blob(bytes),
    }
}

fn value_of(value: ValueRef<'_>) -> Value<'_> {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(bytes) => {
            str::from_utf8(bytes).map_or(Value::Blob(bytes.into()), |text| Value::Text(text.into()))
        }
        ValueRef::Blob(bytes) => Value::Blob(bytes.into()),
    }
}
