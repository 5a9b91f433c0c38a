//! Numbers, booleans and UUIDs as Java's `Bytes.toBytes` writes them: fixed-width and big-endian.
//!
//! Nothing in the bytes says which was written. But people store numbers of ordinary size, and
//! those of one type look absurd when read as the other: 1.5 is the long 4609434218613702656, and
//! 42 is the double 2.08e-322.

use super::ValueType::{self, *};

/// The types that bytes of this width could be.
pub fn readings(width: usize) -> &'static [ValueType] {
    match width {
        1 => &[Boolean],
        2 => &[JavaShort],
        4 => &[JavaInt, JavaFloat],
        8 => &[JavaLong, JavaDouble],
        16 => &[JavaUuid],
        _ => &[],
    }
}

/// The likeliest type of values that are all this wide, if any is likely. Hashes have none.
pub fn likeliest(width: usize, values: &[&[u8]]) -> Option<ValueType> {
    let nearly_all = |test: &dyn Fn(&[u8]) -> bool| {
        20 * values.iter().filter(|value| test(value)).count() >= 19 * values.len()
    };
    let is_zero = |value: &&[u8]| value.iter().all(|&byte| byte == 0);
    let are_fractions = |read: fn(&[u8]) -> Option<f64>| {
        !values.iter().all(is_zero) && nearly_all(&|value| read(value).is_some_and(is_ordinary))
    };
    // Counts and times share their top bits, and hashes do not.
    let are_integers = || {
        let mut tops: Vec<i8> = values.iter().map(|value| value[0] as i8).collect();
        tops.sort_unstable();
        let middle = tops[tops.len() / 2];
        let is_near = |top: i8, other: i8| top.abs_diff(other) < 24;
        let highest = tops[tops.len() - 1];
        // Zero often stands for "not yet" among times.
        nearly_all(&|value| matches!(value[0], 0 | 0xff) || is_near(value[0] as i8, middle))
            || tops.iter().all(|&top| top == 0 || is_near(top, highest))
    };
    match width {
        _ if values.is_empty() => None,
        1 if values.iter().all(|value| boolean(value).is_some()) => Some(Boolean),
        2 => Some(JavaShort),
        4 if are_fractions(|bytes| float(bytes).filter(|number| number.abs() < 1e9)) => {
            Some(JavaFloat)
        }
        4 if are_integers() => Some(JavaInt),
        8 if are_fractions(double) => Some(JavaDouble),
        8 if are_integers() => Some(JavaLong),
        // A UUID has a version, and two bits that are always the same.
        16 if nearly_all(&|id| (1..=8).contains(&(id[6] >> 4)) && id[8] >> 6 == 2) => {
            Some(JavaUuid)
        }
        _ => None,
    }
}

pub fn boolean(bytes: &[u8]) -> Option<bool> {
    match bytes {
        [0] => Some(false),
        [1 | 0xff] => Some(true),
        _ => None,
    }
}

/// The shell writes text into the same columns. Eight printable bytes are far more likely that
/// than a number above two quintillion.
#[inline]
pub fn long(bytes: &[u8]) -> Option<i64> {
    bytes.try_into().ok().filter(|_| !is_printable(bytes)).map(i64::from_be_bytes)
}

/// NaN does not fit, since SQL would make it NULL.
#[inline]
pub fn double(bytes: &[u8]) -> Option<f64> {
    let number = f64::from_be_bytes(bytes.try_into().ok()?);
    (!number.is_nan() && (is_ordinary(number) || !is_printable(bytes))).then_some(number)
}

/// The double that prints as the float does: 0.1, and not 0.10000000149011612.
pub fn float(bytes: &[u8]) -> Option<f64> {
    let number = f32::from_be_bytes(bytes.try_into().ok()?);
    format!("{number:e}").parse().ok().filter(|_| !number.is_nan())
}

fn is_ordinary(number: f64) -> bool {
    number == 0.0 || (1e-9..1e16).contains(&number.abs())
}

fn is_printable(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| (b' '..=b'~').contains(byte))
}
