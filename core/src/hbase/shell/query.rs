//! The options of `get`, `scan` and `count`: what to read, and how to show it.

use std::ops::Range;

use super::arguments::{Setting, take};
use super::formatter::Formatter;
use super::ruby::Argument;
use crate::hbase::filter;
use crate::model::{CellKind, CellRef, KeyRange, Scan, Timestamp, successor};
use crate::{Error, Result, text};

pub struct Query {
    pub scan: Scan,
    /// For keys, names, and the values of columns with no formatter of their own.
    pub formatter: Formatter,
    column_formatters: Vec<(String, Vec<u8>, Formatter)>,
    max_length: Option<usize>,
    /// The keys that mean nothing to this command. The real shell passes over them in silence.
    pub ignored: Vec<String>,
}

impl Query {
    pub fn new(scan: Scan) -> Query {
        let (formatter, column_formatters) = (Formatter::BINARY, Vec::new());
        Query { scan, formatter, column_formatters, max_length: None, ignored: Vec::new() }
    }

    /// Takes the options that choose rows, and then those that choose cells.
    pub fn of_scan(mut settings: Vec<Setting>) -> Result<Query> {
        let mut scan = Scan::all();
        let mut option = |key| take(&mut settings, key);
        let key = |given: Option<Argument>| given.map(|key| key.bytes()).transpose();
        let flag = |given: Option<Argument>| given.map_or(Ok(false), |flag| flag.boolean());
        (scan.raw, scan.reversed) = (flag(option("RAW"))?, flag(option("REVERSED"))?);
        let limit = option("LIMIT").map(|rows| rows.number::<i64>()).transpose()?;
        scan.limit = limit.and_then(|rows| u64::try_from(rows).ok()).filter(|&rows| rows > 0);
        let bounds = (key(option("STARTROW"))?, key(option("STOPROW").or(option("ENDROW")))?);
        let (start, stop) = match key(option("ROWPREFIXFILTER"))? {
            Some(prefix) => (Some(prefix.clone()), KeyRange::prefix(&prefix).stop),
            None => bounds,
        };
        scan.range = range(start.unwrap_or_default(), stop.unwrap_or_default(), scan.reversed);
        let versions = option("VERSIONS").map(|versions| versions.count()).transpose()?;
        scan.versions = versions.unwrap_or(1).max(1);
        Query::new(scan).with(settings)
    }

    /// Takes the options that gets and scans share.
    pub fn with(mut self, settings: Vec<Setting>) -> Result<Query> {
        for Setting { key, value, .. } in settings {
            let span = value.span.clone();
            self.set(key, value).map_err(|error| error.at(span))?;
        }
        Ok(self)
    }

    fn set(&mut self, key: String, value: Argument) -> Result<()> {
        match key.as_str() {
            "COLUMN" | "COLUMNS" => value.items().iter().try_for_each(|c| self.add_column(c))?,
            "VERSIONS" => match value.count()? {
                0 => return Err(Error::invalid("versions must be positive")),
                versions => self.scan.versions = versions,
            },
            "TIMESTAMP" => {
                let timestamp: Timestamp = value.number()?;
                self.scan.time = time_range(timestamp, timestamp.wrapping_add(1))?;
            }
            "TIMERANGE" => match &value.items()[..] {
                [from, to] => self.scan.time = time_range(from.number()?, to.number()?)?,
                _ => return Err(Error::invalid("TIMERANGE takes two timestamps: [from, to]")),
            },
            "FILTER" => {
                let text = straighten(value.bytes()?);
                filter::parse(&text, false)?;
                self.scan.filter = Some(text);
            }
            "FORMATTER" => self.formatter = Formatter::named(&value.text()?)?,
            "MAXLENGTH" => self.max_length = usize::try_from(value.number::<i64>()?).ok(),
            // These only tune a server or its client.
            "CACHE" | "CACHE_BLOCKS" | "CONSISTENCY" | "ATTRIBUTES" => {}
            _ => self.ignored.push(key),
        }
        Ok(())
    }

    pub fn add_column(&mut self, column: &Argument) -> Result<()> {
        let (family, mut qualifier) = column.column()?;
        if let Some(name) = &mut qualifier {
            let formatter = Formatter::split_off(name).map_err(|e| e.at(column.span.clone()))?;
            self.column_formatters.extend(formatter.map(|f| (family.clone(), name.clone(), f)));
            // As in HBase, naming a column after its family narrows the family to that column.
            let named_whole =
                |(known, name): &(String, Option<_>)| *known == family && name.is_none();
            if self.scan.columns.iter().any(named_whole) {
                self.scan.columns.retain(|(known, _)| *known != family);
            }
        }
        self.scan.columns.push((family, qualifier));
        Ok(())
    }

    /// `family:qualifier`.
    pub fn column(&self, family: &str, cell: &CellRef<'_>) -> Result<String> {
        let show = |bytes| self.formatter.show(bytes);
        Ok(format!("{}:{}", show(family.as_bytes())?, show(cell.qualifier)?))
    }

    /// The timestamp, and the value or the kind of marker.
    pub fn version(&self, family: &str, cell: &CellRef<'_>) -> Result<String> {
        let own =
            self.column_formatters.iter().rfind(|(f, q, _)| f == family && q == cell.qualifier);
        let formatter = own.map_or(self.formatter, |&(.., formatter)| formatter);
        let time = text::time(cell.timestamp);
        let whole = match cell.kind {
            CellKind::Put => format!("timestamp={time}, value={}", formatter.show(cell.value)?),
            marker => format!("timestamp={time}, type={marker:?}"),
        };
        Ok(self.max_length.map(|most| text::cut(&whole, most).0.to_string()).unwrap_or(whole))
    }
}

/// An empty key means "no bound". The start is included and the stop is not, in either direction.
fn range(start: Vec<u8>, stop: Vec<u8>, reversed: bool) -> KeyRange {
    let bound = |key: Vec<u8>| Some(key).filter(|key| !key.is_empty());
    if !start.is_empty() && start == stop {
        KeyRange::single(&start)
    } else if reversed {
        let past = |key| bound(key).map(|key| successor(&key));
        KeyRange { start: past(stop).unwrap_or_default(), stop: past(start) }
    } else {
        KeyRange { start, stop: bound(stop) }
    }
}

fn time_range(from: Timestamp, to: Timestamp) -> Result<Range<Timestamp>> {
    if from < 0 || to < 0 {
        let message = format!("Timestamp cannot be negative. minStamp:{from}, maxStamp:{to}");
        return Err(Error::invalid(message));
    }
    if to < from { Err(Error::invalid("maxStamp is smaller than minStamp")) } else { Ok(from..to) }
}

/// Curly quotes are taken for delimiters if the filter makes no sense otherwise.
fn straighten(filter: Vec<u8>) -> Vec<u8> {
    match std::str::from_utf8(&filter) {
        Ok(text) if filter::parse(&filter, false).is_err() => text.replace(['‘', '’'], "'").into(),
        _ => filter,
    }
}
