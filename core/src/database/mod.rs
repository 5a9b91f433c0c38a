//! The one entry point: statements or typed calls in, replies and effects out.

mod cassandra;
mod completion;
mod crash;
mod dot;
#[cfg(feature = "sql")]
mod exports;
mod history;
mod imports;
mod inspection;
mod locality;
mod pictures;
#[cfg(feature = "sql")]
mod queries;
mod regroup;
#[cfg(feature = "sql")]
mod results;
mod statements;
mod tables;
#[cfg(feature = "sql")]
mod workload;

use std::collections::BTreeMap;

use bytes::Bytes;
use colfam_protocol::Language;
use colfam_protocol::picture::LabPicture;
use serde::{Deserialize, Serialize};

pub use self::cassandra::SuperColumn;
#[cfg(feature = "sql")]
pub use self::exports::{Export, Folder};
#[cfg(feature = "sql")]
pub use self::queries::{Answer, Summary};
#[cfg(feature = "sql")]
pub use self::results::Format;
use crate::cassandra::level::Levels;
use crate::cassandra::{Ring, SavedRing, cql};
use crate::hbase::{Cluster, SavedCluster, shell};
use crate::locality::Layouts;
use crate::model::{Scan, Timestamp};
use crate::relational::Catalog;
use crate::storage::{Effect, Journal, SHARED_LOG};
use crate::{Result, Terminal, Watcher};

/// A log this small replays in no time, so [`Database::close`] leaves it alone.
const LOG_WORTH_FLUSHING: u64 = 1024 * 1024;

/// A database. See the [crate's front page](crate) for an example and for a host's duties.
pub struct Database {
    cluster: Cluster,
    ring: Ring,
    waiting: Vec<cassandra::Waiting>,
    catalog: Catalog,
    layouts: Layouts,
    session: Session,
    record: history::Record,
    /// False if there is no host to take effects, which would otherwise pile up.
    has_host: bool,
}

/// What is not stored, and so starts afresh each time the database is opened.
#[derive(Clone, Default)]
struct Session {
    language: Language,
    terminal: Terminal,
    /// Counts up from the host's seed, so that each query has its own.
    seed: u64,
    /// The HBase shell's variables.
    ruby: shell::Session,
    /// What Cassandra's shells remember.
    client: cql::Client,
    /// The levels for Cassandra's next operation alone.
    next_levels: Levels,
    /// The table that views show unless told otherwise.
    table: Option<String>,
    last_read: Option<LastRead>,
    /// For the adviser: the latest different reads, oldest first, and how often each was run.
    recent_reads: Vec<regroup::Weighted>,
    regrouped: BTreeMap<String, regroup::Regrouped>,
    /// The design lab's last experiment.
    lab: Option<LabPicture>,
    spill: crate::Spill,
}

/// The query that the locality view runs on each layout.
#[derive(Clone)]
struct LastRead {
    statement: String,
    tables: Vec<String>,
    read: Read,
}

#[derive(Clone)]
enum Read {
    Scan(Scan),
    #[cfg(feature = "sql")]
    Sql(crate::relational::sql::Query),
}

/// The catalog in the manifest.
#[derive(Serialize, Deserialize)]
struct Saved<C> {
    hbase: SavedCluster,
    cassandra: SavedRing,
    relational: C,
}

impl Default for Database {
    fn default() -> Database {
        Database::new()
    }
}

impl Database {
    /// An empty database that lives only in memory and has no effects.
    pub fn new() -> Database {
        Database {
            cluster: Cluster::default(),
            ring: Ring::new(),
            waiting: Vec::new(),
            catalog: Catalog::default(),
            layouts: Layouts::default(),
            session: Session::default(),
            record: history::Record::default(),
            has_host: false,
        }
    }

    /// Opens a database from its files' names and contents, or starts one if there are none.
    ///
    /// The files are kept and read in place, so a host may map them into memory.
    pub fn open(files: impl IntoIterator<Item = (String, Bytes)>) -> Result<Database> {
        let mut database = Database { has_host: true, ..Database::new() };
        match Journal::open::<Saved<Catalog>>(files)? {
            (journal, recovered, Some(saved)) => {
                database.cluster = Cluster::restore(saved.hbase, journal, &recovered)?;
                database.start_ring(Ring::restore(saved.cassandra, &recovered)?);
                database.catalog = saved.relational;
            }
            (journal, _, None) => {
                (database.cluster.journal, database.cluster.is_dirty) = (journal, true)
            }
        }
        database.commit();
        Ok(database)
    }

    /// Goes back to what is stored, keeping the language, time and watcher. A host calls this
    /// when it could not apply an effect, or when someone else has changed the files.
    pub fn reopen(&mut self, files: impl IntoIterator<Item = (String, Bytes)>) -> Result<()> {
        let mut reopened = Database::open(files)?;
        reopened.session = std::mem::take(&mut self.session);
        reopened.set_time(self.cluster.host_time());
        reopened.watch(self.cluster.watcher.clone());
        *self = reopened;
        Ok(())
    }

    /// Stops making effects. From here on, changes live only in memory.
    pub fn detach(&mut self) {
        self.has_host = false;
        self.take_effects();
    }

    /// The changes to files that the calls so far have made, in the order to apply them.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.cluster.journal.take_effects()
    }

    /// Flushes if the log has grown long, so that the next opening is quick. It is safe to stop
    /// without calling this.
    pub fn close(&mut self) -> Result<()> {
        if self.has_host && self.cluster.journal.log_size(SHARED_LOG) > LOG_WORTH_FLUSHING {
            self.committing(|database| database.cluster.flush_all())?;
        }
        if self.has_host {
            self.committing(|it| {
                it.with_cassandra(|ring| ring.flush_logs_above(LOG_WORTH_FLUSHING))
            })?;
        }
        Ok(())
    }

    /// Sets the time, in milliseconds since 1970. It stands still until it is set again.
    /// Whatever `.clock` has added is added to it.
    pub fn set_time(&mut self, now: Timestamp) {
        self.cluster.set_time(now);
    }

    /// Seeds whatever is random, such as SQL's `random()` and Ruby's `rand`.
    pub fn set_seed(&mut self, seed: u64) {
        self.session.seed = seed;
        self.session.ruby.set_seed(seed);
    }

    /// Says what replies will be shown on.
    pub fn set_terminal(&mut self, terminal: Terminal) {
        self.session.terminal = terminal;
    }

    /// Sets who hears of progress and may cancel.
    pub fn watch(&mut self, watcher: Watcher) {
        self.cluster.watcher = watcher;
    }

    /// Does some work, and then records whatever it changed.
    fn committing<T>(&mut self, work: impl FnOnce(&mut Database) -> T) -> T {
        self.cluster.activity.begin();
        let outcome = work(self);
        self.commit();
        outcome
    }

    fn commit(&mut self) {
        let is_dirty =
            std::mem::take(&mut self.cluster.is_dirty) | std::mem::take(&mut self.ring.is_dirty);
        if is_dirty || self.cluster.journal.needs_checkpoint() {
            self.catalog.forget_dropped(&self.cluster);
            self.catalog.forget_dropped_families(&self.ring);
            let saved = Saved {
                hbase: self.cluster.save(),
                cassandra: self.ring.save(),
                relational: &self.catalog,
            };
            let tables: Vec<_> = self.cluster.tables().cloned().collect();
            self.cluster.journal.checkpoint(
                &saved,
                tables.iter().flat_map(|table| table.stores()).chain(self.ring.stores()),
            );
        } else {
            self.cluster.journal.end_statement();
        }
        if !self.has_host {
            self.take_effects();
        }
    }
}
