//! `nodetool`. The real one talks to one node. This acts on every node that is up.

use std::sync::Arc;

use colfam_protocol::Reply;
use colfam_protocol::format::{bytes, count, number};

use super::words::Words;
use crate::cassandra::ring::repair::Report;
use crate::cassandra::ring::{Node, NodeId, replicas};
use crate::cassandra::schema::{Replication, Table};
use crate::cassandra::token;
use crate::{Database, Result, views};

const COMMANDS: [(&str, &str); 14] = [
    ("status", "[KEYSPACE]: each node's state, load and share"),
    ("ring", "[KEYSPACE]: the nodes in order of token"),
    ("getendpoints", "KEYSPACE TABLE KEY: the replicas of a partition"),
    ("flush", "[KEYSPACE [TABLE…]]: write memtables out as SSTables"),
    ("compact", "[KEYSPACE [TABLE…]]: merge each table's SSTables into one"),
    ("repair", "[KEYSPACE [TABLE…]]: compare replicas, and stream what differs"),
    ("cleanup", "[KEYSPACE [TABLE…]]: drop the partitions that a node no longer owns"),
    ("disablehandoff", ": stop keeping hints"),
    ("enablehandoff", ": keep hints again"),
    ("statushandoff", ": say whether hints are kept"),
    ("truncatehints", ": throw away the hints that are waiting"),
    ("getmaxhintwindow", ": how long a node may be away and still get hints"),
    ("setmaxhintwindow", "MILLISECONDS: change that"),
    ("help", ": list these"),
];

impl Database {
    pub(super) fn nodetool(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let command = words
            .optional()
            .map(|word| word.choice("nodetool command", &COMMANDS.map(|(name, _)| (name, name))));
        let command = command.transpose()?.unwrap_or("help");
        match command {
            "status" | "ring" => {
                let keyspace = words
                    .optional()
                    .map(|it| self.ring.keyspace(&it.text).map_err(|error| error.at(it.span)))
                    .transpose()?;
                words.finish()?;
                let replication = self.common_replication(keyspace.map(|it| &it.replication));
                reply.text = if command == "ring" {
                    views::nodetool::ring
                } else {
                    views::nodetool::status
                }(&self.ring, replication);
            }
            "getendpoints" => {
                let (keyspace, name, key) = (
                    words.required("a keyspace")?,
                    words.required("a table")?,
                    words.required("a key")?,
                );
                let table = Arc::clone(
                    words.finish().and_then(|()| self.ring.table(&keyspace.text, &name.text))?,
                );
                let key = table.parse_key(&key.text).map_err(|error| error.at(key.span))?;
                reply.text = self
                    .ring
                    .replicas_of(&table, &key)
                    .iter()
                    .map(|&node| self.ring.node(node).address() + "\n")
                    .collect();
                self.ring.look_at(&table, Some(&key));
            }
            "flush" | "compact" | "cleanup" | "repair" => {
                // Every repair here is a full one, and covers every range.
                _ = ["-full", "--full", "-pr"].map(|flag| command == "repair" && words.flag(flag));
                for table in self.tables_named(words)? {
                    self.maintain(command, &table, reply)?;
                }
            }
            "setmaxhintwindow" => {
                let window = words
                    .required("a number of milliseconds")?
                    .number("The window", 0..=i32::MAX as u64)?;
                words.finish()?;
                (self.ring.state.hint_window, self.ring.is_dirty) = (window as i64, true);
            }
            _ => reply.text = words.finish().and_then(|()| self.handoff(command))?,
        }
        self.follow_ring();
        Ok(())
    }

    fn handoff(&mut self, command: &str) -> Result<String> {
        let ring = &mut self.ring;
        Ok(match command {
            "help" => COMMANDS
                .map(|(name, about)| {
                    format!(
                        "nodetool {name}{}{about}\n",
                        if about.starts_with(':') { "" } else { " " }
                    )
                })
                .concat(),
            "getmaxhintwindow" => {
                format!("Current max hint window: {} ms\n", ring.state.hint_window)
            }
            "statushandoff" => format!(
                "Hinted handoff is {}running\n",
                if ring.node(ring.coordinator()?).keeps_hints { "" } else { "not " }
            ),
            _ => {
                for node in ring.nodes.iter_mut().filter(|node| node.is_up()) {
                    let targets: Vec<NodeId> = node.hints().map(|(to, _)| to).collect();
                    match command {
                        "truncatehints" => node.parcels.retain(|to, _| !targets.contains(to)),
                        _ => node.keeps_hints = command == "enablehandoff",
                    }
                }
                ring.is_dirty = true;
                String::new()
            }
        })
    }

    /// A share of the ring has no meaning if keyspaces are replicated differently.
    fn common_replication<'a>(&'a self, named: Option<&'a Replication>) -> Option<&'a Replication> {
        let mut all = self.ring.keyspaces.values().map(|keyspace| &keyspace.replication);
        let first = all.next().unwrap_or(&Replication::Simple(1));
        named.or(all.all(|other| other == first).then_some(first))
    }

    fn tables_named(&self, words: &mut Words) -> Result<Vec<Arc<Table>>> {
        let Some(first) = words.optional() else {
            return words.finish().map(|()| self.ring.tables().cloned().collect());
        };
        let mut tables = Vec::new();
        match self.ring.keyspace(&first.text) {
            Err(_) if self.cassandra_table(&first.text).is_ok() => {
                tables.push(self.cassandra_table(&first.text)?)
            }
            Err(error) => return Err(error.at(first.span)),
            Ok(keyspace) if words.peek().is_none() => {
                tables.extend(keyspace.tables.values().cloned())
            }
            Ok(_) => {
                while let Some(name) = words.optional() {
                    tables.push(Arc::clone(
                        self.ring
                            .table(&first.text, &name.text)
                            .map_err(|error| error.at(name.span))?,
                    ));
                }
            }
        }
        words.finish().map(|()| tables)
    }

    fn maintain(&mut self, command: &str, table: &Arc<Table>, reply: &mut Reply) -> Result<()> {
        if command == "repair" {
            self.check_running()?;
            self.ring.network.notes_are_old |= reply.text.is_empty();
            let report = self.with_cassandra(|cassandra| cassandra.repair(table))?;
            reply.text += &repair_in_words(&report);
            return Ok(());
        }
        self.with_cassandra(|cassandra| {
            let (layout, replication) =
                (cassandra.ring.nodes.clone(), cassandra.ring.replication(table).clone());
            cassandra.ring.is_dirty = true;
            for node in cassandra.ring.nodes.iter_mut().filter(|node| Node::is_up(node)) {
                let (number, machine) = (node.number, &mut cassandra.machine);
                let owns = |key: &[u8]| {
                    command != "cleanup"
                        || replicas(&layout, &replication, token::split(key).0).contains(&number)
                };
                if command != "compact" {
                    node.flush(table, machine)?;
                }
                if command != "flush" {
                    node.compact(table, &owns, machine)?;
                }
            }
            Ok(())
        })
    }
}

fn repair_in_words(
    Report { table, ranges, hashes_compared, leaves, leaves_differing, streamed, .. }: &Report,
) -> String {
    let compared = format!(
        "{table}: compared {} ({})",
        count(*ranges, "range"),
        count(*hashes_compared, "hash")
    );
    match (ranges, leaves_differing) {
        (0, _) => format!(
            "{table}: no range has two replicas, so there is nothing to compare. Streamed 0 \
             bytes.\n"
        ),
        (_, 0) => format!("{compared}. The replicas agree. Streamed 0 bytes.\n"),
        _ => format!(
            "{compared}. {} of {} leaves differed. Streamed {} in {} bytes{}.\n",
            number(*leaves_differing),
            number(*leaves),
            count(streamed.partitions, "partition"),
            number(streamed.bytes),
            if streamed.bytes < 10_000 {
                String::new()
            } else {
                format!(" ({})", bytes(streamed.bytes))
            }
        ),
    }
}
