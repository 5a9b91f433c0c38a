//! The statements that have run, with their replies.

use std::rc::Rc;

use colfam_protocol::{Entry, Reply};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::coloured;
use crate::session::Line;

#[derive(PartialEq, Properties)]
pub struct LogProps {
    pub lines: Rc<Vec<(u64, Rc<Line>)>>,
}

#[component]
pub fn Log(LogProps { lines }: &LogProps) -> Html {
    let node = use_node_ref();
    // A long answer is read from its start, and an error must not hide under a long statement.
    use_effect_with(lines.last().map(|(number, _)| *number), {
        let node = node.clone();
        move |_| {
            let log = node.cast::<HtmlElement>();
            let last = log.as_ref().and_then(|log| log.last_element_child());
            if let (Some(log), Some(last)) = (log, last) {
                let first = last.query_selector(".error").ok().flatten().unwrap_or(last);
                let gap =
                    first.get_bounding_client_rect().top() - log.get_bounding_client_rect().top();
                log.set_scroll_top(log.scroll_top() + gap as i32);
            }
        }
    });
    let logged = |(key, line): &(u64, Rc<Line>)| html! { <Logged key={*key} {line} /> };
    html! {
        <div ref={node} class="log" role="log" tabindex="0" aria-label="Statements and results">
            { for lines.iter().map(logged) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LoggedProps {
    line: Rc<Line>,
}

#[component]
fn Logged(LoggedProps { line }: &LoggedProps) -> Html {
    match &**line {
        Line::Reply(entry) => answered(entry),
        Line::Remark(text) => html! { <p class="entry aside">{text}</p> },
        Line::Trouble(text) => html! { <p class="entry error">{text}</p> },
    }
}

fn answered(Entry { reply, seconds }: &Entry) -> Html {
    let Reply { statement, language, error, .. } = reply;
    let fault = error.as_ref().and_then(|error| error.span.clone());
    let pieces = fault.and_then(|span| {
        Some((
            statement.get(..span.start)?,
            statement.get(span.clone())?,
            statement.get(span.end..)?,
        ))
    });
    let shown = match pieces {
        Some((before, fault, after)) => html! {
            <>
                {coloured(before, *language)}
                <mark>{if fault.is_empty() { " " } else { fault }}</mark>
                {after}
            </>
        },
        None => coloured(statement, *language),
    };
    // Views and links are shown elsewhere, so their text forms are left out.
    let is_shown = reply.view.is_some() || reply.share.is_some();
    let output = if is_shown { String::new() } else { reply.output(Some(*seconds)) };
    html! {
        <div class="entry">
            <pre class="statement"><span class="aside">{format!("{language}> ")}</span>{shown}</pre>
            if let Some(cost) = reply.cost.sentence() {
                <p class="aside">{format!("{} ms · {cost}", (seconds * 1000.0).round() as u64)}</p>
            }
            if !output.is_empty() {
                <pre class={if reply.ok() { "output" } else { "output error" }}>
                    {output.trim_matches('\n')}
                </pre>
            }
            if let Some(hint) = error.as_ref().and_then(|error| error.hint.as_ref()) {
                <p class="note">{"hint: "}{hint}</p>
            }
            { for reply.notes.iter().map(|note| html! { <p class="note">{"note: "}{note}</p> }) }
        </div>
    }
}
