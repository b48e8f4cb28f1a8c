//! The text of `--dry-run`.

use super::survivor_entry::ChangeExcerpt;
use super::{filters, finish};
use crate::schema::{DryRunDocument, MutantDescription};
use askama::Template;

#[derive(Template)]
#[template(path = "dry-run.txt")]
struct DryRunText<'a> {
    plan: &'a DryRunDocument<'a>,
}

impl DryRunText<'_> {
    fn excerpt(&self, mutant: &MutantDescription) -> ChangeExcerpt {
        let description = mutant.description.as_deref().or(mutant.mutator.as_deref());
        ChangeExcerpt::new(mutant.original.as_deref(), mutant.replacement.as_deref(), description)
    }
}

pub fn render(plan: &DryRunDocument) -> String {
    finish(&DryRunText { plan })
}
