//! Values and calls on their way between Rust and JavaScript.

use std::cell::RefCell;
use std::ops::ControlFlow;

use colfam_core::protocol::{Diagnostic, Progress, SavedFile};
use colfam_core::{Bytes, Error, Watcher};
use js_sys::{Array, Function, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

thread_local! {
    /// JavaScript values cannot be shared between threads, as the core's watcher must be.
    static WATCHER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// A watcher that asks whichever function was last given to [`watch_with`].
pub fn watcher() -> Watcher {
    Watcher::new(|Progress { task, done, total }| match is_wanted(&task, done, total) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    })
}

pub fn watch_with(function: Option<Function>) {
    WATCHER.set(function);
}

pub fn is_wanted(task: &str, done: u64, total: u64) -> bool {
    let ask = |watcher: &Function| {
        let progress = to_js(&Progress { task: task.to_string(), done, total }).ok()?;
        watcher.call1(&JsValue::NULL, &progress).ok()?.as_bool()
    };
    WATCHER.with_borrow(|watcher| watcher.as_ref().and_then(ask)) != Some(false)
}

/// An error with its hint.
pub fn thrown(error: Error) -> JsError {
    let Diagnostic { message, hint, .. } = error.diagnostic();
    JsError::new(&hint.into_iter().fold(message, |message, hint| format!("{message} {hint}")))
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        // Setting a field of a new, plain object cannot fail.
        _ = Reflect::set(&object, &JsValue::from(*name), value);
    }
    object.into()
}

pub fn saved_files(files: &[SavedFile]) -> Array {
    let convert = |SavedFile { name, bytes }: &SavedFile| {
        object(&[("name", name.into()), ("bytes", Uint8Array::from(&bytes[..]).into())])
    };
    files.iter().map(convert).collect()
}

pub fn to_bytes(array: JsValue) -> Bytes {
    array.unchecked_into::<Uint8Array>().to_vec().into()
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}
