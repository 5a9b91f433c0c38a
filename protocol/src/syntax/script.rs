//! Hands out the statements of a script, as people keep them: in a plain file, in the fenced blocks
//! of a Markdown file, or in a session copied from a terminal with its prompts and answers.

use super::cassandra;
use super::extent::{self, Extent, Measurer, first_line};
use super::markdown::{self, Block};
use super::pasted::{is_shell_chatter, prompt_length};
use super::{TokenKind, is_dot_command, tokens};
use crate::Language;

/// One statement of a [`Script`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    /// Its text, without the space and comments around it.
    pub text: &'a str,
    /// The line it starts on, counted from 1.
    pub line: usize,
    /// False if the text ran out while more was expected.
    pub complete: bool,
}

/// Hands out a script's statements one at a time, since any of them may change the language.
#[derive(Debug)]
pub struct Script<'a> {
    text: &'a str,
    position: usize,
    line: usize,
    /// Those not yet finished, last first.
    blocks: Vec<Block>,
    /// Whether this block has had a prompt. Lines without one are then answers, unless they are
    /// plainly statements.
    is_transcript: bool,
    measurer: Measurer,
    /// Whether more of the text is still to come.
    is_arriving: bool,
}

impl<'a> Script<'a> {
    /// Starts at the top of a script.
    pub fn new(text: &'a str) -> Script<'a> {
        let mut blocks = markdown::blocks(text);
        blocks.reverse();
        Script {
            text,
            position: 0,
            line: 1,
            blocks,
            is_transcript: false,
            measurer: Measurer::default(),
            is_arriving: false,
        }
    }

    /// Starts on as much of a script as has arrived. It stops before a statement that is not all
    /// there yet, and hands out nothing of Markdown, which can only be read whole.
    pub fn arriving(text: &'a str) -> Script<'a> {
        let mut script = Script { is_arriving: true, ..Script::new(text) };
        script.blocks.retain(|block| block.range.start == 0);
        script
    }

    /// The bytes handed out or passed over so far.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The next statement, read as `language`. A fenced block in another language is preceded by
    /// the `.lang` statement that it needs.
    pub fn next_statement(&mut self, language: Language) -> Option<Statement<'a>> {
        loop {
            let block = self.blocks.last_mut()?;
            let (range, wanted) = (block.range.clone(), block.language.take());
            self.advance_to(range.start.max(self.position));
            // People label CQL as SQL, for its colours.
            let is_current =
                |wanted| wanted == language || (wanted, language) == (Language::Sql, Language::Cql);
            if let Some(wanted) = wanted.filter(|&wanted| !is_current(wanted)) {
                let text = match wanted {
                    Language::Hbase => ".lang hbase",
                    Language::Cql => ".lang cql",
                    Language::Cli => ".lang cli",
                    Language::Sql => ".lang sql",
                };
                return Some(Statement { text, line: self.line, complete: true });
            }
            let text = &self.text[..range.end];
            if self.find_start(text, language) {
                return self.take_statement(text, language);
            }
            self.blocks.pop();
            self.is_transcript = false;
        }
    }

    /// Moves past everything that is not a statement, and says whether one follows.
    fn find_start(&mut self, text: &str, language: Language) -> bool {
        let mut is_mid_line = !text[..self.position].ends_with('\n') && self.position > 0;
        loop {
            let rest = &text[self.position..];
            // An answer may hold half a quote or comment, so it is known by its line alone.
            let line = if is_mid_line { "" } else { first_line(rest) };
            if self.is_answer(line.trim_start_matches('\u{feff}').trim(), language) {
                self.advance_to(self.position + line.len());
            }
            let Some(token) = tokens(&text[self.position..], language).next() else { return false };
            if token.is_significant() && token.text != ";" {
                return true;
            }
            is_mid_line = token.kind != TokenKind::Newline;
            self.advance_to(self.position + token.span.end);
        }
    }

    fn is_answer(&mut self, line: &str, language: Language) -> bool {
        if prompt_length(line).is_some() {
            self.is_transcript = true;
            return false;
        }
        let is_chatter = language == Language::Hbase && is_shell_chatter(line)
            || language.is_cassandra() && cassandra::is_chatter(line);
        let is_statement = || match language {
            Language::Hbase => extent::starts_ruby(line) || !is_chatter && extent::was_typed(line),
            Language::Cql | Language::Cli => cassandra::starts_statement(line, language),
            Language::Sql => extent::starts_query(line),
        };
        (self.is_transcript || is_chatter) && !is_statement() && !extent::is_known_dot_command(line)
    }

    fn take_statement(&mut self, text: &'a str, language: Language) -> Option<Statement<'a>> {
        let start = self.position;
        let Extent { end, complete } = match &text[start..] {
            rest if is_dot_command(rest) => {
                Extent { end: start + first_line(rest).len(), complete: true }
            }
            _ => self.measurer.measure(text, start, language),
        };
        let is_cut_short = || self.measurer.ended_in_loop || text[end..].trim_start().is_empty();
        if self.is_arriving && !complete && is_cut_short() {
            return None;
        }
        let statement = Statement { text: text[start..end].trim_end(), line: self.line, complete };
        self.advance_to(end);
        Some(statement)
    }

    fn advance_to(&mut self, position: usize) {
        let passed = &self.text[self.position..position];
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.position = position;
    }
}

/// Whether typed input can run now, or a console should ask for another line.
pub fn is_complete(text: &str, language: Language) -> bool {
    let mut script = Script::new(text);
    let mut language = language;
    let mut complete = true;
    while let Some(statement) = script.next_statement(language) {
        if let Some(name) = statement.text.strip_prefix(".lang") {
            language = name.trim().parse().unwrap_or(language);
        }
        complete = statement.complete;
    }
    complete && !script.measurer.ended_in_loop
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, language: Language) -> Vec<(usize, &str)> {
        let mut script = Script::new(text);
        std::iter::from_fn(|| script.next_statement(language)).map(|s| (s.line, s.text)).collect()
    }

    #[test]
    fn shell_commands_continue_after_a_comma_or_inside_brackets() {
        let text = "# start\r\ncreate 't',\r\n {NAME =>\n 'f'} # why\nlist; list\n";
        let expected = [(2, "create 't',\r\n {NAME =>\n 'f'}"), (5, "list"), (5, "list")];
        assert_eq!(split(text, Language::Hbase), expected);
    }

    #[test]
    fn a_missing_quote_costs_one_statement() {
        let text = "put 't', 'r\nget 't', 'r'\n";
        assert_eq!(split(text, Language::Hbase), [(1, "put 't', 'r"), (2, "get 't', 'r'")]);
    }

    #[test]
    fn sql_ends_at_a_semicolon_outside_quotes_or_at_a_dot_command() {
        let text = "SELECT ';',\n 2; SELECT 3\n.tables\n";
        let expected = [(1, "SELECT ';',\n 2;"), (2, "SELECT 3"), (3, ".tables")];
        assert_eq!(split(text, Language::Sql), expected);
    }

    #[test]
    fn a_console_waits_for_the_rest() {
        assert!(!is_complete("scan 't', {LIMIT => 1", Language::Hbase));
        assert!(!is_complete(".lang sql\nSELECT 1", Language::Hbase));
        assert!(is_complete("SELECT 1;", Language::Sql));
        assert!(is_complete("", Language::Sql));
    }

    fn texts(text: &str, language: Language) -> Vec<&str> {
        split(text, language).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn a_loop_is_one_statement() {
        for looped in [
            "for i in 1..3\n  put 't', i, 'f', 1\n  put 't', i, 'g', 1\nend",
            "for i in '0'..'9' do for j in 1..2 do\nput 't', \"#{i}#{j}\", 'f', 1 end end",
            "(1..3).each { |i|\n  put 't', i, 'f', 1, {TTL => 5}\n}",
            "3.times do |i|\n  if i > 1\n    put 't', i, 'f', 1\n  end\nend",
            "1.step(9, 2) do\n  put 't', 'end', 'f', 1; list\nend",
        ] {
            assert_eq!(texts(&format!("{looped}\nlist\n"), Language::Hbase), [looped, "list"]);
            let (unfinished, _) = looped.rsplit_once('\n').unwrap();
            assert!(!is_complete(unfinished, Language::Hbase), "{unfinished}");
            assert!(is_complete(looped, Language::Hbase));
        }
    }

    #[test]
    fn a_loop_with_no_end_costs_only_its_indented_body() {
        let text = "for i in 1..3\n  put 't', i, 'f', 1\nscan 't'\n2.times do\n  list\nend\n";
        let expected =
            ["for i in 1..3\n  put 't', i, 'f', 1", "scan 't'", "2.times do\n  list\nend"];
        assert_eq!(texts(text, Language::Hbase), expected);
    }

    #[test]
    fn a_script_that_is_still_arriving_holds_back_what_may_grow() {
        for rest in ["for i in 1..3\nput 't', i, 'f', 1\n", "scan 't',\n"] {
            let text = format!("list\n{rest}");
            let mut script = Script::arriving(&text);
            assert_eq!(script.next_statement(Language::Hbase).unwrap().text, "list");
            assert_eq!(script.next_statement(Language::Hbase), None);
            assert_eq!(&text[script.position()..], rest);
        }
        assert_eq!(Script::arriving("```\nlist\n").next_statement(Language::Hbase), None);
    }

    #[test]
    fn prose_costs_its_own_line() {
        for prose in
            ["Let's begin,", "1. Make a table (any", "for each row, it's so", "Note: do it"]
        {
            assert_eq!(
                texts(&format!("{prose}\nputs 'a'\n"), Language::Hbase),
                [prose, "puts 'a'"]
            );
        }
        let text = "Here's a query\nSELECT 'a;\nSELECT (\nSELECT 1);";
        assert_eq!(
            texts(text, Language::Sql),
            ["Here's a query", "SELECT 'a;", "SELECT (\nSELECT 1);"]
        );
    }

    #[test]
    fn a_copied_session_gives_only_what_was_typed() {
        let text = "\u{feff}$ bin/hbase shell\r\nhbase(main):001:0> create 't',\r\n\
            hbase(main):002:0* 'f'\r\n0 row(s) in 1.2 seconds\r\nhbase:003:0> list\r\n\
            TABLE\r\nit's\r\nhbase> exit\r\n";
        let expected = [(2, "create 't',\r\nhbase(main):002:0* 'f'"), (5, "list"), (8, "exit")];
        assert_eq!(split(text, Language::Hbase), expected);
        let text =
            "scan 't'\nROW  COLUMN+CELL\n r column=f:q, timestamp=1, value=it's\n1 row(s)\nlist";
        assert_eq!(texts(text, Language::Hbase), ["scan 't'", "list"]);
        let text = "sqlite> SELECT 1\n   ...> + 1;\n2\nsqlite> SELECT 3;";
        assert_eq!(texts(text, Language::Sql), ["SELECT 1\n   ...> + 1;", "SELECT 3;"]);
    }

    #[test]
    fn a_prompt_does_not_hide_later_statements_that_colfam_lacks() {
        for typed in
            ["grant 'bob', 'RW'", "scna 't'", "whoami", "puts 1", "if a then b end", "list.map {}"]
        {
            let text = format!("hbase> list\nTABLE\nemp\n r column=f:q, value=a.each\n{typed}\n");
            assert_eq!(texts(&text, Language::Hbase), ["list", typed]);
        }
    }

    #[test]
    fn markdown_runs_its_fenced_blocks_in_their_own_languages() {
        let text = "# Lab\nlist\n```sql\ncreate 't', 'f'\n```\nIt's done.\n```java\nint x;\n```\n\
            ~~~\nSELECT 1\n~~~\n```\n.tables";
        let (mut script, mut language, mut found) =
            (Script::new(text), Language::Hbase, Vec::new());
        while let Some(Statement { text, line, .. }) = script.next_statement(language) {
            language = text.strip_prefix(".lang ").map_or(language, |name| name.parse().unwrap());
            found.push((line, text));
        }
        assert_eq!(
            found,
            [(4, "create 't', 'f'"), (11, ".lang sql"), (11, "SELECT 1"), (14, ".tables")]
        );
    }
}
