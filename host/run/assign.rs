//! Which engine gets which of the selected files, and in which shard.

use crate::config::EngineConfig;
use crate::diagnostics::Reason;
use crate::files::WorkingTree;
use crate::model::{ScopeMode, SelectionMode, paths};
use crate::plugin::Plugin;
use crate::project::Project;
use crate::schema::{EngineAssignment, Shard};
use crate::select::Selection;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

pub struct Division<'a> {
    pub engines: Vec<Engine<'a>>,
    pub without_engine: Vec<String>,
    pub is_full: bool,
}

pub struct Engine<'a> {
    pub share: EngineAssignment,
    pub plugin: &'a Plugin,
    /// None for one that was detected. The error is the crash that kept it from that.
    pub entry: Result<Option<&'a EngineConfig>, Reason>,
}

pub fn divide<'a>(
    project: &'a Project,
    selection: &Selection,
    scope: Option<ScopeMode>,
) -> Division<'a> {
    let can_see = !selection.is_diff_unavailable() && project.plugin_failures.is_empty();
    let is_full = can_see
        && scope.map_or(selection.mode == SelectionMode::Full, |mode| mode == ScopeMode::All);
    let is_changed = |path: &str| can_see && selection.change_to(path).is_some();
    let in_scope: Vec<_> =
        project.tree.files().filter(|path| is_full || is_changed(path)).collect();
    let production: BTreeSet<_> =
        in_scope.iter().copied().filter(|path| project.classify().is_production(path)).collect();

    let mut engines = Vec::new();
    for (_, entry, plugin) in project.configured_engines() {
        let is_nearer =
            |it: &&EngineConfig| it.name == entry.name && it.root.len() > entry.root.len();
        let nearer: Vec<_> = project.config.engine.iter().filter(is_nearer).collect();
        let is_its = |path: &&&str| {
            let knows = match plugin.patterns.is_language_agnostic() {
                true => project.classify().would_be_production(path),
                false => production.contains(**path) && plugin.patterns.is_source(path),
            };
            knows
                && paths::contains(&entry.root, path)
                && !nearer.iter().any(|it| paths::contains(&it.root, path))
        };
        engines.push(Engine::new(
            plugin,
            &entry.root,
            in_scope.iter().filter(is_its),
            Ok(Some(entry)),
        ));
    }

    // A script in no language of its own may well ignore a file that it is given.
    let files_of = |engines: &[Engine]| -> HashSet<String> {
        engines
            .iter()
            .filter(|it| !it.plugin.patterns.is_language_agnostic())
            .flat_map(|it| it.share.files.clone())
            .collect()
    };
    let configured = files_of(&engines);
    let is_free = |path: &str| production.contains(path) && !configured.contains(path);
    for plugin in project
        .wanted_plugins()
        .filter(|it| production.iter().any(|path| it.patterns.is_source(path)))
    {
        match plugin.detect(&project.tree) {
            Ok(setups) => {
                let found = setups.iter().map(|it| {
                    Engine::new(
                        plugin,
                        &it.root,
                        it.files.iter().filter(|it| is_free(it)),
                        Ok(None),
                    )
                });
                engines.extend(found.filter(|engine| !engine.share.files.is_empty()));
            }
            Err(crash) => {
                let files = production
                    .iter()
                    .filter(|path| is_free(path) && plugin.patterns.is_source(path));
                engines.push(Engine::new(plugin, "", files, Err(crash.into_reason(".".into()))));
            }
        }
    }
    let given = files_of(&engines);
    let without_engine =
        production.into_iter().filter(|path| !given.contains(*path)).map(Into::into).collect();
    Division { engines, without_engine, is_full }
}

/// Each engine's files in this shard. The longest file goes first, to the shard that has the fewest of that engine's
/// lines, so every job of a matrix comes to the same split. Engines that share a file have it in one shard.
pub fn of_shard(tree: &WorkingTree, engines: &[Engine], shard: Shard) -> Vec<Vec<String>> {
    if shard.count == 1 {
        return engines.iter().map(|engine| engine.share.files.clone()).collect();
    }
    let (mut places, mut totals) = (HashMap::new(), vec![0; shard.count]);
    for name in BTreeSet::from_iter(engines.iter().map(|engine| &engine.share.name)) {
        let files =
            engines.iter().filter(|it| it.share.name == *name).flat_map(|it| &it.share.files);
        let lines = |path| tree.read(path).map_or(0, |text| text.lines().count()) + 1;
        let mut own = vec![0; shard.count];
        for (Reverse(lines), path) in
            BTreeSet::from_iter(files.map(|path| (Reverse(lines(path)), path)))
        {
            let lightest =
                || (0..shard.count).min_by_key(|&index| (own[index], totals[index])).unwrap_or(0);
            let place = *places.entry(path).or_insert_with(lightest);
            own[place] += lines;
            totals[place] += lines;
        }
    }
    let in_shard = |it: &Engine| {
        it.share.files.iter().filter(|path| places[path] == shard.index).cloned().collect()
    };
    engines.iter().map(in_shard).collect()
}

impl<'a> Engine<'a> {
    fn new(
        plugin: &'a Plugin,
        root: &str,
        files: impl Iterator<Item = impl ToString>,
        entry: Result<Option<&'a EngineConfig>, Reason>,
    ) -> Self {
        let files = files.map(|path| path.to_string()).collect();
        Self {
            share: EngineAssignment { name: plugin.name().into(), root: root.into(), files },
            plugin,
            entry,
        }
    }
}
