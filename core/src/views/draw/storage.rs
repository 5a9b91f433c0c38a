//! The log, the memtables and the files, or the inside of one file.

use colfam_protocol::format::{bytes, capital, count, number};
use colfam_protocol::picture::{
    Access, Events, LogPicture, OpenedFile, StoragePicture, StorePicture, StoredCell, View,
    ViewKind, Vocabulary,
};

use super::Canvas;
use super::columns::Columns;
use crate::text::Terminal;

const EVENTS_LISTED: usize = 6;

pub fn draw(picture: &StoragePicture, canvas: &mut Canvas) {
    let (terminal, words) = (canvas.terminal, picture.vocabulary());
    if let Some(opened) = &picture.opened {
        return file(opened, words, canvas);
    }
    canvas.headline(&picture.headline);
    events(&picture.events, words, canvas);
    log(&picture.log, words, canvas);
    for region in &picture.regions {
        canvas.line("");
        let (name, facts) = picture.heading(region);
        canvas.line(&format!("{} {facts}", terminal.bold(&name)));
        for (family, stored) in picture.families.iter().zip(&region.stores) {
            canvas.line(&format!("  {}", terminal.family(family.colour, &family.name)));
            store(stored, words, canvas);
        }
        more(picture.more_families, "family", 2, canvas);
    }
    let files = picture.regions.iter().flat_map(|r| &r.stores).flat_map(|store| &store.files);
    let last_file = files.last();
    let has_others = picture.node.as_ref().is_some_and(|it| it.nodes > 1);
    if last_file.is_some() || has_others || picture.region_count > picture.regions.len() as u64 {
        canvas.line("");
    }
    if let Some(file) = last_file {
        canvas.aside(&format!("To look inside a file: {}", picture.open(file.id, 0)));
    }
    if let Some(node) = picture.node.as_ref().filter(|it| it.nodes > 1) {
        let next = View { node: Some(node.number % node.nodes + 1), ..picture.view() };
        canvas.aside(&format!("For another node: {}", next.statement()));
    }
    canvas.other_regions(ViewKind::Storage, &picture.table, [&picture.previous, &picture.next]);
}

/// One event is its own headline.
fn events(events: &Events, words: Vocabulary, canvas: &mut Canvas) {
    if events.latest.len() < 2 {
        return;
    }
    let skipped = events.latest.len().saturating_sub(EVENTS_LISTED);
    if skipped > 0 {
        let earlier = count(events.earlier + skipped as u64, "earlier step");
        canvas.paragraph("  ", &format!("After {earlier}:"), Terminal::dim);
    }
    for event in &events.latest[skipped..] {
        canvas.paragraph("  ", &event.sentence(words), Terminal::dim);
    }
}

fn log(log: &LogPicture, words: Vocabulary, canvas: &mut Canvas) {
    let size = match log.records {
        0 => "empty".to_string(),
        records => format!("{} · {}", count(records, "record"), bytes(log.bytes)),
    };
    canvas.line("");
    canvas.line(&format!("{} · {size}", canvas.terminal.bold(&capital(words.log))));
    let mut lines = Columns::new("rl");
    for record in &log.tail {
        let note = canvas.terminal.dim(if record.is_flushed { "(flushed)" } else { "" });
        let mut label = format!("#{}", record.sequence);
        for cell in &record.cells {
            lines.row([std::mem::take(&mut label)].into_iter().chain(parts(cell)), &note);
        }
        if record.more_cells > 0 {
            lines.row([label], &format!("and {}", count(record.more_cells, "more cell")));
        }
    }
    lines.draw(2, canvas);
}

fn store(store: &StorePicture, words: Vocabulary, canvas: &mut Canvas) {
    canvas.line(&match store.memory_cells {
        0 => format!("    {}  empty", words.memory),
        cells => format!(
            "    {}  {} · {}",
            words.memory,
            count(cells, "cell"),
            bytes(store.memory_bytes)
        ),
    });
    cells(&store.memstore, store.memory_cells - store.memstore.len() as u64, 6, canvas);
    let mut lines = Columns::new("lrrrl");
    for file in store.files.iter().rev() {
        let access = match file.access {
            Access::Untouched => String::new(),
            Access::Spared => "○ spared by its Bloom filter".to_string(),
            Access::Read(blocks) => {
                canvas.terminal.bold(&format!("● read {}", count(blocks, "block")))
            }
        };
        let (name, rows) =
            (format!("{} {}", words.file, file.id), span(&file.first_row, &file.last_row));
        let (cells, blocks) = (count(file.cells, "cell"), count(file.blocks, "block"));
        lines.row([format!("{name:8}"), cells, blocks, bytes(file.bytes), rows], &access);
    }
    lines.draw(4, canvas);
}

fn file(opened: &OpenedFile, words: Vocabulary, canvas: &mut Canvas) {
    let file = &opened.file;
    canvas.headline(&format!(
        "{} {} of {} holds {} in {}, with a Bloom filter of {} and an index of {}.",
        capital(words.file),
        file.id,
        opened.family.name,
        count(file.cells, "cell"),
        count(file.blocks, "block"),
        bytes(opened.bloom_bytes),
        bytes(opened.index_bytes),
    ));
    canvas.line("");
    let mut lines = Columns::new("llrl");
    for block in &opened.blocks {
        let pointer = if block.number == opened.block { "▸" } else { " " };
        let (name, rows) =
            (format!("block {}", block.number), span(&block.first_row, &block.last_row));
        let note = if block.was_read { "● read" } else { "" };
        lines.row([pointer.to_string(), name, bytes(block.bytes), rows], note);
    }
    lines.draw(0, canvas);
    more(file.blocks - opened.blocks.len() as u64, "block", 3, canvas);
    canvas.line("");
    canvas.headline(&format!("Block {}", number(opened.block)));
    cells(&opened.cells, opened.more_cells, 2, canvas);
    if file.blocks > 1 {
        canvas.line("");
        canvas.aside(&format!("Add block=N for another block, from 0 to {}.", file.blocks - 1));
    }
}

fn cells(cells: &[StoredCell], left_out: u64, indent: usize, canvas: &mut Canvas) {
    let mut lines = Columns::new("l");
    for cell in cells {
        lines.row(parts(cell), if cell.is_past_ttl { "(past its TTL)" } else { "" });
    }
    lines.draw(indent, canvas);
    more(left_out, "cell", indent, canvas);
}

fn parts(cell: &StoredCell) -> [String; 4] {
    let content = match &cell.marker {
        Some(marker) => format!("✕ {marker}"),
        None => format!("= {}", cell.value),
    };
    [cell.row.clone(), cell.column(), cell.time.clone(), content]
}

fn span(first: &str, last: &str) -> String {
    if first == last { format!("row {first}") } else { format!("rows {first} to {last}") }
}

fn more(left_out: u64, noun: &str, indent: usize, canvas: &mut Canvas) {
    if left_out > 0 {
        let words = format!("and {}", count(left_out, &format!("more {noun}")));
        canvas.paragraph(&" ".repeat(indent), &words, Terminal::dim);
    }
}
