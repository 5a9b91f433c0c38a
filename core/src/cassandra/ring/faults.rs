//! The ways to break a ring, and to mend it.

use super::{NodeId, NodeSet};
use crate::cassandra::Cassandra;
use crate::{Error, Refusal};

impl Cassandra<'_> {
    /// Stops a node. The requests that it was coordinating are never answered.
    pub fn stop(&mut self, number: NodeId) {
        let now = self.machine.now;
        self.ring.node_mut(number).down_since.get_or_insert(now);
        self.ring.is_dirty = true;
        let address = self.ring.node(number).address();
        let network = &mut self.ring.network;
        let own = network.operations.iter().filter(|(_, pending)| pending.coordinator == number);
        for operation in own.map(|(&id, _)| id).collect::<Vec<_>>() {
            let message = format!("ConnectionShutdown: Connection to {address}:9042 was closed");
            let hint = "Its coordinator went down. A write may or may not have been applied.";
            network.abandon(operation, Error::refused(Refusal::Shell, message).hint(hint));
        }
    }

    /// Starts a node that is down. It has only its files and its log to go on.
    pub fn start(&mut self, number: NodeId) {
        if self.ring.node_mut(number).down_since.take().is_some() {
            self.replay(NodeSet::default().with(number));
            self.ring.is_dirty = true;
        }
    }

    /// Cuts the network so that each group can reach only itself, as can the nodes in no group.
    /// With no groups, it is whole again.
    pub fn partition(&mut self, groups: &[NodeSet]) {
        for node in &mut self.ring.nodes {
            node.side =
                groups.iter().position(|group| group.has(node.number)).map_or(0, |at| at as u8 + 1);
        }
        let is_cut = self.ring.nodes.iter().any(|node| node.side != self.ring.nodes[0].side);
        self.ring.state.cut_since = is_cut.then_some(self.machine.now);
        self.ring.is_dirty = true;
    }
}
