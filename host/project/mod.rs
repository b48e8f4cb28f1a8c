//! What every stage works on: the files, the repository, the configuration and the plugins.

mod layout;
mod output;

pub use output::engine_output;

use crate::config::{Config, Engine};
use crate::finding::{BaseFault, ConfigFault, Misuse};
use crate::git::Repository;
use crate::plugin::{self, Plugin};
use crate::tree::Tree;
use std::collections::HashSet;
use std::{path::Path, sync::Arc};

pub struct Project {
    /// Less the copies of source that engines left in it.
    pub tree: Arc<Tree>,
    pub copies: HashSet<String>,
    pub repository: Result<Repository, BaseFault>,
    pub config: Config,
    pub plugins: Vec<Plugin>,
    /// `--engine`.
    pub only_engine: Option<String>,
    packages: layout::Packages,
}

impl Project {
    pub fn open(config: Option<&Path>, only_engine: Option<String>) -> Result<Self, Misuse> {
        let folder =
            dunce::canonicalize(".").map_err(|error| Misuse::Folder { path: ".".into(), cause: error.to_string() })?;
        let repository =
            Repository::find(&folder).map_err(BaseFault::GitFailed).and_then(|it| it.ok_or(BaseFault::NoRepository));
        let mut tree = match &repository {
            Ok(Repository { root, status, .. }) => {
                Tree::new(root.clone(), status.tracked.iter().chain(&status.untracked).cloned())
            }
            Err(_) => Tree::of_folder(folder),
        };
        let config = Config::load(config, &tree)?;
        let plugins = plugin::built_in().map_err(|cause| Misuse::Plugins { cause })?;

        let files: Vec<_> = tree.files().collect();
        let copies = engine_output(&tree, &files, plugins.iter().filter(|plugin| plugin.kinds.copies_source()));
        tree.forget(&copies);
        let packages = layout::packages(&tree, &plugins);
        let project = Self { tree: Arc::new(tree), copies, repository, config, plugins, only_engine, packages };
        project.check().map(|()| project)
    }

    /// Catches the slips that would otherwise switch a gate off without a word.
    fn check(&self) -> Result<(), Misuse> {
        let Config { rule, engine, scope, .. } = &self.config;
        let mut names = (self.only_engine.iter())
            .chain(rule.iter().filter_map(|rule| rule.engine.as_ref()))
            .chain(engine.iter().map(|engine| &engine.name));
        if let Some(name) = names.find(|name| self.plugins.iter().all(|plugin| plugin.name() != *name)) {
            return Err(Misuse::UnknownEngine { name: name.clone(), known: self.engine_names() });
        }
        if let Some(engine) = engine.iter().find(|engine| !self.tree.root.join(&engine.root).is_dir()) {
            return Err(Misuse::BadRoot { given: engine.root.clone() });
        }
        match &scope.production {
            Some(globs) if !self.sources().any(|path| globs.matches(path)) => {
                Err(self.config.fault(ConfigFault::NoProduction))
            }
            _ => Ok(()),
        }
    }

    /// The globs of `production` and of rules that match no source. Each is likely a slip that leaves code unjudged.
    pub fn unused_globs(&self) -> impl Iterator<Item = String> {
        let of_rules = self.config.rule.iter().filter_map(|rule| rule.paths.as_ref());
        self.config.scope.production.iter().chain(of_rules).flat_map(|globs| globs.unmatched(self.sources()))
    }

    fn sources(&self) -> impl Iterator<Item = &str> {
        self.tree.files().filter(|path| self.is_source(path))
    }

    pub fn engine_names(&self) -> Vec<String> {
        self.plugins.iter().map(|plugin| plugin.name().into()).collect()
    }

    pub fn wants(&self, plugin: &Plugin) -> bool {
        self.only_engine.as_ref().is_none_or(|name| name == plugin.name())
    }

    /// Each wanted `[[engine]]`, with its index among them all and its plugin.
    pub fn configured_engines(&self) -> impl Iterator<Item = (usize, &Engine, &Plugin)> {
        self.config.engine.iter().enumerate().filter_map(|(index, engine)| {
            Some((index, engine, self.wanted_plugins().find(|plugin| plugin.name() == engine.name)?))
        })
    }

    pub fn wanted_plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| self.wants(plugin))
    }
}
