//! Recognises the usual reasons why mutmut fails in a project whose tests pass without it.

use crate::config::Settings;
use crate::init::REQUIREMENT;
use crate::run::DEFAULT_OUTPUT_FOLDER;
use mutjury_sdk::advise::{Repository, text_between};
use mutjury_sdk::path;
use mutjury_sdk::python::environment::Environment;

pub fn diagnose(repository: &Repository, root: &str, output: &str) -> Option<String> {
    if output.contains("Could not figure out where the code to mutate is") {
        return Some("mutmut has no `source_paths`; run `mutjury init`, which writes them".into());
    }
    if output.contains("Module name starts with `src.`")
        || output.contains("none match any mutant key")
    {
        let advice = "the tests import the source under another name than mutmut takes from its \
                      path; remove mutmut from the project's files, and run `mutjury init`, which \
                      then sets up cosmic-ray";
        return Some(advice.into());
    }
    if output.contains("failed to collect stats. runner returned 5") {
        let advice = "pytest finds no tests; set `python_files` and `testpaths` in its settings, so \
                      that `pytest` alone runs them";
        return Some(advice.into());
    }
    if let Some(name) = name_not_copied(repository, root, output) {
        return Some(format!(
            "mutmut runs the tests in a folder of its own, which lacks {name}; add {name:?} to \
             `also_copy` in mutmut's settings"
        ));
    }
    let environment = Environment::of(repository, root);
    if output.contains("object has no attribute '_nodeid'") {
        return Some(format!(
            "this version of mutmut does not work with this version of pytest; upgrade mutmut to {}",
            REQUIREMENT.min_version
        ));
    }
    environment.diagnose(&REQUIREMENT, output)
}

/// The file or folder of the package that the tests did not find, unless mutmut copies it.
fn name_not_copied<'a>(repository: &'a Repository, root: &'a str, output: &str) -> Option<&'a str> {
    let mut missing = Vec::new();
    if let Some(module) = text_between(output, "No module named '", '\'') {
        let top = module.split('.').next().unwrap_or_default();
        missing.extend([top.to_string(), format!("{top}.py")]);
    }
    if let Some(file) = text_between(output, "No such file or directory: '", '\'') {
        let in_output_folder = file.rsplit_once(&format!("/{DEFAULT_OUTPUT_FOLDER}/"));
        let file = path::normalise(in_output_folder.map_or(file, |(_, rest)| rest));
        missing.push(path::top_name(&file).into());
    }
    if output.contains("fixture '") && output.contains("' not found") {
        missing.push("conftest.py".into());
    }
    // pytest-django imports the source beside the first manage.py that it finds.
    if output.contains("could not find any test case for any mutant") {
        missing.push("manage.py".into());
    }
    let settings = Settings::read(root).unwrap_or_default();
    let listed =
        settings.list("also_copy").iter().map(String::as_str).chain(settings.source_paths());
    let copied = Vec::from_iter(listed.chain(["tests", "test"]).map(path::normalise));
    missing.retain(|name| !copied.contains(name));
    repository.files_in(root).map(path::top_name).find(|name| missing.iter().any(|it| it == name))
}
