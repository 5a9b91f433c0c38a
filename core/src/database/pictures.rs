//! Gathers what each view needs from the database.

use colfam_protocol::picture::{LabPicture, Picture, Scene, View, ViewKind};

use super::Database;

use crate::views::{self, Window};
use crate::{Error, Result, text};

const GRID_ROWS: usize = 20;
const TREE_ROWS: usize = 6;
const PIVOT_ROWS: usize = 3;

impl Database {
    /// Draws a view as plain data.
    pub fn picture(&mut self, view: &View) -> Result<Picture> {
        if let Some(picture) = self.cassandra_picture(view)? {
            return Ok(picture);
        }
        // Only the lab can be drawn without a table.
        let found = self.viewed_table(view.table.as_deref());
        let found = found.and_then(|name| self.cluster.enabled_table(&name).cloned());
        let table = || found.as_deref().map_err(Error::clone);
        let (from, now) =
            (text::unescape(view.from.as_deref().unwrap_or_default()), self.cluster.clock.now);
        let window = |rows| Window::read(table()?, &from, rows, now);
        Ok(match view.kind {
            ViewKind::Table => Picture::Table(window(GRID_ROWS)?.picture()),
            ViewKind::Physical => Picture::Physical(window(TREE_ROWS)?.picture()),
            ViewKind::Locality => Picture::Locality(self.locality(table()?.name())?),
            ViewKind::Pivot => {
                let mapped = self.catalog.mapped(&self.cluster, table()?.name())?;
                let start = match view.from {
                    Some(_) => from.clone(),
                    None => {
                        views::most_telling_start(&window(GRID_ROWS)?, PIVOT_ROWS, &mapped.mapping)
                    }
                };
                let rows = Window::read(table()?, &start, PIVOT_ROWS, now)?;
                Picture::Pivot(views::pivot(&rows, &mapped, &self.cluster)?)
            }
            ViewKind::Storage => {
                Picture::Storage(Box::new(views::storage(&self.cluster, table()?, view)?))
            }
            ViewKind::Regions => Picture::Regions(views::regions(&self.cluster, table()?, &from)),
            ViewKind::Ring | ViewKind::Lab => Picture::Lab(self.lab_picture()),
        })
    }

    /// Everything that a page shows around a view of the table most recently used. The view keeps
    /// its place in the rows only if that is still the same table, and an opened file only while
    /// the table has it.
    pub fn scene(&mut self, view: &View) -> Scene {
        if let Some(scene) = self.cassandra_scene(view) {
            return scene;
        }
        let table = self.viewed_table(None).ok();
        let from = view.from.clone().filter(|_| view.table == table);
        let stored = table.as_ref().and_then(|name| self.cluster.table(name).ok());
        let file = view.file.filter(|&id| stored.is_some_and(|t| views::find_file(t, id).is_ok()));
        let view =
            View { kind: view.kind, table, from, node: None, file, block: file.and(view.block) };
        let mut scene = Scene { language: self.session.language, view, ..Scene::default() };
        scene.problem = self.fill_scene(&mut scene).err().map(|error| error.to_string());
        if scene.view.kind == ViewKind::Lab {
            (scene.picture, scene.problem) = (Some(Picture::Lab(self.lab_picture())), None);
        }
        scene.names = self.names();
        scene
    }

    /// The table that was named, or else the one most recently used, or else the first.
    pub(super) fn viewed_table(&self, named: Option<&str>) -> Result<String> {
        let tables = self.tables();
        if let Some(name) = named {
            return self
                .cluster
                .table(name)
                .map(|_| name.to_string())
                .map_err(|error| error.suggest(name, &tables));
        }
        let recent = self.session.table.as_ref().filter(|name| tables.contains(name));
        let none = || Error::invalid("There are no tables yet.").hint("Try .load sample:census");
        recent.or(tables.first()).cloned().ok_or_else(none)
    }

    fn lab_picture(&self) -> LabPicture {
        self.session.lab.clone().unwrap_or_else(|| LabPicture {
            headline: "The lab has 2 experiments. Neither touches your tables.".to_string(),
            ..LabPicture::default()
        })
    }

    fn fill_scene(&mut self, scene: &mut Scene) -> Result<()> {
        let name = self.viewed_table(None)?;
        let mapped = self.catalog.mapped(&self.cluster, &name)?;
        let table = self.cluster.table(&name)?;
        scene.discovery = Some(mapped.report(table));
        scene.examples = views::examples(
            &Window::read(table, &[], GRID_ROWS, self.cluster.clock.now)?,
            &mapped.mapping,
        );
        scene.picture = Some(self.picture(&scene.view)?);
        Ok(())
    }
}
