//! Tables, families and namespaces as `describe` prints them, and as `create` takes them.

use std::collections::BTreeMap;

use colfam_protocol::syntax::ruby_string;

use super::options::{SIZE_UNITS, TIME_UNITS};
use super::output::Output;
use crate::hbase::{Schema, Table};
use crate::model::{Family, KeepDeleted};

/// Attributes by name. Those that HBase has no place for go last, as METADATA.
type Attributes = BTreeMap<String, String>;

pub fn table(table: &Table, out: &mut Output) {
    let name = table.name();
    out.line(&format!("Table {name} is {}", if table.enabled { "ENABLED" } else { "DISABLED" }));
    out.line(&format!("{name}, {{TABLE_ATTRIBUTES => {{{}}}}}", table_options(&table.schema)));
    out.line("COLUMN FAMILIES DESCRIPTION");
    for family in &table.schema.families {
        out.line(&format!("{{{}}}", family_options(family)));
        out.line("");
    }
    out.footer(table.schema.families.len() as u64);
    out.line("Quota is disabled");
}

pub fn namespace(name: &str, properties: &Attributes, out: &mut Output) {
    let pairs = properties.iter().map(|(key, value)| format!(", {key} => '{value}'"));
    out.line("DESCRIPTION");
    out.line(&format!("{{NAME => '{name}'{}}}", pairs.collect::<String>()));
    out.line("Quota is disabled");
}

/// A family as `create` takes it. VERSIONS is always given, since defaults differ.
pub fn declaration(family: &Family) -> String {
    let unless = |value: u32, default| (value != default).then(|| value.to_string());
    let keeps_deleted = family.keep_deleted != KeepDeleted::No;
    let options = [
        ("NAME", Some(ruby_string(&family.name))),
        ("VERSIONS", Some(family.versions.to_string())),
        ("MIN_VERSIONS", unless(family.min_versions, 0)),
        ("TTL", family.ttl.map(|ttl| ttl.to_string())),
        ("KEEP_DELETED_CELLS", keeps_deleted.then(|| ruby_string(keep_deleted(family)))),
        ("BLOCKSIZE", unless(family.block_size, Family::DEFAULT_BLOCK_SIZE)),
        ("BLOOMFILTER", (!family.bloom_filter).then(|| ruby_string("NONE"))),
    ];
    let given = options.into_iter().filter_map(|(key, value)| Some(format!("{key} => {}", value?)));
    format!("{{{}}}", given.collect::<Vec<_>>().join(", "))
}

fn keep_deleted(family: &Family) -> &'static str {
    match family.keep_deleted {
        KeepDeleted::No => "FALSE",
        KeepDeleted::Yes => "TRUE",
        KeepDeleted::UntilExpired => "TTL",
    }
}

fn table_options(schema: &Schema) -> String {
    let mut rest = schema.tuning.clone();
    rest.entry("hbase.store.file-tracker.impl".to_string()).or_insert("DEFAULT".to_string());
    let placed = [
        ("DURABILITY", rest.remove("DURABILITY")),
        ("MAX_FILESIZE", rest.remove("MAX_FILESIZE").and_then(|n| n.parse().ok()).map(size)),
        ("MEMSTORE_FLUSHSIZE", schema.flush_size.map(size)),
        ("READONLY", rest.remove("READONLY")),
    ];
    options(&placed, &[("METADATA", &rest)])
}

fn family_options(family: &Family) -> String {
    let mut rest = family.tuning.clone();
    let mut tuned =
        |key, default: Option<&str>| (key, rest.remove(key).or(default.map(Into::into)));

    let placed = [
        ("NAME", Some(family.name.clone())),
        tuned("INDEX_BLOCK_ENCODING", Some("NONE")),
        tuned("MOB_THRESHOLD", None),
        ("VERSIONS", Some(family.versions.to_string())),
        ("KEEP_DELETED_CELLS", Some(keep_deleted(family).to_string())),
        tuned("DATA_BLOCK_ENCODING", Some("NONE")),
        ("TTL", Some(family.ttl.map_or("FOREVER".to_string(), |ttl| seconds(ttl.into())))),
        ("MIN_VERSIONS", Some(family.min_versions.to_string())),
        tuned("REPLICATION_SCOPE", Some("0")),
        tuned("BLOOMFILTER", Some(if family.bloom_filter { "ROW" } else { "NONE" })),
        tuned("IN_MEMORY", Some("false")),
        tuned("IS_MOB", None),
        tuned("COMPRESSION", Some("NONE")),
        tuned("BLOCKCACHE", Some("true")),
        ("BLOCKSIZE", Some(size(family.block_size.into()))),
    ];
    options(&placed, &[("METADATA", &rest), ("CONFIGURATION", &family.configuration)])
}

fn options(placed: &[(&str, Option<String>)], groups: &[(&str, &Attributes)]) -> String {
    let placed =
        placed.iter().filter_map(|(key, value)| Some(format!("{key} => '{}'", value.as_ref()?)));
    let groups = groups.iter().filter(|(_, group)| !group.is_empty()).map(|(title, group)| {
        let pairs: Vec<_> =
            group.iter().map(|(key, value)| format!("'{key}' => '{value}'")).collect();
        format!("{title} => {{{}}}", pairs.join(", "))
    });
    placed.chain(groups).collect::<Vec<_>>().join(", ")
}

/// `86400 SECONDS (1 DAY)`.
fn seconds(total: u64) -> String {
    let spell = |n: u64, unit: &str| format!("{n} {unit}{}", if n == 1 { "" } else { "S" });
    match total {
        ..60 => spell(total, "SECOND"),
        _ => format!("{total} SECONDS ({})", in_units(total, &TIME_UNITS, spell)),
    }
}

/// `65536 B (64KB)`.
fn size(total: u64) -> String {
    match total {
        ..1024 => format!("{total} B"),
        _ => {
            format!("{total} B ({})", in_units(total, &SIZE_UNITS, |n, unit| format!("{n}{unit}")))
        }
    }
}

fn in_units(mut left: u64, units: &[(u64, &str)], spell: impl Fn(u64, &str) -> String) -> String {
    let parts = units.iter().filter_map(|&(size, unit)| {
        let count = left / size;
        left %= size;
        (count > 0).then(|| spell(count, unit))
    });
    parts.collect::<Vec<_>>().join(" ")
}
