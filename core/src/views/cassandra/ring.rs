//! The ring view.

use colfam_protocol::format::{count, series, span};
use colfam_protocol::picture::{Fate, KeyPicture, NodePicture, RingPicture};

use super::messages::{message, sides};
use super::{guarantee, merkle, replicas, wide};
use crate::cassandra::Ring;
use crate::cassandra::level::{Access, Level, Levels};
use crate::cassandra::ring::Node;
use crate::cassandra::schema::Table;
use crate::cassandra::token::{self, Token};
use crate::model::Timestamp;
use crate::storage::last_write;
use crate::text::shorten;
use crate::{Result, Watcher};

const MESSAGES_SHOWN: usize = 24;

/// What the picture needs that the ring does not know.
pub struct Circumstances {
    pub key: Option<Vec<u8>>,
    pub level: Level,
    pub next_levels: Levels,
    pub waiting: Vec<String>,
    pub now: Timestamp,
}

pub fn ring(
    ring: &Ring,
    table: Option<&Table>,
    circumstances: Circumstances,
    watcher: &Watcher,
) -> Result<RingPicture> {
    let Circumstances { key, level, next_levels, waiting, now } = circumstances;
    let network = &ring.network;
    let in_flight = network
        .in_flight()
        .take(MESSAGES_SHOWN)
        .map(|it| message(&network.note(it, Fate::OnItsWay)));
    let skipped = network.notes.len().saturating_sub(MESSAGES_SHOWN);
    let mut picture = RingPicture {
        table: table.map(Table::full_name),
        nodes: ring.nodes.iter().map(|it| node(ring, it, table)).collect(),
        sides: sides(ring),
        is_paused: network.is_paused,
        messages: network.notes.iter().skip(skipped).map(message).chain(in_flight).collect(),
        earlier_messages: network.earlier_notes + skipped as u64,
        waiting,
        ..RingPicture::default()
    };
    if let Some(table) = table {
        let last_used =
            ring.focus.key.clone().filter(|(id, _)| *id == table.id).map(|(_, key)| key);
        let first = wide::keys_from(&mut ring.reader(table), &[], 1)?.pop();
        let (key, now) = (key.or(last_used).or(first), last_write::seconds(now));
        let level = |access| {
            next_levels
                .of(access)
                .or(ring.stored_level(table, key.as_deref(), access).map(|it| it.0))
                .unwrap_or(level)
        };
        let (levels, token) = (
            [Access::Read, Access::Write].map(level),
            key.as_deref().map_or(0, |key| token::split(key).0),
        );
        picture.levels = levels.map(|level| level.name().to_string());
        picture.guarantee = guarantee::sentence(ring, table, token, levels);
        picture.trees = merkle::trees(ring, table, token, now, watcher)?;
        picture.key = key.map(|key| replicas::of_key(ring, table, &key, now)).transpose()?;
    }
    picture.headline = headline(ring, &picture);
    Ok(picture)
}

/// How far round the ring a token is, clockwise from the least.
pub fn turn(token: Token) -> f64 {
    token.abs_diff(Token::MIN) as f64 / u64::MAX as f64
}

/// `node 1`, or `nodes 1, 2 and 3`.
fn nodes_in_words(nodes: &[u8]) -> String {
    match nodes {
        [] => "no node".to_string(),
        [only] => format!("node {only}"),
        _ => format!("nodes {}", series(nodes)),
    }
}

fn node(ring: &Ring, node: &Node, table: Option<&Table>) -> NodePicture {
    let coordinator = ring.coordinator().ok();
    let skew = node.skew.unsigned_abs();
    let amount = if skew < 1000 { format!("{skew}ms") } else { span(skew / 1000) };
    let clock = (skew > 0)
        .then(|| format!("clock {amount} {}", if node.skew > 0 { "ahead" } else { "behind" }));
    let hints =
        node.hints().map(|(to, cells)| format!("hints of {} for node {to}", count(cells, "cell")));
    NodePicture {
        number: node.number,
        token: node.token.to_string(),
        turn: turn(node.token),
        datacenter: (ring.datacenters().len() > 1).then(|| node.datacenter.clone()),
        is_up: node.is_up(),
        is_coordinator: coordinator == Some(node.number),
        is_seen: coordinator.is_some_and(|it| ring.seen_from(it).has(node.number)),
        cells: table
            .and_then(|table| node.replicas.get(&table.id))
            .map_or(0, |it| it.data.cell_count()),
        remarks: clock
            .into_iter()
            .chain(hints)
            .chain((!node.keeps_hints).then(|| "keeps no hints".to_string()))
            .collect(),
    }
}

fn headline(ring: &Ring, picture: &RingPicture) -> String {
    let up = picture.nodes.iter().filter(|node| node.is_up).count() as u64;
    let nodes = format!(
        "{up} of {} {} up",
        count(picture.nodes.len() as u64, "node"),
        if up == 1 { "is" } else { "are" }
    );
    let in_flight = ring.network.in_flight().count() as u64;
    match &picture.key {
        _ if in_flight > 0 => {
            let waiting = count(picture.waiting.len() as u64, "statement");
            format!(
                "The network is paused, with {} on the way and {waiting} waiting.",
                count(in_flight, "message")
            )
        }
        Some(KeyPicture { text, replicas, cells, .. }) => {
            let is_stale =
                |&(place, _): &(usize, &u8)| cells.iter().any(|(_, held)| held[place].is_stale);
            let stale: Vec<u8> =
                replicas.iter().enumerate().filter(is_stale).map(|(_, &node)| node).collect();
            let state = match (stale.len(), cells.len(), replicas.len()) {
                (_, 0, _) => ", where it has no cells yet".to_string(),
                (_, _, ..=1) => String::new(),
                (0, ..) => ", which agree".to_string(),
                (count, ..) => format!(
                    ", and {} {} stale",
                    nodes_in_words(&stale),
                    if count == 1 { "is" } else { "are" }
                ),
            };
            format!(
                "{nodes}. Key {} belongs on {}{state}.",
                shorten(text, 40),
                nodes_in_words(replicas)
            )
        }
        None if picture.table.is_some() => format!("{nodes}, and the table has no rows yet."),
        None => format!("{nodes}, with no tables yet."),
    }
}
