//! Passes what a learner types to the tutor, and prints what comes back.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use colfam_core::course::{self, Lesson, Tutor};
use colfam_core::protocol::course::Standing;
use colfam_core::protocol::syntax::Script;
use rustyline::error::ReadlineError;

use super::saved::Saved;
use crate::editor::{self, Assistant};
use crate::failure::Result;
use crate::host::Answered;
use crate::printer::{Printer, Style};
use crate::progress::Progress;
use crate::saving::Saver;
use crate::{script, source};

struct Conversation<'a> {
    tutor: Tutor,
    progress: Progress,
    saver: Saver,
    saved: &'a mut Saved,
    printer: &'a mut Printer,
}

pub fn hold(name: &str, lesson: Lesson, saved: &mut Saved, printer: &mut Printer) -> Result<()> {
    let progress = Progress::default();
    let tutor = open(lesson, saved, &progress, printer).map_err(|e| super::in_file(name, e))?;
    let mut conversation =
        Conversation { tutor, progress, saver: Saver::default(), saved, printer };
    if io::stdin().is_terminal() {
        return conversation.converse();
    }
    _ = conversation.run(&script::decode("standard input".as_ref(), &source::read("-")?)?);
    Ok(())
}

fn open(
    lesson: Lesson,
    saved: &Saved,
    progress: &Progress,
    printer: &mut Printer,
) -> colfam_core::Result<Tutor> {
    let solved = saved.record.solved(lesson.listing());
    progress.start();
    let tutor = Tutor::start(lesson, solved, progress.watcher(), printer.terminal());
    progress.finish();
    let mut tutor = tutor?;
    printer.text(&tutor.opening());
    Ok(tutor)
}

impl Conversation<'_> {
    fn converse(&mut self) -> Result<()> {
        let mut editor = editor::open(&self.progress)?;
        loop {
            let (language, colour) =
                (self.tutor.database().language(), self.printer.terminal().colour);
            let names = self.tutor.database().names();
            editor.set_helper(Some(Assistant { language, names, colour }));
            _ = self.printer.flush();
            let flow = match editor.readline(&format!("{language}> ")) {
                Ok(typed) => self.hear(typed.trim())?,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => ControlFlow::Break(()),
                Err(why) => return Err(editor::unusable(why)),
            };
            if flow.is_break() {
                self.printer.forgive();
                return Ok(());
            }
        }
    }

    /// At a prompt, a bare letter predicts, and an empty line moves on.
    fn hear(&mut self, typed: &str) -> Result<ControlFlow<()>> {
        let standing = self.tutor.standing();
        let was_solved = standing.solved > standing.current;
        let flow = match typed {
            "" | ".next" if standing.ending.is_some() => return self.next_lesson(&standing),
            "" if was_solved => self.run(".next"),
            _ if standing.prediction.iter().any(|asked| asked.choice(typed).is_some()) => {
                self.run(&format!(".predict {typed}"))
            }
            _ => self.run(typed),
        };
        let standing = self.tutor.standing();
        if !was_solved && standing.solved > standing.current {
            let next = match (&standing.ending, following(&standing)) {
                (None, _) => "Press Enter for the next task.".to_string(),
                (_, Some(next)) => {
                    format!("Lesson done. Press Enter for: {}", next.listing().title)
                }
                (_, None) => "Lesson done. Press Enter to leave.".to_string(),
            };
            self.printer.text(&format!("\n{next}\n"));
        }
        Ok(flow)
    }

    fn next_lesson(&mut self, standing: &Standing) -> Result<ControlFlow<()>> {
        let Some(next) = following(standing) else { return Ok(ControlFlow::Break(())) };
        self.printer.text("\n");
        self.tutor = open(next, self.saved, &self.progress, self.printer)?;
        Ok(ControlFlow::Continue(()))
    }

    fn run(&mut self, text: &str) -> ControlFlow<()> {
        let mut script = Script::new(text);
        while let Some(statement) = script.next_statement(self.tutor.database().language()) {
            let started = Instant::now();
            self.progress.start();
            let mut exits = false;
            let remarks = self.tutor.execute(statement.text, |mut reply| {
                self.saver.save_files(&mut reply);
                let (seconds, line) = (started.elapsed().as_secs_f64(), statement.line);
                exits = reply.exit;
                self.progress.finish();
                self.printer.reply(&Answered { reply, seconds, line }, Style::TextWithCost, None);
            });
            self.progress.finish();

            let Standing { lesson, solved, .. } = self.tutor.standing();
            let is_further = solved > self.saved.record.solved(&lesson);
            if let Some(Err(failure)) = is_further.then(|| self.saved.note(&lesson.id, solved)) {
                self.printer.failure(&failure);
            }
            self.printer.text(&remarks);
            if exits || self.printer.is_closed() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

fn following(standing: &Standing) -> Option<Lesson> {
    let outline = course::outline();
    let next = outline.iter().skip_while(|lesson| lesson.id != standing.lesson.id).nth(1)?;
    course::lesson(&next.id).ok()
}
