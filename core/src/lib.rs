//! A wide-column database that you can see through.
//!
//! colfam stores tables as HBase does, in column families on a log-structured engine. It works out
//! which families hold columns and which hold data in their names, and pivots both into SQL.
//!
//! ```
//! use colfam_core::{Database, FamilyKind, Mutation, Override, Scan, Value, ValueType};
//!
//! # fn main() -> colfam_core::Result<()> {
//! let mut db = Database::new();
//! db.create_table("person", ["info", "cars"])?;
//! db.write("person", &Mutation::row("1").put("info", "name", "Ada").put("cars", "Fiat", "2011"))?;
//! db.write("person", &Mutation::row("2").put("info", "name", "Raj").put("cars", "Kia", "2021"))?;
//! db.put("person", "2", "cars", "Saab", "2004")?;
//!
//! let ada = db.get("person", "1")?.expect("she was just written");
//! assert_eq!(ada.value("info", "name"), Some(&b"Ada"[..]));
//!
//! // Each family has files of its own, so a scan of one reads nothing of the other.
//! db.flush("person")?;
//! let mut cars = db.scan("person", &Scan::all().family("cars"))?;
//! assert_eq!(cars.by_ref().count(), 2);
//! assert_eq!(cars.cost().files_read, 1);
//! drop(cars);
//!
//! // The names in `cars` are data, so each cell becomes a row of a child table.
//! assert_eq!(db.discover("person")?.families[1].kind, FamilyKind::Dynamic);
//! let pivot = Override::family("cars").name_column("make").value_column("year");
//! db.map("person", pivot.typed(ValueType::Integer))?;
//! # #[cfg(feature = "sql")] {
//! let answer = db.sql("SELECT info_name, min(year) FROM person JOIN person_cars USING (id)")?;
//! assert_eq!(answer.rows, [[Value::Text("Raj".into()), Value::Integer(2004)]]);
//! # }
//!
//! // Everything can also be said as a statement, which is what the shell and the page do.
//! assert!(db.execute("deleteall 'person', '2'").ok());
//! assert_eq!(db.execute("count 'person'").text, "1 row(s)\n");
//! # Ok(())
//! # }
//! ```
//!
//! # No IO
//!
//! This crate touches no file, socket, thread, clock or source of randomness, so it gives the same
//! answers natively and in WebAssembly. A host that wants its data to last does three things:
//!
//! 1. It passes the stored files to [`Database::open`].
//! 2. It gives the time to [`Database::set_time`] before each call.
//! 3. It applies [`Database::take_effects`] before it shows a result. If it cannot, it reports
//!    the failure and opens the database again from what is stored.
#![warn(missing_docs)]
#![cfg_attr(not(feature = "sql"), allow(dead_code, reason = "some storage calls serve only SQL"))]

// Each module uses only those above it.
mod error;
mod files;
mod watch;

mod model;

mod text;

mod storage;

mod cassandra;
mod hbase;

mod relational;

mod locality;

mod transfer;

mod lab;

mod views;

mod history;

mod database;

pub mod course;

pub use bytes::Bytes;
pub use colfam_protocol as protocol;
pub use colfam_protocol::picture::FamilyKind;
pub use colfam_protocol::{Cost, Language, Reply};
#[cfg(feature = "sql")]
pub use database::{Answer, Export, Folder, Format, Summary};
pub use database::{Database, SuperColumn};
pub use error::{Error, Refusal, Result, Shortfall};
pub use hbase::{Scanner, Spill};
pub use history::History;
pub use model::{
    Cell, CellKind, CellView, Family, KeepDeleted, Mutation, Row, RowView, Scan, Timestamp,
};
pub use relational::{LiveScan, LiveTable, Override, Value, ValueType};
#[cfg(feature = "sql")]
pub use rusqlite;
pub use storage::{Effect, is_database_file};
pub use text::{Terminal, json};
pub use transfer::{ImportFormat, ImportOptions, Imported};
pub use watch::Watcher;
