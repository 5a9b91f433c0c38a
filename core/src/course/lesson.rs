//! A lesson, and how it is read from its file. `docs/lessons.md` describes the format.

use colfam_protocol::Language;
use colfam_protocol::course::{Block, Listing, OWN_PREFIX, Prediction, Style};
use colfam_protocol::format::printable;
use colfam_protocol::picture::{View, ViewKind};

use super::check::{self, Check};
use super::fault;
use super::markdown::{self, Piece};
use crate::{Error, Result};

const FORMAT: u64 = 1;
const MOST_TASKS: usize = 50;
const SETTINGS: [&str; 5] = ["format", "track", "minutes", "language", "view"];
const TASK_BLOCKS: [&str; 7] = ["setup", "view", "predict", "check", "hint", "solution", "wrong"];

/// A set-up, a short text, and tasks.
#[derive(Clone, Default)]
pub struct Lesson {
    pub(super) listing: Listing,
    pub(super) introduction: Vec<Block>,
    pub(super) setup: Vec<Statements>,
    /// Never empty.
    pub(super) tasks: Vec<Task>,
    pub(super) ending: (String, Vec<Block>),
}

#[derive(Clone, Default)]
pub(super) struct Task {
    pub line: usize,
    pub title: String,
    pub text: Vec<Block>,
    pub setup: Vec<Statements>,
    pub view: View,
    pub prediction: Option<Prediction>,
    pub checks: Vec<Check>,
    pub hint: Vec<Block>,
    /// Never empty. The first is the one that learners are shown.
    pub solutions: Vec<Statements>,
    pub wrong_answers: Vec<Statements>,
    pub outcome: Vec<Block>,
}

/// A block of statements, and the line of its opening fence.
#[derive(Clone, Default)]
pub(super) struct Statements {
    pub line: usize,
    pub language: Language,
    pub text: String,
}

impl Lesson {
    /// The size of the largest file that is read.
    pub const LARGEST_FILE: usize = 256 * 1024;

    /// Reads a lesson. Its id is made from its title.
    pub fn parse(file: &str) -> Result<Lesson> {
        if file.len() > Lesson::LARGEST_FILE {
            return Err(Error::invalid("A lesson's file holds at most 256 KiB.")
                .hint("Make large tables with .load sample:census, .generate or a loop."));
        }
        let file = file.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // Text copied from a web page has no-break spaces in it.
        let file = file.replace('\u{a0}', " ");
        let lines: Vec<(usize, &str)> = (1..).zip(file.lines()).collect();
        let mut reader = Reader::default();
        let body = reader.front_matter(&lines)?;
        for (line, piece) in markdown::pieces(body)? {
            reader.take(line, piece)?;
        }
        reader.finish()
    }

    /// The lesson as an outline lists it.
    pub fn listing(&self) -> &Listing {
        &self.listing
    }
}

#[derive(Default)]
struct Reader {
    lesson: Lesson,
    language: Language,
    /// The view of the task before, which holds until a task names another.
    view: View,
}

impl Reader {
    /// Reads the settings between two `---` lines, and returns what follows them.
    fn front_matter<'a, 'b>(
        &mut self,
        lines: &'b [(usize, &'a str)],
    ) -> Result<&'b [(usize, &'a str)]> {
        let start = lines.iter().take_while(|(_, line)| line.trim().is_empty()).count();
        let is_rule = |(_, line): &(usize, &str)| line.trim() == "---";
        let Some((opening, rest)) =
            lines[start..].split_first().filter(|(first, _)| is_rule(first))
        else {
            return Ok(lines);
        };
        let unclosed = || fault(opening.0, "the settings have no closing ---.");
        let (settings, rest) = rest.split_at(rest.iter().position(is_rule).ok_or_else(unclosed)?);
        let settings = settings.iter().filter(|(_, line)| !line.trim().is_empty());
        let mut settings: Vec<_> = settings
            .map(|&(line, text)| (line, text.split_once(':').unwrap_or((text, ""))))
            .collect();
        // A later format may have settings that this one lacks, so its number is read first.
        settings.sort_by_key(|(_, (key, _))| key.trim() != "format");
        for (line, (key, value)) in settings {
            self.set(line, &key.trim().to_lowercase(), value.trim().trim_matches(['"', '\'']))?;
        }
        Ok(&rest[1..])
    }

    fn set(&mut self, line: usize, key: &str, value: &str) -> Result<()> {
        let number =
            || value.parse::<u16>().map_err(|_| fault(line, format!("{key} is a number.")));
        match key {
            "format" if u64::from(number()?) > FORMAT => {
                let error = fault(line, format!("this lesson has format version {value}."));
                return Err(error.hint("Open it in a later release of colfam."));
            }
            "format" => {}
            "track" => self.lesson.listing.track = printable(value),
            "minutes" => self.lesson.listing.minutes = number()?.into(),
            "language" => self.language = value.parse().map_err(|why| fault(line, why))?,
            "view" => self.view = view(line, value)?,
            _ => {
                return Err(
                    fault(line, format!("there is no setting {key}.")).suggest(key, &SETTINGS)
                );
            }
        }
        Ok(())
    }

    fn take(&mut self, line: usize, piece: Piece<'_>) -> Result<()> {
        match piece {
            Piece::Heading { level: 1, text } if self.lesson.listing.title.is_empty() => {
                self.lesson.listing.title = printable(text);
            }
            Piece::Heading { level: 2, .. } if self.lesson.tasks.len() > MOST_TASKS => {
                return Err(fault(line, format!("a lesson has at most {MOST_TASKS} tasks.")));
            }
            Piece::Heading { level: 2, text } => {
                let (title, view) = (printable(text), self.view.clone());
                self.lesson.tasks.push(Task { line, title, view, ..Task::default() });
            }
            Piece::Heading { text, .. } => {
                self.add_text(Block::Paragraph(vec![(Style::Strong, text.to_string())]));
            }
            Piece::Text(block) => self.add_text(block),
            Piece::Fence { label, body } => return self.take_fence(line, label, body),
        }
        Ok(())
    }

    fn take_fence(&mut self, line: usize, label: &str, body: String) -> Result<()> {
        let (kind, language) = label.split_once([' ', '\t']).unwrap_or((label, ""));
        let kind = kind.to_lowercase();
        if !TASK_BLOCKS.contains(&&*kind) {
            // Shown as an example, a misspelled solution would give the answer away.
            let is_near = |known: &&str| strsim::osa_distance(known, &kind) == 1;
            if let Some(meant) = TASK_BLOCKS.into_iter().find(is_near) {
                let error = fault(line, format!("there is no block called {kind}."));
                return Err(error.hint(format!("Did you mean {meant}?")));
            }
            self.add_text(Block::Code(body));
            return Ok(());
        }
        let language = match language.trim() {
            "" => self.language,
            name => name.parse().map_err(|why| fault(line, why))?,
        };
        let block = Statements { line, language, text: body };
        let Some(task) = self.lesson.tasks.last_mut() else {
            if kind != "setup" {
                let error = fault(line, format!("a {kind} block belongs in a task."));
                return Err(error.hint("Start a task with a line such as ## Write a cell"));
            }
            self.lesson.setup.push(block);
            return Ok(());
        };
        match &*kind {
            "setup" => task.setup.push(block),
            "solution" => task.solutions.push(block),
            "wrong" => task.wrong_answers.push(block),
            "check" => task.checks.extend(check::parse(&block)?),
            "predict" => task.prediction = Some(prediction(&block)?),
            "hint" => {
                task.hint.push(Block::Paragraph(markdown::spans(&block.text.replace('\n', " "))))
            }
            _ => {
                self.view = view(line + 1, &block.text)?;
                task.view = self.view.clone();
            }
        }
        Ok(())
    }

    /// Text after a task's check is held back until the task is solved.
    fn add_text(&mut self, block: Block) {
        match self.lesson.tasks.last_mut() {
            None => self.lesson.introduction.push(block),
            Some(task) if task.checks.is_empty() => task.text.push(block),
            Some(task) => task.outcome.push(block),
        }
    }

    fn finish(self) -> Result<Lesson> {
        let Lesson { mut listing, mut tasks, introduction, setup, .. } = self.lesson;
        if listing.title.is_empty() {
            return Err(Error::invalid("This is not a lesson: it has no title.")
                .hint("A lesson is a Markdown file with a line such as # My lesson"));
        }
        let is_ending = |task: &mut Task| task.checks.is_empty() && task.solutions.is_empty();
        let ending = tasks.pop_if(is_ending).map(|last| (last.title, last.text));
        if tasks.is_empty() || tasks.len() > MOST_TASKS {
            return Err(Error::invalid(format!("A lesson has from 1 to {MOST_TASKS} tasks."))
                .hint("A task is a ## heading with a check block and a solution block."));
        }
        for task in &tasks {
            let lacks = |block| fault(task.line, format!("this task has no {block} block."));
            task.checks.first().ok_or_else(|| lacks("check"))?;
            task.solutions.first().ok_or_else(|| lacks("solution"))?;
        }
        let title = listing.title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        listing.id = OWN_PREFIX.to_string() + &words.take(12).collect::<Vec<_>>().join("-");
        listing.tasks = tasks.len();
        Ok(Lesson { listing, introduction, setup, tasks, ending: ending.unwrap_or_default() })
    }
}

/// `storage`, or `storage notes`.
fn view(line: usize, text: &str) -> Result<View> {
    let mut words = text.split_whitespace();
    let (name, names) = (words.next().unwrap_or_default(), ViewKind::ALL.map(ViewKind::name));
    let kind = ViewKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
    let unknown = || fault(line, format!("there is no view called {name}.")).suggest(name, &names);
    let (kind, table) = (kind.ok_or_else(unknown)?, words.next().map(String::from));
    match words.next() {
        None => Ok(View { kind, table, ..View::default() }),
        Some(_) => Err(fault(line, "a view is its name, and perhaps a table.")),
    }
}

fn prediction(block: &Statements) -> Result<Prediction> {
    let (mut question, mut choices, mut right) = (Vec::new(), Vec::new(), Vec::new());
    for line in block.text.lines() {
        match markdown::item(line).and_then(|item| item.strip_prefix('[')?.split_once(']')) {
            Some((mark, choice)) => {
                right.extend((!mark.trim().is_empty()).then_some(choices.len()));
                choices.push(markdown::spans(choice.trim()));
            }
            None => question.extend(line.split_whitespace()),
        }
    }
    if right.len() != 1
        || !(2..=Prediction::LETTERS.len()).contains(&choices.len())
        || question.is_empty()
    {
        return Err(fault(
            block.line,
            "a prediction is a question and 2 to 8 choices, with one right.",
        )
        .hint("Write each choice as - [ ] text, and the right one as - [x] text."));
    }
    let question = markdown::spans(&question.join(" "));
    Ok(Prediction { question, choices, chosen: None, right: right.pop() })
}
