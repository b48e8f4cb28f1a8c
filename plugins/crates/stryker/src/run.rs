//! Starts StrykerJS.

use crate::Stryker;
use crate::{config, patterns::Patterns};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const WRAPPER: &str = "mutjury.stryker.mjs";
const REPORT: &str = "reports/mutation/mutation.json";
const LOCK_FILES: &[&str] = &["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json"];

/// What a folder's configuration says of the files to mutate.
enum List {
    Default,
    Written(Patterns),
    Computed,
}

impl Runner for Stryker {
    fn detect(files: &[String]) -> Vec<Setup> {
        let folders = |names: &'static [&str]| {
            files.iter().filter(move |file| names.contains(&path::name(file))).map(|file| path::parent(file))
        };
        let mut roots: BTreeMap<_, _> = folders(config::FILES).map(|folder| (folder, list_in(folder))).collect();
        // A workspace also holds the dependency for its packages, and then runs nothing itself.
        let is_above_one = |folder: &str| roots.keys().any(|root| path::splits(root).any(|(above, _)| above == folder));
        let unconfigured = folders(&["package.json"]).filter(|it| !roots.contains_key(it) && !is_above_one(it));
        let depending: Vec<_> = unconfigured.filter(|folder| depends_on_stryker(folder)).collect();
        roots.extend(depending.into_iter().map(|folder| (folder, List::Default)));

        let packages: BTreeSet<_> = folders(&["package.json"]).collect();
        let root_of = |file| {
            let (root, _) = path::splits(file).find(|(folder, _)| roots.contains_key(folder))?;
            let within = |folder: &&str| folder.len() > root.len() && packages.contains(folder);
            Some((root, path::splits(file).map(|(folder, _)| folder).find(within)))
        };
        // A package further down is the root's only if the root's list reaches into it.
        let scripts: Vec<_> = files.iter().filter(|file| is_script(file)).cloned().collect();
        let is_reached = |file: &str, root: &str| match &roots[root] {
            List::Written(list) => list.takes(file[root.len()..].trim_start_matches('/')),
            list => matches!(list, List::Computed),
        };
        let mut reached = BTreeMap::new();
        for (file, (root, package)) in scripts.iter().filter_map(|file| Some((file, root_of(file)?))) {
            let known = reached.entry((root, package)).or_insert(package.is_none());
            *known = *known || is_reached(file, root);
        }
        run::setups(&scripts, |file| root_of(file).filter(|place| reached[place]).map(|(root, _)| root))
    }

    fn prepare(job: &Job) -> Result<Plan> {
        let targets: Vec<_> = job.targets.iter().filter(|file| is_script(file)).collect();
        if targets.is_empty() && (job.command.is_empty() || job.command.contains(&"{args}".into())) {
            return Err("only StrykerJS has a usual command; set a command without {args} in its [[engine]]".into());
        }
        let is_plug_and_play = !job.around(&[".pnp.cjs"]).is_empty();
        let command: &[_] = if is_plug_and_play { &["yarn", "stryker", "run"] } else { &["stryker", "run"] };
        let mut plan = Plan::new(command, vec![WRAPPER.into()], REPORT);

        // Stryker takes one configuration file, and a command may name its own.
        let mut after_run = job.command.iter().skip_while(|word| *word != "run").skip(1);
        if after_run.any(|word| [".json", ".js", ".mjs", ".cjs"].iter().any(|end| word.ends_with(end))) {
            if pattern(&job.root) != format!("./{}", job.root) {
                return Err("its folder's name is a glob to Stryker; name no configuration file in its command".into());
            }
            let patterns: Vec<_> = targets.iter().map(|file| pattern(file).replace(',', "?")).collect();
            plan.args = vec![format!("--mutate={}", patterns.join(",")), "--reporters=json".into(), "--force".into()];
        } else {
            let own = config::FILES.iter().find(|name| job.surroundings.contains(&path::join(&job.root, name)));
            let targets: Vec<_> = targets.iter().map(|file| [file.to_string(), pattern(file)]).collect();
            let settings = json!({"config": own, "targets": targets, "report": REPORT});
            plan.files = vec![(WRAPPER.into(), format!("const job = {settings};\n{}", include_str!("run.mjs")))];
        }

        let manager = package_manager(job);
        let script = manifest(&job.root)["scripts"]["test"].as_str().map(String::from);
        if script.is_some_and(|script| !script.contains("no test specified")) {
            plan.test = strings(&[&manager, "run", "test"]);
        }
        plan.programs = job.around(&["node_modules"]).iter().map(|folder| path::join(folder, ".bin")).collect();
        plan.remedy = format!("add @stryker-mutator/core to the package and run `{manager} install`");
        // Or some test runners would wait for changes.
        Ok(plan.with_variables(&[("CI", "true")]))
    }

    fn conclude(code: i32, output: &str) -> Option<ExitMeaning> {
        (code == 1 && output.contains("There were failed tests in the initial test run"))
            .then_some(ExitMeaning::TestsRed)
    }
}

/// A backslash escapes nothing in Stryker's globs, and a brace is expanded even within brackets.
fn pattern(file: &str) -> String {
    format!("./{}", glob::bracketed(file, "[]*?()").replace(['{', '\\'], "?"))
}

fn is_script(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| script::EXTENSIONS.contains(&extension))
}

fn list_in(folder: &str) -> List {
    match config::FILES.iter().find_map(|name| Some((name, source::read(&path::join(folder, name))?))) {
        Some((name, text)) if text.contains("mutate") => {
            config::written_list(name, &text).map_or(List::Computed, |list| List::Written(Patterns::new(&list)))
        }
        _ => List::Default,
    }
}

fn manifest(folder: &str) -> Value {
    let text = source::read(&path::join(folder, "package.json"));
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn depends_on_stryker(folder: &str) -> bool {
    let manifest = manifest(folder);
    ["devDependencies", "dependencies"].iter().any(|list| manifest[list]["@stryker-mutator/core"].is_string())
}

fn package_manager(job: &Job) -> String {
    let nearest = job.around(LOCK_FILES).into_iter().next().unwrap_or_default();
    ["pnpm", "yarn", "bun"].into_iter().find(|name| path::name(&nearest).starts_with(name)).unwrap_or("npm").into()
}
