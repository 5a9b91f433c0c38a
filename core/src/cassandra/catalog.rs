//! Changes to the schema, and to the replicas that must follow it.

use std::sync::Arc;

use super::Cassandra;
use super::ring::Ring;
use super::schema::{Keyspace, Replication, Table};
use crate::{Error, Refusal, Result};

/// Cassandra makes a folder of each keyspace and table, named after it.
const LONGEST_KEYSPACE: usize = 48;
const LONGEST_TABLE: usize = 222;
pub const CLUSTER: &str = "Test Cluster";
/// For hints: what follows a keyspace's name in the plainest CREATE KEYSPACE.
pub const ONE_REPLICA: &str =
    "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
pub const SYSTEM_KEYSPACES: [&str; 2] = ["system", "system_schema"];

pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Ring {
    pub fn keyspace(&self, name: &str) -> Result<&Arc<Keyspace>> {
        self.keyspaces
            .get(name)
            .ok_or_else(|| self.no_keyspace(format!("keyspace {name} does not exist"), name))
    }

    /// Each statement has its own words for a keyspace that is not there.
    pub fn no_keyspace(&self, message: String, name: &str) -> Error {
        let known: Vec<&String> = self.keyspaces.keys().collect();
        Error::invalid(message)
            .hint(format!("Make it with: CREATE KEYSPACE {name} {ONE_REPLICA};"))
            .suggest(name, &known)
    }

    pub fn table(&self, keyspace: &str, name: &str) -> Result<&Arc<Table>> {
        let tables = &self.keyspace(keyspace)?.tables;
        tables.get(name).ok_or_else(|| {
            let known: Vec<&String> = tables.keys().collect();
            Error::invalid(format!("table {name} does not exist")).suggest(name, &known)
        })
    }

    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.keyspaces.values().flat_map(|keyspace| keyspace.tables.values())
    }

    /// The table called `keyspace.table`.
    pub fn find(&self, full_name: &str) -> Option<&Arc<Table>> {
        let (keyspace, name) = full_name.split_once('.')?;
        self.keyspaces.get(keyspace)?.tables.get(name)
    }

    /// Changes the schema alone, so the change must be one that no replica need follow.
    pub fn put_keyspace(&mut self, keyspace: Keyspace) {
        self.keyspaces.insert(keyspace.name.clone(), Arc::new(keyspace));
        self.is_dirty = true;
    }

    pub fn put_table(&mut self, table: Table) {
        if let Some(keyspace) = self.keyspaces.get_mut(&table.keyspace) {
            Arc::make_mut(keyspace).tables.insert(table.name.clone(), Arc::new(table));
        }
        self.is_dirty = true;
    }

    /// Checks that a keyspace could be replicated so, and warns as Cassandra does.
    pub fn check_replication(
        &self,
        keyspace: &str,
        replication: &Replication,
    ) -> Result<Vec<String>> {
        let warning = |factor: usize, nodes: usize, place: String| {
            (factor > nodes).then(|| {
                let start = format!("Your replication factor {factor} for keyspace {keyspace}");
                format!("{start} is higher than the number of nodes {nodes}{place}")
            })
        };
        let factors = match replication {
            Replication::Simple(factor) => {
                return Ok(warning(*factor, self.nodes.len(), String::new()).into_iter().collect());
            }
            Replication::ByDatacenter(factors) => factors,
        };
        let mut warnings = Vec::new();
        for (name, &factor) in factors {
            let nodes = self.nodes_in(name).len();
            if nodes == 0 {
                let message = format!(
                    "Unrecognized strategy option {{{name}}} passed to NetworkTopologyStrategy \
                     for keyspace {keyspace}"
                );
                let known = self.datacenters().join(", ");
                let hint =
                    format!("The ring has {known}. Use that, or first type: .ring {name}={factor}");
                return Err(Error::refused(Refusal::ConfigurationException, message).hint(hint));
            }
            warnings.extend(warning(factor, nodes, format!(" for datacenter {name}")));
        }
        Ok(warnings)
    }
}

impl Cassandra<'_> {
    /// Adds a keyspace, or replaces the one of the same name. A change of replication moves no
    /// data: as in Cassandra, that takes a repair.
    pub fn install_keyspace(&mut self, keyspace: Keyspace) -> Result<()> {
        self.ring.check_quiet()?;
        let name = &keyspace.name;
        if !is_plain_name(name) {
            return Err(Error::invalid(format!(
                "Keyspace name must not be empty and must contain alphanumeric or underscore \
                 characters only (got \"{name}\")"
            )));
        }
        if name.len() > LONGEST_KEYSPACE {
            return Err(Error::invalid(format!(
                "Keyspace name must not be more than {LONGEST_KEYSPACE} characters long (got {} \
                 characters for \"{name}\")",
                name.len()
            )));
        }
        if SYSTEM_KEYSPACES.contains(&name.as_str()) {
            return Err(Error::invalid(format!("{name} keyspace is not user-modifiable.")));
        }
        self.ring.put_keyspace(keyspace);
        Ok(())
    }

    pub fn drop_keyspace(&mut self, name: &str) -> Result<()> {
        self.ring.check_quiet()?;
        self.ring.keyspaces.remove(name);
        self.follow_schema();
        Ok(())
    }

    /// Adds a table, or replaces the one of the same name. One with no number starts empty.
    pub fn install_table(&mut self, mut table: Table) -> Result<()> {
        self.ring.check_quiet()?;
        let (full_name, name) = (table.full_name(), &table.name);
        if !is_plain_name(name) || name.len() > LONGEST_TABLE {
            let message = format!(
                "{full_name}: Table name must not be empty or not contain \
                 non-alphanumeric-underscore characters (got \"{name}\")"
            );
            let hint = format!("Use up to {LONGEST_TABLE} letters, digits and underscores.");
            return Err(Error::refused(Refusal::ConfigurationException, message).hint(hint));
        }
        let old = self.ring.keyspace(&table.keyspace)?.tables.get(name);
        if table.id == 0 {
            table.id = self.machine.journal.new_id();
        } else if old.is_some_and(|old| !old.is_indexed_as(&table)) {
            let mut nodes = self.ring.nodes.clone();
            for replica in nodes.iter_mut().filter_map(|node| node.replicas.get_mut(&table.id)) {
                self.machine.rework(replica, |replica, work| replica.reindex(&table, work))?;
            }
            self.ring.nodes = nodes;
        }
        self.ring.put_table(table);
        self.ring.focus.table = Some(full_name);
        self.follow_schema();
        Ok(())
    }

    pub fn drop_table(&mut self, table: &Table) -> Result<()> {
        self.ring.check_quiet()?;
        let keyspace = self.ring.keyspaces.get_mut(&table.keyspace);
        keyspace.map(|keyspace| Arc::make_mut(keyspace).tables.remove(&table.name));
        self.follow_schema();
        Ok(())
    }

    /// A node that missed this would bring the rows back, so every one must be there.
    pub fn truncate(&mut self, table: &Table) -> Result<()> {
        self.ring.check_all_reachable()?;
        self.install_table(Table { id: 0, ..table.clone() })
    }

    /// Leaves each node with a replica of each table, and of no other.
    pub(super) fn follow_schema(&mut self) {
        let tables: Vec<Arc<Table>> = self.ring.tables().cloned().collect();
        for node in &mut self.ring.nodes {
            node.hold(&tables, &mut self.machine);
        }
        self.ring.is_dirty = true;
    }
}
