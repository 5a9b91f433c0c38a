//! The little of Markdown that lessons use: headings, paragraphs, lists, fences, bold and code.
//!
//! Everything else, links and HTML included, stays plain text. A full parser would be a tenth of
//! the page's download, and would let through what must then be filtered out.

use colfam_protocol::course::{Block, Span, Style};

use super::fault;
use crate::Result;

pub enum Piece<'a> {
    Heading { level: usize, text: &'a str },
    Fence { label: &'a str, body: String },
    Text(Block),
}

/// Cuts numbered lines into pieces, each with the number of its first line.
pub fn pieces<'a>(lines: &[(usize, &'a str)]) -> Result<Vec<(usize, Piece<'a>)>> {
    let (mut pieces, mut rest) = (Vec::new(), lines);
    while let [(number, line), after @ ..] = rest {
        let mut length = 1;
        if let Some((marks, label)) = fence(line) {
            let closes = |(_, line): &(usize, &str)| {
                fence(line)
                    .is_some_and(|(found, label)| found.starts_with(marks) && label.is_empty())
            };
            let unclosed = || fault(*number, format!("this block has no closing {marks}."));
            let body = &after[..after.iter().position(closes).ok_or_else(unclosed)?];
            length += body.len() + 1;
            let body = body.iter().map(|(_, line)| *line).collect::<Vec<_>>().join("\n");
            pieces.push((*number, Piece::Fence { label, body }));
        } else if let Some((level, text)) = heading(line) {
            pieces.push((*number, Piece::Heading { level, text }));
        } else if !line.trim().is_empty() {
            let is_list = item(line).is_some();
            let carries_on = |(_, next): &&(usize, &str)| {
                let starts_other = fence(next).is_some() || heading(next).is_some();
                !next.trim().is_empty() && !starts_other && (is_list || item(next).is_none())
            };
            length += after.iter().take_while(carries_on).count();
            pieces.push((*number, Piece::Text(block(&rest[..length], is_list))));
        }
        rest = &rest[length..];
    }
    Ok(pieces)
}

/// Reads `code` and **bold**. A mark that is never closed is text.
pub fn spans(text: &str) -> Vec<Span> {
    let (mut spans, mut plain, mut rest) = (Vec::new(), String::new(), text);
    while let Some(first) = rest.chars().next() {
        let marked = |(mark, style): (&str, Style)| {
            let (inside, after) = rest.strip_prefix(mark)?.split_once(mark)?;
            Some(((style, inside.to_string()), after))
        };
        match [("`", Style::Code), ("**", Style::Strong)].into_iter().find_map(marked) {
            Some((span, after)) => {
                spans.extend([(Style::Plain, std::mem::take(&mut plain)), span]);
                rest = after;
            }
            None => {
                plain.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    spans.push((Style::Plain, plain));
    spans.retain(|(_, text)| !text.is_empty());
    spans
}

/// The text of a list item, without its bullet or number.
pub fn item(line: &str) -> Option<&str> {
    let (bullet, text) = line.trim_start().split_once([' ', '\t'])?;
    let is_number = |digits: &str| (1..3).contains(&digits.len()) && digits.parse::<u8>().is_ok();
    let is_bullet = ["-", "*", "+"].contains(&bullet);
    (is_bullet || bullet.strip_suffix('.').is_some_and(is_number)).then(|| text.trim())
}

fn block(lines: &[(usize, &str)], is_list: bool) -> Block {
    let mut items: Vec<String> = Vec::new();
    for (_, line) in lines {
        match (item(line), items.last_mut()) {
            (None, Some(last)) => *last += &format!(" {}", line.trim()),
            (text, _) => items.push(text.unwrap_or(line.trim()).to_string()),
        }
    }
    match is_list {
        true => Block::List(items.iter().map(|item| spans(item)).collect()),
        false => Block::Paragraph(spans(&items.concat())),
    }
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let (marks, text) = line.trim().split_once([' ', '\t'])?;
    marks.bytes().all(|byte| byte == b'#').then(|| (marks.len(), text.trim_end_matches('#').trim()))
}

fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let label = line.trim_start_matches(['`', '~']);
    let marks = &line[..line.len() - label.len()];
    (marks.len() >= 3 && !label.contains('`')).then(|| (marks, label.trim()))
}
