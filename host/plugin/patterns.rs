//! The patterns of file that a plugin describes, ready for matching.

use super::wit;
use crate::model::{Globs, paths};

pub struct FilePatterns {
    pub languages: Vec<LanguagePatterns>,
    pub configs: Globs,
    pub report_files: Globs,
}

pub struct LanguagePatterns {
    pub extensions: Vec<String>,
    pub manifests: Globs,
    pub tests: Globs,
    /// Matched from the folder of a package.
    pub tooling: Globs,
}

impl LanguagePatterns {
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| known == extension)
    }
}

impl FilePatterns {
    pub fn new(about: &wit::Description) -> Result<Self, String> {
        let language = |language: &wit::Language| {
            Ok::<_, String>(LanguagePatterns {
                extensions: language.extensions.clone(),
                manifests: Globs::at_any_depth(&language.manifests)?,
                tests: Globs::at_any_depth(&language.tests)?,
                tooling: language.tooling.clone().try_into()?,
            })
        };
        Ok(Self {
            languages: about.languages.iter().map(language).collect::<Result<_, _>>()?,
            configs: Globs::at_any_depth(&about.configs)?,
            report_files: Globs::at_any_depth(&about.report_files)?,
        })
    }

    pub fn language_of(&self, path: &str) -> Option<&LanguagePatterns> {
        let extension = paths::extension(path);
        self.languages.iter().find(|language| language.has_extension(extension))
    }

    /// With no language of its own, a plugin's reports may be about any file.
    pub fn is_language_agnostic(&self) -> bool {
        self.languages.is_empty()
    }

    pub fn is_source(&self, path: &str) -> bool {
        self.language_of(path).is_some()
    }

    /// Source that is plainly no test.
    pub fn is_own_source(&self, path: &str) -> bool {
        self.language_of(path).is_some_and(|it| !it.tests.matches(path))
            && !path.split('/').any(|name| name == "test")
    }

    pub fn is_manifest(&self, path: &str) -> bool {
        self.languages.iter().any(|language| language.manifests.matches(path))
    }

    pub fn describes(&self, path: &str) -> bool {
        self.is_source(path) || self.is_manifest(path) || self.configs.matches(path)
    }

    /// Whether the engine's output holds copies of the project's source.
    pub fn copies_source(&self) -> bool {
        let mut extensions = self.languages.iter().flat_map(|language| &language.extensions);
        extensions.any(|extension| self.report_files.matches(&format!("source.{extension}")))
    }
}
