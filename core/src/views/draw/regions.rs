//! Servers, regions and the heat map.

use colfam_protocol::format::{bytes, count, number};
use colfam_protocol::picture::{HeatMap, RegionsPicture, ViewKind};

use super::Canvas;
use super::columns::Columns;

const BAR_LENGTH: u64 = 16;

pub fn draw(picture: &RegionsPicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    canvas.line("");
    let names = ["server", "regions", "of other tables", "in files", "in memory", "writes"];
    let mut lines = Columns::new("r").heading(names);
    let busiest = picture.servers.iter().map(|server| server.writes).max().unwrap_or(0);
    for server in &picture.servers {
        let counts = [server.number.into(), server.regions, server.other_regions].map(number);
        let sizes = [bytes(server.file_bytes), bytes(server.memory_bytes), number(server.writes)];
        lines.row(counts.into_iter().chain(sizes), &bar(server.writes, busiest));
    }
    lines.draw(2, canvas);

    canvas.line("");
    let names = ["region", "keys", "server", "files", "in files", "in memory", "writes"];
    let mut lines = Columns::new("rlr").heading(names);
    for region in &picture.regions {
        let place = [region.id.to_string(), region.range.clone(), region.server.to_string()];
        let sizes = [number(region.files), bytes(region.file_bytes), bytes(region.memory_bytes)];
        lines.row(place.into_iter().chain(sizes).chain([number(region.writes)]), "");
    }
    lines.draw(2, canvas);
    canvas.other_regions(ViewKind::Regions, &picture.table, [&picture.previous, &picture.next]);

    if let Some(map) = &picture.heat {
        canvas.line("");
        canvas.headline(&format!("The last {}, oldest on the left", count(map.writes, "write")));
        heat(map, canvas);
        canvas.line("");
        canvas.aside(&heat_key(map));
    } else {
        canvas.line("");
    }
    canvas.aside(&picture.caption);
}

pub fn heat(map: &HeatMap, canvas: &mut Canvas) {
    let shade = |&writes: &u64| {
        ['·', '░', '▒', '▓', '█'][(4 * writes).div_ceil(map.writes_per_slice).min(4) as usize]
    };
    let mut lines = Columns::new("l");
    for band in &map.bands {
        lines.row([band.writes.iter().map(shade).collect()], &band.range);
    }
    lines.draw(2, canvas);
}

pub fn heat_key(map: &HeatMap) -> String {
    format!(
        "Each column is {}. A range took · none of them, or up to ░ a quarter, ▒ half, ▓ three \
         quarters or █ all.",
        count(map.writes_per_slice, "write")
    )
}

fn bar(value: u64, greatest: u64) -> String {
    "█".repeat((value * BAR_LENGTH).div_ceil(greatest.max(1)) as usize)
}
