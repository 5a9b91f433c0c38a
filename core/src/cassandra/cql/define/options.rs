//! What follows WITH. A few of a table's options change what it does. The rest tune a server, and
//! are only checked, kept and shown.

use std::collections::BTreeMap;

use colfam_protocol::syntax::cassandra::cql_string;

use crate::cassandra::cql::tree::{Form, listed};
use crate::cassandra::edit::MAX_TTL;
use crate::cassandra::parser::{Name, Parser};
use crate::cassandra::schema::Options;
use crate::cassandra::types::Number;
use crate::{Error, Refusal, Result};

pub type Map = BTreeMap<String, String>;

pub enum Property {
    Plain(String),
    Map(Map),
}

/// Every option with its default, in the order that DESCRIBE gives them.
pub const DEFAULTS: [(&str, &str); 19] = [
    ("additional_write_policy", "'99p'"),
    ("allow_auto_snapshot", "true"),
    ("bloom_filter_fp_chance", "0.01"),
    ("caching", "{'keys': 'ALL', 'rows_per_partition': 'NONE'}"),
    ("cdc", "false"),
    ("comment", "''"),
    (
        "compaction",
        "{'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', \
         'max_threshold': '32', 'min_threshold': '4'}",
    ),
    (
        "compression",
        "{'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}",
    ),
    ("memtable", "'default'"),
    ("crc_check_chance", "1.0"),
    ("default_time_to_live", "0"),
    ("extensions", "{}"),
    ("gc_grace_seconds", "864000"),
    ("incremental_backups", "true"),
    ("max_index_interval", "2048"),
    ("memtable_flush_period_in_ms", "0"),
    ("min_index_interval", "128"),
    ("read_repair", "'BLOCKING'"),
    ("speculative_retry", "'99p'"),
];

/// Cassandra had this until 4.0.
pub const BACKGROUND_REPAIR: &str = "read_repair_chance";

const STRATEGIES: [&str; 4] = ["SizeTiered", "Leveled", "TimeWindow", "Unified"];
const COMPRESSORS: [&str; 5] = ["LZ4", "Snappy", "Deflate", "Zstd", "Noop"];

pub fn misconfigured(message: impl Into<String>) -> Error {
    Error::refused(Refusal::ConfigurationException, message)
}

pub fn unknown(name: &Name, known: &[&str]) -> Error {
    let error =
        Error::refused(Refusal::SyntaxException, format!("Unknown property '{}'", name.text))
            .at(name.span.clone());
    match name.text.as_str() {
        "dclocal_read_repair_chance" | "index_interval" | "populate_io_cache_on_flush" => {
            error.hint("Cassandra no longer has it. Leave it out.")
        }
        _ => error.suggest(&name.text, known),
    }
}

impl Parser<'_> {
    /// `name = value`, added to those before it.
    pub(super) fn property(&mut self, properties: &mut Vec<(Name, Property)>) -> Result<()> {
        let name = self.name()?;
        if properties.iter().any(|(known, _)| known.text == name.text) {
            return Err(Error::refused(
                Refusal::SyntaxException,
                format!("Multiple definition for property '{}'", name.text),
            )
            .at(name.span));
        }
        self.expect("=")?;
        properties.push((
            name,
            if self.sees("{") {
                Property::Map(self.constants()?)
            } else {
                Property::Plain(self.constant()?)
            },
        ));
        Ok(())
    }

    pub(super) fn properties(&mut self) -> Result<Vec<(Name, Property)>> {
        let mut properties = Vec::new();
        self.separated("AND", |parser| parser.property(&mut properties))?;
        self.finish().map(|()| properties)
    }

    pub(super) fn constants(&mut self) -> Result<Map> {
        self.expect("{")?;
        let entry = |parser: &mut Self| {
            let key = parser.constant()?;
            parser.expect(":")?;
            Ok((key, parser.constant()?))
        };
        Ok(self.until("}", entry)?.into_iter().collect())
    }

    pub(in crate::cassandra::cql) fn constant(&mut self) -> Result<String> {
        match self.literal()? {
            Some(Form::Literal(_, text)) => Ok(text),
            _ => Err(self.expected("a number, or text in single quotes")),
        }
    }
}

pub fn spell_map(map: &Map) -> String {
    format!(
        "{{{}}}",
        listed(map.iter().map(|(key, value)| format!(
            "{}: {}",
            cql_string(key),
            cql_string(value)
        )))
    )
}

pub fn is_true(text: &str) -> bool {
    ["1", "true", "yes"].contains(&text.to_lowercase().as_str())
}

impl Options {
    pub fn set(&mut self, name: &Name, property: Property) -> Result<()> {
        let option = name.text.as_str();
        let default = DEFAULTS
            .iter()
            .chain(&[(BACKGROUND_REPAIR, "0.0")])
            .find(|(known, _)| *known == option);
        let (_, default) =
            default.ok_or_else(|| unknown(name, &DEFAULTS.map(|(known, _)| known)))?;
        let spelled = match (property, default.starts_with('{')) {
            (Property::Map(map), true) => self.set_map(option, map).map(|map| spell_map(&map)),
            (Property::Plain(text), false) => self.set_plain(option, &text, default),
            (_, is_map) => {
                let message = format!(
                    "Invalid value for property '{option}'. It should be a {}",
                    if is_map { "map." } else { "string" }
                );
                Err(Error::refused(Refusal::SyntaxException, message)
                    .hint(format!("Its default is {default}")))
            }
        };
        self.spelled
            .insert(option.to_string(), spelled.map_err(|error| error.at(name.span.clone()))?);
        Ok(())
    }

    fn set_plain(&mut self, option: &str, text: &str, default: &str) -> Result<String> {
        let unreadable = |kind| {
            Error::refused(
                Refusal::SyntaxException,
                format!("Invalid {kind} value {text} for '{option}'"),
            )
        };
        if default.starts_with('\'') {
            if option == "read_repair" {
                let is_known = ["BLOCKING", "NONE"].contains(&text.to_uppercase().as_str());
                self.repairs_reads = text.eq_ignore_ascii_case("BLOCKING");
                return is_known
                    .then(|| cql_string(&text.to_uppercase()))
                    .ok_or_else(|| misconfigured("read_repair must be 'BLOCKING' or 'NONE'"));
            }
            let is_policy = ["speculative_retry", "additional_write_policy"].contains(&option);
            let percent = text
                .to_uppercase()
                .strip_suffix("PERCENTILE")
                .and_then(|it| it.parse::<f64>().ok());
            return Ok(percent
                .filter(|_| is_policy)
                .map_or_else(|| cql_string(text), |it| format!("'{it}p'")));
        }
        if default.parse::<bool>().is_ok() {
            return Ok(is_true(text).to_string());
        }
        if default.contains('.') {
            let chance: f64 = text.parse().map_err(|_| unreadable("double"))?;
            let (least, bound) = match option {
                "bloom_filter_fp_chance" => (6.71e-5_f64.next_up(), "6.71E-5 and less"),
                _ => (0.0, "or equal to 0 and smaller"),
            };
            let spelled = Number::Double(chance).to_java();
            if !(least..=1.0).contains(&chance) {
                return Err(misconfigured(format!(
                    "{option} must be larger than {bound} than or equal to 1.0 (got {spelled})"
                )));
            }
            self.background_repair =
                if option == BACKGROUND_REPAIR { chance } else { self.background_repair };
            return Ok(spelled);
        }
        let number: i32 = text.parse().map_err(|_| unreadable("integer"))?;
        let number = u32::try_from(number).map_err(|_| {
            misconfigured(format!("{option} must be greater than or equal to 0 (got {number})"))
        })?;
        match option {
            "default_time_to_live" if i64::from(number) > MAX_TTL => {
                return Err(misconfigured(format!(
                    "{option} must be less than or equal to {MAX_TTL} (got {number})"
                )));
            }
            "default_time_to_live" => self.default_ttl = number,
            "gc_grace_seconds" => self.gc_grace = number,
            _ => {}
        }
        Ok(number.to_string())
    }

    fn set_map(&mut self, option: &str, mut map: Map) -> Result<Map> {
        let is_off = map.get("enabled").is_some_and(|flag| !is_true(flag));
        let class = map.get("class").cloned();
        let mut fill = |key: &str, default: &str| {
            map.entry(key.to_string()).or_insert(default.to_string()).clone()
        };
        match option {
            "caching" => _ = [fill("keys", "ALL"), fill("rows_per_partition", "NONE")],
            "compression" if is_off => map.retain(|key, _| key == "enabled"),
            "compression" => {
                fill("chunk_length_in_kb", "16");
                let class = class.ok_or_else(|| {
                    misconfigured("Missing sub-option 'class' for the 'compression' option.")
                })?;
                let class = full_class(
                    &class,
                    "org.apache.cassandra.io.compress.",
                    &COMPRESSORS,
                    "Compressor",
                );
                map.insert(
                    "class".to_string(),
                    class.map_err(|class| {
                        misconfigured(format!("Could not create Compression for type {class}"))
                    })?,
                );
            }
            "compaction" => {
                let files = [fill("min_threshold", "4"), fill("max_threshold", "32")]
                    .map(|text| text.parse::<usize>().ok());
                let class = class.ok_or_else(|| {
                    misconfigured("Missing sub-option 'class' for the 'compaction' option")
                })?;
                let class = full_class(
                    &class,
                    "org.apache.cassandra.db.compaction.",
                    &STRATEGIES,
                    "CompactionStrategy",
                );
                let class = class.map_err(|class| {
                    misconfigured(format!("Unable to find compaction strategy class '{class}'"))
                })?;
                self.tier = match files {
                    [Some(least @ 2..), Some(most)] if least <= most => {
                        (!is_off).then_some(least..=most)
                    }
                    _ => {
                        return Err(misconfigured(
                            "Min compaction threshold cannot be less than 2, or greater than max \
                             compaction threshold",
                        ));
                    }
                };
                if class.contains("Leveled") {
                    self.spelled
                        .entry("bloom_filter_fp_chance".to_string())
                        .or_insert("0.1".to_string());
                }
                map.insert("class".to_string(), class);
            }
            _ => {}
        }
        Ok(map)
    }
}

/// A Java class with its package, as an error if it is none of those known.
pub fn full_class(
    name: &str,
    package: &str,
    known: &[&str],
    suffix: &str,
) -> Result<String, String> {
    let full = if name.contains('.') { name.to_string() } else { format!("{package}{name}") };
    let stem = full.strip_prefix(package).and_then(|short| short.strip_suffix(suffix));
    if stem.is_some_and(|stem| known.contains(&stem)) { Ok(full) } else { Err(full) }
}
