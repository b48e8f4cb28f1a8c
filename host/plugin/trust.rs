//! What a built-in plugin may do and a third-party plugin may not.
//!
//! Both kinds run in the same sandbox, with the same limits and the same checks on their answers.
//! One more rule is in `run`, which does not tell a third-party plugin the names of ignored files.

use super::RunPlan;
use crate::model::paths;

/// Whose code a plugin is.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    BuiltIn,
    ThirdParty,
}

impl Trust {
    /// Whether the plugin may read this file of a folder that is searched. A third-party plugin
    /// gets a hidden file only if the user names that file.
    pub fn may_read_from_folder(self, path: &str) -> bool {
        self == Self::BuiltIn || !paths::is_hidden(path)
    }

    /// Whether the plugin may read a report through a link that the user did not name.
    pub fn may_follow_links(self) -> bool {
        self == Self::BuiltIn
    }

    /// Whether the plugin may read the files beside the one that the user named, when it says that
    /// they belong to the same report.
    pub fn may_read_neighbours(self) -> bool {
        self == Self::BuiltIn
    }

    /// Whether the plugin may give results for this path from the repository root. A third-party
    /// plugin's paths may not climb out of the repository. An absolute path is allowed, because a
    /// report from another machine keeps such paths when its files are not found here.
    pub fn may_report_path(self, path: &str) -> bool {
        self == Self::BuiltIn || !paths::escapes_root(path) || paths::is_absolute(path)
    }

    /// Whether the plugin may say where the project runs its engine, and what the engine's output
    /// means.
    pub fn may_detect_and_conclude(self) -> bool {
        self == Self::BuiltIn
    }

    /// Whether the plugin may read all of the project's files, to propose additions to them and
    /// commands for the user to run.
    pub fn may_advise(self) -> bool {
        self == Self::BuiltIn
    }

    /// Whether the plugin may choose a program, or anything that would change which program runs.
    pub fn may_choose_programs(self) -> bool {
        self == Self::BuiltIn
    }

    /// Keeps the parts of a plan that the plugin may decide.
    pub fn restrict(self, plan: RunPlan) -> RunPlan {
        if self.may_choose_programs() {
            return plan;
        }
        RunPlan { args: plan.args, files: plan.files, reports: plan.reports, ..RunPlan::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_built_in_plugin_reads_hidden_files_from_a_folder() {
        assert!(Trust::BuiltIn.may_read_from_folder("out/.cache/a.json"));
        assert!(!Trust::ThirdParty.may_read_from_folder("out/.cache/a.json"));
        assert!(Trust::ThirdParty.may_read_from_folder("out/a.json"));
    }

    #[test]
    fn only_a_built_in_plugin_reports_a_path_that_climbs_out_of_the_repository() {
        assert!(Trust::BuiltIn.may_report_path("../a.rs"));
        assert!(!Trust::ThirdParty.may_report_path("../a.rs"));
        assert!(Trust::ThirdParty.may_report_path("src/a.rs"));
        assert!(Trust::ThirdParty.may_report_path("/ci/src/a.rs"));
    }

    #[test]
    fn a_third_party_plan_keeps_its_arguments_and_chooses_no_program() {
        let words = || vec!["word".to_owned()];
        let plan = || RunPlan {
            test: words(),
            command: words(),
            args: words(),
            reports: words(),
            listing: words(),
            probe: words(),
            program_folders: words(),
            variables: vec![("PATH".into(), "bin".into())],
            ..RunPlan::default()
        };
        assert_eq!(Trust::BuiltIn.restrict(plan()).command, words());

        let kept = Trust::ThirdParty.restrict(plan());
        assert_eq!([kept.args, kept.reports], [words(), words()]);
        let programs = [kept.test, kept.command, kept.listing, kept.probe, kept.program_folders];
        assert!(programs.concat().is_empty() && kept.variables.is_empty());
    }
}
