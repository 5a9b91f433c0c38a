//! The names in a database, for a console to complete.

use colfam_protocol::syntax::Names;

use crate::{Database, text};

impl Database {
    /// The names that a console can complete. Tables that cannot be mapped give only their own.
    pub fn names(&mut self) -> Names {
        let mut names = Names { tables: self.tables(), ..Names::default() };
        names.keyspace = self.session.client.keyspace.clone();
        names.cassandra.extend(self.ring.keyspaces.keys().cloned());
        for table in self.ring.tables() {
            let columns = table.columns.iter().map(|column| &column.name);
            names.cassandra.extend([&table.name].into_iter().chain(columns).cloned());
            names.tables.push(table.full_name());
        }
        for sheets in self.catalog.cassandra_names(&self.ring, &self.cluster).unwrap_or_default() {
            let declared = sheets.table.columns.iter().filter(|_| !sheets.table.is_column_family());
            names.sql.extend(declared.map(|column| column.name.clone()).chain(sheets.listed));
        }
        for (table, sql_names) in self.catalog.table_names(&self.cluster).unwrap_or_default() {
            let families = &table.schema.families;
            names.columns.extend(families.iter().map(|family| family.name.clone()));
            names.sql.extend(sql_names.all().cloned());
            let Ok(mapped) = self.catalog.mapped_as(table, sql_names, &self.cluster) else {
                continue;
            };
            for column in &mapped.mapping.columns {
                names.columns.push(format!(
                    "{}:{}",
                    families[column.family].name,
                    text::escape(&column.qualifier)
                ));
                names.sql.push(column.sql.name.clone());
            }
            let children = mapped
                .mapping
                .families
                .iter()
                .flat_map(|child| [&child.key, &child.name, &child.value]);
            names.sql.extend(children.map(|column| column.name.clone()));
        }
        names
    }
}
