//! Makes whole rows, and a true end, out of a gateway's feeds.
//!
//! - A row may be split between replies, so it is given out only once the next has begun.
//! - Asking a scanner again after a lost reply skips cells. So after any trouble the feed is
//!   dropped, and a new one starts at the unfinished row.
//! - The gateway reports most errors as the end of the scan. So an end is believed only when a
//!   fresh feed from the last row brings nothing new. That is a stateless scan if it can be, since
//!   those do show their errors.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use colfam_core::{LiveScan, Row};
use ureq::http::Method;

use super::Gateway;
use super::client::{Outcome, Trouble, broken, encode};
use super::feed::Feed;

/// Waits before each new try, in milliseconds.
const PAUSES: [u64; 4] = [0, 100, 400, 1_500];
/// The most rows in one stateless reply that is asked for with a limit.
const LARGEST_PAGE: usize = 20_000;

pub struct Rows<'a> {
    gateway: &'a Gateway,
    /// Its start moves up to each row as that begins.
    scan: LiveScan,
    open: Option<Open<'a>>,
    unfinished: Option<Row>,
    /// The number of cells that the last row had when a feed ended, if one has since it began.
    suspected_end: Option<usize>,
    page: usize,
    failures: usize,
    is_over: bool,
}

struct Open<'a> {
    feed: Feed<'a>,
    shows_errors: bool,
    /// How many more rows it will give before its own limit stops it.
    room: Option<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(gateway: &'a Gateway, scan: LiveScan) -> Rows<'a> {
        let is_over = scan.stop.as_ref().is_some_and(|stop| *stop <= scan.start);
        let page = scan.few_rows.unwrap_or(100) + 2;
        Rows {
            gateway,
            scan,
            open: None,
            unfinished: None,
            suspected_end: None,
            page,
            failures: 0,
            is_over,
        }
    }

    /// Takes one piece from the feed, and gives a row if that finished one.
    fn step(&mut self) -> Outcome<Option<Row>> {
        let mut open = self.open.take().map_or_else(|| self.reopen(), Ok)?;
        let piece = open.feed.next()?;
        let is_past = |row: &Row| self.scan.stop.as_ref().is_some_and(|stop| row.key >= *stop);
        let Some(piece) = piece.filter(|piece| !is_past(piece)) else {
            // A limit that was reached says nothing of the end.
            return if open.room == Some(0) { Ok(None) } else { self.end(open.shows_errors) };
        };
        open.room = open.room.map(|room| room.saturating_sub(1));
        self.open = Some(open);
        match &mut self.unfinished {
            Some(row) if row.key == piece.key => row.cells.extend(piece.cells),
            Some(row) if row.key > piece.key => return Err(broken("it sent rows out of order")),
            _ if piece.key < self.scan.start => {}
            unfinished => {
                if piece.key != self.scan.start {
                    (self.failures, self.suspected_end) = (0, None);
                    self.scan.start.clone_from(&piece.key);
                }
                return Ok(unfinished.replace(piece));
            }
        }
        Ok(None)
    }

    fn reopen(&mut self) -> Outcome<Open<'a>> {
        let Gateway { client, lacks_scanners, lacks_stateless_scans, .. } = self.gateway;
        self.unfinished = None;
        // From a key that is not text, a stateless scan must start early, and that may be far.
        let is_exact = str::from_utf8(&self.scan.start).is_ok();
        let prefers_stateless = match self.scan.few_rows {
            Some(_) => is_exact,
            None => self.suspected_end.is_some(),
        };
        if (prefers_stateless || lacks_scanners.load(Relaxed))
            && !lacks_stateless_scans.load(Relaxed)
        {
            let limit = (is_exact && self.page <= LARGEST_PAGE).then_some(self.page);
            self.page = self.page.saturating_mul(4);
            match Feed::stateless(client, &self.scan, limit) {
                Err(Trouble::Refused(400 | 403..=406 | 414 | 501))
                    if !lacks_scanners.load(Relaxed) =>
                {
                    lacks_stateless_scans.store(true, Relaxed)
                }
                feed => return Ok(Open { feed: feed?, shows_errors: true, room: limit }),
            }
        }
        match Feed::scanner(client, &self.scan) {
            Err(Trouble::Refused(403 | 405)) if !lacks_stateless_scans.load(Relaxed) => {
                lacks_scanners.store(true, Relaxed);
                self.reopen()
            }
            feed => Ok(Open { feed: feed?, shows_errors: false, room: None }),
        }
    }

    /// A feed has ended. Gives the last row once that is borne out.
    fn end(&mut self, shows_errors: bool) -> Outcome<Option<Row>> {
        let cells = self.unfinished.as_ref().map_or(0, |row| row.cells.len());
        match self.suspected_end {
            Some(before) if cells == before => {}
            Some(before) if cells < before => {
                // It may also have been deleted meanwhile, and then the next try will agree.
                self.suspected_end = Some(if shows_errors { cells } else { before });
                return Err(broken("it ends the scan in a different place each time"));
            }
            before => {
                self.failures += usize::from(before.is_some());
                self.suspected_end = Some(cells);
                return if self.failures > PAUSES.len() {
                    Err(broken("it keeps ending a row early"))
                } else {
                    Ok(None)
                };
            }
        }
        if !shows_errors {
            self.look_beyond()?;
        }
        self.is_over = true;
        Ok(self.unfinished.take())
    }

    /// With only scanners to go by: a get does report a region that is down, and a row in a later
    /// region proves that the scan stopped short.
    fn look_beyond(&self) -> Outcome<()> {
        let Gateway { client, splits, .. } = self.gateway;
        let is_ahead = |key: &&Vec<u8>| {
            **key > self.scan.start && self.scan.stop.as_ref().is_none_or(|stop| *key < stop)
        };
        for (place, key) in
            [&self.scan.start].into_iter().chain(splits.iter().filter(is_ahead)).enumerate()
        {
            let path = match key.iter().all(u8::is_ascii_alphanumeric) {
                _ if key.is_empty() => "%00".to_string(),
                true => encode(key),
                false => format!("{}?e=b64", BASE64_URL_SAFE_NO_PAD.encode(key)),
            };
            if let Err(trouble @ (Trouble::Refused(500 | 502..) | Trouble::Broken(_))) =
                client.send(Method::GET, &path, None)
            {
                return Err(trouble);
            }
            let mut rest = self.scan.clone();
            rest.start.clone_from(key);
            if place > 0 && Feed::scanner(client, &rest)?.next()?.is_some() {
                return Err(broken("it ends the scan although later regions have rows"));
            }
        }
        Ok(())
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_over {
            let trouble = match self.step() {
                Ok(Some(row)) => return Some(Ok(row)),
                Ok(None) => continue,
                Err(trouble) => trouble,
            };
            self.open = None;
            let is_final = matches!(trouble, Trouble::Refused(401 | 403 | 410));
            let Some(&pause) = PAUSES.get(self.failures).filter(|_| !is_final) else {
                self.is_over = true;
                let place = match self
                    .scan
                    .start
                    .escape_ascii()
                    .take(80)
                    .map(char::from)
                    .collect::<String>()
                {
                    key if key.is_empty() => "its start".to_string(),
                    key => format!("row '{key}'"),
                };
                let address = self.gateway.client.address();
                return Some(Err(format!("Cannot read {address} beyond {place}: {trouble}.")));
            };
            self.failures += 1;
            thread::sleep(Duration::from_millis(pause));
        }
        None
    }
}
