//! The calls behind the npm package's API. `web/package/database.ts` gives them their types.
//!
//! Bytes cross as `Uint8Array` and 64-bit integers as `bigint`, so that both are exact.

use colfam_core::protocol::syntax::Script;
use colfam_core::{Cell, Database, Mutation, Row, Scan, Value};
use js_sys::{Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::bridge::{self, object, saved_files, thrown, to_js};

/// A scan, built a call at a time.
#[wasm_bindgen]
pub struct Query(Scan);

#[wasm_bindgen]
impl Query {
    /// One row.
    pub fn row(key: &[u8]) -> Query {
        Query(Scan::row(key))
    }

    /// The rows whose keys start with `prefix`.
    pub fn prefix(prefix: &[u8]) -> Query {
        Query(Scan::prefix(prefix))
    }

    /// The rows from one key up to another, which is left out.
    pub fn range(from: &[u8], to: Option<Vec<u8>>) -> Query {
        Query(to.into_iter().fold(Scan::all().from(from), Scan::to))
    }

    /// Adds a column, or a whole family.
    pub fn select(self, family: &str, qualifier: Option<Vec<u8>>) -> Query {
        Query(match qualifier {
            Some(qualifier) => self.0.column(family, qualifier),
            None => self.0.family(family),
        })
    }

    /// Sets the rest.
    pub fn with(self, versions: u32, limit: Option<u32>, filter: Option<String>) -> Query {
        let scan = filter.into_iter().fold(self.0.versions(versions), Scan::filter);
        Query(limit.map(u64::from).into_iter().fold(scan, Scan::limit))
    }

    /// Last row first.
    pub fn reversed(self) -> Query {
        Query(self.0.reversed())
    }
}

#[wasm_bindgen]
impl Engine {
    /// Runs statements, and returns every reply whole.
    pub fn execute(
        &mut self,
        script: &str,
        language: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "(name: string) => Uint8Array | undefined")]
        read_file: &Function,
    ) -> Result<Array, JsError> {
        language.map_or(Ok(()), |name| self.set_language(&name))?;
        let (mut script, replies) = (Script::new(script), Array::new());
        while let Some(statement) = script.next_statement(self.unwatched().language()) {
            let reply = self.execute_one(statement.text, read_file);
            replies.push(&object(&[
                ("statement", reply.statement.as_str().into()),
                ("ok", reply.ok().into()),
                ("text", reply.output(None).into()),
                ("cost", to_js(&reply.cost)?),
                ("notes", to_js(&reply.notes)?),
                ("error", to_js(&reply.error)?),
                ("files", saved_files(&reply.saves).into()),
            ]));
            if reply.exit {
                break;
            }
        }
        Ok(replies)
    }

    /// Creates a table.
    #[wasm_bindgen(js_name = createTable)]
    pub fn create_table(&mut self, name: &str, families: Vec<String>) -> Result<(), JsError> {
        let families = families.iter().map(String::as_str);
        self.unwatched().create_table(name, families).map_err(thrown)
    }

    /// Writes one cell.
    pub fn put(
        &mut self,
        table: &str,
        row: &[u8],
        family: &str,
        qualifier: &[u8],
        value: &[u8],
        timestamp: Option<i64>,
    ) -> Result<(), JsError> {
        let put = Mutation::row(row).put(family, qualifier, value);
        let put = timestamp.into_iter().fold(put, Mutation::at);
        self.unwatched().write(table, &put).map_err(thrown)
    }

    /// Deletes a row.
    pub fn delete(&mut self, table: &str, row: &[u8]) -> Result<(), JsError> {
        self.unwatched().delete(table, row).map_err(thrown)
    }

    /// Adds to a counter, and returns its new value.
    pub fn increment(
        &mut self,
        table: &str,
        row: &[u8],
        family: &str,
        qualifier: &[u8],
        amount: i64,
    ) -> Result<i64, JsError> {
        self.unwatched().increment(table, row, family, qualifier, amount).map_err(thrown)
    }

    /// The rows that a query finds, and its cost.
    pub fn scan(&mut self, table: &str, query: Query) -> Result<JsValue, JsError> {
        let mut scanner = self.unwatched().scan(table, &query.0).map_err(thrown)?;
        let rows: Result<Array, _> = scanner.by_ref().map(|found| found.map(row)).collect();
        Ok(object(&[("rows", rows.map_err(thrown)?.into()), ("cost", to_js(&scanner.cost())?)]))
    }

    /// Judges a table's families, and says how it is mapped to SQL.
    pub fn discover(&mut self, table: &str) -> Result<JsValue, JsError> {
        to_js(&self.unwatched().discover(table).map_err(thrown)?)
    }

    /// Answers a query.
    pub fn sql(&mut self, query: &str) -> Result<JsValue, JsError> {
        let answer = self.unwatched().sql(query).map_err(thrown)?;
        let rows = answer.rows.iter().map(|row| row.iter().map(value).collect::<Array>());
        Ok(object(&[
            ("columns", to_js(&answer.columns)?),
            ("rows", rows.collect::<Array>().into()),
            ("cost", to_js(&answer.summary.cost)?),
            ("notes", to_js(&answer.summary.notes)?),
        ]))
    }
}

impl Engine {
    fn unwatched(&mut self) -> &mut Database {
        bridge::watch_with(None);
        self.database()
    }
}

fn row(Row { key, cells }: Row) -> JsValue {
    let cell = |Cell { family, qualifier, timestamp, value, .. }: &Cell| {
        object(&[
            ("family", family.into()),
            ("qualifier", bytes(qualifier)),
            ("timestamp", (*timestamp).into()),
            ("value", bytes(value)),
        ])
    };
    object(&[("key", bytes(&key)), ("cells", cells.iter().map(cell).collect::<Array>().into())])
}

fn value(value: &Value<'_>) -> JsValue {
    match value {
        Value::Null => JsValue::NULL,
        Value::Integer(number) => (*number).into(),
        Value::Real(number) => (*number).into(),
        Value::Text(text) => JsValue::from_str(text),
        Value::Blob(blob) => bytes(blob),
    }
}

fn bytes(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}
