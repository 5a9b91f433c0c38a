//! Growing and shrinking the ring. New replicas get their data before old ones let go of theirs.

use std::sync::Arc;

use super::network::Note;
use super::placement;
use super::repair::{self, Streamed};
use super::{MAX_NODES, Node, NodeId, NodeSet};
use crate::cassandra::Cassandra;
use crate::cassandra::replica::Replica;
use crate::cassandra::schema::Table;
use crate::cassandra::token::{self, Token};
use crate::{Error, Result};

impl Cassandra<'_> {
    /// Gives each data centre so many nodes, evenly spaced. That moves every node's token.
    pub fn resize(&mut self, datacenters: &[(String, usize)]) -> Result<Streamed> {
        let mut places = Vec::new();
        for (index, (name, count)) in datacenters.iter().enumerate() {
            let half = (1_u128 << 63).div_ceil(*count as u128) as i128;
            // Each data centre is turned a little further, so that no two nodes share a token.
            let turn = 2 * half * index as i128 / datacenters.len() as i128 + index as i128;
            let token =
                |place: usize| ((2 * place as i128 + 1 - *count as i128) * half + turn) as Token;
            places.extend((0..*count).map(|place| (token(place), name.clone())));
        }
        self.rearrange(places)
    }

    /// Adds a node in the middle of the widest range, or at a token. No other node moves.
    pub fn add_node(&mut self, token: Option<Token>, datacenter: &str) -> Result<Streamed> {
        let widest = self
            .ring
            .stretches()
            .into_iter()
            .max_by_key(|it| it.last.wrapping_sub(it.after) as u64);
        let token = token.or(widest.map(|stretch| stretch.leaf(0, 2).last)).unwrap_or(0);
        let mut places = self.places();
        places.push((token, datacenter.to_string()));
        self.rearrange(places)
    }

    /// Takes away the node with the highest number. No other node moves.
    pub fn remove_node(&mut self) -> Result<Streamed> {
        let mut places = self.places();
        places.pop();
        self.rearrange(places)
    }

    fn places(&self) -> Vec<(Token, String)> {
        self.ring.nodes.iter().map(|node| (node.token, node.datacenter.clone())).collect()
    }

    /// Makes node `n` the one at the `n`th place. If it fails, nothing has changed.
    fn rearrange(&mut self, places: Vec<(Token, String)>) -> Result<Streamed> {
        if !(1..=MAX_NODES).contains(&places.len()) {
            return Err(Error::invalid(format!("A ring has from 1 to {MAX_NODES} nodes.")));
        }
        if let Some((token, _)) =
            places.iter().find(|(a, _)| places.iter().filter(|(b, _)| a == b).count() > 1)
        {
            return Err(Error::invalid(format!("A node already has the token {token}.")));
        }
        self.ring.check_quiet()?;
        self.ring.check_all_reachable().map_err(|_| {
            Error::invalid(
                "The ring cannot change while a node is down or cut off: it may have the only \
                 copy of a write.",
            )
            .hint("Bring it back with .node N up, or .network heal")
        })?;
        if self.ring.nodes.iter().any(|node| !node.parcels.is_empty()) {
            return Err(Error::invalid("The ring cannot change while hints are waiting.")
                .hint("Type: .network resume"));
        }

        let tables: Vec<Arc<Table>> = self.ring.tables().cloned().collect();
        let mut nodes = Vec::new();
        for (number, (token, datacenter)) in (1..).zip(places) {
            let known = self.ring.nodes.get(usize::from(number) - 1).cloned();
            let mut node =
                known.unwrap_or_else(|| Node::new(number, 0, "", self.machine.journal.new_id()));
            (node.token, node.datacenter, node.side) = (token, datacenter, 0);
            node.hold(&tables, &mut self.machine);
            nodes.push(node);
        }
        let (mut total, mut notes) = (Streamed::default(), Vec::new());
        for table in &tables {
            total += self.move_table(table, &mut nodes, &mut notes)?;
        }
        self.ring.network.notes_are_old = false;
        self.ring.network.notes.clear();
        notes
            .into_iter()
            .filter(|note| usize::from(note.from) <= nodes.len())
            .for_each(|note| self.ring.network.record(note));
        let ring = &mut *self.ring;
        ring.state.coordinator.take_if(|chosen| usize::from(*chosen) > nodes.len());
        (ring.nodes, ring.last_repair, ring.is_dirty) = (nodes, None, true);
        Ok(total)
    }

    fn move_table(
        &mut self,
        table: &Table,
        nodes: &mut [Node],
        notes: &mut Vec<Note>,
    ) -> Result<Streamed> {
        let (old, replication) = (&self.ring.nodes, self.ring.replication(table));
        let owners = |nodes: &[Node], token| {
            placement::replicas(nodes, replication, token).into_iter().collect::<NodeSet>()
        };
        // The newest write may be on any replica, so a new one hears from them all.
        let sources: Vec<&Replica> =
            old.iter().filter_map(|node| node.replicas.get(&table.id)).collect();
        let (mut total, mut untidy) = (Streamed::default(), Vec::<NodeId>::new());
        for range in placement::ranges(old.iter().chain(&*nodes).map(|node| node.token)) {
            let (before, after) = (owners(old, *range.end()), owners(nodes, *range.end()));
            if after.is_empty() && !before.is_empty() {
                let message = format!("No node would be left to hold keyspace {}.", table.keyspace);
                return Err(Error::invalid(message)
                    .hint("Keep its data centre, or first alter the keyspace to SimpleStrategy."));
            }
            let (joining, leaving) = (after.without(before), before.without(after));
            for node in if leaving.len() > joining.len() { after } else { joining }.iter() {
                let keys = token::keys(*range.start(), *range.end());
                let target = &mut nodes[usize::from(node) - 1];
                let streamed =
                    repair::stream(table, &sources, keys, &|_| true, target, &mut self.machine)?;
                let from =
                    leaving.iter().chain(before.iter()).next().filter(|_| streamed.cells > 0);
                notes.extend(from.map(|from| Note {
                    cells: streamed.cells as usize,
                    ..Note::new(from, node, "stream")
                }));
                total += streamed;
            }
            // Those that stay may now have some cells twice.
            untidy.extend(if leaving.len() > joining.len() { before } else { leaving }.iter());
        }
        let layout = nodes.to_vec();
        for node in nodes.iter_mut().filter(|node| untidy.contains(&node.number)) {
            let number = node.number;
            node.flush(table, &mut self.machine)?;
            node.compact(
                table,
                &|key| owners(&layout, token::split(key).0).has(number),
                &mut self.machine,
            )?;
        }
        Ok(total)
    }
}
