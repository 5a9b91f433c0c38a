//! Statements that read and write columns.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::Shell;
use super::parse::{Datum, quote};
use super::print::Printer;
use crate::cassandra::column_family::{Class, ColumnFamily, Condition, Handle, Path, Slice};
use crate::cassandra::parser::Name;
use crate::cassandra::types::{Type, uuid};
use crate::{Error, Result};

/// Rows and columns in a `list`, and rows in a search, unless a statement says otherwise.
const DEFAULT_LIMIT: usize = 100;
const DEFAULT_GET_LIMIT: usize = 1_000_000;

const OPERATORS: [(&str, &[Ordering]); 5] = [
    ("=", &[Equal]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];

/// What `assume` can give a type to.
const ASPECTS: [&str; 4] = ["keys", "comparator", "sub_comparator", "validator"];

impl Shell<'_, '_> {
    pub(super) fn set(&mut self) -> Result<String> {
        let handle = self.family()?;
        let (path, classes) = (self.path(&handle)?, self.classes(&handle));
        self.parser.expect("=")?;
        let datum = self.parser.datum("a value")?;
        let ttl = self.parser.eat("with").then(|| {
            self.parser.expect("ttl =")?;
            self.parser.whole()
        });
        let ttl = ttl.transpose().and_then(|ttl| self.parser.finish().map(|()| ttl))?;
        let name = handle.check_column(&path, false)?;
        let value = self.bytes(&handle, &datum, classes.validator_of(name), "validator")?;
        handle.insert(self.cassandra, &path, &value, ttl)?;
        self.remember(&handle, name, datum.cast);
        Ok("Value inserted.\n".to_string())
    }

    pub(super) fn increment(&mut self, is_down: bool) -> Result<String> {
        let handle = self.family()?;
        let path = self.path(&handle)?;
        let amount = if self.parser.eat("by") { self.parser.whole()? } else { 1 };
        self.parser.finish()?;
        handle.add(self.cassandra, &path, if is_down { amount.wrapping_neg() } else { amount })?;
        Ok(format!("Value {}.\n", if is_down { "decremented" } else { "incremented" }))
    }

    pub(super) fn delete(&mut self) -> Result<String> {
        let handle = self.family()?;
        let path = self.path(&handle)?;
        self.parser.finish()?;
        handle.remove(self.cassandra, &path)?;
        Ok(format!("{} removed.\n", if path.names.is_empty() { "row" } else { "cell" }))
    }

    pub(super) fn count(&mut self) -> Result<String> {
        let handle = self.family()?;
        let (start, path) = (self.parser.span().start, self.path(&handle)?);
        let level = path.names.len();
        if level == handle.family.comparators.len() {
            return Err(Error::invalid("A column has no columns inside it to count.")
                .at(self.parser.since(start))
                .hint("Leave out the last name."));
        }
        self.parser.finish()?;
        let columns = handle.get(self.cassandra, &path, usize::MAX)?;
        let count = columns.chunk_by(|a, b| a.names[level] == b.names[level]).count();
        self.reply.rows.push(|| vec![count.to_string()]);
        Ok(format!("{count} cells\n"))
    }

    pub(super) fn get(&mut self) -> Result<String> {
        let handle = self.family()?;
        if self.parser.eat("where") {
            return self.search(&handle);
        }
        let path = self.path(&handle)?;
        let shown_as = self.parser.eat("as").then(|| self.parser.class()).transpose()?;
        let limit = self.parser.count_after("limit", 1)?.unwrap_or(DEFAULT_GET_LIMIT);
        self.parser.finish()?;
        let columns = handle.get(self.cassandra, &path, limit)?;
        let is_single = path.names.len() == handle.family.comparators.len();
        match columns.first() {
            None if is_single => return Ok("Value was not found\n".to_string()),
            Some(column) if is_single => self.remember(&handle, column.name(), shown_as),
            _ if shown_as.is_some() => self.reply.notes.push(format!(
                "'as' applies only to a get of one column. For all of them: assume {} validator \
                 as TYPE;",
                handle.table.name
            )),
            _ => {}
        }
        let classes = self.classes(&handle);
        let mut printer = Printer::new(&handle, &classes, &mut self.reply.rows);
        let count = printer.columns(&path.key, &columns, path.names.is_empty())?;
        printer.text.extend((!is_single).then(|| format!("Returned {count} results.\n")));
        Ok(printer.text)
    }

    fn search(&mut self, handle: &Handle) -> Result<String> {
        let (classes, mut conditions) = (self.classes(handle), Vec::new());
        while conditions.is_empty() || self.parser.eat("and") {
            conditions.push(self.condition(handle, &classes)?);
        }
        let limit = self.parser.count_after("limit", 1)?.unwrap_or(DEFAULT_LIMIT);
        self.parser.finish()?;
        let rows = handle.search(self.cassandra, &conditions, limit)?;
        Printer::new(handle, &classes, &mut self.reply.rows).rows(&rows)
    }

    fn condition(&mut self, handle: &Handle, classes: &ColumnFamily) -> Result<Condition> {
        let name = self.parser.datum("a column's name")?;
        let operator = OPERATORS.into_iter().find(|(symbol, _)| self.parser.eat(symbol));
        let (_, accepts) = operator.ok_or_else(|| self.parser.expected("=, <, <=, > or >="))?;
        let value = self.parser.datum("a value")?;
        let name = self.bytes(handle, &name, classes.name_class(), "comparator")?;
        let value = self.bytes(handle, &value, classes.validator_of(&name), "validator")?;
        Ok(Condition { name, accepts, value })
    }

    pub(super) fn list(&mut self) -> Result<String> {
        let handle = self.family()?;
        let (classes, mut bounds) = (self.classes(&handle), [None, None]);
        if self.parser.eat("[") && !self.parser.eat("]") {
            for (bound, closer) in bounds.iter_mut().zip([":", "]"]) {
                if !self.parser.sees(closer) && !self.parser.eat("''") {
                    let datum = self.parser.datum("a key")?;
                    *bound = Some(self.bytes(&handle, &datum, &classes.key, "keys")?);
                }
                self.parser.expect(closer)?;
            }
        }
        let rows = self.parser.count_after("limit", 1)?;
        let columns = self.parser.count_after("columns", 0)?;
        let reversed = columns.is_some() && self.parser.eat("reversed");
        self.parser.finish()?;
        let mut notices = String::new();
        let mut or_default = |given: Option<usize>, what: &str| {
            notices.extend(given.is_none().then(|| format!("Using {what} of {DEFAULT_LIMIT}\n")));
            given.unwrap_or(DEFAULT_LIMIT)
        };
        let rows = or_default(rows, "default limit");
        let slice = Slice { rows, columns: or_default(columns, "default cell limit"), reversed };
        let rows = handle.list(self.cassandra, bounds.each_ref().map(Option::as_deref), slice)?;
        Ok(notices + &Printer::new(&handle, &classes, &mut self.reply.rows).rows(&rows)?)
    }

    pub(super) fn assume(&mut self) -> Result<String> {
        let handle = self.family()?;
        let Name { text, span } = self.parser.word("keys, comparator or validator")?;
        let aspect = ASPECTS.iter().position(|known| known.eq_ignore_ascii_case(&text));
        let aspect = aspect.ok_or_else(|| {
            let known = ASPECTS.join(", ").to_uppercase();
            Error::invalid(format!("'{}' is invalid. Available: {known}.", text.to_uppercase()))
                .at(span)
        })?;
        self.parser.expect("as")?;
        let class = self.parser.class()?;
        self.parser.finish()?;
        let assumed = self.assumed(&handle);
        let [first, second] = &mut assumed.comparators;
        *[&mut assumed.key, first, second, &mut assumed.validator][aspect] = Some(class);
        Ok(format!("Assumption for column family '{}' added successfully.\n", handle.table.name))
    }

    /// Once a column's value has been given a type, the shell goes on using it for that name.
    fn remember(&mut self, handle: &Handle, name: &[u8], class: Option<Class>) {
        if let Some(class) = class {
            self.assumed(handle).columns.insert(name.into(), class);
        }
    }

    /// Takes a key and names in brackets.
    fn path(&mut self, handle: &Handle) -> Result<Path> {
        let ((key, data), classes) = (self.parser.subscripts()?, self.classes(handle));
        if let Some(last) = data.last() {
            handle.check_depth(data.len()).map_err(|error| error.at(last.span.clone()))?;
        }
        let (key, mut names) = (self.bytes(handle, &key, &classes.key, "keys")?, Vec::new());
        for ((datum, class), aspect) in data.iter().zip(&classes.comparators).zip(&ASPECTS[1..]) {
            names.push(self.bytes(handle, datum, class, aspect)?);
        }
        Ok(Path { key, names })
    }

    /// A datum as bytes of its function's class, or else of this one.
    pub(super) fn bytes(
        &mut self,
        handle: &Handle,
        Datum { text, cast, span }: &Datum,
        class: &Class,
        aspect: &str,
    ) -> Result<Vec<u8>> {
        let bytes = match cast {
            Some(cast) if text.is_empty() && cast.is(&Type::TimeUuid) => {
                let ticks = self.cassandra.attempt.stamp.wrapping_mul(10);
                Ok(uuid::timed(ticks, &mut self.random))
            }
            Some(cast) if text.is_empty() && cast.is(&Type::Uuid) => {
                Ok(uuid::random(&mut self.random))
            }
            Some(cast) => cast.parse(text),
            None if class.is(&Type::Blob) => class.parse(text).map_err(|error| {
                let (text, family) = (quote(&crate::text::shorten(text, 30)), &handle.table.name);
                error.hint(format!(
                    "BytesType is typed in hex. Write utf8({text}), or first: assume {family} \
                     {aspect} as utf8;"
                ))
            }),
            None => class.parse(text),
        };
        bytes.map_err(|error| error.at(span.clone()))
    }
}
