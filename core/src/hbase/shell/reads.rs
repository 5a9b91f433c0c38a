//! `get`, `scan`, `count` and `get_counter`.

use colfam_protocol::Rows;

use super::Shell;
use super::arguments::{Arguments, take};
use super::output::{self, Output};
use super::query::Query;
use super::ruby::{Argument, Value};
use crate::hbase::Scanner;
use crate::model::{CellKind, Family, RowBuffer, RowCell, Scan, names};
use crate::{Error, Result, text};

impl Shell<'_> {
    pub fn get(&mut self, arguments: &mut Arguments) -> Result<()> {
        let table = self.table_name(arguments)?;
        let row = arguments.required("a row key")?;
        self.out.header("COLUMN", "CELL");
        let query = get_query(&row, arguments)?;
        let rows = self.read(&table, &query, |out, families, row| {
            row.shown().try_for_each(|RowCell { family, cell }| {
                let family = &families[family].name;
                out.row(&query.column(family, &cell)?, &query.version(family, &cell)?)
            })
        })?;
        self.out.footer(rows);
        Ok(())
    }

    pub fn scan(&mut self, arguments: &mut Arguments) -> Result<()> {
        let table = self.table_name(arguments)?;
        let settings = arguments.options()?;
        self.out.header("ROW", "COLUMN+CELL");
        let query = Query::of_scan(settings)?;
        let rows = self.read(&table, &query, |out, families, row| {
            let key = query.formatter.show(&row.key)?;
            row.shown().try_for_each(|RowCell { family, cell }| {
                let family = &families[family].name;
                let (column, version) =
                    (query.column(family, &cell)?, query.version(family, &cell)?);
                out.row(&key, &format!("column={column}, {version}"))
            })
        })?;
        self.out.footer(rows);
        Ok(())
    }

    pub fn count(&mut self, arguments: &mut Arguments) -> Result<()> {
        let table = self.table_name(arguments)?;
        let interval = arguments.before_options();
        let mut settings = arguments.options()?;
        let interval: std::num::NonZeroU64 = match take(&mut settings, "INTERVAL").or(interval) {
            Some(interval) => interval.number()?,
            None => std::num::NonZeroU64::MIN.saturating_add(999),
        };
        let mut query = Query::of_scan(settings)?;
        if let Some(filter) = &mut query.scan.filter {
            if memchr::memmem::find(filter, b"SingleColumnValue").is_some() {
                self.note(
                    "As in HBase, count reads only the start of each row, so this filter may not \
                     meet its column. Add COLUMNS, naming that column."
                        .to_string(),
                );
            }
            *filter = [b"(", &filter[..], b") AND FirstKeyOnlyFilter()"].concat();
        }
        let mut count = 0;
        self.read(&table, &query, |out, _, row| {
            count += 1;
            if count % interval == 0 {
                out.line(&format!("Current count: {count}, row: {}", output::binary(&row.key)));
            }
            Ok(())
        })?;
        self.out.footer(count);
        self.answer_with(count);
        self.returned = Value::Integer(count.into());
        Ok(())
    }

    pub fn get_counter(&mut self, arguments: &mut Arguments) -> Result<()> {
        let table = self.table_name(arguments)?;
        let mut query = one_row(&arguments.required("a row key")?)?;
        query.add_column(&arguments.required("a column")?)?;
        // Old scripts pass a fourth argument, which has never meant anything.
        arguments.optional();
        arguments.finish()?;
        let mut counter = 0;
        let rows = self.read(&table, &query, |out, _, row| {
            let value = row.cells.first().map_or(&[][..], |found| found.cell.value);
            let wrong = |_| Error::invalid(format!("Wrong length: {}, expected 8", value.len()));
            counter = i64::from_be_bytes(value.try_into().map_err(wrong)?);
            out.line(&format!("COUNTER VALUE = {counter}"));
            Ok(())
        })?;
        if rows == 0 {
            self.out.line("No counter found at specified coordinates");
        } else {
            self.answer_with(counter);
        }
        Ok(())
    }

    /// Makes one number the result, in place of the cells that were read for it.
    pub fn answer_with(&mut self, number: impl ToString) {
        self.reply.rows = Rows::default();
        self.reply.rows.push(|| vec![number.to_string()]);
    }

    /// Passes each row to `visit`, and returns how many there were.
    pub fn read(
        &mut self,
        name: &str,
        query: &Query,
        mut visit: impl FnMut(&mut Output, &[Family], &RowBuffer<'_>) -> Result<()>,
    ) -> Result<u64> {
        query.ignored.iter().for_each(|key| self.ignore(key));
        let (table, watcher) = (self.cluster.enabled_table(name)?, &self.cluster.watcher);
        let scanner = Scanner::new(table.as_ref(), &query.scan, self.cluster.clock.now)?;
        let (mut scanner, mut rows) = (scanner.watched(watcher), 0);
        while let Some(row) = scanner.next_borrowed()? {
            rows += 1;
            visit(&mut self.out, &table.schema.families, row)?;
            keep_cells(&mut self.reply.rows, &table.schema.families, row);
            watcher.tick("Scanning", rows, 0)?;
        }
        self.reply.cost += scanner.cost();
        let trace = scanner.trace().clone();
        drop(scanner);
        self.cluster.activity.note_read(name, &trace, Some(&query.scan.range.start));
        self.outcome.scan = Some(query.scan.clone());
        Ok(rows)
    }
}

fn keep_cells(rows: &mut Rows, families: &[Family], row: &RowBuffer<'_>) {
    for RowCell { family, cell } in row.shown() {
        rows.push(|| {
            let column = format!("{}:{}", families[family].name, text::escape(cell.qualifier));
            let value = match cell.kind {
                CellKind::Put => text::escape(cell.value),
                marker => format!("type={marker:?}"),
            };
            vec![text::escape(&row.key), column, value]
        });
    }
}

fn one_row(key: &Argument) -> Result<Query> {
    let bytes = key.bytes()?;
    names::check_row_key(&bytes).map_err(|error| error.at(key.span.clone()))?;
    Ok(Query::new(Scan::row(bytes)))
}

/// A get takes either columns or one hash of options.
fn get_query(row: &Argument, arguments: &mut Arguments) -> Result<Query> {
    let mut query = one_row(row)?;
    let rest = arguments.rest();
    let Some(hash) = rest.iter().find(|argument| argument.is_hash()) else {
        return rest.iter().try_for_each(|column| query.add_column(column)).map(|()| query);
    };
    if rest.len() > 1 {
        let error = Error::invalid("get takes columns or one hash of options, but not both");
        return Err(error.hint("Write {COLUMN => 'f:q', VERSIONS => 3}").at(hash.span.clone()));
    }
    let settings = hash.clone().settings()?;
    let stands_alone = ["FILTER", "FORMATTER", "MAXLENGTH", "CONSISTENCY"];
    let others: Vec<_> = settings.iter().filter(|s| !stands_alone.contains(&&*s.key)).collect();
    let selects = ["COLUMN", "COLUMNS", "TIMESTAMP", "TIMERANGE", "ATTRIBUTES"];
    if !others.is_empty() && !others.iter().any(|setting| selects.contains(&&*setting.key)) {
        let pairs = others.iter().map(|s| format!("{:?}=>{}", s.key, s.value.value.inspect()));
        let pairs = pairs.collect::<Vec<_>>().join(", ");
        return Err(Error::invalid(format!("Failed parse of {{{pairs}}}, Hash"))
            .hint("HBase needs a column or a time as well: {COLUMN => 'f', VERSIONS => 3}")
            .at(hash.span.clone()));
    }
    query.with(settings)
}
