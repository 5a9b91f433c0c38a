//! Tables printed as other programs print them, and read back.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use colfam_core::{Database, ImportOptions, Result, Scan, Value};
use fastrand::Rng;

/// Values by row, column and timestamp, which is negated so that the newest sorts first.
type Model = BTreeMap<(Vec<u8>, Vec<u8>, i64), Vec<u8>>;

fn import(file: &str, text: &str, columns: Option<&str>) -> Result<Database> {
    let (mut database, mut options) = (Database::new(), ImportOptions::default());
    (options.table, options.columns) = (Some("t".into()), columns.map(String::from));
    let imported = database.import_file(file, text.as_bytes(), &options);
    assert_eq!(imported.is_ok(), !database.tables().is_empty(), "all or nothing");
    imported.map(|_| database)
}

fn stored(text: &str, columns: Option<&str>) -> Model {
    let database = import("-", text, columns).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut model = Model::new();
    for row in database.scan("t", &Scan::all().versions(u32::MAX)).unwrap().map(Result::unwrap) {
        for cell in row.cells {
            let column = [cell.family.as_bytes(), b":", &cell.qualifier].concat();
            model.insert((row.key.clone(), column, -cell.timestamp), cell.value);
        }
    }
    model
}

fn model(cells: &[(&str, &str, i64, &str)]) -> Model {
    cells.iter().map(|&(r, c, t, v)| ((r.into(), c.into(), -t), v.into())).collect()
}

fn refusal(text: &str) -> String {
    import("-", text, None).err().unwrap_or_else(|| panic!("accepted: {text}")).to_string()
}

/// Bytes that imitate each format's own punctuation. No piece ends in a space, which a padded
/// listing cannot show.
fn awkward_table(random: &mut Rng) -> Model {
    let pieces: [&[u8]; 12] = [
        b"a",
        b"long-word",
        b" b",
        b"\x00",
        b"\xff",
        b"\\",
        b"\"",
        b":",
        b", value=",
        b"\n",
        b"\xc3\xa9",
        b"1 row(s)",
    ];
    let bytes = |random: &mut Rng, most| -> Vec<u8> {
        (0..random.usize(..most)).flat_map(|_| pieces[random.usize(..12)].to_vec()).collect()
    };
    let mut table = Model::new();
    for _ in 0..random.usize(1..6) {
        let row = [b"r".into(), bytes(random, 6)].concat();
        for _ in 0..random.usize(1..4) {
            let column = [[b"d:", b"e:"][random.usize(..2)].into(), bytes(random, 3)].concat();
            for _ in 0..random.usize(1..6) {
                let timestamp = 1_709_285_400_000 + random.i64(0..1_000);
                table.insert((row.clone(), column.clone(), -timestamp), bytes(random, 9));
            }
        }
    }
    table
}

/// HBase's `Bytes.toStringBinary`.
fn binary(bytes: &[u8]) -> String {
    let shown = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02X}"),
    };
    bytes.iter().map(shown).collect()
}

fn as_scan(table: &Model, terminal: Option<usize>, is_iso: bool) -> String {
    let (left, right) = terminal.map_or((0, 0), |width| (width / 4, width - width / 4 - 2));
    let mut text = format!("hbase:001:0> scan 't'\n{:left$}  {:right$}\n", "ROW", "COLUMN+CELL");
    for ((row, column, timestamp), value) in table {
        let time = match is_iso {
            true => format!("2024-03-01T09:30:00.{:03}", -timestamp % 1_000),
            false => (-timestamp).to_string(),
        };
        let key = binary(row);
        let cell = format!("column={}, timestamp={time}, value={}", binary(column), binary(value));
        if terminal.is_none() {
            text += &format!(" {key} {cell}\n");
            continue;
        }
        for line in 0..key.len().div_ceil(left).max(cell.len().div_ceil(right)) {
            let piece =
                |of: &str, width| -> String { of.chars().skip(line * width).take(width).collect() };
            text += &format!(" {:left$} {:right$}\n", piece(&key, left), piece(&cell, right));
        }
    }
    let rows = table.keys().map(|(row, ..)| row).collect::<std::collections::BTreeSet<_>>().len();
    text + &format!("{rows} row(s)\nTook 0.0123 seconds\nhbase:002:0> ")
}

#[test]
fn a_scan_reads_back_piped_or_wrapped_and_as_editors_keep_it() {
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let table = awkward_table(&mut random);
        let terminal = random.bool().then(|| random.usize(60..140));
        let text = as_scan(&table, terminal, random.bool());
        let stripped: String =
            text.lines().map(|line| format!("    {}\r\n", line.trim_end())).collect();
        for text in [text.replace('\n', " \n"), text, stripped] {
            assert_eq!(stored(&text, None), table, "{text}");
        }
    }
}

#[test]
fn rest_replies_read_back_with_rows_split_between_them() {
    let mut random = Rng::with_seed(2);
    for _ in 0..50 {
        let table = awkward_table(&mut random);
        let mut replies = Vec::new();
        for ((row, column, timestamp), value) in &table {
            let [row, column, value] = [row, column, value].map(|b| BASE64_STANDARD.encode(b));
            let cell =
                format!(r#"{{"$":"{value}","column":"{column}","timestamp":{}}}"#, -timestamp);
            replies.push(format!(r#"{{"Row":[{{"Cell":[{cell}],"key":"{row}"}}]}}"#));
        }
        random.shuffle(&mut replies);
        let text = format!("$ curl $SCANNER\n{}me@host:~$ ", replies.join("\n$ curl $SCANNER\n"));
        assert_eq!(stored(&text, None), table);
    }
}

#[test]
fn cbt_reads_back_with_plain_or_quoted_names() {
    let rule = "-".repeat(40);
    let plain = format!(
        "2024/03/02 10:00:00 -creds flag unset\n{rule}\nann\n  \
         d:pet   @ 2024/03/01-09:30:00.001000\n    \"R\\x00\\u00a0\\\"\\n\"\n  \
         d:pet   @ 2024/03/01-09:30:00.000000\n    \"\"\n\n{rule}\nbob\n  \
         e:n @ 1970/01/01-00:00:01.000000\n    42\n$ "
    );
    let expected = model(&[
        ("ann", "d:pet", 1_709_285_400_001, "R\0\u{a0}\"\n"),
        ("ann", "d:pet", 1_709_285_400_000, ""),
        ("bob", "e:n", 1_000, "42"),
    ]);
    let names = ["ann", "bob", "d:pet", "e:n"];
    let quoted = names.iter().fold(plain.clone(), |text, n| text.replace(n, &format!("\"{n}\"")));
    assert_eq!(stored(&plain, None), expected);
    assert_eq!(stored(&quoted, None), expected);
}

#[test]
fn a_line_for_each_cell_keeps_every_version() {
    let expected = model(&[("a", "d:x", 5, "1, 2"), ("a", "d:x", 9, ""), ("b", "e:y:z", 7, "3")]);
    for text in [
        "b,e:y:z,3,7\na,d:x,\"1, 2\",5\na,d:x,,9\n",
        "Cells\nExported,2024-01-31\nb,e:y:z,3,7.0\na,d:x,\"1, 2\",5\na,d:x,,9\n",
        "Row, Column, Value, Timestamp\nb, e:y:z, 3, 7\na, d:x, \"1, 2\", 5\na, d:x, , 9\n",
        "id\tfamily\tqualifier\ttimestamp\tvalue\nb\te\ty:z\t7\t3\na\td\tx\t5\t1, 2\na\td\tx\t9\t\n",
    ] {
        assert_eq!(stored(text, None), expected, "{text}");
    }
    let five: String = (1..=5).map(|n| format!("a,d:x,{n}\n")).collect();
    let newest_first: Vec<Vec<u8>> = stored(&five, None).into_values().collect();
    assert_eq!(newest_first, [b"5", b"4", b"3", b"2", b"1"]);
}

#[test]
fn a_file_with_a_line_for_each_row_is_not_taken_for_cells() {
    for text in ["id,d:at,d:n\n1,10:30,2\n", "name,d:url,n\nann,http://a,2\nbob,http://b,3\n"] {
        assert!(
            stored(text, None).keys().all(|(_, column, _)| column.starts_with(b"d:")),
            "{text}"
        );
    }
}

#[test]
fn import_tsv_takes_its_fields_as_they_are() {
    let columns = Some("HBASE_ROW_KEY,d:a,HBASE_TS_KEY,e");
    let expected = model(&[("k", "d:a", 4, " \"x\""), ("k", "e:", 4, ""), ("k", "d:a", 6, "y")]);
    assert_eq!(stored("k\t \"x\"\t4\t\nk\ty\t6\n", columns), expected);
    let error = import("-", "k\ta\t1\tb\nk\ta\t2\tb\tc\n", columns).err().unwrap();
    assert_eq!(error.to_string(), "Line 2: it has 5 fields, but 4 are named.");
}

#[test]
fn a_title_and_totals_around_a_file_with_no_header_are_not_rows() {
    let (columns, rows) = (Some("HBASE_ROW_KEY,d:a,d:n"), "k\tx\t1\nl\ty\t2\n");
    assert_eq!(stored(&format!("Report\t\t\n{rows}Total\t\t3\n"), columns), stored(rows, columns));
}

#[test]
fn cbts_two_header_lines_name_families() {
    let expected = model(&[("k", "f:a", 1, "1"), ("k", "f:b", 1, "x"), ("k", "g:a", 1, "3")]);
    assert_eq!(stored(",f,,g\n,a,b,a\nk,1,x,3\n", None), expected);
}

#[test]
fn documents_give_the_same_cells_however_they_are_gathered() {
    let ann = r#""n": 1.10, "pets": {"cat": "Tom\u00e9", "dog": {"a": [1, "x y"]}}, "gone": null"#;
    let bob = r#""n": 12345678901234567890123, "pets:fish": true"#;
    let expected = model(&[
        ("ann", "d:n", 1, "1.10"),
        ("ann", "pets:cat", 1, "Tomé"),
        ("ann", "pets:dog", 1, r#"{"a":[1,"x y"]}"#),
        ("bob", "d:n", 1, "12345678901234567890123"),
        ("bob", "pets:fish", 1, "true"),
    ]);
    let (first, second) =
        (format!(r#"{{{ann}, "id": "ann"}}"#), format!(r#"{{"id": "bob", {bob}}}"#));
    for text in [
        format!("{first}\r\n\r\n{second}\r\n"),
        format!("[\n  {second},\n  {first}\n]"),
        format!(r#"{{"count": 2, "nextPageToken": null, "items": [{first}, {second}]}}"#),
        format!(r#"{{"ann": {{{ann}}}, "bob": {{{bob}}}}}"#),
    ] {
        assert_eq!(stored(&text, None), expected, "{text}");
    }
}

#[test]
fn data_beside_a_list_of_rows_is_kept_with_each() {
    let text = r#"{"owner": "Ann", "total": 2, "cars": [{"id": "Kia"}, {"id": "Fiat", "n": 1}]}"#;
    let expected = model(&[
        ("Fiat", "d:n", 1, "1"),
        ("Fiat", "outer:owner", 1, "Ann"),
        ("Fiat", "outer:total", 1, "2"),
        ("Kia", "outer:owner", 1, "Ann"),
        ("Kia", "outer:total", 1, "2"),
    ]);
    assert_eq!(stored(text, None), expected);
    let long = text.replace("Ann", &"n".repeat(20_000));
    assert!(import("-", &long, None).err().unwrap().to_string().contains("too large"));
}

#[test]
fn a_raw_scans_markers_still_hide_what_they_hid() {
    let text = "ROW  COLUMN+CELL\n a column=d:x, timestamp=5, type=DeleteColumn\n \
                a column=d:x, timestamp=4, value=old\n a column=e:y, timestamp=1, value=kept\n";
    assert_eq!(stored(text, None), model(&[("a", "e:y", 1, "kept")]));
    let keys = import("-", text, None).unwrap().sql("SELECT id FROM t").unwrap().rows;
    assert_eq!(keys, [[Value::Text("a".into())]]);
}

#[test]
fn a_get_takes_its_row_from_the_command() {
    let listing = "COLUMN  CELL\n d:x timestamp=5, value=a, column=b\n1 row(s)\n";
    let expected = model(&[("r 1", "d:x", 5, "a, column=b")]);
    assert_eq!(stored(&format!("hbase> get 't', 'r 1'\n{listing}"), None), expected);
    assert!(refusal(listing).starts_with("Line 2: this is from a get"));
}

#[test]
fn a_fault_names_its_line() {
    let scan = "ROW  COLUMN+CELL\n a column=d:x, timestamp=5, value=v\n";
    let rule = "-".repeat(40);
    for (text, start) in [
        (format!("{scan}2 row(s)\n"), "Line 3: the shell counted 2, but the listing has 1 row"),
        (format!("{scan}\nERROR: timeout\n"), "Line 4: the scan failed after 1 row"),
        (format!("{scan}alue\n"), "Line 3: 'alue' is not a cell"),
        (format!("{scan} b column=d:x, times"), "Line 3: 'column=d:x, times' is not a whole"),
        (format!("scan 'u'\n{scan}scan 'v'\n{scan}"), "Line 4: this lists 'v'"),
        ("a,d:x,1,5\nb,d:x,1,5\na,d:x,2,5\n".into(), "Line 3: row 'a' has '2' for x, but line 1"),
        ("a,d:x,1,5\nb,d:x,1,soon\n".into(), "Line 2: 'soon' is not a timestamp"),
        ("{\"id\":1}\n{\"id\":2,}\n".into(), "Line 2 is not valid JSON"),
        ("[{\"id\":1},\n{\"id\":2}".into(), "Line 1: the list that opens here is never closed"),
        ("{\"id\":1}\n{\"id\":2,\"a\":1,\"d\":{\"a\":2}}".into(), "Line 2: this object has two"),
        ("{\"Row\":[\n{\"key\":\"a!\",\"Cell\":[]}]}".into(), "Line 2: 'a!' is not base64"),
        (format!("{rule}\nk\n d:x @ 2024/03/01-09:30:00.000000\n \"cut"), "Line 4: '\"cut' is not"),
    ] {
        assert!(refusal(&text).starts_with(start), "{}", refusal(&text));
    }
}

#[test]
fn no_damage_to_a_dump_panics_or_half_imports() {
    let mut random = Rng::with_seed(3);
    let samples = [
        as_scan(&awkward_table(&mut random), Some(60), true),
        r#"{"Row":[{"key":"YQ==","Cell":[{"column":"ZDp4","timestamp":1,"$":"eA=="}]}]}"#.into(),
        r#"[{"id":"é","f":{"a":[1,"\u00e9"]}},{"_id":{"$oid":"1"}}]"#.into(),
        format!(
            "{}\nk\n  d:é @ 2024/03/01-09:30:00.000000\n    \"\\u00e9\\x00\"\n",
            "-".repeat(40)
        ),
        "row,column,value,timestamp\né,d:x,1,2024-03-01T09:30+01:00\n".to_string(),
    ];
    for _ in 0..4_000 {
        let mut text: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..text.len()), text[random.usize(..text.len())]);
            let end = text.len().min(at + random.usize(..4));
            text.splice(at..end, [[other, 'é', '\n', ' '][random.usize(..4)]]);
        }
        _ = import("-", &String::from_iter(text), None);
    }
}

#[test]
fn spaces_start_a_key_only_where_such_a_key_would_sort() {
    let keys_of = |starts: [&str; 3]| {
        let lines = starts.map(|start| format!("{start} column=f:q, timestamp=1, value=v\n"));
        let listing = format!("ROW  COLUMN+CELL\n{}3 row(s)\n", lines.concat());
        let mut database = Database::new();
        database.import_file("t.txt", listing.as_bytes(), &ImportOptions::default()).unwrap();
        let rows = database.scan("t", &Scan::all()).unwrap();
        rows.map(|row| String::from_utf8(row.unwrap().key).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(keys_of([" \\x00", "  7", " 7"]), ["\0", " 7", "7"]);
    assert_eq!(keys_of(["       1", "      10", "     100"]), ["  1", " 10", "100"]);
    assert_eq!(keys_of(["   a", "   b", "   c"]), ["a", "b", "c"]);
    assert_eq!(keys_of([" a", "   b", " c"]), ["a", "b", "c"]);
}
