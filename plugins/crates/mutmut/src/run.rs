//! Starts mutmut 3.

use crate::{Mutmut, config};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::*;
use std::collections::{BTreeMap, BTreeSet};

impl Runner for Mutmut {
    fn detect(files: &[String]) -> Vec<Setup> {
        let is_package = |file: &&String| ["pyproject.toml", "setup.cfg", "setup.py"].contains(&path::name(file));
        let packages: BTreeSet<_> = files.iter().filter(is_package).map(|file| path::parent(file)).collect();
        let names_mutmut = |file: &&String| {
            !file.ends_with(".py")
                && source::read(file).is_some_and(|it| !manifest::mentions(&it, &strings(&["mutmut"])).is_empty())
        };
        let folders = files.iter().filter(names_mutmut).map(|file| path::parent(file));
        let roots: BTreeMap<_, _> = folders.map(|it| (it, config::settings_in(it).unwrap_or_default())).collect();
        run::setups(files, |file| {
            let (root, rest) = path::splits(file).find(|(folder, _)| roots.contains_key(folder))?;
            // A package further down is the root's only if the root's settings take its file in.
            let is_nested =
                path::splits(file).any(|(folder, _)| folder.len() > root.len() && packages.contains(folder));
            let has_paths = ["source_paths", "paths_to_mutate"].iter().any(|key| roots[root].contains_key(*key));
            (!is_nested || (has_paths && !config::leaves_out(&roots[root], rest))).then_some(root)
        })
    }

    fn prepare(job: &Job) -> Result<Plan> {
        let settings = config::settings_in(&job.root).unwrap_or_default();
        let values = |key: &str| settings.get(key).cloned().unwrap_or_default();
        // It takes no paths, only the names of mutants. Limited by `only_mutate`, it would fail on an untested file.
        let names = job.targets.iter().flat_map(|file| ["x_*", "xǁ*"].map(|rest| format!("{}.{rest}", module(file))));
        let folder = values("mutants_dir").pop().unwrap_or("mutants".into());
        let mut plan = Plan::new(&["mutmut", "run"], names.collect(), &folder);
        plan.lists_every_file = true;

        let selection = ["pytest_add_cli_args", "pytest_add_cli_args_test_selection", "tests_dir"].map(values);
        plan.test = [strings(&["python3", "-m", "pytest"]), selection.concat()].concat();
        plan.programs = job.around(&[".venv", "venv"]).iter().map(|folder| path::join(folder, "bin")).collect();
        plan.remedy = "install mutmut in the package's .venv, or start mutjury in the environment that has it".into();
        Ok(plan)
    }

    fn conclude(code: i32, output: &str) -> Option<ExitMeaning> {
        match code {
            1 if output.contains("Filtered for specific mutants, but nothing matches") => Some(ExitMeaning::Clean),
            1 if output.contains("Failed to run clean test") => Some(ExitMeaning::TestsRed),
            _ => None,
        }
    }
}

/// As a pattern. A leading dash would make it an option.
fn module(file: &str) -> String {
    let dotted = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    let module = dotted.strip_prefix("src.").unwrap_or(&dotted);
    glob::bracketed(module.strip_suffix(".__init__").unwrap_or(module), "*?[-")
}
