//! Names the proposed families, and says how they compare with the declared ones.

use std::collections::BTreeSet;

use colfam_protocol::format::{bytes, count};
use colfam_protocol::picture::{Advice, AdvisedQuery, Verdict};
use colfam_protocol::syntax::ruby_string;

use super::{Measured, Partition, Scorer};
use crate::hbase::shell::declaration;
use crate::locality::members::spare_name;
use crate::locality::{Members, Moves};
use crate::model::{Family, names};

pub fn report(
    members: &Members<'_>,
    scorer: &Scorer<'_>,
    declared: &Measured,
    best: &Measured,
) -> (Advice, Moves) {
    let verdict = |measured: &Measured| Verdict {
        families: measured.partition.len() as u64,
        bytes_stored: measured.bytes_stored,
        bytes_read: scorer.mean(measured.readings.iter().map(|read| read.bytes as f64)) as u64,
        files_read: scorer.mean(measured.readings.iter().map(|read| read.files as f64)),
        score: measured.score,
    };
    let readings = declared.readings.iter().zip(&best.readings);
    let queries = scorer.workload.queries.iter().zip(readings).map(|(query, (&before, &after))| {
        AdvisedQuery { statement: query.0.clone(), weight: query.1, before, after }
    });
    let (before, after, moves) =
        (verdict(declared), verdict(best), named(members, &best.partition));
    let advice = Advice {
        table: members.schema.name.clone(),
        headline: headline(&before, &after, declared.partition == best.partition),
        groups: members.pictures(&moves),
        queries: queries.collect(),
        before,
        after,
        create: create(members, &moves),
        caption: caption(members, scorer, &best.partition),
    };
    (advice, moves)
}

fn headline(before: &Verdict, after: &Verdict, is_same: bool) -> String {
    let reads = |verdict: &Verdict| {
        let tenths = (10.0 * verdict.files_read + 0.5) as u64;
        let files = match (tenths / 10, tenths % 10) {
            (whole, 0) => count(whole, "file"),
            (whole, tenth) => format!("{whole}.{tenth} files"),
        };
        format!("{} from {files}", bytes(verdict.bytes_read))
    };
    let families = count(after.families, "family");
    if is_same {
        return format!(
            "No grouping that was tried beats your {families}, where the average query reads {}.",
            reads(before)
        );
    }
    format!(
        "In {families}, the average query reads {}; in your {}, it reads {}.",
        reads(after),
        count(before.families, "family"),
        reads(before)
    )
}

/// A group keeps the name of a family that it is mostly made of and holds most of. Otherwise it
/// is named after its members, if it has only one or two.
fn named(members: &Members<'_>, partition: &Partition) -> Moves {
    let (mut taken, mut moves) = (BTreeSet::<String>::new(), Moves::new());
    for group in partition {
        let group = || group.iter().map(|&member| &members.list[member]);
        let heir = group().find(|member| {
            let here = group().filter(|other| other.family == member.family).count();
            let all = members.list.iter().filter(|other| other.family == member.family).count();
            2 * here > all.max(group().count())
        });
        let is_taken =
            |name: &str| taken.contains(name) || members.schema.family_index(name).is_ok();
        let labels: Vec<&str> = group().map(|member| member.picture.label.as_str()).collect();
        let label = (labels.len() <= 2).then(|| labels.join("_"));
        let name = heir
            .map(|member| members.family_name(member).to_string())
            .or(label.filter(|label| names::check_family(label).is_ok() && !is_taken(label)))
            .unwrap_or_else(|| spare_name(taken.len() + 1, is_taken));
        moves.extend(group().map(|member| (member.picture.name.clone(), name.clone())));
        taken.insert(name);
    }
    moves
}

fn create(members: &Members<'_>, moves: &Moves) -> String {
    let mut statement =
        format!("create {}", ruby_string(&format!("{}_regrouped", members.schema.name)));
    for (name, group) in members.groups(moves) {
        let families = group.iter().map(|&member| members.list[member].family);
        let like = &members.schema.families[families.min().unwrap_or(0)];
        statement += &format!(",\n  {}", declaration(&Family { name, ..like.clone() }));
    }
    statement
}

fn caption(members: &Members<'_>, scorer: &Scorer<'_>, partition: &Partition) -> String {
    let mut caption = format!(
        "Both groupings were really encoded and queried. A score is the bytes that the average \
         query reads, plus {} for each file that it opens; each family after the first then adds \
         {}%, for what it costs writes. Those two prices are chosen, not measured.",
        bytes(scorer.file_price),
        scorer.workload.family_cost
    );
    let may_clash = |group: &Vec<usize>| {
        let group = || group.iter().map(|&member| &members.list[member]);
        group().any(|a| {
            group().any(|b| {
                a.family != b.family && (a.qualifier.is_none() || a.qualifier == b.qualifier)
            })
        })
    };
    if partition.iter().any(may_clash) {
        caption += " Qualifiers of different families now share one, and could clash: give them \
                    prefixes when you copy the data.";
    }
    caption
}
