//! A content site. A post's comments are the super columns of one row, oldest first.

use colfam_protocol::Language;

use super::{Author, PEOPLE, Sample, nth};
use crate::Result;
use crate::cassandra::types::uuid;
use crate::model::Timestamp;

pub const SAMPLE: Sample = Sample {
    name: "blog",
    main_table: "comments",
    language: Language::Cli,
    schema: "
        create column family posts with key_validation_class = UTF8Type
          and comparator = UTF8Type and default_validation_class = UTF8Type
          and column_metadata = [
            {column_name: author, validation_class: UTF8Type, index_type: KEYS},
            {column_name: category, validation_class: UTF8Type, index_type: KEYS},
            {column_name: published, validation_class: DateType}];
        create column family comments with column_type = Super
          and key_validation_class = UTF8Type and comparator = TimeUUIDType
          and subcomparator = UTF8Type and default_validation_class = UTF8Type
          and column_metadata = [{column_name: likes, validation_class: LongType}];
        create column family tags with key_validation_class = UTF8Type
          and comparator = UTF8Type and default_validation_class = DateType;",
    default_rows: 60,
    invitation: "For a post's comments, type .lang cli and then: get comments['rye-bread'];",
    invent,
};

const DAY: i64 = 86_400;

/// Each with its category and its tags.
const SUBJECTS: [(&str, &str, [&str; 2]); 20] = [
    ("rye-bread", "food", ["baking", "weekend"]),
    ("night-trains", "travel", ["rail", "budget"]),
    ("balcony-tomatoes", "garden", ["vegetables", "city"]),
    ("dumplings", "food", ["dinner", "family"]),
    ("winter-cycling", "sport", ["bikes", "winter"]),
    ("compost", "garden", ["soil", "budget"]),
    ("island-ferries", "travel", ["sea", "summer"]),
    ("cold-brew", "food", ["coffee", "summer"]),
    ("hill-running", "sport", ["training", "hills"]),
    ("film-cameras", "craft", ["photos", "repair"]),
    ("pickles", "food", ["vegetables", "winter"]),
    ("mountain-huts", "travel", ["hills", "walking"]),
    ("apple-trees", "garden", ["fruit", "winter"]),
    ("sea-swimming", "sport", ["sea", "training"]),
    ("bookbinding", "craft", ["paper", "gifts"]),
    ("lentil-soup", "food", ["dinner", "budget"]),
    ("city-walks", "travel", ["walking", "city"]),
    ("wool-socks", "craft", ["knitting", "gifts"]),
    ("herb-boxes", "garden", ["city", "weekend"]),
    ("old-bicycles", "craft", ["bikes", "repair"]),
];

#[rustfmt::skip]
const TITLES: [&str; 5] = [
    "A beginner's guide to", "What I learned about", "One year of", "Five notes on", "In praise of",
];

#[rustfmt::skip]
const BODIES: [&str; 4] = [
    "It took me three tries, so here is what I wish I had known.",
    "You need less than you think, and most of it is patience.",
    "Several of you asked, and at last I have written it down.",
    "I began by accident, and now I plan my week around it.",
];

#[rustfmt::skip]
const COMMENTS: [&str; 12] = [
    "Thanks, this is just what I needed.", "How long did it take you?", "Saved for the weekend.",
    "My grandmother did it the same way.", "I tried this and it worked.", "What did it cost?",
    "Lovely photos.", "I disagree with the second point.", "Any tips for a beginner?",
    "More like this, please.", "The link at the end is broken.", "I sent this to my sister.",
];

fn invent(author: &mut Author<'_, '_>, number: u64) -> Result<()> {
    let (subject, category, tags) = SUBJECTS[(number % SUBJECTS.len() as u64) as usize];
    let slug = nth(&SUBJECTS.map(|(subject, ..)| subject), number, "-part-");
    // Later parts come out later.
    let age = 7 * DAY + 700 * DAY * 40 / (number as i64 + 40) + author.random.i64(0..DAY / 2);
    let published = author.ago(age);
    let title = format!("{} {}", author.pick(&TITLES), subject.replace('-', " "));
    let mut columns: Vec<(&str, Vec<u8>)> = vec![
        ("author", author.pick(&PEOPLE[..5]).into()),
        ("body", author.pick(&BODIES).into()),
        ("category", category.into()),
        ("published", published.to_be_bytes().into()),
        ("title", title.into()),
    ];
    columns.extend(author.random.bool().then(|| ("image", format!("/images/{slug}.jpg").into())));
    for (name, value) in columns {
        set(author, "posts", (&slug, &[name.into()]), &value, published)?;
    }
    for tag in tags {
        set(author, "tags", (tag, &[slug.clone().into()]), &published.to_be_bytes(), published)?;
    }

    let mut age = age;
    for _ in 0..if number == 0 { 3 } else { author.pick(&[0, 1, 1, 2, 2, 3, 4, 6]) } {
        age -= author.random.i64(60..DAY);
        let time = author.ago(age);
        let id = uuid::timed(time.wrapping_mul(uuid::TICKS_PER_MILLISECOND), &mut author.random);
        let mut columns: Vec<(&str, Vec<u8>)> =
            vec![("author", author.pick(&PEOPLE).into()), ("text", author.pick(&COMMENTS).into())];
        let likes = author.random.i64(-6..12);
        columns.extend((likes > 0).then(|| ("likes", likes.to_be_bytes().into())));
        for (name, value) in columns {
            set(author, "comments", (&slug, &[id.clone(), name.into()]), &value, time)?;
        }
    }
    Ok(())
}

fn set(
    author: &mut Author<'_, '_>,
    family: &str,
    path: (&str, &[Vec<u8>]),
    value: &[u8],
    time: Timestamp,
) -> Result<()> {
    author.write(family, path, time, |editor, table| {
        editor.assign(&table.columns[table.place_of("value")?], Some(value));
        Ok(())
    })
}
