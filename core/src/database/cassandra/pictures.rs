//! Gathers what each view needs, when its table is one of Cassandra's.

use std::sync::Arc;

use colfam_protocol::picture::{Picture, Scene, View, ViewKind};

use super::Database;
use crate::cassandra::schema::Table;
use crate::views::cassandra::{self as views, Circumstances};
use crate::{Error, Result};

impl Database {
    /// The table that a view is to show, if that is one of Cassandra's: the one named, or else the
    /// one most recently used. A view that has no use for the other system's takes the first.
    pub(in crate::database) fn cassandra_shown(
        &self,
        kind: ViewKind,
        named: Option<&str>,
    ) -> Option<Arc<Table>> {
        if let Some(name) = named {
            return self
                .cassandra_table(name)
                .ok()
                .filter(|_| kind == ViewKind::Ring || self.cluster.table(name).is_err());
        }
        let recent = self
            .session
            .table
            .as_ref()
            .filter(|name| self.cluster.table(name).is_err())
            .and_then(|name| self.ring.find(name));
        let has_rival = self.cluster.tables().next().is_some();
        let last_used = self
            .ring
            .tables()
            .find(|table| self.ring.focus.key.as_ref().is_some_and(|(id, _)| *id == table.id));
        let fallback =
            last_used.or(self.ring.tables().next()).filter(|_| !has_rival || !kind.suits(false));
        recent.or(fallback).filter(|_| kind.suits(true) || !has_rival).cloned()
    }

    /// Nothing, if the view is not of Cassandra.
    pub(in crate::database) fn cassandra_picture(
        &mut self,
        view: &View,
    ) -> Result<Option<Picture>> {
        let (table, now) =
            (self.cassandra_shown(view.kind, view.table.as_deref()), self.cluster.clock.now);
        let key =
            |table: &Table| view.from.as_ref().map(|typed| table.parse_key(typed)).transpose();
        Ok(Some(match (view.kind, table) {
            (ViewKind::Ring, None) if view.table.is_some() => {
                let error = Error::invalid(format!(
                    "{} is not one of Cassandra's tables.",
                    view.table.as_deref().unwrap_or_default()
                ));
                return Err(
                    error.hint("HBase's tables are in regions, not on a ring. Try .view regions")
                );
            }
            (ViewKind::Ring, table) => {
                let circumstances = Circumstances {
                    key: table.as_deref().map(key).transpose()?.flatten(),
                    level: self.session.client.level,
                    next_levels: self.session.next_levels,
                    waiting: self.waiting.iter().map(|it| it.summary()).collect(),
                    now,
                };
                Picture::Ring(Box::new(views::ring(
                    &self.ring,
                    table.as_deref(),
                    circumstances,
                    &self.cluster.watcher,
                )?))
            }
            (ViewKind::Lab, _) | (_, None) => return Ok(None),
            (ViewKind::Pivot, Some(table)) if table.is_column_family() => {
                let picture = self.family_pivot(&table, &key(&table)?.unwrap_or_default())?;
                return Ok(picture.map(Picture::Pivot));
            }
            (ViewKind::Table | ViewKind::Physical | ViewKind::Pivot, Some(table)) => {
                let mut picture = views::wide(&self.ring, &table, key(&table)?, now)?;
                picture.columns.retain(|_| view.kind != ViewKind::Physical);
                Picture::Wide(picture)
            }
            (ViewKind::Storage, Some(table)) => {
                let picture =
                    self.with_cassandra(|cassandra| views::storage(cassandra, &table, view))?;
                Picture::Storage(Box::new(picture))
            }
            (ViewKind::Locality | ViewKind::Regions, Some(table)) => {
                let message = format!(
                    "{} is one of Cassandra's tables, which have neither families nor regions.",
                    table.full_name()
                );
                return Err(
                    Error::invalid(message).hint("Try .view table, .view storage or .view ring")
                );
            }
        }))
    }

    /// The page follows the user from one system to the other, to the view that is most alike.
    pub(in crate::database) fn cassandra_scene(&mut self, view: &View) -> Option<Scene> {
        let current = self.cassandra_shown(ViewKind::Table, None);
        let kind = match view.kind {
            ViewKind::Locality if current.is_some() => ViewKind::Table,
            ViewKind::Regions if current.is_some() => ViewKind::Ring,
            ViewKind::Lab => return None,
            kind => kind,
        };
        let table =
            if kind == ViewKind::Ring { self.cassandra_shown(kind, None) } else { Some(current?) };
        let mut view = match table.as_ref().map(|table| table.full_name()) {
            name if name == view.table && kind == view.kind => view.clone(),
            name => View { kind, table: name, ..View::default() },
        };
        // The ring follows the key last used, which a typed key has become.
        view.from.take_if(|_| kind == ViewKind::Ring);
        view.node.take_if(|node| *node > self.ring.nodes.len() as u64);
        if view
            .file
            .zip(table.as_ref())
            .is_some_and(|(id, table)| views::find_file(&self.ring, table, id).is_none())
        {
            (view.file, view.block) = (None, None);
        }
        let picture = self.picture(&view);
        let pivoted = table.as_ref().filter(|it| kind == ViewKind::Pivot && it.is_column_family());
        Some(Scene {
            discovery: pivoted.and_then(|table| Some(self.projection(table).ok()?.report())),
            language: self.session.language,
            view,
            is_cassandra: table.is_some(),
            names: self.names(),
            problem: picture.as_ref().err().map(Error::to_string),
            picture: picture.ok(),
            examples: table
                .and_then(|table| views::examples(&self.ring, &table).ok())
                .unwrap_or_default(),
        })
    }
}
