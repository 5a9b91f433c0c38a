//! `.ring`, `.node` and `.coordinator`: the ring's shape, and its nodes' faults.

use colfam_protocol::Reply;
use colfam_protocol::format::{bytes, count};

use super::trouble::duration;
use super::words::{Word, Words};
use crate::cassandra::ring::{MAX_NODES, NodeId};
use crate::{Database, Error, Result};

const YEAR: i64 = 365 * 86_400_000;

impl Database {
    pub(super) fn dot_ring(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let home = self.ring.node(1).datacenter.clone();
        let streamed = if words.flag("add") {
            let token = words
                .option("token")
                .map(|it| {
                    it.text
                        .parse()
                        .map_err(|_| it.error("A token is a whole number that fits in 64 bits."))
                })
                .transpose()?;
            let datacenter =
                words.option("dc").map_or(Ok(home), |word| datacenter(&word.text, &word))?;
            words
                .finish()
                .and_then(|()| self.with_cassandra(|it| it.add_node(token, &datacenter)))?
        } else if words.flag("remove") {
            words.finish().and_then(|()| self.with_cassandra(|it| it.remove_node()))?
        } else {
            let mut sizes = Vec::<(String, usize)>::new();
            for (name, word) in words.take_pairs("the number of nodes")? {
                let name = name.map_or(Ok(home.clone()), |name| datacenter(&name, &word))?;
                if sizes.iter().any(|(known, _)| *known == name) {
                    return Err(word.error(format!("{name} is given twice.")));
                }
                sizes.push((
                    name,
                    word.number("The number of nodes", 1..=MAX_NODES as u64)? as usize,
                ));
            }
            self.with_cassandra(|it| it.resize(&sizes))?
        };
        let datacenters = self.ring.datacenters();
        let spread = if datacenters.len() > 1 {
            format!(" in {}", colfam_protocol::format::series(&datacenters))
        } else {
            String::new()
        };
        let moved = match streamed.partitions {
            0 => String::new(),
            partitions => format!(
                " New replicas were sent {} ({}).",
                count(partitions, "partition"),
                bytes(streamed.bytes)
            ),
        };
        reply.text = format!(
            "The ring has {}{spread}.{moved}\n",
            count(self.ring.nodes.len() as u64, "node")
        );
        Ok(())
    }

    pub(super) fn dot_node(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let number = self.node_named(&words.required("a node's number")?)?;
        let actions = ["down", "up", "crash", "skew"].map(|name| (name, name));
        let action = words.required("down, up, crash or skew")?.choice("action", &actions)?;
        let skew = (action == "skew")
            .then(|| {
                words.required("a length of time, such as +5s or -1m").and_then(|it| skew(&it))
            })
            .transpose()?;
        words.finish()?;
        self.ring.network.turn_page();
        let was_up = self.ring.node(number).is_up();
        let in_memory =
            self.ring.node(number).stores().map(|store| store.memtable().cell_count()).sum();
        self.with_cassandra(|cassandra| {
            if matches!(action, "down" | "crash") {
                cassandra.stop(number);
            }
            if matches!(action, "up" | "crash") {
                cassandra.start(number);
            }
        });
        let hints: u64 = self
            .ring
            .nodes
            .iter()
            .filter(|it| self.ring.seen_from(number).has(it.number))
            .flat_map(|it| it.hints())
            .filter(|(to, _)| *to == number)
            .map(|(_, cells)| cells)
            .sum();
        reply.text = match (action, skew) {
            (_, Some((milliseconds, typed))) => {
                (self.ring.node_mut(number).skew, self.ring.is_dirty) = (milliseconds, true);
                match milliseconds.signum() {
                    0 => format!("Node {number}'s clock is right.\n"),
                    sign => format!(
                        "Node {number}'s clock is {typed} {}, and stamps the writes that it \
                         coordinates.\n",
                        if sign > 0 { "ahead" } else { "behind" }
                    ),
                }
            }
            ("down", _) => format!("Node {number} is down.\n"),
            ("up", _) if was_up => format!("Node {number} is up already.\n"),
            ("up", _) if hints > 0 => format!(
                "Node {number} is up. Others have hints of {} for it.\n",
                count(hints, "cell")
            ),
            ("up", _) => format!("Node {number} is up.\n"),
            _ => format!(
                "Node {number} crashed, losing {} from memory, and came back by replaying its \
                 log.\n",
                count(in_memory, "cell")
            ),
        };
        Ok(())
    }

    pub(super) fn dot_coordinator(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let is_automatic = words.flag("auto");
        let chosen = words.optional().map(|word| self.node_named(&word)).transpose()?;
        words.finish()?;
        if chosen.is_some() || is_automatic {
            (self.ring.state.coordinator, self.ring.is_dirty) = (chosen, true);
        }
        reply.text = match (self.ring.state.coordinator, self.ring.coordinator()) {
            (Some(chosen), Ok(acting)) if chosen != acting => {
                format!("Node {chosen} is down, so node {acting} coordinates until it is back.\n")
            }
            (_, Ok(acting)) => format!("Node {acting} coordinates.\n"),
            (_, Err(_)) => "Every node is down.\n".to_string(),
        };
        Ok(())
    }

    pub(super) fn node_named(&self, word: &Word) -> Result<NodeId> {
        let nodes = self.ring.nodes.len() as u64;
        let number = word.number("A node's number", 1..=nodes).map_err(|error| {
            if nodes == 1 { error.hint("Add nodes with .ring 3") } else { error }
        })?;
        Ok(number as NodeId)
    }
}

fn datacenter(name: &str, word: &Word) -> Result<String> {
    let is_plain =
        name.len() <= 48 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_plain && !name.is_empty() {
        Ok(name.to_string())
    } else {
        Err(word.error("A data centre's name is letters, digits, '_' and '-'."))
    }
}

/// In milliseconds, and as it was typed but for its sign.
fn skew(word: &Word) -> Result<(i64, String)> {
    let (sign, length) = word
        .text
        .strip_prefix('-')
        .map_or((1, word.text.trim_start_matches('+')), |rest| (-1, rest));
    let milliseconds =
        if length == "0" { Some(0) } else { duration(length).filter(|&it| it <= YEAR) };
    let unfit = || {
        Error::invalid("A skew is a length of time up to a year.")
            .at(word.span.clone())
            .hint("Write +5s, -1m or 0.")
    };
    Ok((sign * milliseconds.ok_or_else(unfit)?, length.to_string()))
}
