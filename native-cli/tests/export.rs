//! `colfam export`, and the files that it must leave alone.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod workspace;

use std::fs;

use colfam_core::rusqlite::Connection;
use workspace::Workspace;

const PETS: &str = r#"{"id": 1, "owner": {"name": "=Ada"}, "pets": {"Rex": 2011, "Tom": 2019}}
{"id": 2, "owner": {"name": "Lee, Al"}, "pets": {"Kit": 2020}}"#;

#[test]
fn a_file_is_overwritten_only_when_asked_and_only_by_a_whole_one() {
    let here = Workspace::with(&[("pets.jsonl", PETS), ("bad.jsonl", "{\"id\":"), ("out", "mine")]);
    let export = |source, more: &[&str]| {
        here.run(&[&["export", source, "--to", "sqlite", "--out", "out"], more].concat()).status
    };
    assert_eq!((export("pets.jsonl", &[]), export("bad.jsonl", &["--force"])), (1, 1));
    assert_eq!(fs::read_to_string(here.0.path().join("out")).unwrap(), "mine");
    assert_eq!(export("pets.jsonl", &["--force"]), 0);
    let file = Connection::open(here.0.path().join("out")).unwrap();
    let query = "SELECT sum(value) FROM pets JOIN pets_pets USING (id) WHERE owner_name = '=Ada'";
    assert_eq!(file.query_row(query, [], |row| row.get(0)), Ok(2011 + 2019));
    assert_eq!(here.list(".").len(), 3);
}

#[test]
fn csv_files_hold_no_formula_and_stay_in_their_folder() {
    let map = "format = 1\n[tables.pets.families.pets]\ntable = '../up'";
    let here = Workspace::with(&[("pets.jsonl", PETS), ("map.toml", map)]);
    let args = ["export", "pets.jsonl", "--to", "csv", "--out", "out", "--map", "map.toml"];
    assert_eq!((here.run(&args).status, here.run(&args).status), (0, 1));
    let read = |name: &str| fs::read_to_string(here.0.path().join("out").join(name)).unwrap();
    assert_eq!(read("pets.csv"), "id,owner_name\n1,'=Ada\n2,\"Lee, Al\"\n");
    assert_eq!(read("___up.csv"), "id,name,value\n1,Rex,2011\n1,Tom,2019\n2,Kit,2020\n");
    assert_eq!((here.list("out").len(), here.list(".").len()), (3, 3));
}

#[test]
fn statements_replace_only_files_that_they_have_just_written() {
    let script = "create 't', 'f'\n.export hbase\nput 't', 1, 'f:q', 2\n.export hbase\n.lang cql
        CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
        CREATE TABLE k.t (a int PRIMARY KEY);\nCOPY k.t TO 'mine.csv';";
    let here = Workspace::with(&[("make.hbase", script), ("mine.csv", "mine")]);
    let failures = || here.run(&["run", "make.hbase"]).err.matches("already exists").count();
    assert_eq!((failures(), failures()), (1, 3));
    assert_eq!(here.sql("t.hbase", "SELECT value FROM t_cells")[0]["value"], "2");
    assert_eq!(std::fs::read_to_string(here.0.path().join("mine.csv")).unwrap(), "mine");
}

#[test]
fn a_script_for_cassandra_can_be_queried_discovered_and_exported() {
    let script = "create keyspace Zoo; use Zoo;
        create column family Pets with column_type = Super and comparator = UTF8Type
          and subcomparator = UTF8Type and key_validation_class = UTF8Type;
        set Pets[ann][rex][age] = long(4);";
    let here = Workspace::with(&[("zoo.cli", script)]);
    let csv = here.run(&["sql", "zoo.cli", "SELECT * FROM Zoo_Pets", "--format", "csv"]).out;
    assert_eq!(csv.lines().collect::<Vec<_>>(), ["id,rex_age", "ann,4"]);
    assert!(here.run(&["discover", "zoo.cli", "--json"]).out.contains(r#""name":"subcolumns""#));
    let export = ["export", "zoo.cli", "--to", "csv", "--out", "out", "--skip-cells"];
    assert_eq!(here.run(&export).status, 0);
    let exported = fs::read_to_string(here.0.path().join("out/Pets.csv")).unwrap();
    assert!(exported.ends_with(&csv));
}
