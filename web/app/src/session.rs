//! One database as the page sees it, and how each event changes it.
//!
//! The worker does one thing at a time: run some statements, or draw the current view. Statements
//! come first, and the view is drawn again whenever there are none left to run.

use std::collections::VecDeque;
use std::rc::Rc;

use colfam_protocol::course::Standing;
use colfam_protocol::picture::{Scene, View, ViewKind};
use colfam_protocol::syntax::quote_argument;
use colfam_protocol::{Entry, Language, Progress, Share, Timeline, Transcript, format};
use js_sys::Function;
use yew::Callback;

use crate::messages::{Place, Request, Response, Saving};
use crate::share::HISTORY_EXTENSION;
use crate::worker::{Token, Worker};
use crate::{browser, intake, memory};

const FIRST_STATEMENT: &str = ".load sample:census:20000";
const LESSON_GREETING: &str =
    "Type your answers below. This lesson has a database of its own: .setup shows how it was made.";
const LINES_KEPT: usize = 300;

pub enum Action {
    Run(Script),
    Load(web_sys::File),
    /// Changes the view as a link does, with no statement.
    Show(ViewKind),
    Download,
    CloseShare,
    ReadLesson(web_sys::File),
    ReadProgress(web_sys::File),
    Cancel,
    StopSaving,
    Erase,
    Heard(Response),
}

/// Statements to run, and the language that they need, if they need one.
#[derive(Clone, PartialEq)]
pub struct Script {
    pub text: String,
    pub language: Option<Language>,
}

/// Something in the console's log.
#[derive(PartialEq)]
pub enum Line {
    Reply(Box<Entry>),
    Remark(String),
    Trouble(String),
}

enum Work {
    Opening {
        _token: Token,
    },
    /// The token is gone once the work has been cancelled.
    Running(Option<Token>),
    Drawing(Option<Token>),
}

pub struct Session {
    pub place: Place,
    /// Why the place could not be opened, if it could not.
    pub refusal: Option<String>,
    pub timeline: Timeline,
    pub standing: Option<Rc<Standing>>,
    /// What `.share` found, until the user has dealt with it.
    pub share: Option<Share>,
    pub scene: Option<Rc<Scene>>,
    pub view: View,
    pub language: Language,
    /// Each with a number that is never reused.
    pub log: Rc<Vec<(u64, Rc<Line>)>>,
    pub progress: Option<Progress>,
    pub saving: Option<Saving>,
    /// Why the last statements were taken back, if they were.
    pub undone: Option<String>,
    spawn: Function,
    on_response: Callback<Response>,
    worker: Option<Worker>,
    work: Option<Work>,
    queue: VecDeque<Script>,
    is_stale: bool,
    /// Whether to run the table's first example, so that there is a result to look at.
    wants_example: bool,
}

impl From<String> for Script {
    fn from(text: String) -> Script {
        Script { text, language: None }
    }
}

impl Session {
    pub fn new(place: Place, spawn: Function, on_response: Callback<Response>) -> Session {
        let mut session = Session {
            wants_example: place == Place::Playground(()),
            place,
            refusal: None,
            timeline: Timeline::default(),
            standing: None,
            share: None,
            scene: None,
            view: View::default(),
            language: Language::default(),
            log: Rc::default(),
            progress: None,
            saving: None,
            undone: None,
            spawn,
            on_response,
            worker: None,
            work: None,
            queue: VecDeque::new(),
            is_stale: true,
        };
        session.start_worker();
        session
    }

    pub fn showing(self, view: View) -> Session {
        Session { view, ..self }
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.work, Some(Work::Opening { .. }))
    }

    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    pub fn update(&mut self, action: Action) {
        match action {
            Action::Run(script) => self.enqueue(script),
            Action::Load(file) => {
                let load = format!(".load {}{}", quote_argument(&file.name()), intake::options());
                self.send(&Request::Offer(file));
                self.enqueue(load.into());
            }
            Action::Show(kind) if kind == self.view.kind => {}
            Action::Show(kind) => {
                self.view = View { kind, table: self.view.table.take(), ..View::default() };
                self.is_stale = true;
            }
            Action::Download => self.send(&Request::Pack(self.view.kind)),
            Action::CloseShare => self.share = None,
            Action::ReadLesson(file) => self.send(&Request::ReadLesson(file)),
            Action::ReadProgress(file) => self.send(&Request::ReadProgress(file)),
            Action::Cancel if self.is_opening() && !self.is_stored() => {
                self.give_up("You stopped it from opening. Reload the page to try again.".into())
            }
            Action::Cancel => {
                if let Some(Work::Running(token) | Work::Drawing(token)) = &mut self.work {
                    *token = None;
                }
                self.queue.clear();
            }
            Action::StopSaving => self.send(&Request::StopSaving(())),
            Action::Erase if self.work.is_none() => {
                self.send(&Request::Erase(()));
                (self.work, self.wants_example) =
                    (Some(Work::Opening { _token: Token::new() }), true);
            }
            Action::Erase => {}
            Action::Heard(response) => self.hear(response),
        }
        if self.work.is_none() && self.worker.is_some() {
            self.progress = None;
            self.start_next();
        }
    }

    fn is_stored(&self) -> bool {
        self.place == Place::Playground(())
    }

    fn give_up(&mut self, reason: String) {
        (self.worker, self.work, self.refusal) = (None, None, Some(reason));
    }

    fn enqueue(&mut self, script: Script) {
        // The picture being drawn is about to be out of date.
        if let Some(Work::Drawing(token)) = &mut self.work {
            (*token, self.is_stale) = (None, true);
        }
        self.queue.push_back(script);
    }

    fn start_next(&mut self) {
        if let Some(Script { text, language }) = self.queue.pop_front() {
            let switch = language
                .filter(|&needed| needed != self.language)
                .map(|needed| format!(".lang {needed}\n"));
            let token = Token::new();
            self.send(&Request::Run {
                script: switch.unwrap_or_default() + &text,
                language: self.language,
                token: token.url(),
            });
            (self.work, self.is_stale) = (Some(Work::Running(Some(token))), true);
        } else if std::mem::take(&mut self.is_stale) && self.place != Place::Outline(()) {
            // To find an example, the cheapest view will do.
            let kind = if self.wants_example { ViewKind::Table } else { self.view.kind };
            let token = Token::new();
            self.send(&Request::Draw {
                view: View { kind, ..self.view.clone() },
                token: token.url(),
            });
            self.work = Some(Work::Drawing(Some(token)));
        }
    }

    fn hear(&mut self, response: Response) {
        match response {
            Response::Progress(progress) => return self.progress = Some(progress),
            Response::Saving(saving) => return (self.saving, self.undone) = (Some(saving), None),
            Response::ChangedElsewhere(()) => return self.is_stale = true,
            Response::Crashed { reason } => return self.recover(&reason),
            Response::Refused { reason } => return self.give_up(reason),
            Response::Status(status) => return self.note_status(status.0, status.1),
            Response::Packed(file) => {
                browser::download(&format!("playground{HISTORY_EXTENSION}"), &file);
                return;
            }
            Response::Exported(file) => {
                browser::download(&file.name(), &file);
                return;
            }
            Response::Course(_) => return,
            Response::Opened { is_new: true } if self.is_stored() => {
                self.queue.push_front(FIRST_STATEMENT.to_string().into())
            }
            Response::Opened { .. } => self.is_stale = true,
            Response::Ran(transcript) => self.record(transcript),
            Response::Undone { reason } => {
                self.say(Line::Trouble(format!("Not saved, and so undone. {reason}")));
                self.undone = Some(reason);
            }
            Response::Drew(scene) => self.show(*scene),
        }
        self.work = None;
    }

    fn note_status(&mut self, timeline: Timeline, standing: Option<Standing>) {
        if let (Some(standing), Place::Lesson { solved, .. }) = (&standing, &mut self.place) {
            // If the worker dies, this is where the next one starts.
            *solved = standing.current;
            if self.standing.is_none() {
                self.view = standing.view.clone();
                self.say(Line::Remark(LESSON_GREETING.to_string()));
            }
        }
        (self.timeline, self.standing) = (timeline, standing.map(Rc::new));
    }

    fn record(&mut self, Transcript { entries, omitted, omitted_failures, language }: Transcript) {
        (self.undone, self.language) = (None, language);
        if omitted + omitted_failures > 0 {
            let left_out = format::count(omitted + omitted_failures, "statement");
            self.say(Line::Remark(format!(
                "{left_out} ran and are not shown; {omitted_failures} of those failed."
            )));
        }
        for entry in entries {
            if let Some(view) = &entry.reply.view {
                self.view = view.clone();
            }

            self.share = entry.reply.share.clone().filter(|_| !self.is_opening());
            self.wants_example |= self.is_stored()
                && entry.reply.ok()
                && entry.reply.statement.starts_with(".load")
                && self.view.kind == ViewKind::Locality;
            self.say(Line::Reply(Box::new(entry)));
        }
        if matches!(self.work, Some(Work::Running(None))) {
            self.say(Line::Remark("Cancelled. Statements that had finished are kept.".to_string()));
        }
    }

    fn show(&mut self, scene: Scene) {
        if !self.queue.is_empty() {
            // The user has moved on, and does not need an example.
            self.wants_example = false;
        } else if std::mem::take(&mut self.wants_example) {
            let example = scene
                .examples
                .first()
                .map(|e| Script { text: e.statement.clone(), language: Some(e.language) });
            self.queue.extend(example);
            self.is_stale = true;
        } else if !self.is_stale || scene.view.kind == self.view.kind {
            self.view = scene.view.clone();
            if self.is_stored() {
                memory::keep_view(&self.view);
            }
            self.scene = Some(Rc::new(scene));
        }
    }

    /// Everything acknowledged is stored, so a new worker can carry on where the old one died.
    fn recover(&mut self, reason: &str) {
        let was_opening = self.is_opening();
        let was_drawing = matches!(self.work, Some(Work::Drawing(_)));
        (self.worker, self.work, self.progress) = (None, None, None);
        self.queue.clear();
        if was_opening || was_drawing && self.view.kind == ViewKind::Table {
            let trouble = format!("The engine cannot start: {reason}. Try reloading the page.");
            self.say(Line::Trouble(trouble.clone()));
            return self.give_up(trouble);
        }
        let restarts_from = match (&self.place, &self.saving) {
            (Place::Lesson { .. }, _) => "the beginning of this task",
            (Place::Link(_) | Place::History(_), _) => "what was shared",
            (_, Some(Saving::On(()))) => "what was stored",
            _ => "nothing, as nothing was stored",
        };
        self.say(Line::Trouble(format!(
            "The engine stopped ({reason}), perhaps for lack of memory. It starts again from \
             {restarts_from}."
        )));
        self.view.kind = ViewKind::Table;
        self.start_worker();
    }

    fn start_worker(&mut self) {
        self.worker = Worker::spawn(&self.spawn, self.on_response.clone());
        let token = Token::new();
        self.send(&Request::Open { place: self.place.clone(), token: token.url() });
        self.work = Some(Work::Opening { _token: token });
    }

    fn send(&self, request: &Request) {
        self.worker.iter().for_each(|worker| worker.send(request));
    }

    fn say(&mut self, line: Line) {
        let log = Rc::make_mut(&mut self.log);
        log.push((log.last().map_or(0, |(number, _)| number + 1), Rc::new(line)));
        log.drain(..log.len().saturating_sub(LINES_KEPT));
    }
}
