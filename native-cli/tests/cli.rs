//! The program, run as a user runs it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod workspace;

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};
use workspace::{Finished, Workspace, finish, json_lines};

const PETS: &str =
    "id,owner:name,pets:Rex,pets:Tom,pets:Kit\n1,=Ada,2011,,\n2,Raj,,2019,\n3,Mei,,,2020\n";

#[test]
fn the_demo_tells_the_story_without_colour_or_files() {
    let here = Workspace::with(&[]);
    let Finished { status, out, err } = here.run(&["demo"]);
    assert_eq!((status, err.as_str()), (0, ""));
    let words = out.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["Your families read", "Columns opened", "cars_owned dynamic", "id | make | year"] {
        assert!(words.contains(part), "{part} is not in {out}");
    }
    assert!(!out.contains('\x1b') && here.list(".").is_empty());
}

#[test]
fn data_and_mapping_are_there_after_a_restart() {
    let here = Workspace::with(&[
        ("pets.csv", PETS),
        ("map.hbase", ".map animals pets name=pet value=year\nput 'animals', 3, 'pets:Bo', 2024"),
    ]);
    assert_eq!(here.run(&["import", "pets.csv", "--db", "db", "--table", "animals"]).status, 0);
    assert_eq!(here.run(&["run", "map.hbase", "--db", "db"]).status, 0);
    let expected =
        json!([{"id": 3, "pet": "Bo", "year": 2024}, {"id": 3, "pet": "Kit", "year": 2020}]);
    assert_eq!(here.sql("db", "SELECT * FROM animals_pets WHERE id = 3"), expected);
}

#[test]
fn discover_and_locality_print_their_json_shapes() {
    let here = Workspace::with(&[("pets.csv", PETS)]);
    let table = &here.json(&["discover", "pets.csv", "--json", "--sample", "2"])["tables"][0];
    assert_eq!((&table["name"], &table["sampled_rows"]), (&json!("pets"), &json!(2)));
    assert_eq!(
        table["families"][0]["columns"],
        json!([{"qualifier": "name", "name": "owner_name", "type": "text"}])
    );

    for query in ["get 'pets', '1'", "SELECT * FROM pets JOIN pets_pets USING (id)"] {
        let layouts = &here.json(&["locality", "pets.csv", query, "--json"])["layouts"];
        let files: Vec<Value> =
            (0..3).map(|n| json!([layouts[n]["name"], layouts[n]["files_read"]])).collect();
        assert_eq!(json!(files), json!([["rows", 1], ["families", 2], ["columns", 2]]));
    }
}

#[test]
fn a_saved_mapping_can_be_edited_and_is_not_overwritten() {
    let here = Workspace::with(&[("pets.csv", PETS)]);
    assert_eq!(here.run(&["discover", "pets.csv", "--save", "map.toml"]).status, 0);
    let path = here.0.path().join("map.toml");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"owner_name\"", "\"who\""))
        .unwrap();
    assert_eq!(here.run(&["discover", "pets.csv", "--save", "map.toml"]).status, 1);
    let answer = here.run(&[
        "sql",
        "pets.csv",
        "SELECT who, '', NULL AS n FROM pets LIMIT 1",
        "--map",
        "map.toml",
        "--format",
        "csv",
    ]);
    assert_eq!(answer.out, "who,'',n\n'=Ada,\"\",\n");
}

#[test]
fn run_goes_on_after_a_failure_and_exits_with_one() {
    let here = Workspace::with(&[
        ("a.hbase", "create 't', 'f'\nscan 'none'\nput 't', 'r', 'f:q', 1"),
        ("b.sql", "SELECT f_q + 1 FROM t"),
    ]);
    let Finished { status, out, .. } = here.run(&["run", "a.hbase", "b.sql", "--json"]);
    let lines = json_lines(&out);
    assert_eq!(
        (status, json!(lines.iter().map(|line| &line["ok"]).collect::<Vec<_>>())),
        (1, json!([true, false, true, true]))
    );
    assert!(lines[1]["text"].as_str().unwrap().contains("ERROR: Unknown table none!"));
    assert!(here.run(&["run", "a.hbase"]).err.contains("a.hbase, line 2"));
    assert_eq!(here.run(&["run"]).status, 2);
}

#[test]
fn carriage_returns_end_lines_in_a_file_and_on_standard_input() {
    let script = "# A comment.\rcreate 't', 'f'\rlist\r";
    let here = Workspace::with(&[("a.hbase", script)]);
    let mut piped = here.start(&["run", "-", "--json"]);
    piped.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    for Finished { out, .. } in [finish(piped), here.run(&["run", "a.hbase", "--json"])] {
        let statements: Vec<_> = json_lines(&out).iter().map(|l| l["statement"].clone()).collect();
        assert_eq!(statements, ["create 't', 'f'", "list"]);
    }
}

#[test]
fn a_folder_has_one_writer_and_a_killed_one_loses_nothing_acknowledged() {
    let here = Workspace::with(&[("pets.csv", PETS)]);
    let mut writer = here.start(&["run", "-", "--db", "db", "--json"]);
    let (mut input, mut replies) =
        (writer.stdin.take().unwrap(), BufReader::new(writer.stdout.take().unwrap()).lines());
    for statement in ["create 't',\n'f'", "put 't', 'r', 'f:q', 7"] {
        writeln!(input, "{statement}").unwrap();
        assert_eq!(json_lines(&replies.next().unwrap().unwrap())[0]["ok"], true);
    }
    let second = here.run(&["import", "pets.csv", "--db", "db"]);
    assert!(second.status == 1 && second.err.contains("locked"), "{}", second.err);
    assert_eq!(here.sql("db", "SELECT f_q FROM t"), json!([{"f_q": 7}]));

    writer.kill().and_then(|()| writer.wait()).unwrap();
    assert_eq!(here.run(&["import", "pets.csv", "--db", "db"]).status, 0);
    assert_eq!(here.sql("db", "SELECT f_q FROM t"), json!([{"f_q": 7}]));
}

#[cfg(unix)]
#[test]
fn a_write_that_the_disk_refuses_is_reported_and_undone() {
    let script = "create 't', 'f'\n.load sample:census:5000\nput 't', 'r', 'f:q', 1\nlist";
    let here = Workspace::with(&[("s.hbase", script)]);
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" run s.hbase --db db --json";
    let lines =
        json_lines(&finish(here.spawn("sh", &["-c", limited, env!("CARGO_BIN_EXE_colfam")])).out);
    assert_eq!(
        json!(lines.iter().map(|line| &line["ok"]).collect::<Vec<_>>()),
        json!([true, false, true, true])
    );
    assert!(lines[3]["text"].as_str().unwrap().ends_with("=> [\"t\"]\n"));
    assert_eq!(here.sql("db", "SELECT count(*) AS n FROM t"), json!([{"n": 1}]));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let Finished { status, out, .. } = Workspace::with(&[]).run(&["completions", shell]);
        assert!(status == 0 && out.contains("discover") && out.contains("skip-cells"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_a_query_quietly() {
    let mut child = Workspace::with(&[]).start(&[
        "sql",
        "sample:census",
        "SELECT * FROM person, person AS again",
        "--format",
        "csv",
    ]);
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let Finished { status, err, .. } = finish(child);
    assert_eq!((status, err.as_str()), (0, ""));
}

#[test]
fn copy_to_writes_only_plain_files_inside_the_working_folder() {
    let outside = Workspace::with(&[("kept.csv", "kept")]);
    let (space, kept) = (Workspace::with(&[]), outside.0.path().join("kept.csv"));
    let neighbour = outside.0.path().file_name().unwrap().display();
    fs::create_dir(space.0.path().join("out")).unwrap();
    let mut refused = vec![
        (kept.display().to_string(), "outside the working folder"),
        (format!("../{neighbour}/new.csv"), "outside the working folder"),
        (format!("out/../../{neighbour}/new.csv"), "outside the working folder"),
        (".profile".to_string(), "hidden files"),
        ("..".to_string(), "not the name of a file"),
    ];
    #[cfg(unix)]
    for (target, link, name) in [(&*kept, "file", "file"), (outside.0.path(), "folder", "folder/a")]
    {
        std::os::unix::fs::symlink(target, space.0.path().join(link)).unwrap();
        refused.push((name.to_string(), "outside the working folder"));
    }
    let mut script = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
        CREATE TABLE k.t (a int PRIMARY KEY, b text);
        INSERT INTO k.t (a, b) VALUES (1, 'x, y');
        COPY k.t TO 'out/t.csv' WITH HEADER = TRUE;\n"
        .to_string();
    script.extend(refused.iter().map(|(name, _)| format!("COPY k.t TO '{name}';\n")));
    fs::write(space.0.path().join("copy.cql"), script).unwrap();

    let Finished { status, out, .. } = space.run(&["run", "copy.cql", "--json"]);
    let replies = json_lines(&out);
    assert_eq!((status, replies.len()), (1, 4 + refused.len()));
    for (reply, (_, why)) in replies[4..].iter().zip(refused) {
        assert!(reply["ok"] == false && reply["text"].as_str().unwrap().contains(why), "{reply}");
    }
    let saved = fs::read_to_string(space.0.path().join("out/t.csv")).unwrap();
    assert_eq!(saved, "a,b\r\n1,\"x, y\"\r\n");
    assert!(!space.list(".").contains(&".profile".to_string()));
    assert_eq!(outside.list("."), ["kept.csv"]);
    assert_eq!(fs::read_to_string(kept).unwrap(), "kept");
}

#[test]
fn text_that_copy_guards_from_a_spreadsheet_comes_back_as_it_was() {
    let script = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
        CREATE TABLE k.t (a int PRIMARY KEY, b text);
        INSERT INTO k.t (a, b) VALUES (1, '=1+1');
        COPY k.t TO 't.csv';
        TRUNCATE k.t;
        COPY k.t FROM 't.csv';";
    let here = Workspace::with(&[("copy.cql", script)]);
    assert_eq!(here.sql("copy.cql", "SELECT b FROM t")[0]["b"], "=1+1");
    assert_eq!(fs::read_to_string(here.0.path().join("t.csv")).unwrap(), "1,\"\\=1+1\"\r\n");
}

#[test]
fn copy_from_lets_no_unclosed_quote_swallow_rows() {
    let script = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy'};
        CREATE TABLE k.t (a int PRIMARY KEY, b text);
        COPY k.t FROM 't.csv';";
    let run = |rows| Workspace::with(&[("a.cql", script), ("t.csv", rows)]).run(&["run", "a.cql"]);
    for rows in ["1,x\n2,\"y\n3,z\n", "1,x\n2,\"y\n3,\"z\"\n"] {
        assert!(run(rows).err.contains("line 2: A quote opens a field"), "{rows}");
    }
    assert!(run("1,5\" disk\n2,\"two\nlines \\\" \"\"\"\n").out.contains("2 rows imported"));
}
