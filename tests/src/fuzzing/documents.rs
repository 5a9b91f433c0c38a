//! Files that users bring: data in every format, mappings, lessons, progress, histories and links.

use colfam_core::course::{Lesson, Tutor};
use colfam_core::protocol::course::Record;
use colfam_core::{Bytes, Database, History, Language, Terminal};

use super::{check_reply, impatient};
use crate::specimen;

/// CSV and JSON. The first byte says how the rest is read.
pub fn tables(input: &[u8]) {
    match input {
        [b'Q', contents @ ..] => copy(contents),
        [b'1', contents @ ..] => import("from=csv", contents),
        [b'2', contents @ ..] => import("from=cells", contents),
        [b'3', contents @ ..] => import("columns=HBASE_ROW_KEY,d:a,HBASE_TS_KEY,e:b", contents),
        [b'4', contents @ ..] => import("from=json", contents),
        [b'5', contents @ ..] => import("encoding=shift_jis", contents),
        [_, contents @ ..] => import("", contents),
        [] => {}
    }
}

/// What other programs print. The first byte says which.
pub fn dumps(input: &[u8]) {
    let Some((&kind, contents)) = input.split_first() else { return };
    import(["from=scan", "from=cbt", "from=rest"][usize::from(kind) % 3], contents);
}

/// Mapping files. One that is accepted gives tables that can be queried.
pub fn mappings(input: &[u8]) {
    let mut database = specimen::disk().open().unwrap();
    if database.apply_mapping_file(&String::from_utf8_lossy(input)).is_ok() {
        for reply in database.execute_script(".audit t\n.view pivot t\n.export hive t") {
            check_reply(&reply);
            assert!(reply.ok() || reply.statement.contains("hive"), "{}", reply.text);
        }
    }
}

/// Lessons, and the file that records progress through them.
pub fn lessons(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    progress(&text);
    lesson(&text);
}

/// Links, and the history files that they carry.
pub fn links(input: &[u8]) {
    history(History::from_link(&String::from_utf8_lossy(input)));
    history(History::from_file(Bytes::copy_from_slice(input)));
}

/// Whatever is imported can be drawn, queried and exported. What is refused leaves nothing.
fn import(options: &str, contents: &[u8]) {
    let mut database = Database::new();
    database.watch(impatient());
    let statement = format!(".load file table=t {options}");
    let reply = database.execute_with(&statement, &mut |_| Ok(Bytes::copy_from_slice(contents)));
    check_reply(&reply);
    assert!(reply.ok() || database.tables().is_empty(), "{}", reply.text);
    if reply.text.starts_with("Loaded") {
        database.watch(Default::default());
        let uses = ".discover t\n.audit t\n.view pivot t\n.export hive t\n.export cql t
            .lang sql\nSELECT * FROM t;";
        for reply in database.execute_script(uses) {
            check_reply(&reply);
            assert!(reply.ok() || reply.statement.contains("hive"), "{}", reply.text);
        }
    }
}

fn copy(contents: &[u8]) {
    let mut database = specimen::disk().open().unwrap();
    database.set_language(Language::Cql);
    let mut file = |_: &str| Ok(Bytes::copy_from_slice(contents));
    check_reply(&database.execute_with("COPY k.meals FROM 'file';", &mut file));
    check_reply(&database.execute("SELECT * FROM k.meals;"));
}

fn lesson(text: &str) {
    let start = |lesson| Tutor::start(lesson, 1, impatient(), Terminal::default());
    if let Ok(mut tutor) = Lesson::parse(text).and_then(start) {
        let mut shown = tutor.opening();
        for statement in [".hint", ".solution", ".predict a", "list"] {
            shown += &tutor.execute(statement, |reply| check_reply(&reply));
        }
        check_reply(&colfam_core::Reply { text: shown, ..Default::default() });
    }
}

fn progress(text: &str) {
    if let Ok(record) = text.parse::<Record>() {
        assert_eq!(record.to_string().parse(), Ok(record));
    }
}

fn history(history: colfam_core::Result<History>) {
    let Ok(history) = history else { return };
    assert_eq!(History::from_file(history.to_file().into()).as_ref(), Ok(&history));
    if let Ok(link) = history.to_link() {
        assert_eq!(History::from_link(&link).as_ref(), Ok(&history));
    }
    let mut database = Database::new();
    database.watch(impatient());
    _ = database.replay(&history, |reply| check_reply(&reply));
}
