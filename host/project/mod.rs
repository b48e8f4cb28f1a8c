//! What every stage works on: the files, the repository, the configuration and the plugins.

mod classify;
mod output;

pub use classify::Classifier;
pub use output::engine_output;

use crate::config::{Config, EngineConfig};
use crate::diagnostics::{Activity, BaseError, ConfigError, Error, Reason};
use crate::files::WorkingTree;
use crate::git::Repository;
use crate::model::paths;
use crate::plugin::{self, Plugin};
use crate::terminal::ProgressIndicator;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Project {
    /// Less `copies`.
    pub tree: Arc<WorkingTree>,
    /// The copies of source that engines left, and the installed packages that git was not told to ignore.
    pub generated_files: HashSet<String>,
    pub repository: Result<Repository, BaseError>,
    pub config: Config,
    pub plugins: Vec<Plugin>,
    /// Of the plugins that are missing from those, because they never described themselves.
    pub plugin_failures: Vec<Reason>,
    /// `--engine`.
    pub only_engine: Option<String>,
    packages: classify::Packages,
}

impl Project {
    pub fn open(
        config: Option<&Path>,
        plugins: &[PathBuf],
        only_engine: Option<String>,
    ) -> Result<Self, Error> {
        let _stage = ProgressIndicator::new(Activity::Listing, 0);
        let (repository, tree) = open_working_tree()?;
        let config = Config::load(config, &tree)?;
        let loaded = plugin::load(&tree, &config.plugin, plugins)?;
        let project = Self { only_engine, ..Self::new(repository, tree, config, loaded) };
        if project.plugin_failures.is_empty() {
            project.check().map(|()| project)
        } else {
            Ok(project)
        }
    }

    /// With no configuration, and no plugin but the one in this file or of this name.
    pub fn for_plugin(file: &Path) -> Result<Self, Error> {
        let (repository, tree) = open_working_tree()?;
        let (mut plugins, mut plugin_failures) =
            if file.is_file() { Default::default() } else { plugin::load(&tree, &[], &[])? };
        plugins.retain(|plugin| file == plugin.name());
        if plugins.is_empty() {
            (plugins, plugin_failures) = plugin::load(&tree, &[], &[file.into()])?;
            plugins.retain(|plugin| plugin.origin.is_some());
        }
        Ok(Self::new(repository, tree, Config::default(), (plugins, plugin_failures)))
    }

    fn new(
        repository: Result<Repository, BaseError>,
        mut tree: WorkingTree,
        config: Config,
        (plugins, plugin_failures): (Vec<Plugin>, Vec<Reason>),
    ) -> Self {
        let mut generated_files =
            repository.as_ref().map(|it| output::installed(&it.status)).unwrap_or_default();
        let files: Vec<_> = tree.files().filter(|path| !generated_files.contains(*path)).collect();
        generated_files.extend(engine_output(
            &tree,
            &files,
            plugins.iter().filter(|plugin| plugin.patterns.copies_source()),
        ));
        tree.remove_files(&generated_files);
        let packages = classify::packages(&tree, &plugins);
        Self {
            tree: Arc::new(tree),
            generated_files,
            repository,
            config,
            plugins,
            plugin_failures,
            only_engine: None,
            packages,
        }
    }

    /// Catches the slips that would otherwise switch a gate off without a word.
    fn check(&self) -> Result<(), Error> {
        let Config { engine, scope, .. } = &self.config;
        let mut names = self.only_engine.iter().chain(engine.iter().map(|engine| &engine.name));
        if let Some(name) = names.find(|name| self.plugin_named(name).is_none()) {
            return Err(Error::UnknownEngine { name: name.clone(), known: self.engine_names() });
        }
        if let Some(engine) =
            engine.iter().find(|engine| !self.tree.root.join(&engine.root).is_dir())
        {
            return Err(Error::BadRoot { given: engine.root.clone() });
        }
        match &scope.production {
            Some(globs) if !self.sources().any(|path| globs.matches(path)) => Err(Error::Config {
                file: self.config.path.clone(),
                error: ConfigError::NoProduction,
            }),
            _ => Ok(()),
        }
    }

    /// A slip in a rule's engine would switch that gate off. `named` are the engines that reports bring along.
    pub fn check_rules(&self, named: &[String]) -> Result<(), Error> {
        // Under `--engine`, the report that would name it is not even looked for.
        let is_unread =
            |plugin: &Plugin| plugin.patterns.is_language_agnostic() && !self.wants(plugin);
        let may_lack_names = !self.plugin_failures.is_empty()
            || self
                .config
                .engine
                .iter()
                .filter_map(|it| self.plugin_named(&it.name))
                .any(is_unread);
        let is_unknown =
            |name: &&String| self.plugin_named(name).is_none() && !named.contains(name);
        match self.config.rule.iter().filter_map(|rule| rule.engine.as_ref()).find(is_unknown) {
            Some(name) if !may_lack_names => {
                Err(Error::UnknownEngine { name: name.clone(), known: self.engine_names() })
            }
            _ => Ok(()),
        }
    }

    /// The globs of `production` and of rules that match no source. Each is likely a slip that leaves code unjudged.
    pub fn unused_globs(&self) -> impl Iterator<Item = String> {
        let of_rules = self.config.rule.iter().filter_map(|rule| rule.paths.as_ref());
        self.config
            .scope
            .production
            .iter()
            .chain(of_rules)
            .flat_map(|globs| globs.unmatched(self.sources()))
    }

    fn sources(&self) -> impl Iterator<Item = &str> {
        self.tree.files().filter(|path| self.classify().is_source(path))
    }

    pub fn classify(&self) -> Classifier<'_> {
        Classifier { project: self }
    }

    pub fn engine_names(&self) -> Vec<String> {
        self.plugins.iter().map(|plugin| plugin.name().into()).collect()
    }

    pub fn plugin_named(&self, name: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.name() == name)
    }

    /// The folders in which the project configures this engine, in `mutjury.toml` or in a file of the engine's own.
    pub fn configured_folders(&self, plugin: &Plugin) -> HashSet<&str> {
        let roots = self.config.roots_of(plugin.name()).into_iter();
        roots
            .chain(
                self.tree
                    .files()
                    .filter(|path| plugin.patterns.configs.matches(path))
                    .map(paths::parent),
            )
            .collect()
    }

    pub fn wants(&self, plugin: &Plugin) -> bool {
        self.only_engine.as_ref().is_none_or(|name| name == plugin.name())
    }

    /// A report in no language of its own may hold any engine's mutants.
    pub fn may_want(&self, plugin: &Plugin) -> bool {
        self.wants(plugin) || plugin.patterns.is_language_agnostic()
    }

    /// Whether `--engine` leaves anything out.
    pub fn has_other_engines(&self) -> bool {
        self.configured_engines().count() < self.config.engine.len()
            || self.tree.files().any(|path| {
                self.classify().is_known_source(path)
                    && self.classify().would_be_production(path)
                    && !self.classify().is_production(path)
            })
    }

    /// Each wanted `[[engine]]`, with its index among them all and its plugin.
    pub fn configured_engines(&self) -> impl Iterator<Item = (usize, &EngineConfig, &Plugin)> {
        self.config.engine.iter().enumerate().filter_map(|(index, engine)| {
            Some((
                index,
                engine,
                self.wanted_plugins().find(|plugin| plugin.name() == engine.name)?,
            ))
        })
    }

    pub fn wanted_plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| self.wants(plugin))
    }
}

pub fn find_repository() -> Result<Result<Repository, BaseError>, Error> {
    Ok(open_working_tree()?.0)
}

pub fn open_working_tree() -> Result<(Result<Repository, BaseError>, WorkingTree), Error> {
    let folder = dunce::canonicalize(".")
        .map_err(|error| Error::Folder { path: ".".into(), cause: error.to_string() })?;
    let repository = Repository::find(&folder)
        .map_err(BaseError::GitFailed)
        .and_then(|it| it.ok_or(BaseError::NoRepository));
    let tree = match &repository {
        Ok(Repository { root, status, .. }) => {
            WorkingTree::new(root.clone(), status.tracked.iter().chain(&status.untracked).cloned())
        }
        Err(_) => WorkingTree::of_folder(folder),
    };
    Ok((repository, tree))
}
