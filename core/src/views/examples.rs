//! Queries to start from, written for the table at hand.

use colfam_protocol::Language;
use colfam_protocol::picture::{Example, FamilyKind};

use colfam_protocol::syntax::ruby_string;
use colfam_protocol::syntax::words::{SQL_RESERVED, holds};

use super::Window;
use crate::relational::Mapping;
use crate::transfer::census;

/// One query that wants a little of every row, one that wants all of one, and a join.
pub fn examples(window: &Window<'_>, mapping: &Mapping) -> Vec<Example> {
    let sql =
        |title: String, statement: String| Example { title, language: Language::Sql, statement };
    let (main, key) = (identifier(&mapping.names.main), identifier(&mapping.key.name));
    let has_column = |name: &str| mapping.columns.iter().any(|column| column.sql.name == name);
    let mut examples = Vec::new();

    if main == census::TABLE
        && has_column("demographic_gender")
        && has_column("demographic_birth_date")
    {
        examples.push(sql("Count men by year of birth".into(), census::MEN_BY_YEAR.into()));
    } else if let Some(column) = most_repetitive_column(window, mapping) {
        let name = identifier(column);
        let query = format!(
            "SELECT {name}, count(*) AS n FROM {main} WHERE {name} IS NOT NULL GROUP BY 1 \
             ORDER BY n DESC LIMIT 20;"
        );
        examples.push(sql(format!("Count by {column}"), query));
    }
    if let Some(row) = window.rows.first() {
        let statement =
            format!("get {}, {}", ruby_string(window.table.name()), ruby_bytes(&row.key));
        examples.push(Example {
            title: "Fetch one whole row".into(),
            language: Language::Hbase,
            statement,
        });
    }
    if let Some(&family) =
        window.families.iter().find(|&&family| mapping.families[family].kind != FamilyKind::Static)
    {
        let (child, table) = (&mapping.families[family], &mapping.names.children[family]);
        let first = mapping.columns.first().map_or(&mapping.key.name, |column| &column.sql.name);
        let [first, name, value, joined] =
            [first, &child.name.name, &child.value.name, table].map(|name| identifier(name));
        let query = format!(
            "SELECT p.{first}, c.{name}, c.{value} FROM {main} p JOIN {joined} c \
             USING ({key}) LIMIT 10;"
        );
        examples.push(sql(format!("Join with {table}"), query));
    }
    examples
}

/// The column most worth grouping by, going by the rows in view.
fn most_repetitive_column<'m>(window: &Window<'_>, mapping: &'m Mapping) -> Option<&'m str> {
    let mut values = vec![Vec::new(); mapping.columns.len()];
    for newest in window.rows.iter().flat_map(|row| row.columns()).map(|versions| &versions[0]) {
        if let Some(column) = mapping.column_of(newest.family, newest.cell.qualifier) {
            values[column].push(newest.cell.value);
        }
    }
    let repeats = |values: &Vec<&[u8]>| match values
        .iter()
        .collect::<std::collections::BTreeSet<_>>()
        .len()
    {
        0 | 1 => 0,
        distinct => values.len() - distinct,
    };
    let best = mapping.columns.iter().zip(&values).rev().max_by_key(|(_, values)| repeats(values));
    best.map(|(column, _)| column.sql.name.as_str())
}

/// Names that the user chose may need quotes, and never contain any.
fn identifier(name: &str) -> String {
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !name.starts_with(|c: char| c.is_ascii_digit());
    if is_word && !holds(SQL_RESERVED, name) { name.to_string() } else { format!("\"{name}\"") }
}

fn ruby_bytes(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => ruby_string(text),
        _ => {
            format!("\"{}\"", bytes.iter().map(|byte| format!("\\x{byte:02X}")).collect::<String>())
        }
    }
}
