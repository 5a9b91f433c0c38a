//! SQL functions that SQLite's own builds lack, or would answer differently on different machines.

use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};

use super::Query;

const MAX_RANDOM_BLOB: i64 = 1024 * 1024;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 20] = [
    ("acos", libm::acos),
    ("acosh", libm::acosh),
    ("asin", libm::asin),
    ("asinh", libm::asinh),
    ("atan", libm::atan),
    ("atanh", libm::atanh),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("degrees", f64::to_degrees),
    ("exp", libm::exp),
    ("ln", |x| libm::log(positive(x))),
    ("log", |x| libm::log10(positive(x))),
    ("log10", |x| libm::log10(positive(x))),
    ("log2", |x| libm::log2(positive(x))),
    ("radians", f64::to_radians),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("sqrt", libm::sqrt),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];

/// These leave an integer as it is.
const ROUNDING: [(&str, Unary); 4] =
    [("ceil", libm::ceil), ("ceiling", libm::ceil), ("floor", libm::floor), ("trunc", libm::trunc)];

const BINARY: [(&str, Binary); 5] = [
    ("atan2", libm::atan2),
    ("log", |base, x| libm::log(positive(x)) / positive(libm::log(base))),
    ("mod", libm::fmod),
    ("pow", libm::pow),
    ("power", libm::pow),
];

/// Each query has a new connection, so those that it cannot call are left out.
pub fn register(connection: &Connection, query: &Query) -> rusqlite::Result<()> {
    let pure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, function) in UNARY.into_iter().filter(|(name, _)| query.contains(name)) {
        connection
            .create_scalar_function(name, 1, pure, move |call| Ok(number(call, 0).map(function)))?;
    }
    for (name, function) in ROUNDING.into_iter().filter(|(name, _)| query.contains(name)) {
        connection.create_scalar_function(name, 1, pure, move |call| match call.get_raw(0) {
            ValueRef::Integer(whole) => Ok(Value::Integer(whole)),
            _ => Ok(number(call, 0).map(function).into()),
        })?;
    }
    for (name, function) in BINARY.into_iter().filter(|(name, _)| query.contains(name)) {
        let apply = move |call: &mut Context<'_>| {
            Ok(number(call, 0).zip(number(call, 1)).map(|(a, b)| function(a, b)))
        };
        connection.create_scalar_function(name, 2, pure, apply)?;
    }
    connection.create_scalar_function("pi", 0, pure, |_| Ok(std::f64::consts::PI))?;

    let shared = Arc::new(Mutex::new(Rng::with_seed(query.seed)));
    let draw = move || shared.lock().unwrap_or_else(PoisonError::into_inner).i64(..);
    let draw_again = draw.clone();
    connection
        .create_scalar_function("random", 0, FunctionFlags::SQLITE_UTF8, move |_| Ok(draw()))?;
    connection.create_scalar_function("randomblob", 1, FunctionFlags::SQLITE_UTF8, move |call| {
        match number(call, 0).unwrap_or(1.0) as i64 {
            length @ ..=MAX_RANDOM_BLOB => {
                Ok((0..length.max(1)).map(|_| draw_again() as u8).collect::<Vec<u8>>())
            }
            _ => Err(rusqlite::Error::UserFunctionError("randomblob makes at most 1 MiB".into())),
        }
    })
}

/// SQLite turns NaN into NULL, which is its answer outside a function's domain.
fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { f64::NAN }
}

fn number(call: &Context<'_>, index: usize) -> Option<f64> {
    match call.get_raw(index) {
        ValueRef::Integer(whole) => Some(whole as f64),
        ValueRef::Real(real) => Some(real),
        ValueRef::Text(text) => {
            str::from_utf8(text).ok()?.trim().parse().ok().filter(|n: &f64| n.is_finite())
        }
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}
