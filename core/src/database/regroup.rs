//! Regrouping a table's columns, by hand or on advice. Only pictures change, never the table.

use colfam_protocol::picture::{Advice, Regrouping};

use super::{Database, LastRead};
use crate::locality::{self, Grouping, Members, Moves, Workload};
use crate::model::names;
use crate::storage::Trace;
use crate::{Error, Result};

/// The adviser is given the session's latest different reads, up to this many.
const READS_KEPT: usize = 20;

/// One table's regrouping.
#[derive(Clone, Default)]
pub(super) struct Regrouped {
    pub moves: Moves,
    /// The advice that the moves came from, and the revision of the table that it was for.
    advice: Option<(u64, Advice)>,
}

/// A read, and how often it runs.
pub(super) type Weighted = (LastRead, u64);

impl Database {
    /// Counts the statement that has just run, if it was a read.
    pub(super) fn remember_read(&mut self, statement: &str) {
        let (last, recent) = (&self.session.last_read, &mut self.session.recent_reads);
        let Some(last) = last.as_ref().filter(|last| last.statement == statement) else { return };
        let earlier = recent.extract_if(.., |(read, _)| read.statement == statement).last();
        recent.push((last.clone(), earlier.map_or(1, |(_, times)| times + 1)));
        recent.drain(..recent.len().saturating_sub(READS_KEPT));
    }

    /// Moves a column, or a whole family, to a group.
    pub(super) fn regroup(&mut self, table: &str, member: &str, group: &str) -> Result<()> {
        names::check_family(group)?;
        let mapped = self.catalog.mapped(&self.cluster, table)?;
        let members = Members::of(&self.cluster.table(table)?.schema, &mapped.mapping);
        let moved = members.named(member)?;
        let regrouped = self.session.regrouped.entry(table.to_string()).or_default();
        regrouped.moves.extend(moved.iter().map(|m| (m.picture.name.clone(), group.to_string())));
        regrouped.advice = None;
        Ok(())
    }

    pub(super) fn moves(&self, table: &str) -> Moves {
        self.session
            .regrouped
            .get(table)
            .map(|regrouped| regrouped.moves.clone())
            .unwrap_or_default()
    }

    pub(super) fn regrouping(&mut self, name: &str) -> Result<Regrouping> {
        let mapped = self.catalog.mapped(&self.cluster, name)?;
        let (table, moves) = (self.cluster.table(name)?, self.moves(name));
        let members = Members::of(&table.schema, &mapped.mapping);
        let groups = members.pictures(&moves);
        let advice =
            self.session.regrouped.get(name).and_then(|regrouped| regrouped.advice.as_ref());
        let is_current =
            |(of, advice): &&(u64, Advice)| *of == table.revision && advice.groups == groups;
        Ok(Regrouping {
            table: name.to_string(),
            is_changed: members.is_changed_by(&moves),
            spare_name: locality::spare_name(groups.len() + 1, |name| {
                groups.iter().any(|group| group.name == name)
            }),
            advice: advice.filter(is_current).map(|(_, advice)| Box::new(advice.clone())),
            groups,
        })
    }

    /// The session's latest reads of a table, without any that no longer make sense.
    pub(super) fn recent_reads(&mut self, table: &str) -> Result<Vec<Weighted>> {
        let mut reads = Vec::new();
        for (last, times) in self.session.recent_reads.clone() {
            if !last.tables.iter().any(|name| name == table) {
                continue;
            }
            let declared = Grouping::families(&self.cluster.table(table)?.schema);
            match self.run_regrouped(table, declared, &[&last]) {
                Err(error) if super::locality::is_outdated(&error) => {}
                outcome => reads.push(outcome.map(|_| (last, times))?),
            }
        }
        Ok(reads)
    }

    /// Proposes families for reads of this table, and makes them its regrouping.
    pub(super) fn advise(
        &mut self,
        name: &str,
        reads: &[Weighted],
        family_cost: u64,
    ) -> Result<Advice> {
        if reads.is_empty() {
            return Err(Error::invalid(format!("There are no queries of {name} to advise on."))
                .hint("Run some first, or name a file of them with workload=FILE."));
        }
        let mapped = self.catalog.mapped(&self.cluster, name)?;
        let (table, watcher) =
            (self.cluster.enabled_table(name)?.clone(), self.cluster.watcher.clone());
        let queries =
            reads.iter().map(|(read, weight)| (read.statement.clone(), *weight)).collect();
        let reads: Vec<&LastRead> = reads.iter().map(|(read, _)| read).collect();
        let (advice, moves) = locality::advise(
            &Members::of(&table.schema, &mapped.mapping),
            &Workload { queries, family_cost },
            &watcher,
            &mut |grouping| self.run_regrouped(name, grouping, &reads),
        )?;
        let regrouped = Regrouped { moves, advice: Some((table.revision, advice.clone())) };
        self.session.regrouped.insert(name.to_string(), regrouped);
        Ok(advice)
    }

    fn run_regrouped(
        &mut self,
        name: &str,
        grouping: Grouping,
        reads: &[&LastRead],
    ) -> Result<(std::sync::Arc<locality::Layout>, Vec<Trace>)> {
        let layout = self.layouts.get(&self.cluster, self.cluster.table(name)?, grouping)?;
        let mut traces = Vec::new();
        for last in reads {
            // Layouts number their files apart from tables, so one trace must not mix the two.
            let mut layouts = vec![layout.clone()];
            for other in last.tables.iter().filter(|other| *other != name) {
                let other = self.cluster.table(other)?;
                layouts.push(self.layouts.get(
                    &self.cluster,
                    other,
                    Grouping::families(&other.schema),
                )?);
            }
            traces.push(self.read_layouts(&last.read, &layouts)?);
        }
        Ok((layout, traces))
    }
}
