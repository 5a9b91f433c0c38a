//! Anti-entropy: replicas compare Merkle trees, and stream each other the leaves that differ.
//!
//! It is the only mending that reaches data which nobody reads. It cannot tell a row that one
//! replica missed from a row whose tombstone the others have forgotten, so it must run more often
//! than `gc_grace_seconds`, or deleted rows come back.

use std::collections::BTreeSet;
use std::ops::AddAssign;
use std::sync::Arc;

use super::merkle::{self, Stretch, Tree};
use super::network::Note;
use super::{Node, NodeId, Ring};
use crate::cassandra::replica::Replica;
use crate::cassandra::schema::Table;
use crate::cassandra::token::{self, Token};
use crate::cassandra::{Cassandra, Machine};
use crate::model::{CellRef, KeyRange};
use crate::storage::{Job, Retention, Rule, StoreReader, last_write};
use crate::{Error, Result};

/// What the repair of one table did.
#[derive(Clone, Default)]
pub struct Report {
    pub table: String,
    /// Token ranges that have more than one replica.
    pub ranges: u64,
    pub hashes_compared: u64,
    pub leaves: u64,
    pub leaves_differing: u64,
    pub streamed: Streamed,
    /// The trees of the first two replicas that differed, as they were.
    pub example: Option<Comparison>,
}

#[derive(Clone)]
pub struct Comparison {
    pub stretch: Stretch,
    pub trees: [(NodeId, Tree); 2],
}

#[derive(Clone, Copy, Default)]
pub struct Streamed {
    pub partitions: u64,
    pub cells: u64,
    pub bytes: u64,
}

struct Only<F>(F);

impl<F: Fn(Token) -> bool> Retention for Only<F> {
    fn keeps(&self, key: &[u8], _: &CellRef<'_>) -> Result<bool> {
        Ok(self.0(token::split(key).0))
    }
}

impl AddAssign for Streamed {
    fn add_assign(&mut self, other: Streamed) {
        self.partitions += other.partitions;
        self.cells += other.cells;
        self.bytes += other.bytes;
    }
}

/// Writes the `wanted` tokens of some replicas' keys into one file, which a node then adopts.
pub(super) fn stream(
    table: &Table,
    sources: &[&Replica],
    keys: KeyRange,
    wanted: &dyn Fn(Token) -> bool,
    target: &mut Node,
    machine: &mut Machine<'_>,
) -> Result<Streamed> {
    let mut streamed = Streamed::default();
    let Some(replica) = target.replicas.get_mut(&table.id) else { return Ok(streamed) };
    let reader = StoreReader::join(sources.iter().map(|source| source.data.reader()));
    let cells = sources.iter().map(|source| source.data.cell_count()).sum();
    let job = Job { task: "Streaming", rule: Rule::LastWrite(&Only(wanted)), cells, rows: keys };
    machine.rework(replica, |replica, work| {
        let Some(file) = work.run(reader, &table.family(), job)? else { return Ok(()) };
        streamed = Streamed {
            partitions: file.summary.rows,
            cells: file.summary.cells,
            bytes: file.size(),
        };
        replica.adopt(table, file, work)
    })?;
    Ok(streamed)
}

impl Ring {
    /// Each node's own range, in order of token.
    pub fn stretches(&self) -> Vec<Stretch> {
        let mut tokens: Vec<Token> = self.nodes.iter().map(|node| node.token).collect();
        tokens.sort_unstable();
        let before = tokens.last().into_iter().chain(&tokens);
        before.zip(&tokens).map(|(&after, &last)| Stretch { after, last }).collect()
    }

    /// The trees that these nodes would build for a range.
    pub fn trees(
        &self,
        table: &Table,
        stretch: Stretch,
        nodes: &[NodeId],
        now: u32,
        watcher: &crate::Watcher,
    ) -> Result<Vec<Tree>> {
        let replicas = || nodes.iter().filter_map(|&node| self.node(node).replicas.get(&table.id));
        let partitions = replicas().map(|replica| replica.data.row_estimate()).max().unwrap_or(0);
        let leaves =
            merkle::leaves_for(partitions / self.replicas(table, stretch.last).len().max(1) as u64);
        replicas()
            .map(|replica| Tree::build(replica, table, stretch, leaves, now, watcher))
            .collect()
    }
}

impl Cassandra<'_> {
    /// Needs every replica of every range. If it fails, nothing has changed.
    pub fn repair(&mut self, table: &Arc<Table>) -> Result<Report> {
        let (coordinator, now) = (self.ring.coordinator()?, last_write::seconds(self.machine.now));
        let mut report = Report { table: table.full_name(), ..Report::default() };
        let (mut mended, mut notes) = (self.ring.nodes.clone(), Vec::new());
        for stretch in self.ring.stretches() {
            let nodes = self.ring.replicas(table, stretch.last);
            if let Some(absent) =
                nodes.iter().find(|&&node| !self.ring.seen_from(coordinator).has(node))
            {
                let message = format!(
                    "Repair failed: Endpoint not alive: /{}:7000",
                    self.ring.node(*absent).address()
                );
                return Err(Error::invalid(message).hint(format!(
                    "A repair needs every replica, and node {absent} cannot be reached."
                )));
            }
            if nodes.len() < 2 {
                continue;
            }
            let trees = self.ring.trees(table, stretch, &nodes, now, self.machine.watcher)?;
            notes.extend(nodes.iter().map(|&node| Note::new(node, coordinator, "merkle tree")));
            let (leaves, mut differing) = (trees[0].leaves(), BTreeSet::<usize>::new());
            for (a, b) in (0..nodes.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
                let (found, compared) = trees[a].differences(&trees[b]);
                report.hashes_compared += compared;
                if found.is_empty() {
                    continue;
                }
                let sides = [a, b].map(|side| (nodes[side], trees[side].clone()));
                report.example.get_or_insert(Comparison { stretch, trees: sides });
                // A hash says that a leaf differs, not how, so all of it goes both ways.
                let wanted = |token| found.binary_search(&stretch.leaf_of(token, leaves)).is_ok();
                for ((from, to), keys) in [(a, b), (b, a)]
                    .into_iter()
                    .flat_map(|way| stretch.keys().map(move |keys| (way, keys)))
                {
                    let source: Vec<&Replica> =
                        self.ring.node(nodes[from]).replicas.get(&table.id).into_iter().collect();
                    let target = &mut mended[usize::from(nodes[to]) - 1];
                    let streamed =
                        stream(table, &source, keys, &wanted, target, &mut self.machine)?;
                    report.streamed += streamed;
                    let cells = streamed.cells as usize;
                    notes.extend(
                        (cells > 0)
                            .then(|| Note { cells, ..Note::new(nodes[from], nodes[to], "stream") }),
                    );
                }
                differing.extend(found);
            }
            report.ranges += 1;
            report.leaves += leaves as u64;
            report.leaves_differing += differing.len() as u64;
        }
        notes.into_iter().for_each(|note| self.ring.network.record(note));
        (self.ring.nodes, self.ring.is_dirty) = (mended, true);
        self.ring.look_at(table, None);
        self.ring.last_repair = Some(report.clone());
        Ok(report)
    }
}
