//! `.load`: brings in a sample, a data file, a script or a mapping.

use colfam_protocol::format::count;
use colfam_protocol::syntax::{Script, is_dot_command};
use colfam_protocol::{Language, Reply};

use super::read_file;
use super::words::{Word, Words};
use crate::files::Files;
use crate::transfer::input;
use crate::{Database, Error, ImportFormat, ImportOptions, Result};

const FAILURES_SHOWN: usize = 10;
/// The commands of our own that a loaded script may have. The others act on the whole session.
const ALLOWED_IN_SCRIPTS: [&str; 3] = [".lang", ".map", ".set"];

impl Database {
    pub(super) fn dot_load(
        &mut self,
        words: &mut Words,
        files: &mut Files<'_>,
        reply: &mut Reply,
    ) -> Result<()> {
        let source = words.required("a sample or a file")?;
        let options = options(words)?;
        words.finish()?;
        let file = &source.text;
        let imported = match file.strip_prefix("sample:") {
            Some(_) if options.key.is_some() => {
                return Err(source.error("A sample has row keys of its own."));
            }
            Some(sample) => self.load_sample(sample, &options)?,
            None => {
                let contents = read_file(files, file)?;
                let text = || input::decode(&contents, options.encoding.as_deref());
                if file.to_lowercase().ends_with(".toml") {
                    self.apply_mapping_file(&text()?)?;
                    reply.text = "The mapping is in force.\n".to_string();
                    return Ok(());
                }
                let is_data = options.format.is_some() || options.columns.is_some();
                match ImportFormat::script_language(file, &contents).filter(|_| !is_data) {
                    Some(language) => return self.load_script(&text()?, language, reply),
                    None => self.import_file(file, &contents, &options)?,
                }
            }
        };
        reply.text = imported.sentence() + "\n";
        reply.notes = imported.notes;
        Ok(())
    }

    /// Goes on after a statement that fails, since real scripts drop what is not there.
    fn load_script(&mut self, text: &str, language: Language, reply: &mut Reply) -> Result<()> {
        let own_language = std::mem::replace(&mut self.session.language, language);
        let (mut script, mut succeeded, mut failures) = (Script::new(text), 0, Vec::new());
        while let Some(statement) = script.next_statement(self.session.language) {
            let (line, done) = (statement.line, script.position() as u64);
            if self.cluster.watcher.report("Running statements", done, text.len() as u64).is_err() {
                failures.insert(0, format!("Line {line}: cancelled, and the rest was not run."));
                break;
            }
            let command = statement.text.split_whitespace().next().unwrap_or_default();
            if is_dot_command(command) && !ALLOWED_IN_SCRIPTS.contains(&command) {
                failures.push(format!("Line {line}: {command} can be run only in the console."));
                continue;
            }
            let answer = self.dispatch(statement.text, &mut |_| Err(String::new()));
            reply.saves.extend(answer.saves);
            match answer.error {
                Some(error) => failures.push(format!("Line {line}: {}", error.message)),
                None if answer.exit => break,
                None => succeeded += 1,
            }
        }
        self.session.language = own_language;
        if let (0, Some(first)) = (succeeded, failures.first()) {
            return Err(Error::invalid(first));
        }
        let failed = if failures.is_empty() {
            String::new()
        } else {
            format!(", and {} failed", failures.len())
        };
        reply.text = format!("Ran {}{failed}.\n", count(succeeded, "statement"));
        failures.truncate(FAILURES_SHOWN);
        reply.notes = failures;
        Ok(())
    }
}

fn options(words: &mut Words) -> Result<ImportOptions> {
    let separator = |word: Word| match word.text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => Err(word.error("A separator is one character, or the word tab.")),
    };
    Ok(ImportOptions {
        table: words.option("table").map(|word| word.text),
        format: words.option("from").map(|word| word.parse()).transpose()?,
        columns: words.option("columns").map(|word| word.text),
        key: words.option("key").map(|word| word.text),
        separator: words.option("separator").map(separator).transpose()?,
        encoding: words.option("encoding").map(|word| word.text),
        replace: words.flag("replace"),
    })
}
