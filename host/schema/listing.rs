//! The part of a manifest that records which mutants an engine listed, and which it was to try.

use crate::model::{FileResults, Mutant, MutantId, Position, Status, Strings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every mutant of a job's targets. Those that were not chosen are kept too, because ids depend on
/// them, and because they show that the run cannot be judged with a wider scope.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantListing {
    pub files: Vec<ListedFile>,
    /// The targets that the engine did not look at, sorted.
    pub passed_over: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: String,
    /// The name of the package, or an empty string if the plugin gave none.
    pub package: String,
    /// The lines to which the project's own settings limit the engine, if they do.
    pub mutated_lines: Option<Vec<(u32, u32)>>,
    /// Sorted by position.
    pub mutants: Vec<ListedMutant>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ListedMutant {
    pub choice: MutantChoice,
    /// The plugin's name for the mutant.
    #[serde(default)]
    pub name: String,
    /// The replacement that the id is computed from, if that is not the one that is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id_replacement: Option<String>,
    #[serde(flatten)]
    pub about: MutantDescription,
    /// The outcome of an earlier run, for a mutant whose choice is `kept`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<MutantOutcome>,
    /// Whether the mutant is outside the scope, and was chosen for a recheck or for the record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extra: bool,
}

/// What an engine found when it tried a mutant. The fields are those of [`Mutant`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantOutcome {
    pub status: Status,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ran_no_test: bool,
    pub killed_by: Option<String>,
    pub killer_file: Option<String>,
    pub covering_tests: Option<String>,
    pub test_count: u32,
    pub test_files: Option<String>,
}

/// What is known about a mutant before it is tried. The keys mean what they mean in a result.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MutantDescription {
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub end_line: Option<u32>,
    pub end_column: Option<u32>,
    pub mutator: Option<String>,
    pub symbol: Option<String>,
    pub original: Option<String>,
    pub replacement: Option<String>,
    pub description: Option<String>,
}

/// Whether a job was to try a mutant and, if it was not, why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MutantChoice {
    #[default]
    Chosen,
    /// A retry keeps the mutant's earlier outcome.
    Kept,
    /// The engine's own settings exclude the mutant.
    Excluded,
    OutOfScope,
    /// An `[[equivalent]]` accepts the mutant.
    Accepted,
    /// A noise rule leaves the mutant out.
    Noise,
    NotSampled,
    OtherShard,
}

impl MutantListing {
    pub fn mutants(&self) -> impl Iterator<Item = &ListedMutant> {
        self.files.iter().flat_map(|file| &file.mutants)
    }

    pub fn count(&self, choice: MutantChoice) -> usize {
        self.mutants().filter(|mutant| mutant.choice == choice).count()
    }
}

impl ListedFile {
    /// The mutants as this engine listed them, without any outcome.
    pub fn to_results(&self, engine: &str, strings: &mut Strings) -> FileResults {
        let mutants = self.mutants.iter().map(|listed| {
            let is_excluded = listed.choice == MutantChoice::Excluded;
            listed.to_mutant(if is_excluded { Status::Ignored } else { Status::Pending }, strings)
        });
        FileResults {
            path: Some(self.path.clone()),
            engine: engine.into(),
            mutants: mutants.collect(),
            ..FileResults::default()
        }
    }
}

impl MutantDescription {
    fn new(mutant: &Mutant, id: MutantId, strings: &Strings) -> Self {
        let text = |text| strings.get(text).map(String::from);
        Self {
            id: id.to_string(),
            line: mutant.start.line.map(Into::into),
            column: mutant.start.column.map(Into::into),
            end_line: mutant.end.line.map(Into::into),
            end_column: mutant.end.column.map(Into::into),
            mutator: text(mutant.mutator),
            symbol: text(mutant.symbol),
            original: text(mutant.original),
            replacement: text(mutant.replacement),
            description: text(mutant.description),
        }
    }

    pub fn span(&self) -> (Position, Position) {
        let at = |line: Option<u32>, column: Option<u32>| {
            Position::at(line.unwrap_or(0), column.unwrap_or(0))
        };
        (at(self.line, self.column), at(self.end_line, self.end_column))
    }
}

impl ListedMutant {
    pub fn new(mutant: &Mutant, id: MutantId, choice: MutantChoice, strings: &Strings) -> Self {
        Self {
            choice,
            name: strings.get(mutant.name).unwrap_or_default().into(),
            id_replacement: strings.get(mutant.id_replacement).map(String::from),
            about: MutantDescription::new(mutant, id, strings),
            outcome: None,
            is_extra: false,
        }
    }

    /// Whether the mutant is part of the run's result, because it was tried now or earlier.
    pub fn is_judged(&self) -> bool {
        matches!(self.choice, MutantChoice::Chosen | MutantChoice::Kept)
    }

    /// The mutant with this status, and with nothing else of an outcome.
    pub fn to_mutant(&self, status: Status, strings: &mut Strings) -> Mutant {
        let Self { about, id_replacement, .. } = self;
        let (start, end) = about.span();
        let name = Some(strings.intern(&self.name));
        let mut intern = |text: &Option<String>| Some(strings.intern(text.as_ref()?));
        Mutant {
            id: None,
            name,
            id_replacement: intern(id_replacement),
            status,
            noise: None,
            ran_no_test: false,
            start,
            end,
            mutator: intern(&about.mutator),
            original: intern(&about.original),
            replacement: intern(&about.replacement),
            description: intern(&about.description),
            symbol: intern(&about.symbol),
            killed_by: None,
            killer_file: None,
            covering_tests: None,
            test_count: 0,
            test_files: None,
        }
    }
}

impl MutantOutcome {
    pub fn of(mutant: &Mutant, strings: &Strings) -> Self {
        let text = |text| strings.get(text).map(String::from);
        Self {
            status: mutant.status,
            ran_no_test: mutant.ran_no_test,
            killed_by: text(mutant.killed_by),
            killer_file: text(mutant.killer_file),
            covering_tests: text(mutant.covering_tests),
            test_count: mutant.test_count,
            test_files: text(mutant.test_files),
        }
    }

    pub fn apply_to(&self, mutant: &mut Mutant, strings: &mut Strings) {
        let mut intern = |text: &Option<String>| Some(strings.intern(text.as_ref()?));
        mutant.status = self.status;
        mutant.ran_no_test = self.ran_no_test;
        mutant.killed_by = intern(&self.killed_by);
        mutant.killer_file = intern(&self.killer_file);
        mutant.covering_tests = intern(&self.covering_tests);
        mutant.test_count = self.test_count;
        mutant.test_files = intern(&self.test_files);
    }
}
