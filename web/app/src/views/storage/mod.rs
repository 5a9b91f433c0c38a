//! The log, and each family's memstore and files. Whatever the last statement made moves into
//! place from where it came.

mod cells;
mod file;

use colfam_protocol::format::{bytes, capital, count};
use colfam_protocol::picture::{
    Access, Event, FamilyLabel, FilePicture, LogRecord, RegionStores, StoragePicture, StorePicture,
    View, Vocabulary,
};
use colfam_protocol::syntax::nodetool;
use yew::prelude::*;

use self::cells::cell_lines;
use super::link::Link;
use super::{events, pager, share, title};
use crate::controls::{Button, Field, ShellButton, family_class};

pub fn draw(picture: &StoragePicture, link: &Link) -> Html {
    // A new key makes new elements, and so plays their animations once for each statement.
    html! {
        <>
            <div class="toolbar">
                {commands(picture)}
                <Button statement=".clock +30m">{"Clock +30 min"}</Button>
                <small>{format!("{} UTC", picture.clock)}</small>
                {pager(&picture.view(), &picture.previous, &picture.next)}
            </div>
            if let Some(opened) = &picture.opened { {file::draw(picture, opened, link)} }
            <div class="storage">
                <div key={picture.events.serial} class="flow">
                    {log(picture, link)}
                    <div class="stack">
                        { for picture.regions.iter().map(|one| region(picture, one, link)) }
                    </div>
                </div>
            </div>
            {events(&picture.events, picture.vocabulary())}
        </>
    }
}

fn commands(picture: &StoragePicture) -> Html {
    let Some(node) = &picture.node else {
        let command = |name| picture.command(name, None);
        return html! {
            <>
                <ShellButton statement={command("flush")}>{"Flush"}</ShellButton>
                <ShellButton statement={command("compact")}>{"Compact"}</ShellButton>
                <ShellButton statement={command("major_compact")}>{"Major compact"}</ShellButton>
                <Button statement=".crash">{"Crash"}</Button>
            </>
        };
    };
    let choices: Vec<AttrValue> = (1..=node.nodes).map(|it| it.to_string().into()).collect();
    let statement = View { node: None, ..picture.view() }.statement() + " node=";
    html! {
        <>
            if node.nodes > 1 {
                <label>
                    {"Node "}
                    <Field label="Node" value={node.number.to_string()} {statement} {choices} />
                </label>
            }
            <Button statement={nodetool("flush", &picture.table)}>{"Flush"}</Button>
            <Button statement={nodetool("compact", &picture.table)}>{"Compact"}</Button>
            <Button statement={format!(".node {} crash", node.number)}>{"Crash"}</Button>
        </>
    }
}

fn log(picture: &StoragePicture, link: &Link) -> Html {
    let log = &picture.log;
    let appended: u64 = picture
        .events
        .latest
        .iter()
        .map(|event| if let Event::Wrote(batch) = event { batch.records } else { 0 })
        .sum();
    let is_replayed = picture.events.latest.iter().any(|event| matches!(event, Event::Replayed(_)));
    let record = |(index, record): (usize, &LogRecord)| {
        let is_new =
            (log.tail.len() - index) as u64 <= appended || is_replayed && !record.is_flushed;
        html! {
            <li class={classes!(is_new.then_some("appended"))}>
                <small>{"#"}{record.sequence}if record.is_flushed { {" · flushed"} }</small>
                {cell_lines(&record.cells, record.more_cells, link)}
            </li>
        }
    };
    let facts = format!("on disk · {} · {}", count(log.records, "record"), bytes(log.bytes));
    let name = capital(picture.vocabulary().log);
    html! {
        <section class="card" aria-label={name.clone()}>
            <header>{title(name, facts)}</header>
            if log.tail.is_empty() {
                <p class="footnote">
                    {"Nothing of this table is in the log. A write comes here first."}
                </p>
            }
            <ol class="records">{ for log.tail.iter().enumerate().map(record) }</ol>
        </section>
    }
}

fn region(picture: &StoragePicture, region: &RegionStores, link: &Link) -> Html {
    let stores = region
        .stores
        .iter()
        .zip(&picture.families)
        .map(|(one, family)| store(picture, one, family, link));
    let (name, facts) = picture.heading(region);
    html! {
        <section class="card">
            <header>
                {title(name, facts)}
            </header>
            { for stores }
            if picture.more_families > 0 {
                <small>{"and "}{count(picture.more_families, "more family")}</small>
            }
        </section>
    }
}

fn store(
    picture: &StoragePicture,
    store: &StorePicture,
    family: &FamilyLabel,
    link: &Link,
) -> Html {
    let took_cells = |event: &Event| match event {
        Event::Wrote(batch) | Event::Replayed(batch) => batch.stores.contains(&store.id),
        _ => false,
    };
    let unlisted = store.memory_cells.saturating_sub(store.memstore.len() as u64);
    let fullness = share(store.memory_bytes.min(picture.flush_size), picture.flush_size);
    let class = classes!("store", family_class(family.colour));
    let Vocabulary { memory, file: noun, .. } = picture.vocabulary();
    let is_filled = picture.events.latest.iter().any(took_cells);
    html! {
        <div {class} role="group" aria-label={family.name.clone()}>
            <span class="chip">{&family.name}</span>
            <div class={classes!("memstore", is_filled.then_some("filled"))}>
                <small>{capital(memory)}{" · "}{count(store.memory_cells, "cell")}</small>
                <span class="meter"><span style={format!("width: {fullness}")} /></span>
                {cell_lines(&store.memstore, unlisted, link)}
            </div>
            <div class="files">
                { for store.files.iter().rev().map(|file| file_button(picture, file)) }
                if store.files.is_empty() { <small>{format!("No {noun}s yet")}</small> }
            </div>
        </div>
    }
}

fn file_button(picture: &StoragePicture, file: &FilePicture) -> Html {
    let origin = picture.events.latest.iter().find_map(|event| match event {
        Event::Flushed(made) if made.file == Some(file.id) => Some(("flushed", &made.inputs)),
        Event::Compacted(made) if made.file == Some(file.id) => Some(("compacted", &made.inputs)),
        _ => None,
    });
    let (class, access) = match (picture.was_read, file.access) {
        (false, _) => (None, None),
        (_, Access::Untouched) => (Some("untouched"), Some("not needed".to_string())),
        (_, Access::Spared) => (Some("spared"), Some("spared by its Bloom filter".to_string())),
        (_, Access::Read(blocks)) => {
            (Some("read"), Some(format!("opened: read {}", count(blocks, "block"))))
        }
    };
    let noun = capital(picture.vocabulary().file);
    let ghosts = origin.iter().flat_map(|(_, inputs)| inputs.iter()).map(
        |id| html! { <span class="file merged" aria-hidden="true">{format!("{noun} {id}")}</span> },
    );
    let class = classes!("file", class, origin.map(|(how, _)| how));
    html! {
        <>
            <Button {class} statement={picture.open(file.id, 0)}>
                <strong>{format!("{noun} {}", file.id)}</strong>
                <small>{format!("{} · {}", count(file.cells, "cell"), bytes(file.bytes))}</small>
                if let Some(access) = access { <em>{access}</em> }
            </Button>
            { for ghosts }
        </>
    }
}
