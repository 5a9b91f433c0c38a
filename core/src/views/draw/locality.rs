//! Each layout's files, as strips of blocks.

use colfam_protocol::format::{bytes, count, printable};
use colfam_protocol::picture::{BlockRun, LocalityPicture};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, advice, padding};
use crate::text::{Terminal, shorten};

pub fn draw(picture: &LocalityPicture, canvas: &mut Canvas) {
    let terminal = canvas.terminal;
    canvas.headline(&picture.headline);
    if let Some(query) = &picture.query {
        canvas.aside(&printable(&query.split_whitespace().collect::<Vec<_>>().join(" ")));
    }

    let strips = || picture.layouts.iter().flat_map(|layout| &layout.strips);
    let label = |name: &str| shorten(name, 24);
    let label_width = strips().map(|strip| label(&strip.name).width()).max().unwrap_or(0);
    let room = terminal.drawing_width().saturating_sub(label_width + 4).max(10);
    // One scale for all the layouts, so that lengths can be compared.
    let runs_per_mark = strips().map(|strip| strip.runs.len().div_ceil(room)).max().unwrap_or(1);
    for layout in &picture.layouts {
        let cost = match picture.query {
            Some(_) => {
                format!("read {} · {}", terminal.bold(&bytes(layout.bytes_read)), layout.detail())
            }
            None => format!("{} stored", bytes(layout.bytes_stored)),
        };
        canvas.line("");
        canvas.line(&format!(
            "{} {}",
            terminal.bold(&layout.title),
            terminal.dim(&format!("({})", layout.description))
        ));
        canvas.line(&format!("  {cost}"));
        for strip in &layout.strips {
            let name = label(&strip.name);
            let marks = marks(picture, &strip.runs, runs_per_mark, terminal);
            canvas.line(&format!("  {name}{}  {marks}", padding(&name, label_width)));
        }
    }
    if picture.regrouping.is_changed {
        canvas.line("");
        advice::groups(&picture.regrouping.groups, canvas);
    }
    canvas.line("");
    let blocks = match picture.blocks_per_run * runs_per_mark as u64 {
        1 => "a block".to_string(),
        most => format!("up to {}", count(most, "block")),
    };
    canvas.aside(&format!(
        "Each mark is {blocks}: █ read, ▒ partly read, ░ not read. {}",
        picture.caption
    ));
}

fn marks(
    picture: &LocalityPicture,
    runs: &[BlockRun],
    runs_per_mark: usize,
    terminal: Terminal,
) -> String {
    let mark = |runs: &[BlockRun]| match runs.iter().map(|run| run.blocks_read).sum::<u64>() {
        0 => '░',
        read if read < runs.iter().map(|run| run.blocks).sum() => '▒',
        _ => '█',
    };
    let marks: String = runs.chunks(runs_per_mark).map(mark).collect();
    let mut families = runs.iter().flat_map(|run| &run.shares).map(|&(family, _)| family);
    match families.next().filter(|&first| families.all(|family| family == first)) {
        Some(only) => terminal.family(picture.families[only].colour, &marks),
        None => marks,
    }
}
