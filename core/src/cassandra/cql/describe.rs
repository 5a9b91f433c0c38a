//! DESCRIBE: the schema, as the statements that would make it.

use colfam_protocol::format::printable;
use colfam_protocol::syntax::cassandra::{cql_name, cql_string};

use super::Shell;
use super::define::options::{BACKGROUND_REPAIR, DEFAULTS, spell_map};
use super::tree::listed;
use crate::cassandra::catalog::{CLUSTER, SYSTEM_KEYSPACES};
use crate::cassandra::parser::Parser;
use crate::cassandra::schema::{Column, Index, Keyspace, Role, Table, Target};
use crate::cassandra::types::UserType;
use crate::{Error, Refusal, Result};

impl Shell<'_, '_> {
    pub(super) fn describe(&self, parser: &mut Parser<'_>) -> Result<String> {
        parser.advance();
        let is_only = parser.eat("ONLY");
        parser.eat("FULL");
        let what = parser.peek(0).to_lowercase();
        let is_kind = |kinds: &[&str]| kinds.contains(&what.as_str());
        let is_list = is_kind(&[
            "keyspaces",
            "tables",
            "columnfamilies",
            "types",
            "functions",
            "aggregates",
            "cluster",
            "schema",
        ]);
        if is_list || is_kind(&["keyspace", "table", "columnfamily", "index", "type"]) {
            parser.advance();
        }
        let is_bare = is_list || what == "keyspace" && !parser.sees_name();
        let name = (!is_bare).then(|| parser.qualified()).transpose()?;
        parser.eat("WITH INTERNALS");
        parser.finish()?;

        let (keyspaces, current) = (&self.cassandra.ring.keyspaces, self.client.keyspace.as_ref());
        let find = |name: Option<&String>| {
            let name = name.ok_or_else(|| {
                refusal("No keyspace specified and no current keyspace".to_string())
            })?;
            keyspaces.get(name).ok_or_else(|| refusal(format!("'{name}' not found in keyspaces")))
        };
        let statements = match (what.as_str(), &name) {
            ("keyspaces", _) => {
                let mut names: Vec<&str> =
                    keyspaces.keys().map(String::as_str).chain(SYSTEM_KEYSPACES).collect();
                names.sort_unstable();
                return Ok(format!("\n{}\n", in_columns(&names)));
            }
            ("cluster", _) => {
                return Ok(format!("\nCluster: {CLUSTER}\nPartitioner: Murmur3Partitioner\n\n"));
            }
            ("schema", _) => {
                keyspaces.values().flat_map(|keyspace| whole(keyspace, false)).collect()
            }
            ("keyspace", _) => {
                whole(find(name.as_ref().map(|it| &it.name.text).or(current))?, is_only)
            }
            (_, None) => return Ok(self.list(&what)),
            (_, Some(name)) => match keyspaces
                .get(&name.name.text)
                .filter(|_| name.keyspace.is_none() && what == name.name.text.to_lowercase())
            {
                Some(keyspace) => whole(keyspace, is_only),
                None => {
                    let home = name.keyspace.as_ref().map(|it| &it.text).or(current);
                    element(
                        find(
                            home.or(Some(&name.name.text).filter(|it| it.to_lowercase() == what)),
                        )?,
                        &what,
                        &name.name.text,
                    )?
                }
            },
        };
        let lines =
            statements.iter().flat_map(|statement| [""].into_iter().chain(statement.split('\n')));
        Ok(lines.map(|line| printable(line) + "\n").collect())
    }

    fn list(&self, what: &str) -> String {
        let current = self.client.keyspace.as_ref();
        let keyspaces = self
            .cassandra
            .ring
            .keyspaces
            .values()
            .filter(|it| current.is_none_or(|name| *name == it.name));
        let section = |keyspace: &Keyspace| {
            let names: Vec<String> = match what {
                "tables" | "columnfamilies" => {
                    keyspace.tables.keys().map(|name| cql_name(name)).collect()
                }
                "types" => keyspace.types.keys().map(|name| cql_name(name)).collect(),
                _ => Vec::new(),
            };
            let heading = format!("Keyspace {}", cql_name(&keyspace.name));
            let heading = if current.is_none() {
                format!("{heading}\n{}\n", "-".repeat(heading.len()))
            } else {
                String::new()
            };
            (!names.is_empty()).then(|| {
                format!(
                    "\n{heading}{}",
                    in_columns(&names.iter().map(String::as_str).collect::<Vec<_>>())
                )
            })
        };
        keyspaces.filter_map(|it| section(it)).collect::<String>() + "\n"
    }
}

/// cqlsh prints only the message of an error from DESCRIBE.
fn refusal(message: String) -> Error {
    Error::refused(Refusal::Shell, message)
}

/// Down, and then across, in as few lines as fit in 80 characters.
fn in_columns(names: &[&str]) -> String {
    let widths = |lines: usize| {
        names.chunks(lines).map(|column| column.iter().map(|it| it.len()).max().unwrap_or(0))
    };
    let lines = (1..names.len())
        .find(|&lines| widths(lines).map(|width| width + 2).sum::<usize>() <= 82)
        .unwrap_or(names.len());
    let line = |line: usize| {
        let cells = names.chunks(lines).zip(widths(lines)).filter_map(|(column, width)| {
            Some(format!("{:1$}", column.get(line)?, if lines < names.len() { width } else { 0 }))
        });
        printable(&cells.collect::<Vec<_>>().join("  ")) + "\n"
    };
    (0..lines).map(line).collect()
}

fn element(keyspace: &Keyspace, what: &str, name: &str) -> Result<Vec<String>> {
    let table = || keyspace.tables.get(name).map(|table| with_indexes(table));
    let index = || {
        keyspace.tables.values().find_map(|table| {
            Some(vec![index(table, table.indexes.iter().find(|it| it.name == name)?)])
        })
    };
    let home = &keyspace.name;
    match what {
        "table" | "columnfamily" => {
            table().ok_or_else(|| refusal(format!("Table '{name}' not found in keyspace '{home}'")))
        }
        "index" => index().ok_or_else(|| {
            refusal(format!("Table for existing index '{name}' not found in '{home}'"))
        }),
        "type" => keyspace
            .types
            .get(name)
            .map(|it| vec![user_type(keyspace, it)])
            .ok_or_else(|| refusal(format!("User defined type '{name}' not found in '{home}'"))),
        _ => table()
            .or_else(index)
            .ok_or_else(|| refusal(format!("'{name}' not found in keyspace '{home}'"))),
    }
}

fn whole(keyspace: &Keyspace, is_only: bool) -> Vec<String> {
    let (class, options) = keyspace.replication.spell();
    let options: String =
        options.iter().map(|(name, value)| format!(", {}: '{value}'", cql_string(name))).collect();
    let (name, durable) = (cql_name(&keyspace.name), keyspace.durable_writes);
    let mut statements = vec![format!(
        "CREATE KEYSPACE {name} WITH replication = {{'class': '{class}'{options}}}  AND \
         durable_writes = {durable};"
    )];
    if !is_only {
        // A type must come after those that it uses.
        let uses = |it: &UserType| {
            keyspace
                .types
                .keys()
                .filter(|other| it.fields.iter().any(|field| field.of.mentions(other)))
                .count()
        };
        let mut types: Vec<&UserType> = keyspace.types.values().collect();
        types.sort_by_cached_key(|it| uses(it));
        statements.extend(types.into_iter().map(|it| user_type(keyspace, it)));
        statements.extend(keyspace.tables.values().flat_map(|table| with_indexes(table)));
    }
    statements
}

fn user_type(keyspace: &Keyspace, user: &UserType) -> String {
    let fields: Vec<String> = user
        .fields
        .iter()
        .map(|it| format!("    {} {}", cql_name(&it.name), it.type_name()))
        .collect();
    format!(
        "CREATE TYPE {}.{} (\n{}\n);",
        cql_name(&keyspace.name),
        cql_name(&user.name),
        fields.join(",\n")
    )
}

/// What goes inside `PRIMARY KEY (…)`.
pub fn primary_key(table: &Table) -> String {
    let names =
        |columns: &[Column]| columns.iter().map(|it| cql_name(&it.name)).collect::<Vec<_>>();
    let partition = listed(names(table.partition_key()));
    let partition =
        if table.partition_key().len() > 1 { format!("({partition})") } else { partition };
    listed([partition].into_iter().chain(names(table.clustering())))
}

fn with_indexes(table: &Table) -> Vec<String> {
    let has_simple_key = table.primary_key().len() == 1;
    let mut columns: Vec<&Column> = table.columns.iter().collect();
    columns.sort_by_key(|column| (column.role, column.is_spread));
    let line = |column: &&Column| {
        let suffix = match column.role {
            Role::Partition if has_simple_key => " PRIMARY KEY",
            Role::Static => " static",
            _ => "",
        };
        format!("    {} {}{suffix}", cql_name(&column.name), column.type_name())
    };
    let key = (!has_simple_key).then(|| format!("    PRIMARY KEY ({})", primary_key(table)));
    let lines: Vec<String> = columns.iter().map(line).chain(key).collect();

    let direction = |it: &Column| {
        format!("{} {}", cql_name(&it.name), if it.is_descending { "DESC" } else { "ASC" })
    };
    let (order, spelled) =
        (listed(table.clustering().iter().map(direction)), &table.options.spelled);
    let mut options: Vec<String> =
        table.is_compact.then(|| "COMPACT STORAGE".to_string()).into_iter().collect();
    options.extend((!order.is_empty()).then(|| format!("CLUSTERING ORDER BY ({order})")));
    options.extend(DEFAULTS.map(|(name, default)| {
        format!("{name} = {}", spelled.get(name).map_or(default, String::as_str))
    }));
    options.extend(
        spelled.get(BACKGROUND_REPAIR).map(|chance| format!("{BACKGROUND_REPAIR} = {chance}")),
    );
    let create = format!(
        "CREATE TABLE {} (\n{}\n) WITH {};",
        table.cql_name(),
        lines.join(",\n"),
        options.join("\n    AND ")
    );
    [create].into_iter().chain(table.indexes.iter().map(|it| index(table, it))).collect()
}

pub fn index_target(table: &Table, index: &Index) -> String {
    let name = cql_name(&index.column);
    match index.target {
        Target::Whole if table.column(&index.column).is_some_and(|it| it.of.is_collection()) => {
            format!("full({name})")
        }
        Target::Whole => name,
        part => format!("{}({name})", format!("{part:?}").to_lowercase()),
    }
}

fn index(table: &Table, index: &Index) -> String {
    let start = format!(
        "INDEX {} ON {} ({})",
        cql_name(&index.name),
        table.cql_name(),
        index_target(table, index)
    );
    match &index.class {
        None => format!("CREATE {start};"),
        Some(class) if index.options.is_empty() => {
            format!("CREATE CUSTOM {start} USING {};", cql_string(class))
        }
        Some(class) => format!(
            "CREATE CUSTOM {start} USING {} WITH OPTIONS = {};",
            cql_string(class),
            spell_map(&index.options)
        ),
    }
}
