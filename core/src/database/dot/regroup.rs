//! `.regroup` and `.advise`.

use colfam_protocol::Reply;
use colfam_protocol::format::count;
use colfam_protocol::picture::{View, ViewKind};

use super::words::Words;
use super::{Files, read_file};
use crate::database::regroup::Weighted;
use crate::text::encoding;
use crate::views::draw;
use crate::{Database, Result};

const FAMILY_COST: u64 = 5;

impl Database {
    pub(super) fn dot_regroup(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let table = self.table_named(Some(words.required("a table")?))?;
        let member = words.required("a column, a family, or the word reset")?;
        let is_reset = member.text.eq_ignore_ascii_case("reset") && words.peek().is_none();
        let group = (!is_reset).then(|| words.required("the family to move it to")).transpose()?;
        words.finish()?;

        let before = self.session.regrouped.get(&table).cloned().unwrap_or_default();
        match group {
            Some(group) => self.regroup(&table, &member.text, &group.text)?,
            None => drop(self.session.regrouped.remove(&table)),
        }
        self.show(locality_of(&table), reply).inspect_err(|_| {
            self.session.regrouped.insert(table, before);
        })
    }

    pub(super) fn dot_advise(
        &mut self,
        words: &mut Words,
        files: &mut Files<'_>,
        reply: &mut Reply,
    ) -> Result<()> {
        let named = words.optional().map(|word| self.table_named(Some(word))).transpose()?;
        let workload = words.option("workload");
        let cost = words.option("family_cost").map(|cost| cost.number("family_cost", 0..=1_000));
        let cost = cost.unwrap_or(Ok(FAMILY_COST))?;
        words.finish()?;

        let (table, reads) = match workload {
            None => {
                let table = self.viewed_table(named.as_deref())?;
                (table.clone(), self.recent_reads(&table)?)
            }
            Some(file) => {
                let contents = read_file(files, &file.text)?;
                let mut reads =
                    self.read_workload(&file.text, &encoding::utf8(&contents, &file.text)?)?;
                let table = named.unwrap_or_else(|| most_read(&reads));
                match reads.extract_if(.., |(read, _)| !read.tables.contains(&table)).count() {
                    0 => {}
                    others => reply.notes.push(format!(
                        "Left out {} of other tables than {table}.",
                        count(others as u64, "query")
                    )),
                }
                (table, reads)
            }
        };
        reply.text = draw::advice(&self.advise(&table, &reads, cost)?, self.session.terminal);
        // The picture that follows is lit by the query that matters most.
        let heaviest = reads.into_iter().max_by_key(|(_, weight)| *weight).map(|(read, _)| read);
        let last = self.session.last_read.take().filter(|last| last.tables.contains(&table));
        (self.session.last_read, reply.view) = (last.or(heaviest), Some(locality_of(&table)));
        self.session.table = Some(table);
        Ok(())
    }

    #[cfg(not(feature = "sql"))]
    fn read_workload(&mut self, _: &str, _: &str) -> Result<Vec<Weighted>> {
        Err(crate::Error::invalid("This build of colfam has no SQL."))
    }
}

fn locality_of(table: &str) -> View {
    View { kind: ViewKind::Locality, table: Some(table.to_string()), ..View::default() }
}

fn most_read(reads: &[Weighted]) -> String {
    let weight_of = |table: &&String| -> u64 {
        reads.iter().filter(|(read, _)| read.tables.contains(table)).map(|(_, weight)| weight).sum()
    };
    let tables = reads.iter().flat_map(|(read, _)| &read.tables);
    tables.rev().max_by_key(weight_of).cloned().unwrap_or_default()
}
