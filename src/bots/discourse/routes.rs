//! Which session a post rolls in.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::post::Post;
use crate::bots::Table;
use crate::dice::Rounding;
use crate::kernel::Visibility;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    session: Vec<SessionConfig>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SessionConfig {
    url: String,
    /// Relative to the config file.
    token_file: Option<PathBuf>,
    #[serde(default)]
    topics: Vec<u64>,
    #[serde(default)]
    categories: Vec<u64>,
    notation: Option<String>,
    rounding: Option<Rounding>,
    gm: Option<String>,
}

/// A part of the forum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Topic(u64),
    Category(u64),
    Elsewhere,
}

impl Place {
    /// Whether a restricted category's rolls may go from here to such a session. Naming a place in the config file
    /// vouches for an unlisted one.
    pub(super) fn keeps_secrets_in(self, visibility: Visibility) -> bool {
        visibility == Visibility::Private || visibility == Visibility::Unlisted && self != Self::Elsewhere
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Topic(id) => write!(formatter, "topic {id}"),
            Self::Category(id) => write!(formatter, "category {id}"),
            Self::Elsewhere => formatter.write_str("the rest of the forum"),
        }
    }
}

/// Each place's table, as an index into the list that came with it.
#[derive(Clone, Default)]
pub struct Routes(pub(super) BTreeMap<Place, usize>);

impl Routes {
    /// The table of the narrowest place that holds the post.
    pub(super) fn find(&self, post: &Post) -> Option<(Place, usize)> {
        let places = [
            Some(Place::Topic(post.topic_id)),
            post.category_id.map(Place::Category),
            Some(Place::Elsewhere),
        ];
        places.into_iter().flatten().find_map(|place| Some((place, *self.0.get(&place)?)))
    }
}

#[derive(Default)]
pub struct Tables {
    pub(super) routes: Routes,
    pub(super) list: Vec<Table>,
}

impl Tables {
    /// `default` takes the posts that the config file sends nowhere else.
    /// `seat` makes the table for a session's address and, if the config file names one, a token's file.
    pub fn load(
        default: Option<Table>,
        config: Option<&Path>,
        seat: impl Fn(&str, Option<&Path>) -> Result<Table>,
    ) -> Result<Self> {
        let mut tables = Self::default();
        if let Some(table) = default {
            tables.add(table, vec![Place::Elsewhere])?;
        }
        if let Some(path) = config {
            tables.add_config(path, seat).with_context(|| format!("the config file {}", path.display()))?;
        }
        Ok(tables)
    }

    fn add_config(&mut self, path: &Path, seat: impl Fn(&str, Option<&Path>) -> Result<Table>) -> Result<()> {
        let config: Config = toml::from_str(&std::fs::read_to_string(path)?)?;
        for SessionConfig { url, token_file, topics, categories, notation, rounding, gm } in config.session {
            let token_file = token_file.map(|file| path.with_file_name(file));
            let mut table = seat(&url, token_file.as_deref())?
                .with_notation(notation.as_deref())?
                .with_game_master(gm.as_deref());
            table.rounding = rounding;
            let places =
                topics.into_iter().map(Place::Topic).chain(categories.into_iter().map(Place::Category));
            let places: Vec<_> = places.collect();
            self.add(table, if places.is_empty() { vec![Place::Elsewhere] } else { places })?;
        }
        Ok(())
    }

    fn add(&mut self, table: Table, places: Vec<Place>) -> Result<()> {
        for place in places {
            ensure!(self.routes.0.insert(place, self.list.len()).is_none(), "{place} is given two sessions");
        }
        self.list.push(table);
        Ok(())
    }
}
