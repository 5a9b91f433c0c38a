//! The typed calls for Cassandra's super columns.

use super::Database;
use crate::cassandra::Cassandra;
use crate::cassandra::column_family::{Class, Column, ColumnFamily, Handle, Path};
use crate::cassandra::schema::{Keyspace, Replication};
use crate::{Error, Result};

/// A column whose value is a map of columns. Those hold bytes: there is no further nesting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuperColumn {
    /// Its name.
    pub name: Vec<u8>,
    /// Its columns' names and values, in the order of the family's subcomparator.
    pub columns: Vec<(Vec<u8>, Vec<u8>)>,
}

impl SuperColumn {
    /// The value of one of its columns.
    pub fn value(&self, name: impl AsRef<[u8]>) -> Option<&[u8]> {
        let found = self.columns.iter().find(|(known, _)| known == name.as_ref());
        found.map(|(_, value)| value.as_slice())
    }
}

impl Database {
    /// Creates a super column family whose keys, names and values are text, and its keyspace if
    /// there is none yet. The other calls name it `keyspace.family`. They also take families that
    /// a statement has declared with other types, as the bytes that Cassandra has for those.
    ///
    /// ```
    /// # fn main() -> colfam_core::Result<()> {
    /// let mut db = colfam_core::Database::new();
    /// db.create_super_column_family("Blog", "Comments")?;
    /// db.put_subcolumn("Blog.Comments", "hello", "c1", "author", "Ada")?;
    /// db.put_subcolumn("Blog.Comments", "hello", "c1", "text", "First!")?;
    /// db.put_subcolumn("Blog.Comments", "hello", "c2", "author", "Raj")?;
    /// let first = db.super_column("Blog.Comments", "hello", "c1")?.expect("it was just written");
    /// assert_eq!(first.value("text"), Some(&b"First!"[..]));
    ///
    /// db.delete_super_column("Blog.Comments", "hello", "c1")?;
    /// let left = db.super_columns("Blog.Comments", "hello")?;
    /// assert_eq!((left.len(), left[0].value("author")), (1, Some(&b"Raj"[..])));
    /// # Ok(()) }
    /// ```
    pub fn create_super_column_family(&mut self, keyspace: &str, name: &str) -> Result<()> {
        let family = ColumnFamily {
            comparators: vec![Class::text(); 2],
            ..ColumnFamily::of(&Class::text())
        };
        let table = family.into_table(keyspace, name, self.cluster.defaults.block_size);
        if self.ring.find(&table.full_name()).is_some() {
            return Err(Error::TableExists(table.full_name()));
        }
        self.request(|cassandra| {
            let is_new = !cassandra.ring.keyspaces.contains_key(keyspace);
            if is_new {
                cassandra.install_keyspace(Keyspace::new(keyspace, Replication::Simple(1)))?;
            }
            cassandra.install_table(table).or_else(|error| match is_new {
                true => cassandra.drop_keyspace(keyspace).and(Err(error)),
                false => Err(error),
            })
        })
    }

    /// Sets one column inside a super column. Rows and super columns exist while they hold one.
    pub fn put_subcolumn(
        &mut self,
        family: &str,
        key: impl AsRef<[u8]>,
        super_column: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<()> {
        let (handle, path) =
            self.super_path(family, key.as_ref(), &[super_column.as_ref(), name.as_ref()])?;
        self.request(|cassandra| handle.insert(cassandra, &path, value.as_ref(), None))
    }

    /// A row's super columns, in the order of the family's comparator.
    pub fn super_columns(
        &mut self,
        family: &str,
        key: impl AsRef<[u8]>,
    ) -> Result<Vec<SuperColumn>> {
        self.nested(family, key.as_ref(), &[])
    }

    /// One super column. The rest of its row is not read.
    pub fn super_column(
        &mut self,
        family: &str,
        key: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
    ) -> Result<Option<SuperColumn>> {
        Ok(self.nested(family, key.as_ref(), &[name.as_ref()])?.pop())
    }

    /// Deletes a super column with all that is in it.
    pub fn delete_super_column(
        &mut self,
        family: &str,
        key: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
    ) -> Result<()> {
        let (handle, path) = self.super_path(family, key.as_ref(), &[name.as_ref()])?;
        self.request(|cassandra| handle.remove(cassandra, &path))
    }

    /// Deletes one column inside a super column.
    pub fn delete_subcolumn(
        &mut self,
        family: &str,
        key: impl AsRef<[u8]>,
        super_column: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
    ) -> Result<()> {
        let (handle, path) =
            self.super_path(family, key.as_ref(), &[super_column.as_ref(), name.as_ref()])?;
        self.request(|cassandra| handle.remove(cassandra, &path))
    }

    fn nested(&mut self, family: &str, key: &[u8], names: &[&[u8]]) -> Result<Vec<SuperColumn>> {
        let (handle, path) = self.super_path(family, key, names)?;
        let columns = self.request(|cassandra| handle.get(cassandra, &path, usize::MAX))?;
        let nest = |inside: &[Column]| SuperColumn {
            name: inside[0].names[0].clone(),
            columns: inside.iter().map(|it| (it.name().into(), it.value.clone())).collect(),
        };
        Ok(columns.chunk_by(|a, b| a.names[0] == b.names[0]).map(nest).collect())
    }

    fn super_path(&self, family: &str, key: &[u8], names: &[&[u8]]) -> Result<(Handle, Path)> {
        let handle = Handle::new(&self.cassandra_table(family)?)?;
        handle.check_depth(2)?;
        Ok((handle, Path { key: key.into(), names: names.iter().map(|&it| it.into()).collect() }))
    }

    /// A typed call cannot wait for a paused network, as a statement can.
    fn request<T>(&mut self, work: impl FnOnce(&mut Cassandra<'_>) -> Result<T>) -> Result<T> {
        self.check_running()?;
        self.committing(|database| database.with_cassandra(work))
    }
}
