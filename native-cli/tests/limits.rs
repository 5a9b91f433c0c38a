//! Input that is too large, too deep, endless or hostile to a terminal.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod workspace;

use std::io::{Read, Write};

use serde_json::json;
use workspace::{Finished, Workspace, finish};

const COLFAM: &str = env!("CARGO_BIN_EXE_colfam");
const HBASE: &str = "create 't', 'f'\n";
const CQL: &str = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'}; USE k;
    CREATE TABLE t (k int PRIMARY KEY, v text); INSERT INTO t (k, v) VALUES (1, 'a');\n";

/// With 2 GB of memory and 20 seconds of the processor, a script or a file must be refused briefly.
fn assert_refused(file: &str, contents: &str, reason: &str) {
    let here = Workspace::with(&[(file, contents)]);
    let capped = "ulimit -v 2000000; ulimit -t 20; \"$0\" sql \"$1\" 'SELECT 1'";
    let Finished { status, err, .. } = finish(here.spawn("sh", &["-c", capped, COLFAM, file]));
    assert!(status == 1 && err.contains(reason) && err.len() < 5_000, "{reason}: {err:.900}");
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open, inner, close| nested(open, inner, close, 20_000);
    for ruby in [deep("[", "", "]"), deep("1+", "1", ""), deep("\"#{", "1", "}\"")] {
        assert_refused("a.hbase", &format!("puts {ruby}"), "may nest 100 deep");
    }
    let filter = deep("(", "KeyOnlyFilter()", ")");
    assert_refused("a.hbase", &format!("{HBASE}scan 't', FILTER => '{filter}'"), "nest 64 deep");
    for term in [deep("(", "1", ")"), deep("k+", "1", ""), deep("", "k", "[0]")] {
        assert_refused("a.cql", &format!("{CQL}SELECT {term} FROM t;"), "more than 64 deep");
    }
    let options = format!("create keyspace K with strategy_options = {};", deep("[{a:", "1", "}]"));
    assert_refused("a.cli", &options, "more than 64 deep");
    assert_refused("a.sql", &format!("SELECT {};", deep("1+", "1", "")), "maximum depth 1000");
}

#[test]
fn too_many_of_anything_is_refused() {
    let list = |item: fn(u32) -> String| (0..3_000).map(item).collect::<Vec<_>>().join(",");
    let regions = |count| format!("'f', {{NUMREGIONS => {count}, SPLITALGO => 'HexStringSplit'}}");
    let scripts = [
        ("(1..99999999999).each { |i| i }".to_string(), "may turn 2,000,000 times"),
        (format!("create 't', {}", list(|n| format!("'f{n}'"))), "at most 1000 families"),
        (format!("create 't', {}", regions(99_999_999)), "at most 4,096 regions"),
        (format!("9999.times {{ |i| create i, {} }}", regions(4_000)), "10,000 regions"),
        (".load sample:census:10000001".into(), "10,000,000 people in memory"),
        (".ring 13".into(), "from 1 to 12"),
        (".set servers 33".into(), "from 1 to 32"),
        (".generate t 200001".into(), "from 1 to 200,000"),
    ];
    scripts.iter().for_each(|(script, reason)| assert_refused("a.hbase", script, reason));
    let columns = list(|n| format!("c{n} int"));
    assert_refused("a.cql", &format!("{CQL}CREATE TABLE u (k int PRIMARY KEY, {columns});"), "000");
    let keys = "1,".repeat(100_000);
    assert_refused("a.cql", &format!("{CQL}SELECT * FROM t WHERE k IN ({keys}1);"), "100000 keys");
    assert_refused("a.csv", &(list(|n| format!("f{n}:q")) + "\n1\n"), "at most 1000 families");
}

#[test]
fn too_much_of_anything_is_refused() {
    let copies: String = (0..9).map(|n| format!("v{n} = a\n")).collect();
    let scripts = [
        (format!("{HBASE}put 't', 'k' * 32768, 'f:q', 1"), "32767"),
        (format!("{HBASE}put 't', 1, 'f:q', 'v' * 10485760"), "KeyValue size too large"),
        ("a = 'x'\n60.times { a = a + a }".into(), "may hold 32 MiB"),
        (format!("a = ('x' * 30000) * 1000; 0\n{}", copies.replace('\n', "; 0\n")), "256 MiB"),
        (format!("{HBASE}a = 'v' * 999999; 0\n99999.times {{ |i| put 't', i, 'f:q', a }}"), "MiB"),
        ("x".repeat(1 << 20), "xxx…"),
        (format!(".help {}", "x".repeat(64 << 20)), "A statement may be 64 MiB"),
    ];
    scripts.iter().for_each(|(script, reason)| assert_refused("a.hbase", script, reason));
    let doubling = nested("toJson(", "v", ")", 60);
    assert_refused("a.cql", &format!("{CQL}SELECT {doubling} FROM t;"), "may be 32 MiB");
    assert_refused("a.sql", "SELECT zeroblob(2e9);", "too big");
    assert_refused("a.sql", "SELECT zeroblob(2e8), zeroblob(2e8);", "larger than 256 MiB");
    let endless = "WITH c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c)";
    assert_refused(
        "a.sql",
        &format!("{endless} SELECT zeroblob(1e6) || x FROM c ORDER BY -x;"),
        "1 GiB",
    );
    assert_refused("a.csv", &format!("id,a\n1,{}", "x".repeat(11 << 20)), "10 MiB at most");
}

#[test]
fn ctrl_c_stops_a_runaway_statement_and_the_shell_goes_on() {
    let here = Workspace::with(&[]);
    // `script` gives it a terminal.
    let mut command = here.command("script", &["-qec", "exec \"$COLFAM\" --db db", "/dev/null"]);
    let mut shell = command.env("COLFAM", COLFAM).env("TERM", "xterm").spawn().unwrap();
    let (mut keys, mut screen) = (shell.stdin.take().unwrap(), shell.stdout.take().unwrap());
    let mut type_until = |typed: &str, awaited: &str| {
        keys.write_all(typed.as_bytes()).unwrap();
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(awaited.as_bytes()) {
            screen.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
    };
    type_until("", "hbase:001");
    type_until("create 't', 'f'\r", "hbase:002");
    type_until("2000000.times { put 't', 'a', 'f:q', 1; count 't' }\r", "Looping");
    type_until("\x03", "Cancelled");
    type_until("", "hbase:003");
    type_until(".lang sql\r", "sql> ");
    type_until(
        "WITH c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT sum(x) FROM c;\r",
        "Query",
    );
    type_until("\x03", "Cancelled");
    type_until("", "sql> ");
    type_until(".exit\r", "\n");
    assert!(shell.wait().unwrap().success());
    assert_eq!(here.sql("db", "SELECT id, f_q FROM t"), json!([{"id": "a", "f_q": 1}]));
}

#[test]
fn control_characters_in_names_and_data_never_reach_the_terminal() {
    const EVIL: &str = "e\x1b[2J\x07\u{9b}\u{202e}";
    let data = format!("id,{EVIL},f:{EVIL},g:{EVIL}1\n{EVIL},1,{EVIL},1\nb,2,{EVIL},\n");
    let cassandra = format!(
        "{CQL}CREATE TYPE note (words text);
        CREATE TABLE u (k text PRIMARY KEY, m map<text, text>, p note) WITH comment = '{EVIL}';
        INSERT INTO u (k, m, p) VALUES ('{EVIL}', {{'{EVIL}': '{EVIL}'}}, {{words: '{EVIL}'}});
        SELECT * FROM u; SELECT JSON * FROM u; EXPAND ON; SELECT * FROM u; DESCRIBE k;
        COPY u TO STDOUT WITH HEADER = TRUE; SELECT * FROM \"{EVIL}\"; {EVIL};
        .view table u\n.view ring u\n.view storage u\n.view pivot u\n.discover u\n.lang cli
        create column family F with comparator = UTF8Type and comment = '{EVIL}';
        set F[utf8('{EVIL}')]['{EVIL}'] = utf8('{EVIL}'); list F; show schema; describe F;
        .view table F\n.discover F\n.tables\n.history"
    );
    let views = ["table", "physical", "pivot", "locality", "storage", "regions"];
    let hbase = format!(
        ".load t.csv\nsplit 't', '{EVIL}'\nscan 't', FORMATTER => 'toString'\nlist_regions 't'
        puts '{EVIL}'\n['{EVIL}']\nscan '{EVIL}'\nappend 't', 'b', 'f:q', '{EVIL}'
        alter 't', METADATA => {{'{EVIL}' => '{EVIL}'}}\ndescribe 't'\n.{EVIL}\n.load '{EVIL}'
        .advise t\n{}.lang sql\nSELECT *, 1 AS \"{EVIL}\" FROM t;\nSELECT \"{EVIL}\"(1);",
        views.map(|view| format!(".view {view} t\n")).concat()
    );
    let script = format!("{EVIL}.hbase");
    let here = Workspace::with(&[("t.csv", &data), (&script, &hbase), ("a.cql", &cassandra)]);
    let commands: [&[&str]; 10] = [
        &["run", &script, "a.cql"],
        &["run", &script, "a.cql", "--json"],
        &["discover", "t.csv"],
        &["discover", "t.csv", "--json"],
        &["sql", "t.csv", "SELECT * FROM t_cells", "--format", "json"],
        &["export", "t.csv", "--to", "hbase", "--out", "-"],
        &["export", "t.csv", "--to", "cql", "--out", "-"],
        &["export", "t.csv", "--to", "hive", "--out", "-"],
        &["export", "t.csv", "--to", "csv", "--out", EVIL],
        &["import", EVIL, "--db", "db"],
    ];
    for args in commands {
        // Otherwise escape sequences would be stripped from standard error on their way out.
        let child = here.command(COLFAM, args).env("CLICOLOR_FORCE", "1").spawn().unwrap();
        let Finished { out, err, .. } = finish(child);
        let shown = out + &err;
        assert!(shown.contains("2J") || shown.contains("324a"), "{args:?} showed none: {shown}");
        let raw = ["\x1b[2J", "\x07", "\u{9b}", "\u{202e}"];
        let leaks: Vec<_> = shown.lines().filter(|l| raw.iter().any(|c| l.contains(c))).collect();
        assert!(leaks.is_empty(), "{args:?}: {leaks:#?}");
    }
}

#[test]
fn names_cannot_leave_a_folder_or_break_out_of_a_script() {
    let names = ["../../up", "/abs", "a'); DROP TABLE t;--", "b\"`#{exit}\\", "c\nput 'x'"];
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let titles = names.map(|name| quoted(&format!("f:{name}"))).join(",");
    let rows = names.map(|key| format!("{},{}\n", quoted(key), names.map(quoted).join(",")));
    let here = Workspace::with(&[
        ("t.csv", &format!("id,{titles}\n{}", rows.concat())),
        ("map.hbase", ".map t table=../../up\n.map t f dynamic table=/abs name=a;b"),
    ]);
    let succeed = |args: &[&str]| {
        let Finished { status, err, .. } = here.run(args);
        assert_eq!(status, 0, "{args:?}: {err}");
    };
    succeed(&["import", "t.csv", "--db", "a/b/db"]);
    succeed(&["run", "map.hbase", "--db", "a/b/db"]);
    for (form, out) in [("csv", "a/b/out"), ("hbase", "t.hbase"), ("cql", "t.cql")] {
        succeed(&["export", "a/b/db", "--to", form, "--out", out]);
    }
    assert_eq!(
        (here.list("a").len(), here.list("a/b").len(), here.list("a/b/out").len()),
        (1, 2, 3)
    );

    let mut sorted = names;
    sorted.sort();
    let expected = json!(sorted.map(|name| json!({"value": name, "copies": 5})));
    for (script, table) in [("t.hbase", "t_cells"), ("t.cql", "_abs")] {
        let values = format!("SELECT cast(value AS text) AS value FROM {table}");
        let query = format!("SELECT value, count(*) AS copies FROM ({values}) GROUP BY 1");
        assert_eq!(here.sql(script, &query), expected, "{script}");
    }
}
