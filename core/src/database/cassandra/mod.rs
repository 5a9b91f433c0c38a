//! Runs Cassandra's statements against the ring, and keeps those that are waiting for the network.

mod mapping;
mod pictures;
#[cfg(feature = "sql")]
mod queries;
mod samples;
mod source;
mod super_columns;

use std::sync::Arc;

use colfam_protocol::format::count;
use colfam_protocol::{Cost, Diagnostic, Language, Reply};

pub use self::super_columns::SuperColumn;
use super::Database;
use crate::cassandra::cql::{self, Client};
use crate::cassandra::ring::{NodeSet, OperationId};
use crate::cassandra::schema::Table;
use crate::cassandra::{Attempt, Cassandra, Machine, Reading, Ring, cli};
use crate::files::Files;
use crate::storage::Store;
use crate::{Error, Result, text};

const MOST_WAITING: usize = 100;

/// A statement whose messages are still on their way, and all that is needed to run it again.
#[derive(Clone)]
pub(super) struct Waiting {
    statement: String,
    language: Language,
    client: Client,
    attempt: Attempt,
    operation: OperationId,
}

impl Waiting {
    pub fn summary(&self) -> String {
        text::one_line(&self.statement)
    }
}

impl Database {
    /// Lends the ring what it needs, for some work.
    pub(super) fn with_cassandra<T>(&mut self, work: impl FnOnce(&mut Cassandra<'_>) -> T) -> T {
        let attempt = self.attempt();
        work(&mut self.lend(attempt).0)
    }

    fn lend(&mut self, attempt: Attempt) -> (Cassandra<'_>, &mut Client) {
        let cluster = &mut self.cluster;
        let machine = Machine {
            journal: &mut cluster.journal,
            activity: &mut cluster.activity,
            watcher: &cluster.watcher,
            now: cluster.clock.now,
            flush_size: cluster.defaults.flush_size,
            block_size: cluster.defaults.block_size,
        };
        (
            Cassandra { ring: &mut self.ring, machine, attempt, reading: Reading::default() },
            &mut self.session.client,
        )
    }

    fn attempt(&self) -> Attempt {
        let (now, session) = (self.cluster.clock.now, &self.session);
        let stamp = self.ring.next_stamp(now);
        Attempt {
            now,
            stamp,
            // The stamp never repeats, so neither do UUIDs, even if a host gives the same seed
            // twice.
            seed: xxhash_rust::xxh3::xxh3_64_with_seed(&stamp.to_le_bytes(), session.seed),
            level: session.client.level,
            levels: session.next_levels,
            rival_claims: self.waiting.iter().filter_map(|it| it.attempt.claim.clone()).collect(),
            ..Attempt::default()
        }
    }

    /// A table by its full name, or by its own if that is enough to tell.
    pub(super) fn cassandra_table(&self, name: &str) -> Result<Arc<Table>> {
        let current = self.session.client.keyspace.as_ref();
        let namesakes = || self.ring.tables().filter(|table| table.name == name);
        let only = namesakes().next().filter(|_| namesakes().count() == 1);
        let found =
            self.ring.find(name).or(namesakes().find(|it| Some(&it.keyspace) == current)).or(only);
        found.cloned().ok_or_else(|| {
            let known: Vec<String> = self.ring.tables().map(|table| table.full_name()).collect();
            Error::NoSuchTable(name.to_string()).suggest(name, &known)
        })
    }

    /// Fills the memtables of a ring that has just been opened.
    pub(super) fn start_ring(&mut self, ring: Ring) {
        self.ring = ring;
        self.with_cassandra(|cassandra| cassandra.replay(NodeSet::ALL));
    }

    pub(super) fn run_cassandra(&mut self, files: &mut Files<'_>, reply: &mut Reply) -> Result<()> {
        if let Some(file) = cql::source(&reply.statement) {
            return self.source(&file, files, &mut vec![], &mut 0, reply);
        }
        if self.waiting.len() == MOST_WAITING {
            return Err(Error::invalid(format!("{MOST_WAITING} statements are waiting already."))
                .hint("Type: .network resume"));
        }
        self.session.seed = self.session.seed.wrapping_add(1);
        self.ring.network.turn_page();
        let attempt = self.attempt();
        if !cql::starts_with(&reply.statement, "COPY") {
            self.run_attempt(attempt, files, reply);
            return Ok(());
        }
        self.ring.check_quiet().and_then(|()| self.check_running())?;
        // A COPY is many writes. If one fails, the rest are taken back.
        let outcome = self.atomically(|database| {
            let before = database.cluster.journal.version();
            database.run_attempt(attempt, files, reply);
            if reply.ok() || database.cluster.journal.version() == before {
                Ok(())
            } else {
                Err(Error::Cancelled)
            }
        });
        outcome.or_else(|error| if reply.ok() { Err(error) } else { Ok(()) })
    }

    pub(super) fn check_running(&self) -> Result<()> {
        if self.ring.network.is_paused {
            Err(Error::Waiting.hint("First type: .network resume"))
        } else {
            Ok(())
        }
    }

    fn run_attempt(&mut self, attempt: Attempt, files: &mut Files<'_>, reply: &mut Reply) {
        let (terminal, language) = (self.session.terminal, reply.language);
        let (mut cassandra, client) = self.lend(attempt);
        let outcome = match language {
            Language::Cli => cli::run(&mut cassandra, client, reply),
            _ => cql::run(&mut cassandra, client, terminal, files, reply),
        };
        let Cassandra { attempt, reading, .. } = cassandra;
        if attempt.replayed > 0 {
            self.session.next_levels = Default::default();
        }
        if let Some((level, scope)) = &reading.narrowed {
            reply.notes.push(format!(
                "This ran at {}, the level that .consistency set for its {scope}.",
                level.name()
            ));
        }
        reply.cost = self.cost_of(&reading);
        if let (Err(Error::Waiting), Some(operation)) = (outcome, attempt.waits_for) {
            let (statement, client) = (reply.statement.clone(), self.session.client.clone());
            self.waiting.push(Waiting { statement, language, client, attempt, operation });
            reply.text = format!(
                "Waiting, with {} on the way. Type .network step, or .network resume.\n",
                self.messages_in_flight()
            );
        }
        self.follow_ring();
    }

    /// Makes the table that the ring has just used the one that views show.
    pub(super) fn follow_ring(&mut self) {
        self.session.table = self.ring.focus.table.take().or(self.session.table.take());
    }

    pub(super) fn messages_in_flight(&self) -> String {
        count(self.ring.network.in_flight().count() as u64, "message")
    }

    /// After each statement: hints are handed over, and statements that have been waiting go on.
    pub(super) fn settle_ring(&mut self, reply: &mut Reply) -> Result<()> {
        if self.ring.nodes.iter().any(|node| !node.parcels.is_empty()) {
            self.with_cassandra(|cassandra| cassandra.hand_off())?;
        }
        while let Some((place, outcome)) = (0..)
            .zip(&self.waiting)
            .find_map(|(place, it)| Some((place, self.ring.network.take_answer(it.operation)?)))
        {
            let heading = self.waiting[place].summary();
            let Waiting { statement, language, client, mut attempt, .. } =
                self.waiting.remove(place);
            attempt.outcomes.push(outcome);
            let (mut resumed, waiting) =
                (Reply { statement, language, ..Reply::default() }, self.waiting.len());
            let current =
                (std::mem::replace(&mut self.session.client, client), self.session.next_levels);
            self.run_attempt(
                Attempt { replayed: 0, waits_for: None, ..attempt },
                &mut |_| Err(String::new()),
                &mut resumed,
            );
            (self.session.client, self.session.next_levels) = current;
            if self.waiting.len() == waiting {
                reply.text += &format!(
                    "{}: {heading}\n{}",
                    if resumed.ok() { "Done" } else { "Failed" },
                    resumed.text
                );
                reply.error = resumed
                    .error
                    .map(|error| Diagnostic { span: None, ..error })
                    .or(reply.error.take());
                reply.rows = resumed.rows;
            }
        }
        Ok(())
    }

    pub(super) fn cost_of(&self, reading: &Reading) -> Cost {
        let mut cost = Cost {
            cells_returned: reading.cells_returned,
            tombstones_read: reading.tombstones,
            cells_without_index: reading.searched.values().copied().max(),
            ..reading.trace.cost()
        };
        for table in self.ring.tables().filter(|table| reading.tables.contains(&table.id)) {
            let replicas = self.ring.nodes.iter().filter_map(|node| node.replicas.get(&table.id));
            let usage = reading
                .trace
                .usage(replicas.flat_map(|it| [&it.data, &it.index]).flat_map(Store::files));
            cost.add_family(usage.of_family(&table.full_name(), &table.name));
        }
        cost
    }
}
