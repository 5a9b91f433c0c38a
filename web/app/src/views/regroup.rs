//! Columns to drag between families, and the adviser's proposal.
//!
//! Dragging needs a mouse, so a column can also be picked up with a click or a key, and put down
//! with another.

use colfam_protocol::Language;
use colfam_protocol::format::{bytes, count};
use colfam_protocol::picture::{Advice, AdvisedQuery, Member, Reading, Regrouping};
use web_sys::Element;
use yew::prelude::*;

use super::title;
use crate::console::coloured;
use crate::controls::{Button, family_class, use_run};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub regrouping: Regrouping,
}

#[component]
pub fn Regroup(Props { regrouping }: &Props) -> Html {
    let (run, held) = (use_run(), use_state_eq(|| None::<Member>));
    let (card, headline) = (use_node_ref(), regrouping.advice.as_ref().map(|a| a.headline.clone()));
    use_reveal_on_change(&card, headline);
    let chip = |member: &Member| {
        let hold = |member: Option<Member>| {
            let held = held.clone();
            Callback::from(move |()| held.set(member.clone()))
        };
        let is_held = held.as_ref() == Some(member);
        let toggle = hold((!is_held).then(|| member.clone()));
        let (pick_up, name) = (hold(Some(member.clone())), member.name.clone());
        let ondragstart = move |event: DragEvent| {
            // Firefox starts a drag only if it carries data.
            event.data_transfer().inspect(|data| _ = data.set_data("text/plain", &name));
            pick_up.emit(());
        };
        html! {
            <button
                class={classes!("chip", family_class(member.colour))}
                draggable="true"
                aria-pressed={is_held.to_string()}
                onclick={toggle.reform(drop)}
                {ondragstart}
                ondragend={hold(None).reform(drop)}
            >
                {&member.label}
            </button>
        }
    };
    let group = |name: &str, label: &str, members: &[Member]| {
        let statement = held
            .as_ref()
            .filter(|member| !members.contains(member))
            .map(|member| regrouping.move_to(member, name));
        let (can_take, run, held) = (statement.is_some(), run.clone(), held.clone());
        let put_down = Callback::from(move |()| {
            statement.iter().for_each(|statement| run.emit(statement.clone().into()));
            held.set(None);
        });
        html! {
            <div
                class={classes!("group", can_take.then_some("ready"))}
                role="group"
                aria-label={label.to_string()}
                ondragover={|event: DragEvent| event.prevent_default()}
                ondrop={put_down.reform(|event: DragEvent| event.prevent_default())}
            >
                <small>{label}</small>
                <button
                    class="take"
                    disabled={!can_take}
                    aria-label={format!("Move to {label}")}
                    onclick={put_down.reform(drop)}
                >
                    {"Move here"}
                </button>
                <div>{ for members.iter().map(chip) }</div>
            </div>
        }
    };
    let groups = regrouping.groups.iter().map(|one| group(&one.name, &one.name, &one.members));
    html! {
        <section ref={card} class="card regroup" aria-label="Regroup">
            <header>
                {title("Regroup", "drag a column to another family, and the query runs again")}
                <span class="toolbar">
                    if regrouping.is_changed {
                        <Button statement={regrouping.reset()}>{"Reset"}</Button>
                    }
                    <Button class="button primary" statement={regrouping.suggest()}>
                        {"Suggest a grouping"}
                    </Button>
                </span>
            </header>
            <div class="groups">
                { for groups }
                {group(&regrouping.spare_name, "a new family", &[])}
            </div>
            {regrouping.advice.as_deref().map(advice)}
        </section>
    }
}

/// New advice lies below the fold. Advice that was there when the view opened is left there.
#[hook]
fn use_reveal_on_change(card: &NodeRef, advice: Option<String>) {
    let (card, was_drawn) = (card.clone(), use_mut_ref(|| false));
    use_effect_with(advice, move |advice| {
        if was_drawn.replace(true) && advice.is_some() {
            card.cast::<Element>().inspect(|card| card.scroll_into_view_with_bool(false));
        }
    });
}

fn advice(advice: &Advice) -> Html {
    let header = ["query", "weight", "as declared", "as proposed"];
    let header = header.map(|name| html! { <th scope="col">{name}</th> });
    let reading = |Reading { bytes: size, files }: Reading| {
        html! { <td>{format!("{} in {}", bytes(size), count(files, "file"))}</td> }
    };
    let row = |query: &AdvisedQuery| {
        html! {
            <tr>
                <th scope="row" title={query.statement.clone()}>{&query.statement}</th>
                <td>{query.weight}</td>
                {reading(query.before)}
                {reading(query.after)}
            </tr>
        }
    };
    html! {
        <div class="advice" role="status">
            <h3>{&advice.headline}</h3>
            <div class="scroller" tabindex="0" role="region" aria-label="Before and after">
                <table class="grid">
                    <thead><tr>{ for header }</tr></thead>
                    <tbody>{ for advice.queries.iter().map(row) }</tbody>
                </table>
            </div>
            <code>{coloured(&advice.create, Language::Hbase)}</code>
            <p class="footnote">{&advice.caption}</p>
        </div>
    }
}
