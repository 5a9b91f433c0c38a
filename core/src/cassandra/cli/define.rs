//! Statements that change the schema. Each prints the schema's new version.

use std::sync::Arc;

use super::parse::Setting;
use super::settings::configure;
use super::{Shell, describe, find};
use crate::cassandra::column_family::{Class, ColumnFamily, Handle};
use crate::cassandra::parser::Name;
use crate::cassandra::schema::{Keyspace, Replication, Table};
use crate::text::hex::uuid;
use crate::{Error, Result};

const KEYSPACE_SETTINGS: [&str; 3] = ["placement_strategy", "strategy_options", "durable_writes"];

impl Shell<'_, '_> {
    pub(super) fn define(&mut self, verb: &str) -> Result<String> {
        let objects = ["keyspace", "column family", "index on"];
        let known = &objects[..if verb == "drop" { 3 } else { 2 }];
        match (verb, known.iter().copied().find(|object| self.parser.eat(object))) {
            ("create", Some("keyspace")) => self.create_keyspace(),
            ("update", Some("keyspace")) => {
                let keyspace = self.keyspace()?;
                self.configure_keyspace(Arc::unwrap_or_clone(keyspace))
            }
            (_, Some("keyspace")) => self.drop_keyspace(),
            ("create", Some(_)) => self.create_family(),
            ("update", Some(_)) => self.update_family(),
            (_, Some("column family")) => {
                let handle = self.family()?;
                self.parser.finish().and_then(|()| self.cassandra.drop_table(&handle.table))
            }
            (_, Some(_)) => self.drop_index(),
            (_, None) if self.parser.sees("table") => {
                Err(self.parser.expected("column family").hint("For CQL, first type .lang cql."))
            }
            (_, None) => Err(self.parser.expected(&known.join(" or "))),
        }?;
        Ok(self.schema_version() + "\n")
    }

    /// A digest of the schema, in the form of a UUID that was made from a name.
    pub(super) fn schema_version(&self) -> String {
        let ring = &self.cassandra.ring;
        let scripts = ring.keyspaces.values().map(|keyspace| describe::script(keyspace));
        let schema: String = scripts.chain(ring.tables().map(|it| it.full_name())).collect();
        let digest = xxhash_rust::xxh3::xxh3_128(schema.as_bytes());
        uuid(&(digest & !(0xf << 76 | 3 << 62) | 3 << 76 | 2 << 62).to_be_bytes())
    }

    pub(super) fn truncate(&mut self) -> Result<String> {
        let Handle { table, .. } = self.family()?;
        self.parser.finish()?;
        self.cassandra.truncate(&table).map(|()| format!("{} truncated.\n", table.name))
    }

    fn create_keyspace(&mut self) -> Result<()> {
        let Name { text, span } = self.parser.word("a name")?;
        if let Some(rival) = find(&self.cassandra.ring.keyspaces, &text) {
            let message = format!(
                "Keyspace names must be case-insensitively unique (\"{text}\" conflicts with \
                 \"{}\")",
                rival.name
            );
            return Err(Error::invalid(message).at(span));
        }
        self.configure_keyspace(Keyspace::new(&text, Replication::ByDatacenter(Default::default())))
    }

    fn configure_keyspace(&mut self, mut keyspace: Keyspace) -> Result<()> {
        let (class, mut options) = keyspace.replication.spell();
        let mut class = class.to_string();
        for (name, setting) in self.parser.settings()? {
            match name.text.as_str() {
                "placement_strategy" => class = setting.plain(&name)?.text.clone(),
                "strategy_options" => options = setting.map(&name)?,
                "durable_writes" => {
                    keyspace.durable_writes =
                        setting.plain(&name)?.text.eq_ignore_ascii_case("true")
                }
                "replication_factor" | "replication" => {
                    return Err(Setting::unknown(&name, &[]).hint(
                        "Write: with placement_strategy = 'SimpleStrategy' and strategy_options = \
                         {replication_factor: 3}",
                    ));
                }
                _ => return Err(Setting::unknown(&name, &KEYSPACE_SETTINGS)),
            }
        }
        options.insert("class".to_string(), class);
        let ring = &self.cassandra.ring;
        keyspace.replication = ring.replication_from(&keyspace.name, options)?;
        self.reply.notes.extend(ring.check_replication(&keyspace.name, &keyspace.replication)?);
        self.cassandra.install_keyspace(keyspace)
    }

    fn drop_keyspace(&mut self) -> Result<()> {
        let keyspace = self.keyspace()?;
        self.parser.finish()?;
        self.cassandra.drop_keyspace(&keyspace.name)?;
        self.client.keyspace.take_if(|current| *current == keyspace.name);
        Ok(())
    }

    fn create_family(&mut self) -> Result<()> {
        let (Name { text, span }, keyspace) =
            (self.parser.word("a name")?, self.current_keyspace()?);
        if keyspace.tables.contains_key(&text) {
            let message = format!(
                "Cannot add already existing column family \"{text}\" to keyspace \"{}\"",
                keyspace.name
            );
            return Err(Error::invalid(message).at(span).hint("To change it, use update."));
        }
        let (mut family, mut options) = (ColumnFamily::of(&Class::default()), Default::default());
        let settings = self.parser.settings()?;
        self.reply.notes = configure(&text, &mut family, &mut options, &settings)?;
        let table = family.into_table(&keyspace.name, &text, self.cassandra.machine.block_size);
        let full_name = table.full_name();
        self.cassandra.install_table(Table { options, ..table })?;
        self.client.assumed.remove(&full_name);
        Ok(())
    }

    fn update_family(&mut self) -> Result<()> {
        let (handle, settings) = (self.family()?, self.parser.settings()?);
        let (mut table, mut family) = ((*handle.table).clone(), (*handle.family).clone());
        self.reply.notes = configure(&table.name, &mut family, &mut table.options, &settings)?;
        check_compatible(&handle.family, &family)?;
        let nodes = &self.cassandra.ring.nodes;
        let is_written = nodes.iter().any(|node| {
            let replica = node.replicas.get(&table.id);
            !node.parcels.is_empty() || replica.is_some_and(|it| it.data.cell_count() > 0)
        });
        let mut columns = family.columns(is_written.then_some(&table));
        if columns.len() == table.columns.len() {
            // CQL may have renamed them.
            columns.iter_mut().zip(&table.columns).for_each(|(new, old)| {
                new.field.name = old.name.clone();
            });
        }
        self.cassandra.install_table(Table {
            columns,
            column_family: Some(family.into()),
            ..table
        })?;
        self.assumed(&handle).columns.clear();
        Ok(())
    }

    fn drop_index(&mut self) -> Result<()> {
        let handle = self.family()?;
        self.parser.expect(".")?;
        let datum = self.parser.datum("a column's name")?;
        self.parser.finish()?;
        let name = self.bytes(&handle, &datum, self.classes(&handle).name_class(), "comparator")?;
        let mut family = (*handle.family).clone();
        let column = family.metadata.iter_mut().find(|column| column.name == name);
        if column.and_then(|column| column.index.take()).is_none() {
            return Err(Error::invalid(format!("Column '{}' does not have an index.", datum.text))
                .at(datum.span));
        }
        let table = Table { column_family: Some(family.into()), ..(*handle.table).clone() };
        self.cassandra.install_table(table)
    }
}

/// Files are sorted by the comparators, so those can change only to others that sort the same way.
fn check_compatible(old: &ColumnFamily, new: &ColumnFamily) -> Result<()> {
    let sorts_alike = |(old, new): (&Class, &Class)| {
        let names = [old, new].map(Class::to_string);
        old == new
            || matches!(
                names.each_ref().map(String::as_str),
                ["AsciiType", "UTF8Type"] | ["AsciiType" | "UTF8Type", "BytesType"]
            )
    };
    let problem = if old.is_super() != new.is_super() {
        "types do not match."
    } else if !old.comparators.iter().zip(&new.comparators).all(sorts_alike) {
        "comparators do not match or are not compatible."
    } else if old.has_counters() != new.has_counters() {
        "Cannot change a column family to or from counters."
    } else {
        return Ok(());
    };
    Err(Error::invalid(problem).hint("Its files depend on that. Drop it, and create it again."))
}
