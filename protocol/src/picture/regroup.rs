//! Columns moved between families, by the user or by the adviser.

use serde::{Deserialize, Serialize};

use crate::syntax::quote_argument;

/// A table's columns in the groups that the user has dragged them to, or else in their families.
/// Regrouping changes the Locality picture only, never the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Regrouping {
    /// The table's name.
    pub table: String,
    /// Whether the groups differ from the families. If so there is a layout named `regrouped`.
    pub is_changed: bool,
    /// The groups, none of them empty.
    pub groups: Vec<Group>,
    /// A name that no group has, for the target of a drop on "new family".
    pub spare_name: String,
    /// What `.advise` found, for as long as the groups and the table are as it left them.
    pub advice: Option<Box<Advice>>,
}

impl Regrouping {
    /// The statement that moves a member to a group, which is made if need be.
    pub fn move_to(&self, member: &Member, group: &str) -> String {
        let [table, member, group] = [&self.table, &member.name, group].map(quote_argument);
        format!(".regroup {table} {member} {group}")
    }

    /// The statement that puts every member back in its family.
    pub fn reset(&self) -> String {
        format!(".regroup {} reset", quote_argument(&self.table))
    }

    /// The statement that suggests a grouping for the queries run lately.
    pub fn suggest(&self) -> String {
        format!(".advise {}", quote_argument(&self.table))
    }
}

/// Columns that are stored as one family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The family's name.
    pub name: String,
    /// What is in it.
    pub members: Vec<Member>,
}

/// Something that can be dragged: a column, or all of a family's names that are data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The name that `.regroup` takes: `family:qualifier`, or `family:*`.
    pub name: String,
    /// The name for people.
    pub label: String,
    /// The colour of the family that it was declared in.
    pub colour: usize,
    /// Whether it stands for names that are data.
    pub is_dynamic: bool,
}

/// A proposed grouping, confirmed by encoding it and running the queries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The table's name.
    pub table: String,
    /// The outcome, in one sentence.
    pub headline: String,
    /// The proposed families.
    pub groups: Vec<Group>,
    /// The queries that it was chosen for.
    pub queries: Vec<AdvisedQuery>,
    /// The table as declared.
    pub before: Verdict,
    /// The table as proposed.
    pub after: Verdict,
    /// The HBase shell statement that makes a table with the proposed families.
    pub create: String,
    /// How groupings were scored, and anything to mind when copying the data over.
    pub caption: String,
}

/// One query of a workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdvisedQuery {
    /// The query.
    pub statement: String,
    /// How often it runs, compared with the others.
    pub weight: u64,
    /// What it read from the table as declared.
    pub before: Reading,
    /// What it read from the table as proposed.
    pub after: Reading,
}

/// What one query read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The size of the blocks.
    pub bytes: u64,
    /// The files that they are in.
    pub files: u64,
}

/// What a whole workload came to under one grouping.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// How many families there are.
    pub families: u64,
    /// The size of their files.
    pub bytes_stored: u64,
    /// The weighted mean of the bytes that a query read.
    pub bytes_read: u64,
    /// The weighted mean of the files that a query opened.
    pub files_read: f64,
    /// The figure that the adviser makes as small as it can.
    pub score: f64,
}
