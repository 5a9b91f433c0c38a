//! What discovery made of each family, and where its cells go in SQL.

use colfam_protocol::format::count;
use colfam_protocol::picture::{Audit, DiscoveryReport, FamilyKind, FamilyReport, Readings};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, padding};
use crate::text::{Terminal, shorten};

pub fn discovery(report: &DiscoveryReport, terminal: Terminal) -> String {
    let mut canvas = Canvas { text: String::new(), terminal };
    let rows = count(report.sampled_rows, "row");
    let sample = if report.sampled_all {
        format!("its {rows}")
    } else {
        format!("{rows} across the key range")
    };
    canvas.headline(&format!("{}: {}, judged from {sample}.", report.name, report.headline));
    canvas.aside(&format!(
        "Row keys are {}.{} ({}).",
        report.sql_table, report.key_column, report.key_type
    ));
    draw_readings(report.key_readings.as_ref(), &report.key_type, 2, &mut canvas);
    for family in &report.families {
        canvas.line("");
        draw_family(report, family, &mut canvas);
    }
    canvas.text
}

fn draw_family(report: &DiscoveryReport, family: &FamilyReport, canvas: &mut Canvas) {
    let terminal = canvas.terminal;
    let verdict = match (family.kind == family.discovered, family.confident) {
        (true, true) => String::new(),
        (true, false) => " (unsure)".to_string(),
        (false, _) => format!(" (your choice; it looks {})", family.discovered),
    };
    // A bar for each name, as high as its share of the rows.
    let bar = |rows: u64| {
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█']
            [((8 * rows).div_ceil(family.rows.max(1)).clamp(1, 8) - 1) as usize]
    };
    let bars: String = family.names.iter().take(40).map(|name| bar(name.rows)).collect();
    let paint = |text: &str| terminal.family(family.colour, text);
    canvas.line(&format!(
        "{}  {}{verdict}  {}",
        paint(&family.name),
        terminal.bold(family.kind.name()),
        paint(&bars)
    ));
    canvas.prose("  ", &family.reasons.join(" "));

    let mut arrows = Vec::new();
    for column in &family.columns {
        let to = format!("{}.{}", report.sql_table, column.name);
        arrows.push((column.qualifier.as_str(), to, &column.value_type, &column.readings));
    }
    if family.kind != FamilyKind::Static {
        let to = |column| format!("{}.{column}", family.child_table);
        let names = if family.columns.is_empty() { "each name" } else { "other names" };
        arrows.push((names, to(&family.name_column), &family.name_type, &family.name_readings));
        arrows.push((
            "its value",
            to(&family.value_column),
            &family.value_type,
            &family.value_readings,
        ));
    }
    if report.families.iter().any(|level| !level.routes.is_empty()) {
        let routes = family.routes.iter();
        arrows =
            routes.map(|it| (it.from.as_str(), it.to.clone(), &it.value_type, &None)).collect();
    }
    let width = arrows.iter().map(|(from, ..)| from.width()).max().unwrap_or(0).min(32);
    for (from, to, value_type, readings) in arrows {
        canvas.line(&format!("    {from}{} → {to} ({value_type})", padding(from, width)));
        draw_readings(readings.as_ref(), value_type, width + 7, canvas);
    }
}

/// The same few values under each type that they could have, with the one in force first.
fn draw_readings(readings: Option<&Readings>, chosen: &str, indent: usize, canvas: &mut Canvas) {
    let Some(readings) = readings else { return };
    let mut types: Vec<_> = readings.types.iter().map(|t| (&*t.value_type, &t.values)).collect();
    types.sort_by_key(|(name, _)| *name != chosen);
    let has_chosen = types.iter().any(|(name, _)| *name == chosen);
    let stored = (!has_chosen).then_some((chosen, &readings.stored));
    for (place, (name, values)) in stored.into_iter().chain(types).enumerate() {
        let room = canvas.terminal.drawing_width().saturating_sub(indent).max(40);
        let line =
            format!("{} {name}: {}", if place == 0 { "as" } else { "or" }, values.join(", "));
        canvas.line(&format!("{:indent$}{}", "", canvas.terminal.dim(&shorten(&line, room))));
    }
}

pub fn audit(audit: &Audit, terminal: Terminal) -> String {
    let mut canvas = Canvas { text: String::new(), terminal };
    draw_audit(audit, &mut canvas);
    canvas.text
}

pub(super) fn draw_audit(audit: &Audit, canvas: &mut Canvas) {
    canvas.prose("", &audit.sentence());
    for finding in audit.findings() {
        canvas.prose("  ", &finding);
    }
}

/// A SQL table, as `.tables` lists it.
pub fn sql_table(
    name: &str,
    columns: &[(impl AsRef<str>, impl std::fmt::Display)],
    terminal: Terminal,
) -> String {
    let columns = columns.iter().map(|(name, of)| format!("{} {of}", name.as_ref()));
    format!("{} ({})\n", terminal.bold(name), columns.collect::<Vec<_>>().join(", "))
}
