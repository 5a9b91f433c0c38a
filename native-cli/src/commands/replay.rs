//! `colfam replay`: runs a shared link or file as its sender did, in memory.

use clap::Args;
use colfam_core::History;
use colfam_core::protocol::SHARED_FRAGMENT;
use colfam_core::protocol::format::printable;

use crate::failure::Result;
use crate::host::{Answered, Host};
use crate::printer::{Printer, Style};
use crate::source;

#[derive(Args)]
#[command(after_help = "Examples:
  colfam replay playground.colfam
  colfam replay 'https://example.org/colfam/#/shared/eNp…'")]
pub struct ReplayArgs {
    /// A link or a file that Share gave. A link holds all that is needed, and is never fetched
    history: String,
}

pub fn run(ReplayArgs { history }: &ReplayArgs, printer: &mut Printer) -> Result<()> {
    let history = match history.contains(SHARED_FRAGMENT) {
        true => History::from_link(history)?,
        false => History::from_file(source::read(history)?)?,
    };
    let mut host = Host::open(None, printer.terminal())?;
    let print = |reply: colfam_core::Reply| {
        let lines: Vec<String> = reply.statement.lines().map(printable).collect();
        printer.text(&format!("{}> {}\n", reply.language, lines.join("\n")));
        // It is the sender's time that a statement took, and that was not recorded.
        let reply = colfam_core::Reply { timed: false, ..reply };
        printer.reply(&Answered { reply, seconds: 0.0, line: 0 }, Style::Text, None);
    };
    Ok(host.call(|database| database.replay(&history, print))?)
}
