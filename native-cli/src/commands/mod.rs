//! The command line. Each command has a file, with its options.

mod advise;
mod demo;
mod discover;
mod export;
mod import;
mod learn;
mod locality;
mod replay;
mod run;
mod shell;
mod sql;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Result;
use crate::options::SessionArgs;
use crate::printer::Printer;

const EXAMPLES: &str = "Examples:
  colfam demo
  colfam learn
  colfam shell sample:census:100000
  colfam discover people.csv
  colfam sql people.csv 'SELECT count(*) FROM people'
  colfam import people.csv --db mydb && colfam shell --db mydb

With no command, colfam starts the shell. Without --db, no data is written to disk.";

/// A wide-column database that you can see through.
#[derive(Parser)]
#[command(name = "colfam", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: SessionArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Tell the census story, from families to SQL
    Demo,
    /// Take the course: short lessons that check your answers
    Learn(learn::LearnArgs),
    /// Run a shared link or history file, with its times and seed
    Replay(replay::ReplayArgs),
    /// Type statements, with history and completion
    #[command(after_help = "Examples:
  colfam shell sample:census
  colfam shell --db mydb --lang sql")]
    Shell(shell::ShellArgs),
    /// Run scripts, going on after a statement that fails
    #[command(after_help = "Examples:
  colfam run setup.hbase report.sql
  echo \"scan 'person', {LIMIT => 2}\" | colfam run - --db mydb --json")]
    Run(run::RunArgs),
    /// Store a file, a sample or a live HBase table in a database folder
    #[command(after_help = "Examples:
  colfam import people.csv --db mydb --table person --key email
  colfam import sample:census:100000 --db mydb")]
    Import(import::ImportArgs),
    /// Judge each family static, dynamic or mixed, and show the SQL tables it becomes
    #[command(after_help = "Examples:
  colfam discover sample:census
  colfam discover people.csv --sample 5000 --save map.toml")]
    Discover(discover::DiscoverArgs),
    /// Answer a SQL query
    #[command(after_help = "Examples:
  colfam sql sample:census 'SELECT * FROM person_cars_owned LIMIT 5'
  colfam sql people.csv 'SELECT * FROM people' --map map.toml --format json")]
    Sql(sql::SqlArgs),
    /// Write the data out: as SQLite or CSV, or as a script for HBase, Cassandra or Hive
    #[command(after_help = "Examples:
  colfam export scan.txt --to sqlite --out people.sqlite
  colfam export http://localhost:8080/person --to hive --out person.hql")]
    Export(export::ExportArgs),
    /// Store the data as rows, families and columns, and compare what a query reads
    #[command(after_help = "Examples:
  colfam locality sample:census:100000 'SELECT demographic_gender, count(*) FROM person GROUP BY 1'
  colfam locality sample:census:100000 \"get 'person', '42'\" --json")]
    Locality(locality::LocalityArgs),
    /// Propose families for a workload of queries, and measure them against the declared ones
    #[command(after_help = "Examples:
  colfam advise sample:census:100000 workload.sql
  colfam advise people.csv workload.sql --family-cost 20 --json")]
    Advise(advise::AdviseArgs),
    /// Print a script that completes colfam's commands and options in your shell
    #[command(after_help = "Examples:
  source <(colfam completions bash)
  colfam completions fish > ~/.config/fish/completions/colfam.fish")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self, printer: &mut Printer) -> Result<()> {
        let plain_shell = shell::ShellArgs { session: self.session, ..Default::default() };
        match self.command.unwrap_or(Command::Shell(plain_shell)) {
            Command::Demo => demo::run(printer),
            Command::Learn(args) => learn::run(&args, printer),
            Command::Replay(args) => replay::run(&args, printer),
            Command::Shell(args) => shell::run(&args, printer),
            Command::Run(args) => run::run(&args, printer),
            Command::Import(args) => import::run(&args, printer),
            Command::Discover(args) => discover::run(&args, printer),
            Command::Sql(args) => sql::run(&args, printer),
            Command::Export(args) => export::run(&args, printer),
            Command::Locality(args) => locality::run(&args, printer),
            Command::Advise(args) => advise::run(&args, printer),
            Command::Completions { shell } => completions(shell, printer),
        }
    }
}

fn completions(shell: clap_complete::Shell, printer: &mut Printer) -> Result<()> {
    // The generator panics if it cannot write, as when the reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "colfam", &mut script);
    printer.text(&String::from_utf8_lossy(&script));
    Ok(())
}
