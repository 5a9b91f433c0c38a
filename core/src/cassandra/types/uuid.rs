//! UUIDs. One of version 1 holds a time, in tenths of a microsecond since 1582, low bits first.

use super::integer;

/// From 1582-10-15 to 1970.
const TICKS_BEFORE_1970: i64 = 0x01b2_1dd2_1381_4000;
pub const TICKS_PER_MILLISECOND: i64 = 10_000;

pub fn version(uuid: &[u8]) -> u8 {
    uuid.get(6).map_or(0, |byte| byte >> 4)
}

pub fn random(random: &mut fastrand::Rng) -> Vec<u8> {
    let high = random.u64(..) & !0xf000 | 0x4000;
    [high, random.u64(..) >> 2 | 1 << 63].map(u64::to_be_bytes).concat()
}

/// A UUID of version 1, from its ticks since 1970 and its last eight bytes.
pub fn at(ticks: i64, rest: u64) -> Vec<u8> {
    let time = ticks.wrapping_add(TICKS_BEFORE_1970) as u64;
    [scatter(time & !(0xf << 60) | 1 << 60), rest].map(u64::to_be_bytes).concat()
}

/// A new time UUID. Chance stands in for the address of its machine, after the variant's two bits.
pub fn timed(ticks: i64, random: &mut fastrand::Rng) -> Vec<u8> {
    at(ticks, random.u64(..) >> 2 | 1 << 63)
}

/// The time in a UUID of version 1, in milliseconds since 1970.
pub fn timestamp(uuid: &[u8]) -> i64 {
    let time = gather(integer(uuid.get(..8).unwrap_or_default()) as u64) & !(0xf << 60);
    (time as i64 - TICKS_BEFORE_1970).div_euclid(TICKS_PER_MILLISECOND)
}

/// The version, and then the time with its high bits first.
fn gather(high: u64) -> u64 {
    high << 48 | (high << 16 & 0xffff << 32) | high >> 32
}

fn scatter(time: u64) -> u64 {
    time << 32 | (time >> 16 & 0xffff << 16) | time >> 48
}

/// UUIDs sort by version, and those of version 1 by time. A timeuuid's last bytes are signed.
pub(super) fn make_sortable(uuid: &mut [u8], is_timeuuid: bool) {
    rearrange(uuid, is_timeuuid, |high| match high >> 12 & 0xf {
        1 => gather(high),
        version => version << 60 | high >> 16 << 12 | high & 0xfff,
    });
}

pub(super) fn undo_sortable(key: &mut [u8], is_timeuuid: bool) {
    rearrange(key, is_timeuuid, |high| match high >> 60 {
        1 => scatter(high),
        version => high >> 12 << 16 | version << 12 | high & 0xfff,
    });
}

fn rearrange(bytes: &mut [u8], flips_signs: bool, change: impl Fn(u64) -> u64) {
    let Some((high, low)) = bytes.split_first_chunk_mut() else { return };
    *high = change(u64::from_be_bytes(*high)).to_be_bytes();
    low.iter_mut().filter(|_| flips_signs).for_each(|byte| *byte ^= 0x80);
}
