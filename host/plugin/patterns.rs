//! The kinds of file that a plugin describes, compiled for matching.

use super::types::{LanguageDescription, PluginDescription};
use crate::model::{Globs, paths};

/// Tells which files belong to one plugin's engine.
pub struct FilePatterns {
    pub languages: Vec<LanguagePatterns>,
    /// The engine's configuration files.
    pub configs: Globs,
    /// The files that configure a test runner of one of the languages.
    pub test_settings: Globs,
    /// The files that reports consist of.
    pub report_files: Globs,
}

/// Tells which files belong to one language.
pub struct LanguagePatterns {
    pub extensions: Vec<String>,
    /// The files that mark the folder of a package.
    pub manifests: Globs,
    pub tests: Globs,
    /// The names of the files that are tests if they are directly in the folder of a package.
    pub top_tests: Vec<String>,
    /// The source files that configure a tool. These globs start at the folder of a package.
    pub tooling: Globs,
}

impl LanguagePatterns {
    fn new(language: &LanguageDescription) -> Result<Self, String> {
        Ok(Self {
            extensions: language.extensions.clone(),
            manifests: Globs::at_any_depth(&language.manifests)?,
            tests: Globs::at_any_depth(&language.tests)?,
            top_tests: language.top_tests.clone(),
            tooling: language.tooling.clone().try_into()?,
        })
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| known == extension)
    }
}

impl FilePatterns {
    /// Fails if a glob is invalid.
    pub(super) fn new(about: &PluginDescription) -> Result<Self, String> {
        let languages = about.languages.iter().map(LanguagePatterns::new);
        let test_settings = about.languages.iter().flat_map(|language| &language.test_settings);
        Ok(Self {
            test_settings: Globs::at_any_depth(&Vec::from_iter(test_settings))?,
            languages: languages.collect::<Result<_, _>>()?,
            configs: Globs::at_any_depth(&about.configs)?,
            report_files: Globs::at_any_depth(&about.report_files)?,
        })
    }

    pub fn language_of(&self, path: &str) -> Option<&LanguagePatterns> {
        let extension = paths::extension(path);
        self.languages.iter().find(|language| language.has_extension(extension))
    }

    /// Whether the plugin has no language of its own, so that its reports may be about any file.
    pub fn is_language_agnostic(&self) -> bool {
        self.languages.is_empty()
    }

    pub fn is_source(&self, path: &str) -> bool {
        self.language_of(path).is_some()
    }

    /// Whether the file is source, and neither its name nor a folder `test` marks it as a test.
    pub fn is_non_test_source(&self, path: &str) -> bool {
        self.language_of(path).is_some_and(|language| !language.tests.matches(path))
            && !path.split('/').any(|name| name == "test")
    }

    pub fn is_manifest(&self, path: &str) -> bool {
        self.languages.iter().any(|language| language.manifests.matches(path))
    }

    /// Whether the file is a manifest, or configures the engine or a test runner.
    pub fn has_settings(&self, path: &str) -> bool {
        self.is_manifest(path) || self.configs.matches(path) || self.test_settings.matches(path)
    }

    /// Whether the file is source or has settings. A plugin may read only such files of the project.
    pub fn describes(&self, path: &str) -> bool {
        self.is_source(path) || self.has_settings(path)
    }

    /// Whether the engine's output contains copies of the project's source.
    pub fn copies_source(&self) -> bool {
        let mut extensions = self.languages.iter().flat_map(|language| &language.extensions);
        extensions.any(|extension| self.report_files.matches(&format!("source.{extension}")))
    }
}
