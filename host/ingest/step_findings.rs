//! What the steps of `ingest` find wrong with the inputs.

use crate::diagnostics::{InputError, Reason, Warning};
use crate::plugin::Crash;
use crate::schema::Sweep;

/// What one step found, or several steps in order.
#[derive(Default)]
pub struct StepFindings {
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
    pub sweeps: Vec<Sweep>,
    /// The labels of the inputs that could not be read.
    pub unreadable_inputs: Vec<String>,
    /// The labels of the inputs that have a problem as a whole. The unreadable ones are among them.
    pub inputs_with_problems: Vec<String>,
}

/// An input that is missing, damaged or unrecognised, or that made a plugin fail.
pub struct UnreadableInput {
    pub label: String,
    pub cause: UnreadableCause,
}

pub enum UnreadableCause {
    Input(InputError),
    Plugin(Crash),
}

impl StepFindings {
    pub fn of_unreadable(inputs: Vec<UnreadableInput>) -> Self {
        let mut findings = Self::default();
        for input in inputs {
            findings.add_unreadable(input);
        }
        findings
    }

    pub fn add_unreadable(&mut self, input: UnreadableInput) {
        let label = input.label.clone();
        self.add_input_problem(&label, input.into_reason());
        self.unreadable_inputs.push(label);
    }

    /// Adds a problem that is about one input as a whole.
    pub fn add_input_problem(&mut self, label: &str, problem: Reason) {
        self.inputs_with_problems.push(label.into());
        self.problems.push(problem);
    }

    pub fn append(&mut self, later: Self) {
        self.problems.extend(later.problems);
        self.warnings.extend(later.warnings);
        self.sweeps.extend(later.sweeps);
        self.unreadable_inputs.extend(later.unreadable_inputs);
        self.inputs_with_problems.extend(later.inputs_with_problems);
    }
}

impl UnreadableInput {
    pub fn new(label: String, error: InputError) -> Self {
        Self { label, cause: UnreadableCause::Input(error) }
    }

    /// Whether nothing exists at the path, or nothing matches the glob.
    pub fn is_missing(&self) -> bool {
        matches!(self.cause, UnreadableCause::Input(InputError::Missing | InputError::NoMatch))
    }

    /// Whether the input exists and no plugin takes it for a report.
    pub fn is_unrecognised(&self) -> bool {
        matches!(
            self.cause,
            UnreadableCause::Input(InputError::Unrecognised { .. } | InputError::Empty)
        )
    }

    pub fn into_reason(self) -> Reason {
        match self.cause {
            UnreadableCause::Input(error) => Reason::BadInput { input: self.label, error },
            UnreadableCause::Plugin(crash) => crash.into_reason(self.label),
        }
    }
}
