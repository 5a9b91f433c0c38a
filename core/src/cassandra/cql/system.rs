//! The tables in `system` and `system_schema` that people look at, with their main columns.
//!
//! They are made afresh for each query, on a scratch node, by ordinary statements.

use colfam_protocol::syntax::cassandra::cql_string;

use super::define::options::{Map, spell_map};
use super::describe::index_target;
use super::rows::Rows;
use super::tree::{Select, listed};
use super::{Client, Shell, parse::lacking};
use crate::cassandra::catalog::CLUSTER;
use crate::cassandra::ring::{Node, Ring};
use crate::cassandra::schema::{Column, Index, Keyspace, Replication, Role, Table};
use crate::cassandra::{Attempt, Cassandra, Machine, Reading};
use crate::storage::{Activity, Journal};
use crate::{Result, Terminal};

pub const VERSION: &str = "5.0.9";

impl Shell<'_, '_> {
    pub(super) fn select_system(&mut self, keyspace: &str, select: &Select) -> Result<Rows> {
        let name = &select.table.name;
        let Some((columns, key, rows)) = contents(self.cassandra.ring, keyspace, &name.text)?
        else {
            let hint = "It has system.local and peers, and system_schema.keyspaces, tables, \
                        columns, indexes and types.";
            return Err(lacking(&format!("the table {keyspace}.{}", name.text))
                .at(name.span.clone())
                .hint(hint));
        };
        let (mut ring, mut journal, mut activity) =
            (Ring::new(), Journal::default(), Activity::default());
        ring.keyspaces
            .insert(keyspace.to_string(), Keyspace::new(keyspace, Replication::Simple(1)).into());
        let Machine { watcher, now, block_size, .. } = self.cassandra.machine;
        let machine = Machine {
            journal: &mut journal,
            activity: &mut activity,
            watcher,
            now,
            flush_size: u64::MAX,
            block_size,
        };
        let attempt = Attempt {
            now,
            stamp: self.moment.stamp,
            seed: self.moment.random.u64(..),
            ..Attempt::default()
        };
        let mut cassandra =
            Cassandra { ring: &mut ring, machine, attempt, reading: Reading::default() };
        let mut client = Client { keyspace: Some(keyspace.to_string()), ..self.client.clone() };
        let mut scratch = Shell::new(&mut cassandra, &mut client, Terminal::default());

        scratch
            .statement(&format!("CREATE TABLE {} ({columns}, PRIMARY KEY ({key}))", name.text))?;
        let names =
            listed(columns.split(", ").filter_map(|column| Some(column.split_once(' ')?.0)));
        for row in rows {
            scratch.statement(&format!("INSERT INTO {} ({names}) VALUES ({row})", name.text))?;
        }
        scratch.select(select)
    }
}

/// A table's columns, its key, and each row's values.
type Contents = (&'static str, &'static str, Vec<String>);

fn contents(ring: &Ring, keyspace: &str, name: &str) -> Result<Option<Contents>> {
    let local = ring.node(ring.coordinator()?);
    let about = |node: &Node| {
        format!(
            "'{}', {}, 'rack1', '{VERSION}', {{'{}'}}",
            node.address(),
            cql_string(&node.datacenter),
            node.token
        )
    };
    let of_tables = |rows: fn(&Table) -> Vec<String>| {
        let with_names = |table: &Table| {
            rows(table)
                .iter()
                .map(|row| format!("'{}', '{}', {row}", table.keyspace, table.name))
                .collect::<Vec<_>>()
        };
        ring.tables().flat_map(|table| with_names(table)).collect()
    };
    Ok(Some(match (keyspace, name) {
        ("system", "local") => (
            "key text, cluster_name text, cql_version text, partitioner text, listen_address \
             inet, data_center text, rack text, release_version text, tokens set<text>",
            "key",
            vec![format!(
                "'local', '{CLUSTER}', '3.4.7', 'org.apache.cassandra.dht.Murmur3Partitioner', \
                 {}",
                about(local)
            )],
        ),
        ("system", "peers") => (
            "peer inet, data_center text, rack text, release_version text, tokens set<text>",
            "peer",
            ring.nodes.iter().filter(|node| node.number != local.number).map(about).collect(),
        ),
        ("system_schema", "keyspaces") => (
            "keyspace_name text, durable_writes boolean, replication frozen<map<text,text>>",
            "keyspace_name",
            ring.keyspaces.values().map(|it| keyspace_row(it)).collect(),
        ),
        ("system_schema", "tables") => (
            "keyspace_name text, table_name text, comment text, default_time_to_live int, \
             gc_grace_seconds int",
            "keyspace_name, table_name",
            of_tables(|Table { options, .. }| {
                vec![format!(
                    "{}, {}, {}",
                    options.spelled.get("comment").map_or("''", String::as_str),
                    options.default_ttl,
                    options.gc_grace
                )]
            }),
        ),
        ("system_schema", "columns") => (
            "keyspace_name text, table_name text, column_name text, column_name_bytes blob, \
             clustering_order text, kind text, position int, type text",
            "keyspace_name, table_name, column_name",
            of_tables(|table| {
                table.columns.iter().map(|column| column_row(table, column)).collect()
            }),
        ),
        ("system_schema", "indexes") => (
            "keyspace_name text, table_name text, index_name text, kind text, options \
             frozen<map<text,text>>",
            "keyspace_name, table_name, index_name",
            of_tables(|table| {
                let row = |index: &Index| {
                    let mut options: Map = index.options.clone();
                    options.insert("target".to_string(), index_target(table, index));
                    options.extend(
                        index.class.iter().map(|class| ("class_name".to_string(), class.clone())),
                    );
                    format!(
                        "'{}', '{}', {}",
                        index.name,
                        if index.class.is_some() { "CUSTOM" } else { "COMPOSITES" },
                        spell_map(&options)
                    )
                };
                table.indexes.iter().map(row).collect()
            }),
        ),
        ("system_schema", "types") => (
            "keyspace_name text, type_name text, field_names frozen<list<text>>, field_types \
             frozen<list<text>>",
            "keyspace_name, type_name",
            ring.keyspaces.values().flat_map(|it| type_rows(it)).collect(),
        ),
        _ => return Ok(None),
    }))
}

fn keyspace_row(keyspace: &Keyspace) -> String {
    let (class, mut options) = keyspace.replication.spell();
    options.insert("class".to_string(), format!("org.apache.cassandra.locator.{class}"));
    format!("'{}', {}, {}", keyspace.name, keyspace.durable_writes, spell_map(&options))
}

fn column_row(table: &Table, column: &Column) -> String {
    let (kind, order) = match column.role {
        Role::Partition => ("partition_key", "none"),
        Role::Clustering => ("clustering", if column.is_descending { "desc" } else { "asc" }),
        Role::Static => ("static", "none"),
        Role::Regular => ("regular", "none"),
    };
    let place = table
        .columns_of(column.role)
        .iter()
        .position(|it| it == column)
        .filter(|_| column.is_key());
    let (name, place) = (cql_string(&column.name), place.map_or(-1, |place| place as i64));
    format!(
        "{name}, textAsBlob({name}), '{order}', '{kind}', {place}, {}",
        cql_string(&column.type_name())
    )
}

fn type_rows(keyspace: &Keyspace) -> impl Iterator<Item = String> {
    keyspace.types.values().map(|user| {
        let names = listed(user.fields.iter().map(|field| cql_string(&field.name)));
        let types = listed(user.fields.iter().map(|field| cql_string(&field.type_name())));
        format!("'{}', {}, [{names}], [{types}]", keyspace.name, cql_string(&user.name))
    })
}
