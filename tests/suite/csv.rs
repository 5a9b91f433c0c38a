//! One table, saved in the many ways that people save it.

use colfam_core::{Database, ImportOptions, Result, Value};

const CLEAN: &str =
    "id,who:name,who:born,who:score\n1,Zoë,1990-03-24,1234.5\n2,\"Lee, Al\",2001-07-09,-3.25\n";

fn import(contents: impl AsRef<[u8]>, options: &ImportOptions) -> Result<Vec<Vec<Value<'static>>>> {
    let mut database = Database::new();
    database
        .import_file("t.csv", contents.as_ref(), options)
        .inspect_err(|_| assert!(database.tables().is_empty()))?;
    Ok(database.sql("SELECT id, who_name, who_born, who_score FROM t")?.rows)
}

fn expected() -> Vec<Vec<Value<'static>>> {
    let row = |id, name: &'static str, born: &'static str, score| {
        vec![
            Value::Integer(id),
            Value::Text(name.into()),
            Value::Text(born.into()),
            Value::Real(score),
        ]
    };
    vec![row(1, "Zoë", "1990-03-24", 1234.5), row(2, "Lee, Al", "2001-07-09", -3.25)]
}

#[test]
fn every_ordinary_spelling_gives_the_same_rows() {
    let spellings = [
        CLEAN.to_string(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n,,,,\n  \n"),
        format!("Members of the club\n\n{CLEAN}"),
        format!("Members,,,\nExported,2024-01-31,,\n{CLEAN}"),
        format!(",,Details,\n{CLEAN}"),
        "who:name,who:born,id,who:score\nZoë,1990-03-24,1,1234.5\n\
         \"Lee, Al\",2001-07-09,2,-3.25".into(),
        format!("{CLEAN}Total,,,1231.25\n"),
        format!("```csv\n{CLEAN}```\n"),
        "ID , WHO:Name , WHO:Born , WHO:Score\n1, Zoë , 3/24/1990, \"1,234.50\"\n2, \"Lee, Al\", 7/9/2001, −3.25".to_string(),
        "id\twho:name\twho:born\twho:score\n1\tZoë\t24 Mar 1990\t1.2345E+03\n2\tLee, Al\t9 Jul 2001\t-3.25\n".to_string(),
        "id;who:name;who:born;who:score\n1;Zoë;24.03.1990;1.234,5\n2;Lee, Al;09.07.2001;-3,25\n".to_string(),
        "sep=~\nid~who:name~who:born~who:score\n1~Zoë~1990/03/24~1234.5\n2~Lee, Al~2001/07/09~-3.25\n".to_string(),
    ];
    for text in spellings {
        assert_eq!(import(&text, &ImportOptions::default()), Ok(expected()), "{text}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(utf16, &ImportOptions::default()), Ok(expected()));
}

#[test]
fn another_encoding_is_refused_by_line_until_it_is_named() {
    let latin: Vec<u8> = CLEAN.chars().map(|character| character as u8).collect();
    let mut options = ImportOptions::default();
    assert_eq!(import(&latin, &options).unwrap_err().to_string(), "Line 2 is not UTF-8 text.");
    options.encoding = Some("windows-1252".into());
    assert_eq!(import(&latin, &options), Ok(expected()));
}

#[test]
fn a_last_row_called_total_is_data_unless_it_adds_up() {
    let rows = import(format!("{CLEAN}Total,SE,1924-03-28,9\n"), &ImportOptions::default());
    assert_eq!(rows.unwrap().len(), 3);
}

#[test]
fn a_header_that_is_too_short_is_not_taken_for_a_title() {
    for text in ["id,name\n1,Ada,x\n2,Raj,y\n3,Mei,z\n", "id,name\na,Ada,x\nb,Raj,y\nc,Mei,z\n"] {
        let error = import(text, &ImportOptions::default()).unwrap_err().to_string();
        assert!(error.starts_with("Line 2 has 3 fields"), "{error}");
    }
}

#[test]
fn no_arrangement_of_separators_and_quotes_panics_or_half_imports() {
    let pieces =
        ["a", "1", "é", ",", ";", "\t", "\"", "\n", "\r", " ", ":", "```", "sep=", "\u{feff}"];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5_000 {
        let text: String =
            (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut database = Database::new();
        match database.import_file("t.csv", text.as_bytes(), &ImportOptions::default()) {
            Ok(imported) => assert_eq!(
                database.execute("count 't'").returned,
                Some(imported.rows.to_string()),
                "{text:?}"
            ),
            Err(_) => assert!(database.tables().is_empty()),
        }
    }
}

#[test]
fn a_first_line_of_data_is_not_lost_as_a_header() {
    let rows = |text: &str| {
        let imported = Database::new().import_file("t.csv", text.as_bytes(), &Default::default());
        imported.unwrap().rows
    };
    for text in ["1,Ada,36\n2,Raj,41\n", "2024-01-31,5\n2024-02-01,6\n", "1,2,3\n4,5,6\n", "7\n8\n"]
    {
        assert_eq!(rows(text), 2, "{text}");
    }
    for header in ["2019,2020,2021", "0,1,2", "2024-01-01,2024-02-01,2024-03-01", "id,7,9"] {
        assert_eq!(rows(&format!("{header}\n4,5,6\n")), 1, "{header}");
    }
}
