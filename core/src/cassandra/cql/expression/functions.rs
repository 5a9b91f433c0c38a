//! The functions whose types are fixed: those of time, UUIDs, blobs and numbers.

use std::rc::Rc;

use super::Moment;
use crate::cassandra::types::{Duration, Number, SCALARS, Type, integer, time, uuid};
use crate::text::hex::hex;
use crate::{Error, Result};

type Function = dyn Fn(&[&[u8]], &mut Moment) -> Result<Vec<u8>>;

pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub function: Rc<Function>,
}

impl Signature {
    pub fn new(
        parameters: Vec<Type>,
        result: Type,
        function: impl Fn(&[&[u8]], &mut Moment) -> Result<Vec<u8>> + 'static,
    ) -> Signature {
        Signature { parameters, result, function: Rc::new(function) }
    }
}

/// By its name in lower case, without underscores.
pub fn named(name: &str) -> Vec<Signature> {
    use Type::{BigInt, Date, Time, TimeUuid, Timestamp};
    let now = |of: Type| {
        vec![Signature::new(vec![], of.clone(), move |_, moment| {
            Ok(from_timestamp(&of, moment.stamp.div_euclid(1000)))
        })]
    };
    let bound = |ticks: i64, rest: u64| {
        vec![Signature::new(vec![Timestamp], TimeUuid, move |values, _| {
            Ok(uuid::at(
                integer(values[0]).wrapping_mul(uuid::TICKS_PER_MILLISECOND).wrapping_add(ticks),
                rest,
            ))
        })]
    };
    let numeric = |change: fn(Number) -> Option<Number>| {
        let signature = |(_, of): (&str, Type)| {
            Signature::new(vec![of.clone()], of.clone(), move |values, _| {
                change(Number::read(&of, values[0]))
                    .and_then(|number| number.write(&of))
                    .ok_or_else(out_of_range)
            })
        };
        SCALARS.into_iter().filter(|(_, of)| of.is_number()).map(signature).collect()
    };
    match name {
        "now" | "currenttimeuuid" => vec![Signature::new(vec![], TimeUuid, |_, moment| {
            let ticks = moment.stamp.wrapping_mul(10).wrapping_add((moment.next_turn() - 1).into());
            Ok(uuid::timed(ticks, &mut moment.random))
        })],
        "uuid" => vec![Signature::new(vec![], Type::Uuid, |_, moment| {
            Ok(uuid::random(&mut moment.random))
        })],
        "currenttimestamp" => now(Timestamp),
        "currentdate" => now(Date),
        "currenttime" => now(Time),
        "mintimeuuid" => bound(0, 0x8080_8080_8080_8080),
        "maxtimeuuid" => bound(uuid::TICKS_PER_MILLISECOND - 1, 0x7f7f_7f7f_7f7f_7f7f),
        "todate" => [TimeUuid, Timestamp].map(|from| conversion(from, Date)).into(),
        "totimestamp" => [TimeUuid, Date].map(|from| conversion(from, Timestamp)).into(),
        "tounixtimestamp" => {
            [TimeUuid, Timestamp, Date].map(|from| conversion(from, BigInt)).into()
        }
        "floor" => [Timestamp, TimeUuid, Date, Time].into_iter().flat_map(floors).collect(),
        "abs" => numeric(|number| {
            Some(if number.double().is_sign_negative() { number.negated() } else { number })
        }),
        "round" => numeric(|number| number.rounded()),
        _ => blob_conversion(name).into_iter().collect(),
    }
}

pub fn out_of_range() -> Error {
    Error::refused(crate::Refusal::FunctionFailure, "The result is out of range for its type.")
}

/// The instant that a value of some kind of time stands for, in milliseconds.
pub fn to_timestamp(of: &Type, value: &[u8]) -> i64 {
    match of {
        Type::TimeUuid => uuid::timestamp(value),
        Type::Date => time::start_of(value),
        _ => integer(value),
    }
}

pub fn from_timestamp(of: &Type, timestamp: i64) -> Vec<u8> {
    match of {
        Type::Date => time::date_of(timestamp),
        Type::Time => (timestamp.rem_euclid(time::DAY) * 1_000_000).to_be_bytes().into(),
        _ => timestamp.to_be_bytes().into(),
    }
}

fn conversion(from: Type, to: Type) -> Signature {
    Signature::new(vec![from.clone()], to.clone(), move |values, _| {
        Ok(from_timestamp(&to, to_timestamp(&from, values[0])))
    })
}

/// Rounding down to a multiple of a duration, counted from 1970 or from a given start.
fn floors(of: Type) -> impl Iterator<Item = Signature> {
    let result = if of == Type::TimeUuid { Type::Timestamp } else { of.clone() };
    (2..=if of == Type::Time { 2 } else { 3 }).map(move |count| {
        let (of, to) = (of.clone(), result.clone());
        let parameters = [of.clone(), Type::Duration, to.clone()].into_iter().take(count).collect();
        Signature::new(parameters, to.clone(), move |values, _| {
            let (instant, step) =
                (to_timestamp(&of, values[0]), Duration::read(values[1]).unwrap_or_default());
            let start = values.get(2).map_or(0, |start| to_timestamp(&to, start));
            let problem = match step.0 {
                _ if step.0.iter().any(|&part| part < 0) => {
                    "Negative durations are not supported by the floor function"
                }
                [0, 0, step] if of == Type::Time => {
                    return Ok((instant - instant.checked_rem(step).unwrap_or(0))
                        .to_be_bytes()
                        .into());
                }
                _ if of == Type::Time => {
                    "For time values, the floor can only be computed for durations smaller that a \
                     day"
                }
                _ if start > instant => {
                    "The floor function starting time is greater than the provided time"
                }
                _ => {
                    return Ok(from_timestamp(
                        &to,
                        time::floor(instant, step, start).ok_or_else(out_of_range)?,
                    ));
                }
            };
            Err(Error::invalid(problem))
        })
    })
}

/// `textAsBlob` and `blobAsText` change no byte. Values are only bytes.
fn blob_conversion(name: &str) -> Option<Signature> {
    if let Some(of) =
        name.strip_suffix("asblob").and_then(Type::scalar).filter(|of| *of != Type::Blob)
    {
        return Some(Signature::new(vec![of], Type::Blob, |values, _| Ok(values[0].into())));
    }
    let (of, name) = (Type::scalar(name.strip_prefix("blobas")?)?, name.to_string());
    Some(Signature::new(vec![Type::Blob], of.clone(), move |values, _| match of.holds(values[0]) {
        true => Ok(values[0].into()),
        false => Err(Error::invalid(format!(
            "In call to function system.{name}, value 0x{} is not a valid binary representation \
             for type {of}",
            hex(values[0])
        ))),
    }))
}
