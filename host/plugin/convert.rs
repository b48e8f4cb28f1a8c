//! Converts between the types of the plugin interface and the host's own. A plugin's answer has
//! passed `validate` before it comes here.

use super::types::{
    DetectedSetup, EngineThreshold, JobRequest, LanguageDescription, ParsedFile, ParsedRun,
    ParsedSettings, PluginDescription, PluginWarning, RecognisedReport, RunPlan,
};
use super::{extras, validate, wit};
use crate::model::{
    CleanTestRun, Counts, ExitMeaning, LineRange, Mutability, Mutant, Position, SeenSource, Status,
    Strings, TEST_SEPARATOR, paths,
};

pub fn description(about: wit::Description) -> PluginDescription {
    PluginDescription {
        name: about.name,
        version: about.version,
        languages: about.languages.into_iter().map(language).collect(),
        configs: about.configs,
        keywords: about.keywords,
        places: about.places,
        report_files: about.report_files,
        scratch_folders: about.scratch_folders,
        paths_are_suffixes: about.paths_are_suffixes,
    }
}

fn language(language: wit::Language) -> LanguageDescription {
    let wit::Language { extensions, manifests, tests, tooling, extra } = language;
    let (mutation_rules, markers) = (extras::mutation_rules(&extra), extras::markers(&extra));
    let test_settings = extras::values_of(&extra, "test-settings").map(String::from).collect();
    LanguageDescription {
        extensions,
        manifests,
        tests,
        tooling,
        test_settings,
        top_tests: extras::values_of(&extra, "top-test").map(String::from).collect(),
        setup_hint: extras::value_of(&extra, "setup-hint").map(validate::shortened),
        mutation_rules,
        markers,
    }
}

pub fn report(report: wit::Report) -> RecognisedReport {
    let wit::Report { path, form, richer_at, is_divisible, .. } = report;
    RecognisedReport { path, form, richer_at, is_divisible }
}

/// `mutants` are the file's mutants. They are converted beforehand, so that the lock on the
/// interned text is not held while the source is hashed.
pub fn file(file: wit::File, mutants: Vec<Mutant>, default_engine: &str) -> ParsedFile {
    let mut tally = Counts::default();
    for &(tally_status, count) in &file.tally {
        tally.add(status(tally_status), count.into());
    }
    let test_text = extras::test_text(&file).map(String::from);
    ParsedFile {
        path: file.path,
        linked_path: None,
        path_is_suffix: file.path_is_suffix,
        engine: file.engine.unwrap_or_else(|| default_engine.into()),
        package: file.package.unwrap_or_default(),
        sources: vec![seen_source(file.seen)],
        mutants,
        tally,
        test_text,
    }
}

pub fn mutants(mutants: &[wit::Mutant], strings: &mut Strings) -> Vec<Mutant> {
    mutants.iter().map(|each| mutant(each, strings)).collect()
}

fn mutant(mutant: &wit::Mutant, strings: &mut Strings) -> Mutant {
    let tests = &mutant.covered_by;
    let covering_tests = match tests.as_slice() {
        [] => None,
        [joined] => Some(strings.intern(joined)),
        _ => Some(strings.intern(&tests.join(TEST_SEPARATOR))),
    };
    let [name, id_replacement, test_files, killer_file] =
        ["name", "id-replacement", "test-files", "killer-file"]
            .map(|key| Some(strings.intern(extras::value_of(&mutant.extra, key)?)));
    let mut intern = |text: &Option<String>| Some(strings.intern(text.as_ref()?));
    Mutant {
        id: intern(&mutant.id),
        name,
        status: status(mutant.status),
        noise: None,
        ran_no_test: extras::is_true(&mutant.extra, "ran-no-test"),
        start: position(mutant.start),
        end: position(mutant.end),
        mutator: intern(&mutant.mutator),
        original: intern(&mutant.original),
        replacement: intern(&mutant.replacement),
        id_replacement,
        description: intern(&mutant.description),
        symbol: intern(&mutant.symbol),
        killed_by: intern(&mutant.killed_by),
        killer_file,
        covering_tests,
        test_count: mutant.covered_by_count.max(tests.len() as u32),
        test_files,
    }
}

fn position(position: Option<wit::Position>) -> Position {
    match position {
        Some(wit::Position { line, column }) => Position::at(line, column.unwrap_or(0)),
        None => Position::default(),
    }
}

pub fn run(run: wit::Run) -> ParsedRun {
    let partly_mutated = run.partly_mutated.into_iter();
    let exits = run.exits.into_iter();
    ParsedRun {
        unfinished: run.unfinished.as_deref().map(validate::shortened),
        clean_test_run: clean_test_run(run.baseline),
        ran_in: run.project_root,
        targets: run.targets,
        carried_over: run.carried_over,
        partly_mutated: partly_mutated.map(|(path, lines)| (path, line_ranges(lines))).collect(),
        is_narrowed: extras::is_true(&run.extra, "narrowed"),
        pending_cause: extras::value_of(&run.extra, "pending-cause").map(validate::shortened),
        omits_uncovered: extras::value_of(&run.extra, "omits-uncovered").map(validate::shortened),
        is_copy: extras::is_true(&run.extra, "is-copy"),
        exits: exits.map(|(code, meaning)| (code, exit_meaning(meaning))).collect(),
        engine_threshold: run
            .own_gate
            .map(|(exit_code, percent)| EngineThreshold { exit_code, percent }),
        test_names: run.tests,
        tests_by_file: extras::tests_by_file(&run.extra),
        warnings: run.warnings.into_iter().map(warning).collect(),
    }
}

fn line_ranges(ranges: Vec<(u32, u32)>) -> Vec<LineRange> {
    ranges.into_iter().map(|(first, last)| LineRange { first, last }).collect()
}

fn warning(warning: wit::Warning) -> PluginWarning {
    PluginWarning { code: warning.code, message: validate::shortened(&warning.message) }
}

/// `folder` is the folder of the file that the settings were read from.
pub fn settings(settings: wit::settings_parser::Settings, folder: &str) -> ParsedSettings {
    let from_root = |list: Vec<String>| list.iter().map(|path| paths::join(folder, path)).collect();
    ParsedSettings {
        tests: settings.tests,
        imports: from_root(settings.imports),
        sources: from_root(settings.sources),
    }
}

pub fn setup(setup: wit::Setup) -> DetectedSetup {
    DetectedSetup {
        root: setup.root,
        files: setup.files,
        is_assumed: extras::is_true(&setup.extra, "is-assumed"),
        problem: extras::value_of(&setup.extra, "problem").map(String::from),
    }
}

pub fn job(job: &JobRequest) -> wit::Job {
    let mut extra = Vec::from_iter(job.jobs.map(|jobs| ("jobs".into(), jobs.to_string())));
    if job.is_only_test_run {
        extra.push(("only-test-run".into(), "true".into()));
    }
    wit::Job {
        root: job.root.clone(),
        targets: job.targets.clone(),
        surroundings: job.nearby_files.clone(),
        command: job.command.clone(),
        extra,
    }
}

pub fn plan(plan: wit::Plan) -> RunPlan {
    RunPlan {
        test: plan.test,
        command: plan.command,
        args: plan.args,
        files: plan.files,
        reports: plan.reports,
        lists_every_file: plan.lists_every_file,
        listing: plan.listing,
        probe: plan.probe,
        install_hint: plan.remedy,
        program_folders: plan.programs,
        variables: plan.variables,
        python_path: extras::value_of(&plan.extra, "python-path").map(String::from),
        runs_tests: extras::is_true(&plan.extra, "runs-tests"),
        build_folders: extras::values_of(&plan.extra, "build-folder").map(String::from).collect(),
        keeps_stale_output: extras::is_true(&plan.extra, "keeps-stale-output"),
        does_not_edit_source: extras::is_true(&plan.extra, "does-not-edit-source"),
        by_products: extras::values_of(&plan.extra, "by-product").map(String::from).collect(),
    }
}

fn status(status: wit::Status) -> Status {
    match status {
        wit::Status::Killed => Status::Killed,
        wit::Status::Timeout => Status::Timeout,
        wit::Status::Survived => Status::Survived,
        wit::Status::NoCoverage => Status::NoCoverage,
        wit::Status::Unviable => Status::Unviable,
        wit::Status::Error => Status::Error,
        wit::Status::Ignored => Status::Ignored,
        wit::Status::Pending => Status::Pending,
    }
}

fn seen_source(seen: wit::Seen) -> SeenSource {
    match seen {
        wit::Seen::Unknown => SeenSource::Unknown,
        wit::Seen::Text(source) => SeenSource::of_text(&source),
        wit::Seen::Matches => SeenSource::Matches,
        wit::Seen::Differs => SeenSource::Differs,
    }
}

pub fn mutability(prospect: wit::Prospect) -> Mutability {
    match prospect {
        wit::Prospect::Mutable => Mutability::Mutable,
        wit::Prospect::NothingToMutate => Mutability::NothingToMutate,
        wit::Prospect::Excluded => Mutability::Excluded,
    }
}

pub fn exit_meaning(meaning: wit::ExitMeaning) -> ExitMeaning {
    match meaning {
        wit::ExitMeaning::Clean => ExitMeaning::Clean,
        wit::ExitMeaning::TestsRed => ExitMeaning::TestsRed,
        wit::ExitMeaning::Interrupted => ExitMeaning::Interrupted,
        wit::ExitMeaning::Broken => ExitMeaning::Broken,
    }
}

fn clean_test_run(baseline: wit::Baseline) -> CleanTestRun {
    match baseline {
        wit::Baseline::Unknown => CleanTestRun::Unknown,
        wit::Baseline::Passed => CleanTestRun::Passed,
        wit::Baseline::Failed => CleanTestRun::Failed,
        wit::Baseline::Skipped => CleanTestRun::Skipped,
    }
}
