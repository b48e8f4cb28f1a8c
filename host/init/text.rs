//! What `mutjury init` prints.

use super::InitPlan;
use crate::diagnostics::filters;
use crate::terminal::escape;
use askama::Template;

/// The parts of the output, in their order.
#[derive(Template)]
#[template(path = "init.txt", escape = "none")]
pub enum InitText<'a> {
    Plan(&'a InitPlan<'a>),
    Question,
    Declined,
    Written(&'a InitPlan<'a>),
    NextSteps { plan: &'a InitPlan<'a>, is_in_root: bool },
}
