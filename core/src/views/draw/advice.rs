//! The adviser's proposal, and what the queries read before and after.

use colfam_protocol::format::{bytes, count, number, printable};
use colfam_protocol::picture::{Advice, Group, Reading, Verdict};
use unicode_width::UnicodeWidthStr;

use super::columns::Columns;
use super::{Canvas, padding};
use crate::text::{Terminal, shorten};

pub fn advice(advice: &Advice, terminal: Terminal) -> String {
    let mut canvas = Canvas { text: String::new(), terminal };
    canvas.headline(&advice.headline);
    canvas.line("");
    groups(&advice.groups, &mut canvas);

    canvas.line("");
    let room = terminal.drawing_width().saturating_sub(52).max(24);
    let mut lines = Columns::new("lr").heading(["query", "weight", "as declared", "as proposed"]);
    let reading = |read: Reading| format!("{}, {}", bytes(read.bytes), count(read.files, "file"));
    for query in &advice.queries {
        let text = printable(&query.statement.split_whitespace().collect::<Vec<_>>().join(" "));
        let figures = [number(query.weight), reading(query.before), reading(query.after)];
        lines.row([shorten(&text, room)].into_iter().chain(figures), "");
    }
    lines.row([], "");
    let mut total = |name: &str, figure: fn(&Verdict) -> String| {
        lines.row(
            [name.to_string(), String::new(), figure(&advice.before), figure(&advice.after)],
            "",
        );
    };
    total("families", |verdict| number(verdict.families));
    total("stored", |verdict| bytes(verdict.bytes_stored));
    total("score", |verdict| number(verdict.score as u64));
    lines.draw(2, &mut canvas);

    canvas.line("");
    advice.create.lines().for_each(|line| canvas.line(&printable(line)));
    canvas.line("");
    canvas.aside(&advice.caption);
    canvas.text
}

pub fn groups(groups: &[Group], canvas: &mut Canvas) {
    let terminal = canvas.terminal;
    let width = groups.iter().map(|group| group.name.width()).max().unwrap_or(0);
    let room = terminal.drawing_width().saturating_sub(width + 6);
    for group in groups {
        let mut line = format!("  {}{} ←", terminal.bold(&group.name), padding(&group.name, width));
        let mut used = 0;
        for member in &group.members {
            if used > 0 && used + member.label.width() > room {
                canvas.line(&std::mem::replace(&mut line, " ".repeat(width + 4)));
                used = 0;
            }
            line += &format!("  {}", terminal.family(member.colour, &member.label));
            used += member.label.width() + 2;
        }
        canvas.line(&line);
    }
}
