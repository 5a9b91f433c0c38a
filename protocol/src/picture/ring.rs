//! The Ring view.

use serde::{Deserialize, Serialize};

use super::{View, ViewKind};

/// The nodes, what each holds of one key, and what they have been saying to each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RingPicture {
    /// The table, unless Cassandra has none yet.
    pub table: Option<String>,
    /// What just happened, in one sentence.
    pub headline: String,
    /// The levels that a read and a write of the key would have.
    pub levels: [String; 2],
    /// What those levels promise, and how many replicas may fail.
    pub guarantee: String,
    /// In order of number.
    pub nodes: Vec<NodePicture>,
    /// `1, 2 | 3`, if the network is cut.
    pub sides: Option<String>,
    /// The key that was asked for, or else the one last used, or else the table's first.
    pub key: Option<KeyPicture>,
    /// Whether messages wait to be stepped through.
    pub is_paused: bool,
    /// The latest messages in order, and then those still on their way.
    pub messages: Vec<MessagePicture>,
    /// How many came before those.
    pub earlier_messages: u64,
    /// Statements that have not been answered yet.
    pub waiting: Vec<String>,
    /// Two replicas' trees of one range.
    pub trees: Option<MerklePicture>,
}

/// One node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodePicture {
    /// Its number.
    pub number: u8,
    /// The end of its range, as text because JavaScript's numbers cannot hold all 64 bits.
    pub token: String,
    /// How far round the ring that is, from 0 to 1.
    pub turn: f64,
    /// Its data centre, if there are several.
    pub datacenter: Option<String>,
    /// Whether it is running.
    pub is_up: bool,
    /// Whether it takes the client's requests.
    pub is_coordinator: bool,
    /// Whether the coordinator can reach it.
    pub is_seen: bool,
    /// The table's cells that it stores.
    pub cells: u64,
    /// Its wrong clock and the hints that it keeps, in a few words each.
    pub remarks: Vec<String>,
}

/// Where a key lands, and what each of its replicas has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyPicture {
    /// The key, as `key=` takes it.
    pub text: String,
    /// Its token.
    pub token: String,
    /// How far round the ring that is, from 0 to 1.
    pub turn: f64,
    /// Its replicas, in the order that a walk clockwise meets them.
    pub replicas: Vec<u8>,
    /// The names of its first cells, each with what every replica has of it.
    pub cells: Vec<(String, Vec<HeldCell>)>,
    /// Whether it has more.
    pub has_more: bool,
    /// The hints that are waiting for it, a sentence each.
    pub hints: Vec<String>,
}

/// One replica's version of a cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldCell {
    /// The value, or the kind of tombstone. Nothing, if it has no such cell.
    pub content: Option<String>,
    /// Its timestamp, if it has one.
    pub timestamp: String,
    /// Whether the replicas together know better.
    pub is_stale: bool,
}

/// The top of two Merkle trees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MerklePicture {
    /// Which range they are of, and what they show.
    pub caption: String,
    /// Whose they are.
    pub nodes: [u8; 2],
    /// From the root down. Each place has the start of its hash in both trees, and whether the
    /// whole hashes differ.
    pub levels: Vec<Vec<([String; 2], bool)>>,
}

impl RingPicture {
    /// The view of one node's storage.
    pub fn storage(&self, node: u8) -> Option<View> {
        let (table, node) = (Some(self.table.clone()?), Some(node.into()));
        Some(View { kind: ViewKind::Storage, table, node, ..View::default() })
    }
}

impl NodePicture {
    /// Its state in a few words.
    pub fn state(&self) -> &'static str {
        match self {
            NodePicture { is_up: false, .. } => "down",
            NodePicture { is_seen: false, .. } => "cut off",
            NodePicture { is_coordinator: true, .. } => "coordinator",
            _ => "up",
        }
    }
}

/// One message between nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessagePicture {
    /// Stays the same from when it is sent.
    pub id: u64,
    /// Its sender.
    pub from: u8,
    /// Its receiver, which may be the sender.
    pub to: u8,
    /// `write`, `ack`, `digest` and so on.
    pub kind: String,
    /// What it carries, in a few words.
    pub load: String,
    /// What has become of it.
    pub fate: Fate,
}

/// What has become of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// The network is paused, and it is waiting for its turn.
    OnItsWay,
    /// It arrived.
    Delivered,
    /// It was dropped, or its receiver could not be reached.
    Lost,
}

impl MessagePicture {
    /// `1 → 2 write (name = Ada)`.
    pub fn label(&self) -> String {
        let load = if self.load.is_empty() { String::new() } else { format!(" ({})", self.load) };
        format!("{} → {} {}{load}", self.from, self.to, self.kind)
    }

    /// The same, with its fate.
    pub fn sentence(&self) -> String {
        let fate = match self.fate {
            Fate::OnItsWay => "On its way",
            Fate::Delivered => "Delivered",
            Fate::Lost => "Lost",
        };
        format!("{fate}: {}.", self.label())
    }
}
