//! colfam's engine for JavaScript. It is the core's host for time and randomness; storing the
//! effects is left to the caller.

mod bridge;
mod places;
mod typed;

use colfam_core::course::Tutor;
use colfam_core::protocol::syntax::Script;
use colfam_core::protocol::{Reply, SavedFile, Transcript};
use colfam_core::{Database, Effect, History};
use js_sys::{Array, Date, Function, Map, Math, Uint8Array};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use self::bridge::{object, saved_files, thrown, to_bytes, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Effect =
  | { kind: "write" | "append"; file: string; bytes: Uint8Array }
  | { kind: "remove"; file: string };
export interface SavedFile { name: string; bytes: Uint8Array<ArrayBuffer> }
export interface Progress { task: string; done: number; total: number }
/** Hears of long work, and returns false to cancel it. */
export type Watcher = (progress: Progress) => boolean;
"#;

/// A database.
#[wasm_bindgen]
pub struct Engine {
    database: Database,
    /// In a lesson, it is the tutor's database that counts.
    tutor: Option<Tutor>,
    /// How far the clock is behind the real one. A shared history carries on from its own time.
    lag: i64,
    /// The files that the last script made.
    made: Vec<SavedFile>,
}

#[wasm_bindgen]
impl Engine {
    /// An empty database that lives only in memory, until it is opened from stored files.
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default, reason = "JavaScript has no use for Default")]
    pub fn new() -> Engine {
        let mut database = Database::new();
        database.set_seed(Math::random().to_bits());
        database.watch(bridge::watcher());
        Engine { database, tutor: None, lag: 0, made: Vec::new() }
    }

    /// Goes back to what is stored. With no files, it starts a database that has effects.
    pub fn open(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map,
        history: Option<Vec<u8>>,
    ) -> Result<(), JsError> {
        let mut contents = Vec::new();
        files.for_each(&mut |bytes, name| {
            contents.push((name.as_string().unwrap_or_default(), to_bytes(bytes)))
        });
        self.database.reopen(contents)?;
        // Without its history the data is still whole, and is shared as files.
        if let Some(Ok(history)) = history.map(|file| History::from_file(file.into())) {
            self.database.resume_history(history);
        }
        Ok(())
    }

    /// Stops making effects.
    pub fn detach(&mut self) {
        self.database.detach();
    }

    /// Runs statements, starting in `language`. Store the effects before showing the transcript.
    pub fn run(
        &mut self,
        script: &str,
        language: &str,
        #[wasm_bindgen(unchecked_param_type = "(name: string) => Uint8Array | undefined")]
        read_file: &Function,
        #[wasm_bindgen(unchecked_param_type = "Watcher")] watcher: Function,
    ) -> Result<JsValue, JsError> {
        bridge::watch_with(Some(watcher));
        self.set_language(language)?;
        let (total, mut script) = (script.len() as u64, Script::new(script));
        let (mut transcript, mut made) = (Transcript::default(), Vec::new());
        while let Some(statement) = script.next_statement(self.database().language()) {
            let started = Date::now();
            let mut heard = |mut reply: Reply| {
                made.append(&mut reply.saves);
                transcript.push(reply, (Date::now() - started) / 1000.0)
            };
            match &mut self.tutor {
                Some(tutor) => drop(tutor.execute(statement.text, heard)),
                None => heard(self.execute_one(statement.text, read_file)),
            }
            if !bridge::is_wanted("Running statements", script.position() as u64, total) {
                break;
            }
        }
        self.made = made;
        self.finish(transcript)
    }

    /// Everything that the page shows around a view.
    pub fn scene(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "unknown")] view: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Watcher")] watcher: Function,
    ) -> Result<JsValue, JsError> {
        bridge::watch_with(Some(watcher));
        to_js(&self.database().shown().scene(&from_value(view)?))
    }

    /// The timeline, and where the learner stands if this is a lesson.
    pub fn status(&mut self) -> Result<JsValue, JsError> {
        to_js(&(self.database().timeline(), self.tutor.as_ref().map(Tutor::standing)))
    }

    /// The changes to files that the calls so far have made, in order.
    #[wasm_bindgen(js_name = takeEffects, unchecked_return_type = "Effect[]")]
    pub fn take_effects(&mut self) -> Array {
        let convert = |effect: &Effect| {
            let (kind, file, bytes) = match effect {
                Effect::Write { file, bytes } => ("write", file, Some(&bytes[..])),
                Effect::Append { file, bytes } => ("append", file, Some(&bytes[..])),
                Effect::Remove { file } => ("remove", file, None),
            };
            let bytes = bytes.map(Uint8Array::from).into();
            object(&[("kind", kind.into()), ("file", file.into()), ("bytes", bytes)])
        };
        self.database.take_effects().iter().map(convert).collect()
    }

    /// What to store with the effects, and give back to `open`.
    #[wasm_bindgen(js_name = historyToStore)]
    pub fn history_to_store(&mut self) -> Option<Vec<u8>> {
        self.database.history_to_store()
    }

    /// The files that the last `run` made, if they have not been taken yet.
    #[wasm_bindgen(js_name = takeFiles, unchecked_return_type = "SavedFile[]")]
    pub fn take_files(&mut self) -> Array {
        saved_files(&std::mem::take(&mut self.made))
    }

    /// The file to share when a link will not do.
    #[wasm_bindgen(js_name = historyFile, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn history_file(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "unknown")] view_kind: JsValue,
    ) -> Result<Vec<u8>, JsError> {
        bridge::watch_with(None);
        Ok(self.database().history(from_value(view_kind)?).to_file())
    }
}

impl Engine {
    /// The database, with its clock set. A tutor keeps a clock of its own.
    fn database(&mut self) -> &mut Database {
        self.database.set_time(Date::now() as i64 - self.lag);
        self.tutor.as_mut().map_or(&mut self.database, Tutor::database)
    }

    fn set_language(&mut self, name: &str) -> Result<(), JsError> {
        let language = name.parse().map_err(|why: String| JsError::new(&why))?;
        self.database().set_language(language);
        Ok(())
    }

    fn execute_one(&mut self, statement: &str, read_file: &Function) -> Reply {
        let mut files = |name: &str| match read_file.call1(&JsValue::NULL, &name.into()) {
            Ok(bytes) if bytes.is_undefined() => {
                Err("no such file has been chosen or dropped".to_string())
            }
            Ok(bytes) => Ok(to_bytes(bytes)),
            Err(_) => Err("it has changed or gone since it was chosen".to_string()),
        };
        self.database().execute_with(statement, &mut files)
    }

    fn finish(&mut self, transcript: Transcript) -> Result<JsValue, JsError> {
        to_js(&Transcript { language: self.database().language(), ..transcript })
    }

    fn replay(&mut self, history: colfam_core::Result<History>) -> Result<JsValue, JsError> {
        let (history, mut transcript) = (history.map_err(thrown)?, Transcript::default());
        let mut started = Date::now();
        let heard = |reply| {
            let took = Date::now() - std::mem::replace(&mut started, Date::now());
            transcript.push(reply, took / 1000.0)
        };
        self.database.replay(&history, heard).map_err(thrown)?;
        self.lag = history.end().map_or(0, |end| Date::now() as i64 - end);
        self.finish(transcript)
    }
}
