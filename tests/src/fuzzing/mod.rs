//! What must hold of any input at all. Each target takes bytes, and panics if it finds a fault.
//!
//! `make fuzz` searches for such bytes, and `make test` tries those that it has found before.

mod documents;
mod statements;
mod stored;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use colfam_core::protocol::format::drives_terminal;
use colfam_core::{Reply, Watcher};

pub use self::documents::{dumps, lessons, links, mappings, tables};
pub use self::statements::{cli, cql, filters, hbase, sql};
pub use self::stored::{edit_manifest, stored};

/// Cancels long work as a user would, so that only work that cannot be cancelled runs long.
fn impatient() -> Watcher {
    let reports = AtomicU32::new(0);
    Watcher::new(move |_| match reports.fetch_add(1, Relaxed) {
        ..8 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    })
}

fn check_reply(reply: &Reply) {
    let output = reply.output(None);
    let is_unsafe = |c: char| drives_terminal(c) && c != '\n' && c != '\t';
    assert!(!output.contains(is_unsafe), "{:?} printed {output:?}", reply.statement);
    if let Some(error) = &reply.error {
        assert!(!error.message.is_empty(), "{:?} failed without a word", reply.statement);
        error.excerpt(&reply.statement);
    }
}
