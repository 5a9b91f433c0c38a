//! `describe`, which tells of the schema, and `show schema`, which gives statements to remake it.

use colfam_protocol::format::printable;

use super::parse::quote;
use super::{Shell, find};
use crate::cassandra::catalog::CLUSTER;
use crate::cassandra::column_family::{ColumnFamily, Metadata};
use crate::cassandra::schema::{Keyspace, Table};
use crate::cassandra::types::Number;
use crate::{Error, Result};

impl Shell<'_, '_> {
    pub(super) fn describe(&mut self) -> Result<String> {
        if self.parser.eat("cluster") {
            self.parser.finish()?;
            return Ok(format!(
                "Cluster Information:\n   Name: {CLUSTER}\n   Partitioner: \
                 org.apache.cassandra.dht.Murmur3Partitioner\n   Schema version: {}\n",
                self.schema_version()
            ));
        }
        let is_named = self.parser.eat("keyspace") && !self.parser.is_finished()
            || find(&self.cassandra.ring.keyspaces, self.parser.peek(0)).is_some();
        let keyspace = if is_named { self.keyspace()? } else { self.current_keyspace()? };
        if is_named || self.parser.is_finished() {
            return self.parser.finish().map(|()| self.each(&[&keyspace], keyspace_in_words));
        }
        let handle = self.family()?;
        self.parser.finish().map(|()| family_in_words(&handle.table, &handle.family))
    }

    pub(super) fn show(&mut self) -> Result<String> {
        let subjects = ["keyspaces", "schema", "cluster name", "api version"];
        let all = self.cassandra.ring.keyspaces.clone();
        let all: Vec<&Keyspace> = all.values().map(AsRef::as_ref).collect();
        let text = match subjects.into_iter().find(|subject| self.parser.eat(subject)) {
            Some("keyspaces") => self.each(&all, keyspace_in_words),
            Some("schema") if !self.parser.is_finished() => {
                let keyspace = self.keyspace()?;
                self.each(&[&keyspace], script)
            }
            Some("schema") => match self.current_keyspace() {
                Ok(keyspace) => self.each(&[&keyspace], script),
                Err(_) => self.each(&all, script),
            },
            Some("cluster name") => format!("{CLUSTER}\n"),
            Some(_) => return Err(Error::invalid("colfam has no Thrift API, and so no version.")),
            None => return Err(self.parser.expected("keyspaces, schema or cluster name")),
        };
        self.parser.finish().map(|()| text)
    }

    fn each(&mut self, keyspaces: &[&Keyspace], spell: fn(&Keyspace) -> String) -> String {
        if keyspaces.iter().flat_map(|it| it.tables.values()).any(|it| !it.is_column_family()) {
            self.reply.notes.push("CQL tables are left out. To see them, type .lang cql.".into());
        }
        keyspaces.iter().map(|keyspace| spell(keyspace)).collect()
    }
}

fn families(keyspace: &Keyspace) -> impl Iterator<Item = (&Table, &ColumnFamily)> {
    keyspace.tables.values().filter_map(|table| Some((&**table, table.column_family.as_deref()?)))
}

/// The statements that would make a keyspace and its column families.
pub fn script(keyspace: &Keyspace) -> String {
    let (name, (class, options)) = (&keyspace.name, keyspace.replication.spell());
    let options: Vec<String> = options.iter().map(|(key, it)| format!("{key} : {it}")).collect();
    let mut text = format!(
        "create keyspace {name}\n  with placement_strategy = '{class}'\n  and strategy_options = \
         {{{}}}\n  and durable_writes = {};\n\nuse {name};\n\n",
        options.join(", "),
        keyspace.durable_writes
    );
    for (table, family) in families(keyspace) {
        let kind = if family.is_super() { "Super" } else { "Standard" };
        text += &format!("create column family {}\n  with column_type = '{kind}'", table.name);
        let comparators = ["comparator", "subcomparator"].into_iter().zip(&family.comparators);
        let validators = [
            ("default_validation_class", &family.validator),
            ("key_validation_class", &family.key),
        ];
        for (setting, class) in comparators.chain(validators) {
            text += &format!("\n  and {setting} = '{class}'");
        }
        // CQL can change these too, so they are taken from the table.
        let (mut settings, options) = (family.settings.clone(), &table.options);
        settings.insert("gc_grace".into(), options.gc_grace.to_string());
        settings.insert("default_time_to_live".into(), options.default_ttl.to_string());
        settings.insert("read_repair_chance".into(), repair_chance(table));
        text.extend(settings.iter().map(|(name, value)| format!("\n  and {name} = {value}")));
        let column = |Metadata { name, validator, index }: &Metadata| {
            let name = quote(&family.name_class().show(name));
            let index = index.iter().map(|index| {
                format!(",\n    index_name : {},\n    index_type : KEYS", quote(index))
            });
            let index: String = index.collect();
            format!("\n    {{column_name : {name},\n    validation_class : '{validator}'{index}}}")
        };
        if !family.metadata.is_empty() {
            let columns: Vec<String> = family.metadata.iter().map(column).collect();
            text += &format!("\n  and column_metadata = [{}]", columns.join(","));
        }
        text += ";\n\n";
    }
    text
}

fn keyspace_in_words(keyspace: &Keyspace) -> String {
    let (class, options) = keyspace.replication.spell();
    let options: Vec<String> = options.iter().map(|(key, it)| format!("{key}:{it}")).collect();
    let head = format!(
        "Keyspace: {}:\n  Replication Strategy: org.apache.cassandra.locator.{class}\n  Durable \
         Writes: {}\n    Options: [{}]\n  Column Families:\n",
        keyspace.name,
        keyspace.durable_writes,
        options.join(", ")
    );
    families(keyspace).fold(head, |text, (table, family)| text + &family_in_words(table, family))
}

fn family_in_words(table: &Table, family: &ColumnFamily) -> String {
    let (options, kind) = (&table.options, if family.is_super() { " (Super)" } else { "" });
    let comparators: Vec<String> = family.comparators.iter().map(|it| it.full_name()).collect();
    let mut lines = vec![
        format!("Key Validation Class: {}", family.key.full_name()),
        format!("Default column value validator: {}", family.validator.full_name()),
        format!("Cells sorted by: {}", comparators.join("/")),
        format!("GC grace seconds: {}", options.gc_grace),
    ];
    let thresholds = options.tier.iter().map(|tier| format!("{}/{}", tier.start(), tier.end()));
    lines.extend(thresholds.map(|both| format!("Compaction min/max thresholds: {both}")));
    lines.push(format!("Read repair chance: {}", repair_chance(table)));
    lines.push(format!("Default time to live: {}", options.default_ttl));
    lines.extend((!family.metadata.is_empty()).then(|| "Column Metadata:".to_string()));
    for Metadata { name, validator, index } in &family.metadata {
        lines.push(format!("  Column Name: {}", family.name_class().show(name)));
        lines.push(format!("    Validation Class: {}", validator.full_name()));
        if let Some(index) = index {
            lines.extend([format!("    Index Name: {index}"), "    Index Type: KEYS".to_string()]);
        }
    }
    let comment = family.settings.get("comment").map(|comment| format!("    {comment}\n"));
    let head = format!("    ColumnFamily: {}{kind}\n{}", table.name, comment.unwrap_or_default());
    lines.iter().fold(head, |text, line| format!("{text}      {}\n", printable(line)))
}

fn repair_chance(table: &Table) -> String {
    Number::Double(table.options.background_repair).to_java()
}
