//! Opens what every stage works on: the files, the repository, the configuration and the plugins.

mod advice;
mod classify;
mod declared_tests;
mod dependencies;
mod engine_output;
mod mutability;
mod other_languages;
mod packages;
mod settings_files;

pub use advice::{diagnose, propose};
pub use classify::Classifier;
pub use engine_output::engine_output;
pub use mutability::mutability;

use crate::config::{Config, EngineConfig};
use crate::diagnostics::{Activity, BaseError, ConfigError, Error, Reason};
use crate::files::{self, WorkingTree};
use crate::git::{self, Repository};
use crate::model::{FileChange, Mutability, paths, with_line_feeds};
use crate::plugin::{self, Plugin};
use crate::source::{Markers, MutationRules};
use crate::terminal::ProgressIndicator;
use declared_tests::DeclaredTests;
use packages::PackageFolders;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

/// The project that mutjury was started in.
pub struct Project {
    /// The project's files, without the `generated_files`.
    pub tree: Arc<WorkingTree>,
    /// The copies of source that engines left behind, and the installed packages that git was not
    /// told to ignore.
    pub generated_files: HashSet<String>,
    pub repository: Result<Repository, BaseError>,
    pub config: Config,
    pub plugins: Vec<Plugin>,
    /// A problem for each plugin that is missing from `plugins`, because it failed to describe
    /// itself.
    pub plugin_failures: Vec<Reason>,
    /// The value of `--engine`.
    pub only_engine: Option<String>,
    /// The manifests, and the files that configure an engine or a test runner, sorted.
    pub settings_files: Vec<String>,
    /// For the project at an earlier commit, the files that differ from those on the disk. A file
    /// without bytes did not exist then.
    pub earlier_files: BTreeMap<String, Option<Vec<u8>>>,
    /// The values of `--plugin`.
    plugin_files: Vec<PathBuf>,
    /// The files and folders that some configuration names as source.
    configured_sources: OnceLock<HashSet<String>>,
    packages: PackageFolders,
    declared_tests: DeclaredTests,
    /// The markers of all engines, by file extension.
    markers: HashMap<String, Markers>,
}

impl Project {
    /// Opens the project around the current folder. The last arguments are the values of
    /// `--plugin` and `--engine`.
    pub fn open(
        load_config: impl FnOnce(&WorkingTree) -> Result<Config, Error>,
        plugin_files: &[PathBuf],
        only_engine: Option<String>,
    ) -> Result<Self, Error> {
        let _progress = ProgressIndicator::new(Activity::Listing, 0);
        let root = find_root()?;
        let (opened, built_in) =
            rayon::join(open_working_tree, || plugin::load_built_in_plugins(&root));
        let (repository, tree) = opened?;
        let config = load_config(&tree)?;
        let (plugins, plugin_failures) =
            plugin::load(built_in?, &tree, &config.plugin, plugin_files)?;
        let project = Self {
            plugin_failures,
            only_engine,
            plugin_files: plugin_files.into(),
            ..Self::new(repository, tree, config, plugins)
        };
        // The name and the languages of a plugin that failed are unknown, so nothing can be checked
        // against them.
        if project.plugin_failures.is_empty() {
            project.check_config()?;
        }
        Ok(project)
    }

    /// The project as it was at a commit. `changes` lead from that commit to the working tree. The
    /// files that git ignores, such as installed packages, stay as they are now.
    pub fn at_commit(
        &self,
        commit: &str,
        changes: &[FileChange],
        config: Config,
    ) -> Result<Self, Error> {
        let (repository, tree) = open_working_tree()?;
        let mut earlier_files = BTreeMap::new();
        for path in changes.iter().flat_map(FileChange::paths) {
            // Links and submodules stay as they are too.
            let is_other_kind =
                tree.root.join(path).symlink_metadata().is_ok_and(|it| !it.is_file());
            if !is_other_kind && !self.generated_files.contains(path) {
                let bytes = repository.as_ref().ok().and_then(|git| git.file_at(commit, path));
                earlier_files.insert(path.to_owned(), bytes);
            }
        }
        let text =
            |bytes: &[u8]| with_line_feeds(&files::decode_all(bytes).unwrap_or_default()).into();
        let texts =
            earlier_files.iter().map(|(path, bytes)| (path.clone(), bytes.as_deref().map(text)));
        let tree = tree.with_texts(texts.collect());

        let built_in = plugin::load_built_in_plugins(&tree.root)?;
        let (plugins, plugin_failures) =
            plugin::load(built_in, &tree, &self.config.plugin, &self.plugin_files)?;
        Ok(Self {
            plugin_failures,
            only_engine: self.only_engine.clone(),
            earlier_files,
            ..Self::new(repository, tree, config, plugins)
        })
    }

    /// Opens the project without its configuration, and with only the plugin that is in this file
    /// or is built in under this name.
    pub fn for_plugin(file_or_name: &Path) -> Result<Self, Error> {
        let (repository, tree) = open_working_tree()?;
        let built_in = || plugin::load_built_in_plugins(&tree.root);
        let (mut plugins, mut plugin_failures) = (Vec::new(), Vec::new());
        if !file_or_name.is_file() {
            (plugins, plugin_failures) = plugin::load(built_in()?, &tree, &[], &[])?;
            plugins.retain(|plugin| file_or_name == plugin.name());
        }
        if plugins.is_empty() {
            (plugins, plugin_failures) =
                plugin::load(built_in()?, &tree, &[], &[file_or_name.into()])?;
            plugins.retain(|plugin| plugin.origin.is_some());
        }
        Ok(Self { plugin_failures, ..Self::new(repository, tree, Config::default(), plugins) })
    }

    /// A project that lists these files and has the built-in plugins. `config` is TOML.
    #[cfg(test)]
    pub fn for_test(root: &Path, files: &[&str], config: &str) -> Self {
        let tree = WorkingTree::new(root.into(), files.iter().map(|path| path.to_string()));
        let built_in = plugin::load_built_in_plugins(root).unwrap();
        let (plugins, _) = plugin::load(built_in, &tree, &[], &[]).unwrap();
        Self::new(Err(BaseError::NoRepository), tree, toml::from_str(config).unwrap(), plugins)
    }

    fn new(
        repository: Result<Repository, BaseError>,
        mut tree: WorkingTree,
        config: Config,
        plugins: Vec<Plugin>,
    ) -> Self {
        let mut generated_files = match &repository {
            Ok(repository) => dependencies::installed_files(&repository.status),
            Err(_) => HashSet::new(),
        };
        let files: Vec<_> = tree.files().filter(|path| !generated_files.contains(*path)).collect();
        let copying_plugins = plugins.iter().filter(|plugin| plugin.patterns.copies_source());
        generated_files.extend(engine_output(&tree, &files, copying_plugins));
        tree.remove_files(&generated_files);
        let settings_files = settings_files::find(&tree, &plugins);
        Self {
            packages: PackageFolders::find(&settings_files, &plugins),
            settings_files,
            configured_sources: OnceLock::new(),
            declared_tests: DeclaredTests::default(),
            markers: markers_by_extension(&plugins),
            tree: Arc::new(tree),
            generated_files,
            repository,
            config,
            plugins,
            plugin_failures: Vec::new(),
            only_engine: None,
            earlier_files: BTreeMap::new(),
            plugin_files: Vec::new(),
        }
    }

    /// Catches the mistakes that would otherwise switch a gate off silently.
    fn check_config(&self) -> Result<(), Error> {
        let configured_names = self.config.engine.iter().map(|entry| &entry.name);
        for name in self.only_engine.iter().chain(configured_names) {
            if self.plugin_named(name).is_none() {
                return Err(self.unknown_engine(name));
            }
        }
        for entry in &self.config.engine {
            if !self.tree.root.join(&entry.root).is_dir() {
                return Err(Error::BadRoot { given: entry.root.clone() });
            }
        }
        if let Some(production) = &self.config.scope.production
            && !self.sources().any(|path| production.matches(path))
        {
            let file = self.config.path.clone();
            return Err(Error::Config { file, error: ConfigError::NoProduction });
        }
        Ok(())
    }

    /// Checks that each rule's engine exists, because a misspelt name would switch that gate off.
    /// `named_by_reports` are the engines that language-agnostic reports say they come from.
    pub fn check_rules(&self, named_by_reports: &[String]) -> Result<(), Error> {
        if !self.plugin_failures.is_empty() || self.skips_language_agnostic_engine() {
            // Some engines' names may be unknown, so no name can be called wrong.
            return Ok(());
        }
        for name in self.config.rule.iter().filter_map(|rule| rule.engine.as_ref()) {
            if self.plugin_named(name).is_none() && !named_by_reports.contains(name) {
                return Err(self.unknown_engine(name));
            }
        }
        Ok(())
    }

    /// Whether a report that names its own engine is looked for without being passed as an input.
    pub fn expects_language_agnostic_report(&self) -> bool {
        self.plugins.iter().filter(|plugin| plugin.patterns.is_language_agnostic()).any(|plugin| {
            !plugin.about.places.is_empty() || !self.config.roots_of(plugin.name()).is_empty()
        })
    }

    /// Whether `--engine` leaves out an `[[engine]]` entry whose report would name its own engine.
    fn skips_language_agnostic_engine(&self) -> bool {
        let mut plugins =
            self.config.engine.iter().filter_map(|entry| self.plugin_named(&entry.name));
        plugins.any(|plugin| plugin.patterns.is_language_agnostic() && !self.wants(plugin))
    }

    fn unknown_engine(&self, name: &str) -> Error {
        Error::UnknownEngine { name: name.into(), known: self.engine_names() }
    }

    /// The globs of `production` and of the rules that match no source file. Each is probably a
    /// mistake that leaves code unjudged.
    pub fn unused_globs(&self) -> Vec<String> {
        let of_rules = self.config.rule.iter().filter_map(|rule| rule.paths.as_ref());
        let lists = self.config.scope.production.iter().chain(of_rules);
        lists.flat_map(|globs| globs.unmatched(self.sources())).collect()
    }

    fn sources(&self) -> impl Iterator<Item = &str> {
        self.tree.files().filter(|path| self.classify().is_source(path))
    }

    pub fn classify(&self) -> Classifier<'_> {
        Classifier {
            project: self,
            config: &self.config,
            configured_sources: &self.configured_sources,
        }
    }

    /// The files that would be production files under one configuration and not under another.
    pub fn production_only_under(&self, config: &Config, other: &Config) -> Vec<String> {
        let (sources, other_sources) = (OnceLock::new(), OnceLock::new());
        let classify = Classifier { project: self, config, configured_sources: &sources };
        let other = Classifier { project: self, config: other, configured_sources: &other_sources };
        let is_dropped =
            |path: &&str| !other.would_be_production(path) && classify.would_be_production(path);
        self.tree.files().filter(is_dropped).map(String::from).collect()
    }

    /// Whether a file is source, a test or settings.
    pub fn may_affect_outcomes(&self, path: &str) -> bool {
        self.classify().is_source(path)
            || self.classify().is_test(path)
            || path == self.config.path
            || self.plugins.iter().any(|plugin| plugin.patterns.has_settings(path))
    }

    /// Whether a file is source or settings of other engines, and not of this one. A test may use
    /// a file from any folder, but not such a file.
    pub fn is_only_for_other_engines(&self, plugin: &Plugin, path: &str) -> bool {
        !plugin.patterns.describes(path)
            && self.plugins.iter().any(|other| other.patterns.describes(path))
    }

    /// The comments and attributes that switch any engine's mutation off or on in this file.
    pub fn markers_for(&self, path: &str) -> &Markers {
        static NONE: Markers = Markers::none();
        self.markers.get(paths::extension(path)).unwrap_or(&NONE)
    }

    pub fn engine_names(&self) -> Vec<String> {
        self.plugins.iter().map(|plugin| plugin.name().into()).collect()
    }

    pub fn plugin_named(&self, name: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.name() == name)
    }

    /// What an engine mutates in a file. If its plugin does not say, the default rules apply.
    pub fn mutation_rules(&self, engine: &str, path: &str) -> &MutationRules {
        static OF_EVERY_ENGINE: LazyLock<MutationRules> =
            LazyLock::new(MutationRules::of_every_engine);
        let own_rules = self.plugin_named(engine).and_then(|plugin| plugin.mutation_rules(path));
        own_rules.unwrap_or(&OF_EVERY_ENGINE)
    }

    /// Those of the files in which an engine would make mutants. If its plugin crashes, that is all
    /// of them.
    pub fn mutable_files(&self, plugin: &Plugin, paths: &[String]) -> Vec<String> {
        let Ok(answers) = mutability(self, plugin, paths) else { return paths.into() };
        let mutable = paths.iter().zip(answers).filter(|(_, it)| *it == Mutability::Mutable);
        mutable.map(|(path, _)| path.clone()).collect()
    }

    /// The folders in which the project configures this engine, either in `mutjury.toml` or in a
    /// file of the engine's own.
    pub fn configured_folders(&self, plugin: &Plugin) -> HashSet<&str> {
        let own_files =
            self.settings_files.iter().filter(|path| plugin.patterns.configs.matches(path));
        own_files
            .map(|path| paths::parent(path))
            .chain(self.config.roots_of(plugin.name()))
            .collect()
    }

    /// Whether an engine can be limited to single mutants of a file.
    pub fn can_narrow(&self, engine: &str, path: &str) -> bool {
        let entries = self.config.engine.iter();
        let entries =
            entries.filter(|entry| entry.name == engine && paths::contains(&entry.root, path));
        self.plugin_named(engine).is_some_and(|plugin| plugin.narrower().is_some())
            && entries.max_by_key(|entry| entry.root.len()).is_none_or(EngineConfig::takes_args)
    }

    /// A plugin is wanted unless `--engine` names another.
    pub fn wants(&self, plugin: &Plugin) -> bool {
        self.only_engine.as_ref().is_none_or(|name| name == plugin.name())
    }

    /// Whether the mutants of the engine with this name are wanted. An engine without a plugin of
    /// its own writes a language-agnostic report.
    pub fn wants_engine(&self, name: &str) -> bool {
        match self.plugin_named(name) {
            Some(plugin) => self.wants(plugin),
            None => self.wanted_plugins().any(|plugin| plugin.patterns.is_language_agnostic()),
        }
    }

    /// Whether the plugin's reports may have wanted mutants. A language-agnostic report may contain
    /// any engine's.
    pub fn may_want(&self, plugin: &Plugin) -> bool {
        self.wants(plugin) || plugin.patterns.is_language_agnostic()
    }

    pub fn wanted_plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| self.wants(plugin))
    }

    /// Each wanted `[[engine]]` entry, with its index among all the entries and its plugin.
    pub fn configured_engines(&self) -> impl Iterator<Item = (usize, &EngineConfig, &Plugin)> {
        self.config.engine.iter().enumerate().filter_map(|(index, entry)| {
            let plugin = self.wanted_plugins().find(|plugin| plugin.name() == entry.name)?;
            Some((index, entry, plugin))
        })
    }

    /// Whether `--engine` leaves out an `[[engine]]` entry or a production file.
    pub fn has_other_engines(&self) -> bool {
        if self.configured_engines().count() < self.config.engine.len() {
            return true;
        }
        let classify = self.classify();
        self.tree.files().any(|path| {
            classify.is_known_source(path)
                && classify.would_be_production(path)
                && !classify.is_production(path)
        })
    }
}

fn markers_by_extension(plugins: &[Plugin]) -> HashMap<String, Markers> {
    let mut markers: HashMap<String, Markers> = HashMap::new();
    for language in plugins.iter().flat_map(|plugin| &plugin.about.languages) {
        for extension in &language.extensions {
            let of_extension = markers.entry(extension.clone()).or_insert(Markers::none());
            for (effect, pattern) in language.markers.patterns() {
                of_extension.add(effect, pattern);
            }
        }
    }
    markers
}

/// The root of the repository around the current folder or, without one, the current folder.
pub fn find_root() -> Result<PathBuf, Error> {
    let folder = current_folder()?;
    Ok(git::root_around(&folder).unwrap_or(&folder).into())
}

/// The repository around the current folder, if there is one that can be read.
pub fn find_repository() -> Result<Option<Repository>, Error> {
    Ok(repository_around(&current_folder()?).ok())
}

/// The repository with its files as they are now, or without one, the current folder's files.
pub fn open_working_tree() -> Result<(Result<Repository, BaseError>, WorkingTree), Error> {
    let folder = current_folder()?;
    let repository = repository_around(&folder);
    let tree = match &repository {
        Ok(Repository { root, status, .. }) => {
            WorkingTree::new(root.clone(), status.tracked.iter().chain(&status.untracked).cloned())
        }
        Err(_) => WorkingTree::of_folder(folder),
    };
    Ok((repository, tree))
}

fn current_folder() -> Result<PathBuf, Error> {
    dunce::canonicalize(".")
        .map_err(|error| Error::Folder { path: ".".into(), cause: error.to_string() })
}

fn repository_around(folder: &Path) -> Result<Repository, BaseError> {
    Repository::find(folder).map_err(BaseError::GitFailed)?.ok_or(BaseError::NoRepository)
}
