//! The part of a manifest that records which mutants an engine listed, and which it was to try.

use crate::model::{Mutant, MutantId, Position, Status, Strings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every mutant of a job's targets. Those that were not chosen are kept too, because ids depend on
/// them, and because they show that the run cannot be judged with a wider scope.
#[derive(Debug, Serialize, Deserialize)]
pub struct MutantListing {
    pub files: Vec<ListedFile>,
    /// The targets that the engine did not look at, sorted.
    pub passed_over: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: String,
    /// The name of the package, or an empty string if the plugin gave none.
    pub package: String,
    /// The lines to which the project's own settings limit the engine, if they do.
    pub mutated_lines: Option<Vec<(u32, u32)>>,
    /// Sorted by position.
    pub mutants: Vec<ListedMutant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedMutant {
    pub choice: MutantChoice,
    /// The plugin's name for the mutant, which is needed only until the engine has started.
    #[serde(skip)]
    pub name: String,
    #[serde(flatten)]
    pub about: MutantDescription,
}

/// What is known about a mutant before it is tried. The keys mean what they mean in a result.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MutantChoice {
    Chosen,
    /// The engine's own settings exclude the mutant.
    Excluded,
    OutOfScope,
    /// An `[[equivalent]]` accepts the mutant.
    Accepted,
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

impl MutantDescription {
    pub fn new(mutant: &Mutant, id: MutantId, strings: &Strings) -> Self {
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

    pub fn to_mutant(&self, status: Status, strings: &mut Strings) -> Mutant {
        let (start, end) = self.span();
        let mut intern = |text: &Option<String>| Some(strings.intern(text.as_ref()?));
        Mutant {
            id: None,
            name: None,
            id_replacement: None,
            status,
            start,
            end,
            mutator: intern(&self.mutator),
            original: intern(&self.original),
            replacement: intern(&self.replacement),
            description: intern(&self.description),
            symbol: intern(&self.symbol),
            killed_by: None,
            covering_tests: None,
            test_count: 0,
        }
    }
}
