//! Two Merkle trees, with the hashes that differ lit.

use colfam_protocol::picture::{MerklePicture, RingPicture};
use colfam_protocol::syntax::nodetool;
use yew::prelude::*;

use crate::controls::Button;
use crate::views::title;

pub fn draw(picture: &RingPicture, trees: &MerklePicture) -> Html {
    let tree = |side: usize| {
        let hash = |(hashes, differs): &([String; 2], bool)| {
            html! {
                <li class={classes!(differs.then_some("differs"))}>
                    <code>if *differs { {"≠"} }{&hashes[side]}</code>
                </li>
            }
        };
        let level = |hashes: &Vec<_>| html! { <ol>{ for hashes.iter().map(hash) }</ol> };
        html! {
            <figure class="merkle">
                <figcaption>{"Node "}{trees.nodes[side]}</figcaption>
                { for trees.levels.iter().map(level) }
            </figure>
        }
    };
    let repair = picture.table.as_ref().map(|table| AttrValue::from(nodetool("repair", table)));
    html! {
        <section class="card" aria-label="Merkle trees">
            <header>
                {title("Merkle trees", "each hash sums up the two below it")}
                <Button statement={repair}>{"Repair"}</Button>
            </header>
            <div class="trees">{tree(0)}{tree(1)}</div>
            <p class="footnote">{&trees.caption}</p>
        </section>
    }
}
