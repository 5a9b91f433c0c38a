//! Scripts in the four languages. Dot commands are reached from each.

use colfam_core::protocol::syntax::{Script, complete, highlight, is_complete};
use colfam_core::{Language, Reply, Terminal};

use super::{check_reply, impatient};
use crate::{golden, specimen};

pub fn hbase(input: &[u8]) {
    run(&String::from_utf8_lossy(input), Language::Hbase);
}

/// HBase's filter language, in scans both ways.
pub fn filters(input: &[u8]) {
    let escaped = input.iter().map(|byte| format!("\\x{byte:02X}")).collect::<String>();
    let scan = format!("scan 't', VERSIONS => 3, FILTER => \"{escaped}\"");
    run(&format!("{scan}\n{scan}, REVERSED => true"), Language::Hbase);
}

pub fn cql(input: &[u8]) {
    run(&String::from_utf8_lossy(input), Language::Cql);
}

pub fn cli(input: &[u8]) {
    run(&String::from_utf8_lossy(input), Language::Cli);
}

pub fn sql(input: &[u8]) {
    run(&String::from_utf8_lossy(input), Language::Sql);
}

fn run(text: &str, language: Language) {
    let mut disk = specimen::disk();
    let mut database = disk.open().unwrap();
    database.set_time(specimen::START);
    database.set_language(language);
    if matches!(language, Language::Cql | Language::Cli) {
        assert!(database.execute("USE k;").ok());
    }
    let width = text.len().is_multiple_of(2).then_some(text.len() % 150);
    database.set_terminal(Terminal { width, colour: false });
    database.watch(impatient());

    let mut script = Script::new(text);
    while let Some(statement) = script.next_statement(database.language()) {
        let (typed, language) = (statement.text, database.language());
        let pieces = highlight(typed, language).into_iter().map(|(_, piece)| piece);
        assert_eq!(pieces.collect::<String>(), typed);
        assert!(typed.is_char_boundary(complete(typed, language, &Default::default()).start));
        is_complete(typed, language);

        let reply = database.execute_with(typed, &mut golden::embedded_file);
        check_reply(&reply);
        let effects = database.take_effects();
        assert!(effects.is_empty() || may_change(&reply, text), "{typed}: {}", reply.text);
        effects.iter().for_each(|effect| disk.apply(effect));
    }
    let reopened = disk.open().expect("what statements store can be opened");
    assert_eq!(reopened.tables(), database.tables());
    assert_eq!(reopened.cassandra_tables(), database.cassandra_tables());
}

/// A statement that fails changes nothing, unless it is a loop or a file that got part of the way,
/// or the ring has faults, under which a write can time out.
fn may_change(reply: &Reply, script: &str) -> bool {
    let script = script.to_lowercase();
    reply.ok()
        || reply.notes.iter().any(|note| note.contains("stopped part way"))
        || [".network", ".node", "source"].iter().any(|word| script.contains(word))
}
