//! How a CI system folds a part of a job's output.

use super::{branch_build, is_build_of_unknown_branch, is_set};
use crate::terminal::escape;

/// The commands that go before and after folded lines.
pub struct Fold {
    pub start: String,
    pub end: String,
}

pub fn is_ci() -> bool {
    branch_build().is_some() || is_build_of_unknown_branch(None) || is_set("TEAMCITY_VERSION")
}

/// `number` tells the folds of one job apart. Returns `None` if the system folds nothing.
pub fn fold(title: &str, number: usize) -> Option<Fold> {
    let title = escape::line(title);
    let (start, end) = if is_set("GITHUB_ACTIONS") {
        (format!("::group::{}", title.replace('%', "%25")), "::endgroup::\n".into())
    } else if is_set("GITLAB_CI") {
        let section = format!("{}:mutjury_{number}", jiff::Timestamp::now().as_second());
        (
            format!("\x1b[0Ksection_start:{section}[collapsed=true]\r\x1b[0K{title}"),
            format!("\x1b[0Ksection_end:{section}\r\x1b[0K\n"),
        )
    } else if is_set("BUILD_BUILDURI") {
        (format!("##[group]{title}"), "##[endgroup]\n".into())
    } else if is_set("BUILDKITE") {
        // A group ends only where the next one starts, so an open group has to follow.
        (format!("--- {title}"), "+++ mutjury\n".into())
    } else {
        return None;
    };
    Some(Fold { start, end })
}
