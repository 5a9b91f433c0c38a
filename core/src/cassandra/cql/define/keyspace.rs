//! Keyspaces, which say how their tables are replicated.

use super::options::{Map, Property, full_class, is_true, misconfigured, unknown};
use crate::cassandra::catalog::ONE_REPLICA;
use crate::cassandra::cql::Shell;
use crate::cassandra::parser::{Name, Parser};
use crate::cassandra::ring::Ring;
use crate::cassandra::schema::{Keyspace, Replication};
use crate::{Error, Refusal, Result};

impl Shell<'_, '_> {
    pub(super) fn create_keyspace(
        &mut self,
        parser: &mut Parser<'_>,
        is_lenient: bool,
    ) -> Result<()> {
        let name = parser.name()?;
        parser
            .expect("WITH")
            .map_err(|error| error.hint(format!("Say how it is replicated: {ONE_REPLICA}")))?;
        let (properties, mut keyspace) =
            (parser.properties()?, Keyspace::new(&name.text, Replication::Simple(1)));
        let has_replication = properties.iter().any(|(name, _)| name.text == "replication");
        self.configure(&mut keyspace, properties)?;
        match self.cassandra.ring.keyspaces.contains_key(&name.text) {
            _ if !has_replication => Err(Error::invalid("Missing mandatory option 'replication'")
                .hint(format!("Add: {ONE_REPLICA}"))),
            false => self.cassandra.install_keyspace(keyspace),
            true if is_lenient => {
                self.warnings.clear();
                Ok(())
            }
            true => Err(Error::refused(
                Refusal::AlreadyExists,
                format!("Keyspace '{}' already exists", name.text),
            )
            .at(name.span)),
        }
    }

    pub(super) fn alter_keyspace(
        &mut self,
        parser: &mut Parser<'_>,
        is_lenient: bool,
    ) -> Result<()> {
        let name = parser.name()?;
        parser.expect("WITH")?;
        let properties = parser.properties()?;
        let Some(mut keyspace) = self.named_keyspace(&name, is_lenient)?.cloned() else {
            return Ok(());
        };
        let copies = keyspace.replication.total();
        self.configure(&mut keyspace, properties)?;
        if keyspace.replication.total() > copies {
            let warning = "When increasing replication factor you need to run a full (-full) \
                           repair to distribute the data.";
            self.warnings.push(warning.to_string());
        }
        self.cassandra.install_keyspace(keyspace)
    }

    pub(super) fn drop_keyspace(
        &mut self,
        parser: &mut Parser<'_>,
        is_lenient: bool,
    ) -> Result<()> {
        let name = parser.name()?;
        parser.finish()?;
        if self.named_keyspace(&name, is_lenient)?.is_some() {
            self.cassandra.drop_keyspace(&name.text)
        } else {
            Ok(())
        }
    }

    fn named_keyspace(
        &self,
        Name { text, span }: &Name,
        is_lenient: bool,
    ) -> Result<Option<&Keyspace>> {
        match self.cassandra.ring.keyspaces.get(text) {
            None if !is_lenient => {
                Err(Error::invalid(format!("Keyspace '{text}' doesn't exist")).at(span.clone()))
            }
            found => Ok(found.map(AsRef::as_ref)),
        }
    }

    fn configure(
        &mut self,
        keyspace: &mut Keyspace,
        properties: Vec<(Name, Property)>,
    ) -> Result<()> {
        for (name, property) in properties {
            match (name.text.as_str(), property) {
                ("durable_writes", Property::Plain(flag)) => {
                    keyspace.durable_writes = is_true(&flag)
                }
                ("replication", Property::Map(map)) => {
                    keyspace.replication = self
                        .cassandra
                        .ring
                        .replication_from(&keyspace.name, map)
                        .map_err(|error| error.at(name.span))?;
                    self.warnings = self
                        .cassandra
                        .ring
                        .check_replication(&keyspace.name, &keyspace.replication)?;
                }
                _ => return Err(unknown(&name, &["replication", "durable_writes"])),
            }
        }
        Ok(())
    }
}

impl Ring {
    /// Reads a strategy's class and its options.
    pub fn replication_from(&self, keyspace: &str, mut map: Map) -> Result<Replication> {
        let class = map
            .remove("class")
            .ok_or_else(|| misconfigured("Missing replication strategy class"))?;
        let class = full_class(
            &class,
            "org.apache.cassandra.locator.",
            &["Simple", "NetworkTopology"],
            "Strategy",
        )
        .map_err(|class| {
            misconfigured(format!("Unable to find replication strategy class '{class}'"))
                .hint("Choose SimpleStrategy or NetworkTopologyStrategy.")
        })?;
        let factor = |text: String| match text.parse::<i32>().map(usize::try_from) {
            Ok(Ok(factor)) => Ok(factor.min(1 << 20)),
            Ok(_) => {
                Err(misconfigured(format!("Replication factor must be non-negative, found {text}")))
            }
            Err(_) => Err(misconfigured(format!("For input string: \"{text}\""))),
        };
        let common = map.remove("replication_factor").map(factor).transpose()?;
        if class.ends_with("SimpleStrategy") {
            return match map.keys().next() {
                Some(key) => Err(misconfigured(format!(
                    "Unrecognized strategy option {{{key}}} passed to SimpleStrategy for keyspace \
                     {keyspace}"
                ))),
                None => Ok(Replication::Simple(common.unwrap_or(1))),
            };
        }
        let common = common.or(map.is_empty().then_some(1));
        let everywhere =
            self.datacenters().into_iter().filter_map(|name| Some(Ok((name.to_string(), common?))));
        let named = map.into_iter().map(|(name, text)| Ok((name, factor(text)?)));
        let mut factors: std::collections::BTreeMap<String, usize> =
            everywhere.chain(named).collect::<Result<_>>()?;
        factors.retain(|_, factor| *factor > 0);
        Ok(Replication::ByDatacenter(factors))
    }
}
