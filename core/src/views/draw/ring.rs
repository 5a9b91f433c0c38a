//! The ring as a line, with one key's replicas, the messages and the Merkle trees.

use colfam_protocol::format::count;
use colfam_protocol::picture::{
    Fate, HeldCell, KeyPicture, MerklePicture, NodePicture, RingPicture,
};

use super::Canvas;
use super::columns::Columns;
use crate::text::{Align, Grid, Terminal, shorten};

pub fn draw(picture: &RingPicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    if !picture.guarantee.is_empty() {
        canvas.prose("", &picture.guarantee);
    }
    picture.sides.iter().for_each(|sides| canvas.line(&format!("The network is cut: {sides}.")));
    canvas.line("");
    line(picture, canvas);
    let mut lines = Columns::new("llrrl").heading(["node", "state", "owns up to token", "stores"]);
    for NodePicture { number, token, datacenter, cells, remarks, .. } in &picture.nodes {
        let name =
            datacenter.iter().fold(number.to_string(), |name, place| format!("{name} in {place}"));
        let state = picture.nodes[usize::from(*number) - 1].state().to_string();
        lines.row([name, state, token.clone(), count(*cells, "cell")], &remarks.join("; "));
    }
    lines.draw(2, canvas);
    picture.key.iter().for_each(|key| replicas(key, canvas));
    messages(picture, canvas);
    picture.trees.iter().for_each(|trees| merkle(trees, canvas));
}

/// The ring, cut open at its least token.
fn line(picture: &RingPicture, canvas: &mut Canvas) {
    let width = canvas.terminal.drawing_width().min(76) - 8;
    let place = |turn: f64| (turn * width as f64) as usize;
    let mut marks = vec!['─'; width + 4];
    for node in &picture.nodes {
        let label = if node.is_up {
            format!("({})", node.number)
        } else {
            format!("✕{}✕", node.number)
        };
        marks[place(node.turn)..]
            .iter_mut()
            .zip(label.chars())
            .for_each(|(mark, letter)| *mark = letter);
    }
    canvas.line(&format!("  ╭{}╮", marks.into_iter().collect::<String>()));
    let mut below = vec!['─'; width + 4];
    picture.key.iter().for_each(|key| below[place(key.turn) + 1] = '▲');
    canvas.line(&format!("  ╰{}╯", below.into_iter().collect::<String>()));
}

fn replicas(key: &KeyPicture, canvas: &mut Canvas) {
    canvas.line("");
    canvas.line(&format!(
        "{} · token {}",
        canvas.terminal.bold(&format!("▲ Key {}", shorten(&key.text, 40))),
        key.token
    ));
    if !key.cells.is_empty() {
        let mut grid = Grid::new(
            ["cell".to_string()]
                .into_iter()
                .chain(key.replicas.iter().map(|node| format!("node {node}"))),
        );
        for (name, held) in &key.cells {
            grid.push(name, Align::Left);
            for HeldCell { content, is_stale, .. } in held {
                let content = content.as_ref().map_or("(none)".to_string(), |it| shorten(it, 24));
                grid.push(
                    &format!("{content}{}", if *is_stale { "  ← stale" } else { "" }),
                    Align::Left,
                );
            }
            grid.push("", Align::Left);
            held.iter().for_each(|it| {
                grid.push(
                    &if it.content.is_some() {
                        format!("@{}", it.timestamp)
                    } else {
                        String::new()
                    },
                    Align::Left,
                )
            });
        }
        let terminal = canvas.terminal;
        grid.draw(&mut canvas.text, |_, text, out| {
            *out += &if text.starts_with('@') { terminal.dim(text) } else { text.to_string() }
        });
    }
    if key.has_more {
        canvas.aside("It has more cells.");
    }
    key.hints.iter().for_each(|hint| canvas.line(hint));
}

fn messages(picture: &RingPicture, canvas: &mut Canvas) {
    if picture.messages.is_empty() {
        return;
    }
    canvas.line("");
    canvas.line(&canvas.terminal.bold("Messages"));
    if picture.earlier_messages > 0 {
        canvas.paragraph(
            "  ",
            &format!("After {}:", count(picture.earlier_messages, "earlier message")),
            Terminal::dim,
        );
    }
    let mut place = 0;
    for message in &picture.messages {
        place += usize::from(message.fate == Fate::OnItsWay);
        canvas.line(&match message.fate {
            Fate::Delivered => format!("  ✓ {}", message.label()),
            Fate::Lost => format!("  ✕ {}: lost", message.label()),
            Fate::OnItsWay => format!("  {place}. {}: on its way", message.label()),
        });
    }
    picture.waiting.iter().for_each(|statement| canvas.line(&format!("  Waiting: {statement}")));
}

fn merkle(MerklePicture { caption, nodes, levels }: &MerklePicture, canvas: &mut Canvas) {
    const WIDTH: usize = 40;
    canvas.line("");
    canvas.line(&canvas.terminal.bold("Merkle trees"));
    canvas.prose("", caption);
    let heading = |side: usize| format!("{:^WIDTH$}", format!("node {}", nodes[side]));
    let row = |side: usize, level: &[([String; 2], bool)]| -> String {
        let hash = |(hashes, differs): &([String; 2], bool)| {
            format!(
                "{:^1$}",
                if *differs { format!("[{}]", hashes[side]) } else { hashes[side].clone() },
                WIDTH / level.len()
            )
        };
        level.iter().map(hash).collect()
    };
    let sides: &[&[usize]] =
        if canvas.terminal.drawing_width() > 2 * WIDTH + 2 { &[&[0, 1]] } else { &[&[0], &[1]] };
    for together in sides {
        canvas.line(&together.iter().map(|&side| heading(side)).collect::<Vec<_>>().join(" │ "));
        for level in levels {
            canvas.line(
                &together.iter().map(|&side| row(side, level)).collect::<Vec<_>>().join(" │ "),
            );
        }
    }
}
