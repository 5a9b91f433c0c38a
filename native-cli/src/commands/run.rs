//! `colfam run`: scripts, one after another.

use clap::Args;

use crate::failure::Result;
use crate::host::Host;
use crate::options::SessionArgs;
use crate::printer::{Printer, Style};
use crate::script::{self, Runner};
use crate::source;

#[derive(Args)]
pub struct RunArgs {
    /// Script files, or - for standard input
    #[arg(required = true, value_name = "SCRIPT")]
    pub scripts: Vec<String>,
    #[command(flatten)]
    pub session: SessionArgs,
    /// Print a line of JSON for each statement, once it is durable
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &RunArgs, printer: &mut Printer) -> Result<()> {
    // All are read first, so that a mistyped name stops the command before it has changed anything.
    let read = |name: &String| {
        (name != "-").then(|| script::decode(name.as_ref(), &source::read(name)?)).transpose()
    };
    let texts = args.scripts.iter().map(read).collect::<Result<Vec<_>>>()?;
    let terminal = if args.json { Default::default() } else { printer.terminal() };
    let mut host = Host::open(args.session.db.as_deref(), terminal)?;
    for (name, text) in args.scripts.iter().zip(texts) {
        host.database.set_language(
            args.session.lang.or(script::language_of(name.as_ref())).unwrap_or_default(),
        );
        let style = if args.json { Style::Json } else { Style::Text };
        let name = Some(if text.is_some() { name } else { "standard input" });
        let mut runner = Runner { host: &mut host, printer, style, name };
        // `exit` ends its own script, and the next one still runs.
        _ = match text {
            Some(text) => runner.run(&text)?,
            None => runner.run_standard_input()?,
        };
    }
    host.close()
}
