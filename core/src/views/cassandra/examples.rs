//! Statements worth trying on a table, made from its own first row.

use colfam_protocol::Language;
use colfam_protocol::picture::Example;
use colfam_protocol::syntax::cassandra::cql_name;

use super::wide::keys_from;
use crate::Result;
use crate::cassandra::Ring;
use crate::cassandra::schema::Table;
use crate::cassandra::types::Style;

const LONGEST: usize = 200;

pub fn examples(ring: &Ring, table: &Table) -> Result<Vec<Example>> {
    let example = |title: &str, language, statement: String| Example {
        title: title.to_string(),
        language,
        statement,
    };
    if table.is_column_family() {
        let statement = format!("use {};\nlist {} limit 5;", table.keyspace, table.name);
        return Ok(vec![example("List the first rows", Language::Cli, statement)]);
    }
    let (name, key) = (
        table.cql_name(),
        table.partition_key().iter().map(|it| cql_name(&it.name)).collect::<Vec<_>>(),
    );
    let mut examples = Vec::new();
    if let Some(first) = keys_from(&mut ring.reader(table), &[], 1)?.first() {
        let parts = table.partition_key().iter().zip(table.key_parts(first)).zip(&key);
        let tests: Vec<String> = parts
            .map(|((column, part), name)| {
                format!("{name} = {}", column.of.literal(Some(&part), Style::Exact))
            })
            .collect();
        examples.push(example(
            "Read one partition",
            Language::Cql,
            format!("SELECT * FROM {name} WHERE {} LIMIT 10;", tests.join(" AND ")),
        ));
    }
    let statement =
        format!("SELECT DISTINCT {0}, token({0}) FROM {name} LIMIT 10;", key.join(", "));
    examples.push(example("Partitions come in order of token", Language::Cql, statement));
    examples.push(example("See how it was declared", Language::Cql, format!("DESCRIBE {name};")));
    examples.retain(|example| {
        example.statement.len() <= LONGEST && !example.statement.contains(char::is_control)
    });
    Ok(examples)
}
