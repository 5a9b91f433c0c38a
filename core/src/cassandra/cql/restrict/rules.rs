//! Which combinations of restrictions are allowed.

use super::{Restriction, Restrictions, Test};
use crate::cassandra::cql::tree::{Verb, listed};
use crate::cassandra::schema::{Index, Keyspace, Role};
use crate::{Error, Result};

const NEEDS_FILTERING: &str = "Cannot execute this query as it might involve data filtering and \
                               thus may have unpredictable performance. If you want to execute \
                               this query despite the performance unpredictability, use ALLOW \
                               FILTERING";

impl Restrictions<'_> {
    /// `only_statics` says that the statement reads or writes no column of any row.
    pub fn check(&mut self, only_statics: bool, keyspace: &Keyspace) -> Result<()> {
        let (table, verb) = (self.table, self.verb);
        let has_index = verb == Verb::Select && self.all.iter().any(|it| it.is_indexed(table));
        match verb {
            Verb::Select => self.check_partition_for_read(has_index, keyspace)?,
            _ => self.check_partition_for_write()?,
        }
        self.filters_keys[0] = self.uses_index || self.partition_needs_filtering();
        if only_statics && self.restricts(Role::Clustering) && verb != Verb::Insert {
            let message = match verb {
                Verb::Select => "Cannot restrict clustering columns when selecting only static \
                                 columns"
                    .to_string(),
                _ => format!(
                    "Invalid restrictions on clustering columns since the {verb} statement \
                     modifies only static columns"
                ),
            };
            return Err(Error::invalid(message).hint(
                "A static column belongs to the whole partition. Give only the partition key.",
            ));
        }
        match verb {
            Verb::Insert | Verb::Update => self.check_clustering_for_write(only_statics)?,
            _ => self.check_clustering_for_slice(has_index)?,
        }
        self.uses_index |= self.is_key_range
            && self.of(Role::Clustering).any(|it| has_index && it.is_indexed(table));
        self.filters_keys[1] = self.uses_index || self.clustering_needs_filtering();

        let others: Vec<&Restriction> =
            self.of(Role::Static).chain(self.of(Role::Regular)).collect();
        if let Some(first) = others.first() {
            if verb != Verb::Select {
                let names = listed(others.iter().map(|it| &table.columns[it.columns.start].name));
                let error = Error::invalid(format!(
                    "Non PRIMARY KEY columns found in where clause: {names} "
                ))
                .at(first.span.clone());
                return Err(error.hint(
                    "A write reads nothing, so it cannot look for rows. Select their keys first, \
                     or test one row with IF.",
                ));
            }
            if !has_index && !self.allows_filtering {
                return Err(self.needs_filtering(keyspace));
            }
            self.uses_index |= has_index;
        }
        let is_by_token = self.tokens.is_some() && !self.free(Role::Partition).is_empty();
        if self.uses_index && self.has_in(Role::Partition) && !is_by_token {
            return Err(Error::invalid(
                "Select on indexed columns and with IN clause for the PRIMARY KEY are not \
                 supported",
            ));
        }
        Ok(())
    }

    /// The last of a SELECT's checks: an index may narrow the rows and still leave some to filter.
    pub fn check_filtering(&self, keyspace: &Keyspace) -> Result<()> {
        let is_filtered = |it: &&Restriction| match self.table.columns[it.columns.start].role {
            Role::Partition => self.filters_keys[0],
            Role::Clustering => self.filters_keys[1],
            _ => true,
        };
        let filters: Vec<&Restriction> = self.all.iter().filter(is_filtered).collect();
        // Storage-attached indexes work as one. Each of the older kind works alone.
        let (attached, alone): (Vec<&Index>, Vec<&Index>) =
            self.table.indexes.iter().partition(|index| index.class.is_some());
        let serve_all = |group: &[&Index]| {
            filters.iter().all(|it| {
                let is_several = matches!(&it.test, Test::Contains(wanted) if wanted.len() > 1);
                group.iter().any(|index| {
                    it.is_served_by(self.table, index) && (index.class.is_some() || !is_several)
                })
            })
        };
        let is_served = match filters.len() {
            0 => !self.restricts(Role::Clustering),
            _ => serve_all(&attached) || alone.chunks(1).any(serve_all),
        };
        if !self.allows_filtering && (self.is_key_range || self.uses_index) && !is_served {
            return Err(self.needs_filtering(keyspace));
        }
        let indexed = self.of(Role::Clustering).filter(|it| it.is_indexed(self.table));
        let unfit = self
            .unsliced()
            .chain(indexed)
            .filter(|it| it.is_tuple && self.filters_keys[1])
            .find_map(|it| match it.test {
                Test::In(_) if it.columns.len() > 1 => {
                    Some("Multicolumn IN filters are not supported")
                }
                Test::Slice(_) => {
                    Some("Multi-column slice restrictions cannot be used for filtering.")
                }
                _ => None,
            });
        unfit.map_or(Ok(()), |message| Err(Error::invalid(message)))
    }

    fn check_partition_for_read(&mut self, has_index: bool, keyspace: &Keyspace) -> Result<()> {
        let needs_filtering = self.partition_needs_filtering();
        if needs_filtering && !self.allows_filtering && !has_index {
            return Err(self.needs_filtering(keyspace));
        }
        self.is_key_range = needs_filtering || self.of(Role::Partition).next().is_none();
        self.uses_index = has_index && (needs_filtering || !self.restricts(Role::Partition));
        Ok(())
    }

    fn check_partition_for_write(&self) -> Result<()> {
        let (verb, missing) = (self.verb, self.free(Role::Partition));
        let message = if self.tokens.is_some() {
            format!("The token function cannot be used in WHERE clauses for {verb} statements")
        } else if !missing.is_empty() {
            format!("Some partition key parts are missing: {}", listed(missing))
        } else if self.of(Role::Partition).any(Restriction::is_slice) {
            format!(
                "Only EQ and IN relation are supported on the partition key (unless you use the \
                 token() function) for {verb} statements"
            )
        } else {
            return Ok(());
        };
        let key = listed(self.table.partition_key().iter().map(|column| &column.name));
        Err(Error::invalid(message).hint(format!(
            "A write goes straight to its partition's nodes, which are found by hashing the whole \
             key: {key}."
        )))
    }

    fn check_clustering_for_write(&self, only_statics: bool) -> Result<()> {
        let missing = self.free(Role::Clustering);
        let message = if self.of(Role::Clustering).any(Restriction::is_slice) {
            format!(
                "Slice restrictions are not supported on the clustering columns in {} statements",
                self.verb
            )
        } else if !missing.is_empty() && !only_statics {
            format!("Some clustering keys are missing: {}", listed(missing))
        } else {
            return Ok(());
        };
        Err(Error::invalid(message).hint(
            "The clustering values are part of each cell's name, so a write must give them all.",
        ))
    }

    fn check_clustering_for_slice(&mut self, has_index: bool) -> Result<()> {
        if !self.clustering_needs_filtering() || has_index || self.allows_filtering {
            self.uses_index |= has_index && self.clustering_needs_filtering();
            return Ok(());
        }
        if self.of(Role::Clustering).any(Restriction::is_contains) {
            return Err(Error::invalid(
                "Clustering columns can only be restricted with CONTAINS with a secondary index \
                 or filtering",
            ));
        }
        let restricted = self
            .of(Role::Clustering)
            .flat_map(|it| it.columns.clone().map(move |place| (place, it)));
        let Some((skipped, (place, it))) = (self.table.partition_key().len()..)
            .zip(restricted)
            .find(|(next, (place, _))| next != place)
        else {
            return Ok(());
        };
        let [name, skipped] = [place, skipped].map(|place| &self.table.columns[place].name);
        let message = format!(
            "PRIMARY KEY column \"{name}\" cannot be restricted as preceding column \"{skipped}\" \
             is not restricted"
        );
        let hint = format!(
            "Rows are sorted by {skipped} before {name}, so those with one {name} do not lie \
             together. Give {skipped} too, or use a table clustered by {name} first."
        );
        Err(Error::invalid(message).at(it.span.clone()).hint(hint))
    }

    fn partition_needs_filtering(&self) -> bool {
        let mut restrictions = self.of(Role::Partition).peekable();
        restrictions.peek().is_some()
            && (!self.free(Role::Partition).is_empty()
                || restrictions.any(|it| it.choices().is_none()))
    }

    fn clustering_needs_filtering(&self) -> bool {
        self.unsliced().next().is_some()
    }

    /// The clustering restrictions that make a slice: values from the first column on, then a
    /// range.
    pub(super) fn sliced(&self) -> impl Iterator<Item = &Restriction> {
        let mut next = Some(self.table.partition_key().len());
        self.of(Role::Clustering).take_while(move |it| {
            let follows = next == Some(it.columns.start) && !it.is_contains();
            next = (!it.is_slice()).then_some(it.columns.end);
            follows
        })
    }

    pub(super) fn unsliced(&self) -> impl Iterator<Item = &Restriction> {
        self.of(Role::Clustering).skip(self.sliced().count())
    }

    fn needs_filtering(&self, keyspace: &Keyspace) -> Error {
        let (span, hint) = self.advise(keyspace);
        span.into_iter().fold(Error::invalid(NEEDS_FILTERING).hint(hint), Error::at)
    }
}
