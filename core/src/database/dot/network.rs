//! `.network`: holding, passing on and losing the messages between nodes.

use colfam_protocol::Reply;

use super::words::{Word, Words};
use crate::cassandra::ring::NodeSet;
use crate::cassandra::ring::network::Fate;
use crate::{Database, Result, views};

impl Database {
    pub(super) fn dot_network(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let actions =
            ["pause", "step", "resume", "drop", "partition", "heal"].map(|name| (name, name));
        let action = words
            .required("pause, step, resume, drop, partition or heal")?
            .choice("action", &actions)?;
        let is_paused = self.ring.network.is_paused;
        reply.text = match action {
            "partition" | "heal" => return self.cut_network(words, action == "partition", reply),
            "step" => return self.move_message(words, Fate::Delivered, reply),
            "drop" if !self.ring.network.is_quiet() => {
                return self.move_message(words, Fate::Lost, reply);
            }
            "drop" => {
                let to = words.option("to").map(|word| self.node_named(&word)).transpose()?;
                words.finish()?;
                self.ring.network.loses_next_to =
                    to.map_or(NodeSet::ALL, |node| NodeSet::default().with(node));
                format!(
                    "The next message {} will be lost.\n",
                    to.map_or("between two nodes".to_string(), |node| format!("to node {node}"))
                )
            }
            "pause" => {
                words.finish()?;
                self.ring.network.is_paused = true;
                "The network is paused. Messages between nodes now wait for .network step.\n"
                    .to_string()
            }
            _ => {
                words.finish()?;
                self.ring.network.is_paused = false;
                self.with_cassandra(|cassandra| cassandra.deliver_all());
                if is_paused {
                    "The network is running again.\n"
                } else {
                    "The network is running.\n"
                }
                .to_string()
            }
        };
        Ok(())
    }

    /// Delivers or drops the first message in flight, or the first to a node, or one by its place.
    fn move_message(&mut self, words: &mut Words, fate: Fate, reply: &mut Reply) -> Result<()> {
        let to = words.option("to").map(|word| self.node_named(&word)).transpose()?;
        let network = &self.ring.network;
        let waiting = network.in_flight().count() as u64;
        let place = words
            .optional()
            .filter(|_| waiting > 0)
            .map(|word| word.number("A message's place", 1..=waiting))
            .transpose()?;
        words.finish()?;
        let first = network.in_flight().position(|message| to.is_none_or(|to| message.to == to));
        let Some(place) = place.map(|place| place as usize - 1).or(first) else {
            reply.text = "No such message is on its way.\n".to_string();
            return Ok(());
        };
        let id = network.in_flight().nth(place).map(|message| message.id);
        self.with_cassandra(|cassandra| {
            cassandra.deliver(place, fate == Fate::Lost);
            cassandra.deliver_all();
        });
        let note = self.ring.network.notes.iter().rfind(|note| Some(note.id) == id);
        reply.text = note.map(|note| views::message(note).sentence() + "\n").unwrap_or_default();
        Ok(())
    }

    fn cut_network(&mut self, words: &mut Words, is_cut: bool, reply: &mut Reply) -> Result<()> {
        let mut groups = Vec::<NodeSet>::new();
        let first = is_cut.then(|| words.required("nodes, such as 1,2")).transpose()?;
        for word in std::iter::successors(first, |_| words.optional()) {
            let number = |text: &str| {
                self.node_named(&Word { text: text.to_string(), span: word.span.clone() })
            };
            let group: NodeSet = word
                .text
                .split([',', '|', '/'])
                .filter(|it| !it.is_empty())
                .map(number)
                .collect::<Result<_>>()?;
            if groups.iter().any(|other| !other.and(group).is_empty()) {
                return Err(word.error("A node can be on only one side."));
            }
            groups.push(group);
        }
        words.finish()?;
        self.with_cassandra(|cassandra| cassandra.partition(&groups));
        reply.text = views::sides(&self.ring)
            .map_or("The network is whole.\n".to_string(), |sides| {
                format!("The network is cut: {sides}.\n")
            });
        Ok(())
    }
}
