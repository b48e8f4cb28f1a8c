//! Shows every message in a snapshot, so that a reviewer sees each change of wording in a diff.

use super::*;
use crate::model::{Counts, KillingTest, Percent, StopKind};
use regex::Regex;
use std::fmt::{Debug, Display};
use std::{fs, path::Path};

/// A snapshot of the messages of one type.
#[derive(Default)]
struct Samples {
    /// Each message, after a label.
    text: String,
    /// The `Debug` form of each sample, which names its variants.
    variants: String,
}

impl Samples {
    fn add<T: Debug + Display>(&mut self, label: &str, sample: &T) {
        self.text += &format!("{label}: {sample}\n\n");
        self.variants += &format!("{sample:?}\n");
    }

    fn of<T: Debug + Display>(label: &str, samples: impl IntoIterator<Item = T>) -> Self {
        let mut all = Self::default();
        for sample in samples {
            all.add(label, &sample);
        }
        all
    }

    /// Fails if these templates word a variant that has no sample, or if the snapshot differs.
    #[track_caller]
    fn check(self, templates: &[&str]) {
        let arm = Regex::new(r"when \w+::(\w+)").unwrap();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates/messages");
        for template in templates {
            let text = fs::read_to_string(folder.join(format!("{template}.txt"))).unwrap();
            for found in arm.captures_iter(&text) {
                let mut names = self.variants.split(|character: char| !character.is_alphanumeric());
                assert!(names.any(|name| name == &found[1]), "add a sample for `{}`", &found[0]);
            }
        }
        insta::assert_snapshot!(templates[0], self.text);
    }
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn input() -> String {
    "web/mutation.json".into()
}

fn files() -> Vec<String> {
    strings(&["web/src/cart.ts", "web/src/tax.ts"])
}

fn red_tests(cause: Option<&str>, log: LogPlace) -> Reason {
    let problem = Box::new(Reason::TestsRed { input: input() });
    Reason::WithLog { problem, cause: cause.map(String::from), log }
}

fn engine() -> String {
    "stryker".into()
}

fn lane() -> String {
    "nightly".into()
}

fn commit() -> String {
    "3fce3b5a9d0e1dabf9314d760591d0a46fd36c30".into()
}

/// Stands for the words of the operating system, git, a forge or a plugin.
fn cause() -> String {
    "CAUSE".into()
}

fn job() -> JobName {
    JobName { engine: engine(), root: "web".into() }
}

fn lost_kills() -> Vec<LostKills> {
    let test =
        KillingTest { name: Some("cart adds tax".into()), file: Some("web/cart.test.ts".into()) };
    vec![LostKills { test, count: 2 }, LostKills { test: KillingTest::default(), count: 1 }]
}

fn no_record() -> RecordError {
    RecordError::Missing { lane: "default".into() }
}

fn violations() -> Vec<SandboxViolation> {
    use SandboxViolation::*;
    vec![
        OutOfTime,
        OutOfMemory,
        StackOverflow,
        TooMuchOutput,
        TooManyOpenFiles,
        ForbiddenFile(".env".into()),
        Link("link.json".into()),
        Invalid { what: "line", value: "0".into() },
        Trap(cause()),
        TooLarge(SizeLimit::Input),
    ]
}

fn input_errors() -> Vec<InputError> {
    use InputError::*;
    use UnreadableFormat::*;
    let mut errors = vec![Missing, NoMatch, Empty, Unreadable(cause()), Link, Rejected(cause())];
    errors.extend([Undated, NewestRunEmpty, EarlierRun { newer: "2026-03-02/shard-0".into() }]);
    let formats = [Compressed, LfsPointer, Utf16WithoutMark, Timestamps, Colour].map(Some);
    for format in [None].into_iter().chain(formats) {
        errors.push(Unrecognised { engines: strings(&["stryker", "pit"]), format });
    }
    errors.extend([SizeLimit::Input, SizeLimit::Text, SizeLimit::Mutants].map(TooLarge));
    errors.extend([
        Manifest(ManifestError::Unreadable(cause())),
        Manifest(ManifestError::Invalid { field: "shard", value: "4/4".into() }),
        Manifest(ManifestError::TooNew),
    ]);
    errors
}

fn reasons_about_inputs() -> Vec<Reason> {
    use Reason::*;
    let mut reasons = Vec::new();
    for error in input_errors() {
        let is_glob = matches!(error, InputError::NoMatch);
        reasons.push(BadInput {
            input: if is_glob { "*/mutation.json".into() } else { input() },
            error,
        });
    }
    for error in [
        SavedResultError::Missing,
        SavedResultError::Invalid(cause()),
        SavedResultError::BadLane("a b".into()),
        SavedResultError::Version(2),
    ] {
        reasons.push(BadResult { input: "result.json".into(), error });
    }
    for violation in violations() {
        reasons.push(PluginFailed { input: input(), plugin: "csv 1.0.0".into(), violation });
    }
    reasons.extend([
        PluginLoadFailed { path: "csv.wasm".into(), violation: SandboxViolation::OutOfTime },
        NoReport { engines: vec![engine()], places: strings(&["reports/mutation"]) },
        NoReport { engines: strings(&["stryker", "pit"]), places: strings(&["reports", "target"]) },
        EngineWithoutReport { engine: engine(), root: "web".into() },
        DiffUnavailable(SelectionReason::NoDiffRequested),
    ]);
    reasons
}

fn reasons_about_runs() -> Vec<Reason> {
    use Reason::*;
    let tried = Counts { killed: 5, survived: 3, ..Counts::default() };
    let shards = |sweep: &str, copies| MissingShard {
        sweep: sweep.into(),
        seen: 2,
        expected: 4,
        missing: vec![3],
        copies,
    };
    let mut reasons = vec![
        TestsRed { input: input() },
        Incomplete { input: input(), counts: Counts { pending: 4, ..tried }, cause: None },
        Incomplete { input: input(), counts: tried, cause: Some(cause()) },
        EngineFailed { input: input(), code: 130, interrupted: true },
        EngineFailed { input: input(), code: 70, interrupted: false },
        ExitWithoutReport { input: engine(), code: 1 },
        ExitWithoutReport { input: String::new(), code: 1 },
        shards("mutants-web", vec![1]),
        shards("", vec![]),
        MissingRun { engines: vec![engine()], shards: strings(&["1/4"]), paths: files() },
        MissingRun { engines: vec![engine()], shards: vec![], paths: files() },
        JobStopped { kind: StopKind::Incomplete, cause: cause(), paths: files() },
        red_tests(Some("LINE"), LogPlace::File("logs/stryker.log".into())),
        red_tests(Some("LINE"), LogPlace::CiOutput),
        red_tests(None, LogPlace::NotKept),
        WithAdvice { problem: Box::new(EmptySample), job: job(), advice: "ADVICE".into() },
        NoRunner { paths: files(), setup_hint: Some("install the engine".into()) },
        NoRunner { paths: vec![], setup_hint: None },
        OtherSelection { input: "run-all-0of2".into(), other: "run-all-1of2".into() },
        OtherCommit { input: "run-all-0of2".into(), commit: commit(), paths: files() },
        Stale { input: input(), paths: files() },
        Stale { input: String::new(), paths: strings(&["web/src/cart.ts"]) },
        CarriedOver { input: input(), paths: files() },
        LinesNotMutated { input: input(), paths: files() },
        NarrowedExport { input: "common.json".into(), paths: files() },
        EmptySample,
        NotChosen { count: 40, paths: files() },
        CannotAttribute { input: "mutants.log".into(), count: 40 },
        CannotCompare { count: 3, paths: files() },
        NotTried {
            input: input(),
            counts: Counts { killed: 1, pending: 19, ..Counts::default() },
            cause: cause(),
        },
        OnlyTimeouts { engine: engine(), timeouts: 12 },
        OutdatedTests { input: input(), paths: strings(&["web/test/cart.test.ts"]) },
        UncoveredCode { input: input(), paths: files(), cause: cause() },
        PassWithoutBase(SelectionReason::NoBase {
            base: "main".into(),
            error: BaseError::NoMergeBase,
        }),
        CopyDiffers { input: "infection.html".into(), other: "infection-log.json".into() },
        Overlap { input: "mutants.log".into(), other: "mutants.out".into() },
    ];
    for report in
        [ReportKind::NoReport, ReportKind::Report, ReportKind::ReportWithCleanExit, ReportKind::Log]
    {
        reasons.push(Gap { engine: engine(), paths: files(), report });
    }
    reasons
}

fn reasons_about_mutants() -> Vec<Reason> {
    use Reason::*;
    let all = || GateSubject { paths: vec![], engine: None, part: ScopePart::Whole };
    let some = GateSubject {
        paths: strings(&["web"]),
        engine: Some(engine()),
        part: ScopePart::ChangedFiles,
    };
    let counts = Counts { killed: 5, survived: 3, ..Counts::default() };
    let threshold = Percent::whole(80);
    let below = files().into_iter().map(|path| (path, counts)).collect();
    vec![
        NothingChanged { has_production_files: false },
        NothingChanged { has_production_files: true },
        NoCodeChanged,
        NoMutants,
        MostlyBroken { subject: all(), counts: Counts { error: 9, unviable: 2, ..counts } },
        BelowThreshold { subject: all(), counts, threshold },
        BelowThreshold { subject: some, counts, threshold },
        BelowThreshold {
            subject: GateSubject { part: ScopePart::ChangedLines, ..all() },
            counts,
            threshold,
        },
        BelowFileThreshold { subject: all(), files: below, threshold },
        TooManySurvivors { subject: all(), survivors: 3, allowed: 1 },
        TooManyNew { subject: all(), new: 1, allowed: 0 },
        GateNeedsRecord(no_record()),
        Regressed { count: 3, by_test: lost_kills(), id: "0e1dabf9314d".into(), paths: files() },
    ]
}

#[test]
fn reasons() {
    let mut samples = Samples::default();
    for reason in [reasons_about_inputs(), reasons_about_runs(), reasons_about_mutants()].concat() {
        samples.add(reason.code(), &reason);
    }
    samples.check(&["reason", "sandbox-violation", "size-limit", "unreadable-format"]);
}

fn gate_changes() -> Vec<GateChange> {
    use GateChange::*;
    let limit =
        |key, new: Option<&str>| Limit { key, old: Some("80".into()), new: new.map(String::from) };
    vec![
        limit("threshold", Some("0")),
        Accepted { survivors: 1 },
        Excluded { paths: files() },
        AddedLines(strings(&[r#""!src/*.ts""#])),
        RemovedLines(strings(&["ignoreStatic: false"])),
        Rule { rule: strings(&["web/**"]), changes: vec![limit("file_threshold", None)] },
        AcceptedPattern { pattern: ".".into(), paths: strings(&["**"]) },
        Noise { names: vec!["metrics".into(), "audit".into()] },
        NoFullRun { glob: "Cargo.lock".into() },
        EngineEntry { name: engine() },
        Plugins,
        MovedLines,
        Unknown,
    ]
}

#[test]
fn changes_to_a_gate() {
    Samples::of("change", gate_changes()).check(&["gate-change"]);
}

#[test]
fn warnings() {
    use Warning::*;
    let no_base = SelectionReason::NoBase { base: "main".into(), error: BaseError::NoMergeBase };
    let mut samples = Samples::default();
    for warning in [
        FromPlugin { input: input(), code: "own-code".into(), message: cause() },
        NoSources { input: input() },
        UncheckedSource { input: input(), paths: files() },
        CarriedOver { input: input(), paths: files() },
        BaselineSkipped { inputs: vec![input()] },
        DependsOnTimeouts { timeouts: 3 },
        Disagreement { mutants: 2 },
        NoShardZero { sweep: "mutants-web".into() },
        ExitCoversRoot { input: input(), paths: files() },
        UnusedExit { input: String::new() },
        UnusedExit { input: engine() },
        UnchangedUnmeasured { paths: strings(&["a", "b", "c", "d", "e", "f", "g"]) },
        UnknownLanguage { paths: strings(&["lib/price.rb"]) },
        UnusedEquivalent { entry: "0e1dabf9314d".into() },
        UnusedGlob { glob: "wbe/*".into() },
        PartlyMutated { input: input(), paths: files() },
        OutsidePackages { paths: strings(&["tool.py"]) },
        NoBase(no_base),
        LocalBaseline { cause: cause() },
        EmptyDiff { file: "change.diff".into() },
        UnusedMaxNew,
        TreeChanged { paths: files() },
        NoComment { cause: Some(cause()) },
        NoComment { cause: None },
        NoSummary { cause: cause() },
        ResultOfOtherCommit { input: "main.json".into(), commit: commit(), base: "0a46fd3".into() },
        GateChanged { path: "web/src/cart.ts".into(), lines: vec![3, 40] },
        SampledRechecks { sample: 100, affected: 250 },
        MaybeRegressed { count: 3, by_test: lost_kills(), paths: files() },
        NotTriedAtBase { count: 2, cause: Some(cause()) },
        BaseNotRestored { count: 1, paths: strings(&["tests/data"]) },
        PartlyRechecked {
            paths: strings(&["web/cart.test.ts"]),
            cause: PartialRecheckCause::OlderRecord,
        },
        NoRecord(no_record()),
        SkippedRecords(RecordError::TooNew { tree: commit() }),
        RecordOfOlderCommit { commit: commit(), base: "0a46fd36c30".into() },
        NotRecorded(super::NotRecorded::Indeterminate),
        TestsNotRechecked {
            paths: strings(&["src/lib.rs", "tests/prices.json"]),
            names: vec![strings(&["rounds_up", "helper"]), vec![]],
        },
        MostlyUntested { engine: engine(), counts: Counts { unviable: 2, ..Counts::default() } },
        ConfigLoosened { path: "mutjury.toml".into(), changes: gate_changes()[..3].into() },
        EngineSettingsChanged {
            path: "stryker.conf.json".into(),
            engine: engine(),
            changes: gate_changes()[2..5].into(),
        },
        BehindLink { paths: files() },
        ChangedSubmodule { paths: strings(&["lib/money"]) },
        OlderRuns { input: input() },
        OnlyErrors { paths: files() },
        NoMutantOnChangedLines,
        Sampled { sample: 50, in_scope: 116 },
    ] {
        samples.add(warning.code(), &warning);
    }

    use crate::model::Context::*;
    let skipped = [
        DecoratedClass,
        DecoratedFunction,
        Decorator,
        DefaultImpl,
        MethodNamedNew,
        NestedClass,
        OutsideMethod,
        ProtocolClass,
        StaticInitializer,
        Test,
        TypeAssertion,
        UnsafeFunction,
    ];
    let mut causes = vec![UnmutatedCause::Filtered, UnmutatedCause::OldOrFiltered];
    causes.extend(skipped.map(UnmutatedCause::SkippedByEngine));
    for cause in causes {
        let mut functions = vec![FunctionPlace { name: Some("Cart.total".into()), line: 12 }];
        if cause == UnmutatedCause::Filtered {
            functions.push(FunctionPlace { name: None, line: 30 });
        }
        let is_decorated = cause == UnmutatedCause::SkippedByEngine(DecoratedFunction);
        let (path, other_engine) = ("web/src/cart.ts".into(), is_decorated.then(|| "other".into()));
        let warning = UnmutatedCode { path, functions, engine: engine(), cause, other_engine };
        samples.add(warning.code(), &warning);
    }
    for error in [
        NarrowingError::Unsupported,
        NarrowingError::Refused(cause()),
        NarrowingError::ListingFailed { exit: 1, cause: cause() },
        NarrowingError::NoListing,
    ] {
        let warning = NotNarrowed { job: job(), cause: error.to_string() };
        samples.add(warning.code(), &warning);
        samples.variants += &format!("{error:?}\n");
    }
    samples.check(&["warning", "narrowing-error"]);
}

#[test]
fn selection_reasons() {
    use SelectionReason::*;
    let mut reasons = vec![
        Changed { files: 2 },
        ChangedLines { files: 2 },
        UnknownLanguage { files: 1 },
        Targets { files: 1, has_lines: false },
        Targets { files: 2, has_lines: true },
        ChangedCode { files: 2 },
        NoProductionChanged,
        NoCodeChanged,
        NoDiffRequested,
        AllRequested,
    ];
    for (trigger, path, others) in [
        (Trigger::Test, "web/test/cart.test.ts", 2),
        (Trigger::InlineTest, "engine/src/lib.rs", 0),
        (Trigger::TestSettings, "vitest.config.ts", 0),
        (Trigger::Configuration, "mutjury.toml", 0),
        (Trigger::Script, "ci/mutate.sh", 0),
        (Trigger::Manifest, "web/package.json", 0),
        (Trigger::FullRunGlob, "data/rates.csv", 0),
    ] {
        reasons.push(Triggered { path: path.into(), trigger, others });
    }
    for error in [
        BaseError::NoRepository,
        BaseError::NoRemote,
        BaseError::NoTarget,
        BaseError::NoDefaultBranch,
        BaseError::NoCommit,
        BaseError::NoPush,
        BaseError::FetchFailed(cause()),
        BaseError::NoMergeBase,
        BaseError::HeadInTarget,
        BaseError::HeadNotCheckedOut(commit()),
        BaseError::GitFailed(cause()),
    ] {
        reasons.push(NoBase { base: "main".into(), error });
    }
    for error in [
        NightlyBaseError::NoRepository,
        NightlyBaseError::Unset,
        NightlyBaseError::NoAncestor(commit()),
        NightlyBaseError::FetchFailed(cause()),
    ] {
        reasons.push(NoBaseline { lane: lane(), error });
    }
    reasons.push(NoRecord(no_record()));
    for error in [
        DiffError::Unreadable(cause()),
        DiffError::NotADiff,
        DiffError::WrongFormat(UnreadableFormat::Compressed),
        DiffError::Malformed { line: 12 },
        DiffError::DoesNotMatchTree { path: "web/src/cart.ts".into() },
    ] {
        reasons.push(BadDiff { file: "change.diff".into(), error });
    }
    let mut samples = Samples::of("selection", reasons);
    samples.add("warning", &OtherOwner { root: "/srv/Ann's shop".into() });
    samples.check(&["selection-reason"]);
}

fn plugin_load_errors() -> Vec<PluginLoadError> {
    use PluginLoadError::*;
    let pin = |pinned| Pin { path: "csv.wasm".into(), pinned, sha256: "ACTUAL".into() };
    vec![
        Unreadable(cause()),
        pin(Some("PINNED".into())),
        pin(None),
        NotWasm { is_lfs_pointer: true },
        NotWasm { is_lfs_pointer: false },
        CoreModule { uses_wasi: true },
        CoreModule { uses_wasi: false },
        Damaged(cause()),
        Wasi { import: "wasi:io/poll".into() },
        NoParser,
        Version { version: "2.0.0".into(), is_newer: true },
        Version { version: "0.1.0".into(), is_newer: false },
        Mismatch(cause()),
        Description(SandboxViolation::Invalid { what: "name", value: "My Engine".into() }),
        Crashed(SandboxViolation::OutOfMemory),
        SameName { name: "csv".into(), other: "other.wasm".into() },
    ]
}

#[test]
fn errors() {
    use Error::*;
    let mut errors = vec![
        Folder { path: "web".into(), cause: cause() },
        UnknownEngine { name: "striker".into(), known: strings(&["stryker", "pit"]) },
        BadRoot { given: "wbe".into() },
        AmbiguousRoot { input: input(), roots: strings(&["admin", "web"]) },
        Output { path: "result.json".into(), cause: cause() },
        Threads { cause: cause() },
        PluginRuntime { cause: cause() },
        UnknownSurvivor { name: "0e1dabf9314d".into() },
        AmbiguousSurvivor { name: "0e".into(), matches: strings(&["ONE", "TWO"]) },
        NoLastRun { lane: "default".into(), other_lanes: Vec::new() },
        NoLastRun { lane: lane(), other_lanes: strings(&["web"]) },
        NoRunToShow { lane: None },
        NoRunToShow { lane: Some(lane()) },
        ComparedResultReplaced { path: "main.json".into() },
        MaxNewWithoutCompare,
        NoCache(CacheUnavailable::SwitchedOff),
        NoCache(CacheUnavailable::NoHome),
        NoCache(CacheUnavailable::InCheckout { folder: "FOLDER".into() }),
        NoCache(CacheUnavailable::Unwritable { folder: "FOLDER".into(), cause: cause() }),
        CacheSize { given: "big".into() },
        Address(AddressError::MissingOption("--repo")),
        Address(AddressError::BadUrl),
        Address(AddressError::BadRepository("shop".into())),
        Address(AddressError::BadToken),
        TemporaryFolder { folder: "/tmp".into(), cause: cause() },
        TemporaryFolderInProject { folder: "/shop/tmp".into() },
        UnknownCommit { revision: "v9".into() },
        OtherLane { input: "result.json".into(), lane: lane() },
        SampleOfWholeFiles,
        NoBaseForConfig(SelectionReason::NoDiffRequested),
        NoBaseForConfig(SelectionReason::NoBase {
            base: "main".into(),
            error: BaseError::NoMergeBase,
        }),
        BaseConfig(Box::new(Config {
            file: "mutjury.toml".into(),
            error: ConfigError::OldTextUnknown,
        })),
        DryRunFormat,
        Init(InitError::NoAnswer),
        UnknownPackage { name: "wbe".into(), known: strings(&["billing", "web"]) },
    ];
    for error in [
        ConfigError::Unreadable(cause()),
        ConfigError::Invalid(cause()),
        ConfigError::RuleWithoutGate,
        ConfigError::BadCommand,
        ConfigError::EquivalentWithoutReason,
        ConfigError::EquivalentWithoutTarget,
        ConfigError::NoProduction,
    ] {
        errors.push(Config { file: "mutjury.toml".into(), error });
    }
    for error in [
        TargetError::Missing,
        TargetError::Outside,
        TargetError::Ambiguous(strings(&["admin/cart.ts", "web/cart.ts"])),
        TargetError::NotProduction("test/cart.ts".into()),
        TargetError::NoSuchLines { path: "src/cart.ts".into(), count: 38 },
    ] {
        errors.push(Target { given: "cart.ts".into(), error });
    }
    for error in [
        LedgerError::Unreadable(cause()),
        LedgerError::NotUtf8,
        LedgerError::Markers,
        LedgerError::Conflict,
    ] {
        errors.push(Ledger { file: "green.md".into(), error });
    }
    for error in plugin_load_errors() {
        errors.push(Plugin { path: "csv.wasm".into(), error });
    }
    Samples::of("error", errors).check(&["error", "cache-unavailable", "plugin-load-error"]);
}

#[test]
fn run_errors() {
    use RunError::*;
    let missing = |hint: &str| NotInstalled {
        job: job(),
        program: "node".into(),
        install_hint: hint.into(),
        commands: Vec::new(),
    };
    let violation = SandboxViolation::OutOfTime;
    let errors = [
        MissingCommand { job: job(), key: "command" },
        MissingCommand { job: job(), key: "test" },
        ArgsUnsupported { job: job() },
        ReportsOutside { job: job() },
        Refused { job: job(), cause: cause() },
        missing(""),
        missing("INSTALL HINT"),
        CannotStart { job: job(), program: "node".into(), cause: cause() },
        TestsRed { job: job(), command: "npm test".into(), exit: 1, is_run_by_engine: false },
        SourceRewritten { job: job(), path: "src/A.java".into() },
        TestsRed { job: job(), command: "mutmut".into(), exit: 1, is_run_by_engine: true },
        NoReport { job: job(), exit: 1, places: strings(&["reports/mutation"]) },
        StepFailed { job: job(), command: "cosmic-ray init".into(), exit: 1 },
        Disk { cause: cause() },
        Interrupted,
        TimedOut,
        Plugin(Reason::PluginFailed { input: "web".into(), plugin: engine(), violation }.into()),
    ];
    Samples::of("run", errors).check(&["run-error"]);
}

#[test]
fn progress() {
    use Activity::*;
    let mut samples = Samples::of(
        "bar",
        [Listing, Searching, Reading, Diffing, Checking, DescribingSurvivors, Mutating],
    );
    let trigger = Trigger::Test;
    let widened = SelectionReason::Triggered { path: "a.test.ts".into(), trigger, others: 0 };
    let tried =
        |total, seconds_left| RunProgress::Tried { job: job(), done: 28, total, seconds_left };
    for line in [
        RunProgress::Widened(widened),
        RunProgress::Copying,
        RunProgress::Testing { job: job(), command: "npm test".into() },
        RunProgress::Mutating { job: job(), files: 2 },
        RunProgress::Listing { job: job(), files: 2 },
        RunProgress::Trying { job: job(), chosen: 28, listed: 469 },
        RunProgress::JobsIgnored { job: job() },
        tried(None, None),
        tried(Some(116), None),
        tried(Some(116), Some(59)),
        tried(Some(116), Some(235)),
        tried(Some(116), Some(9000)),
        RunProgress::Waiting { seconds: 65, last_line: "LAST LINE".into() },
        RunProgress::Linking { folder: "FOLDER".into() },
        RunProgress::WarmBuild { folders: vec!["target".into()] },
        RunProgress::BuildTooLarge { size: "12.0 GB".into(), limit: "10.0 GB".into() },
        RunProgress::TryingAtBase { count: 2, base: commit() },
        RunProgress::Retrying(RetryNote::WholeFiles { job: job() }),
        RunProgress::LogEntry { command: "npm test".into(), exit: Some(1), output: "ONE".into() },
        RunProgress::LogEntry { command: "npm test".into(), exit: None, output: String::new() },
        RunProgress::LogTitle { job: job() },
        RunProgress::LastLines { job: job(), tail: "ONE\nTWO".into() },
        RunProgress::Log { text: "ONE\nTWO".into() },
        RunProgress::KeptIn { folder: "FOLDER".into() },
        RunProgress::NotKept { folder: "FOLDER".into(), cause: cause() },
        RunProgress::Collected { folder: "collected/run-all-0of2".into() },
    ] {
        samples.add("run", &line);
    }
    samples.check(&["run-progress", "activity"]);
}

#[test]
fn retry_notes() {
    use RetryCause::*;
    let job = || JobName { engine: engine(), root: "web".into() };
    let mut notes = vec![
        RetryNote::WholeFiles { job: job() },
        RetryNote::KillsStand { job: job(), kills: 3, paths: files() },
        RetryNote::Tried { job: job(), mutants: 1, cause: RunsTests, paths: Vec::new() },
    ];
    for cause in [
        NoOutcome,
        SourceChanged,
        OtherMutants,
        TestsEdited,
        OtherFilesEdited,
        SettingsChanged,
        ChangesUnknown,
    ] {
        notes.push(RetryNote::Tried { job: job(), mutants: 3, cause, paths: files() });
    }
    let mut samples = Samples::default();
    for note in notes {
        samples.add(note.code(), &note);
    }
    samples.check(&["retry-note"]);
}

#[test]
fn acceptance() {
    let (id, file) = (|| "0e1dabf9314d".to_owned(), || "mutjury.toml".to_owned());
    let added = Accepted::Added { id: id(), place: "src/cart.ts:8:3".into(), file: file() };
    Samples::of("done", [added, Accepted::Already { id: id(), file: file() }]).check(&["accepted"]);
}

#[test]
fn cache_statuses() {
    let (folder, size) = (|| "FOLDER".to_owned(), || "1.2 GB".to_owned());
    let statuses = [
        CacheStatus::Contents {
            folder: folder(),
            limit: size(),
            builds: (1, size()),
            runs: (2, size()),
        },
        CacheStatus::LastRun { lane: lane(), folder: folder() },
        CacheStatus::Cleared { folder: folder() },
    ];
    Samples::of("cache", statuses).check(&["cache-status"]);
}

#[test]
fn posting() {
    use PostError::*;
    let (url, request) = (|| "URL".to_owned(), || "GET https://forge.example/user".to_owned());
    let posted = [
        Posted::Created { url: url() },
        Posted::CreatedByOtherAuthor { url: url(), author: "bot".into() },
        Posted::Edited { url: url() },
        Posted::Unchanged { url: url() },
        Posted::Closed { url: url() },
        Posted::KeptNewer { url: url() },
        Posted::NotClosed { reason: SkipReason::JudgesAChange },
        Posted::Nothing,
    ];
    let mut samples = Samples::of("done", posted);
    for status in [401, 403, 404, 410, 422] {
        samples.add("error", &Refused { request: request(), status, message: cause() });
    }
    for error in [
        NoToken { variable: "GITHUB_TOKEN" },
        ReadOnly { request: request(), message: cause() },
        JobToken,
        RateLimited { request: request(), seconds: 900 },
        NoAnswer { request: request(), cause: cause() },
        Redirected { request: request(), origin: "https://other.example".into() },
        BadAnswer { request: request() },
    ] {
        samples.add("error", &error);
    }
    samples.check(&["posted", "post-error"]);
}

#[test]
fn reviewing() {
    use Reviewed::*;
    let changes = ReviewChanges { posted: 3, edited: 1, deleted: 2 };
    let done = |changes, count, author: Option<&str>| Done {
        changes,
        left_out: LeftOut { over_limit: count, per_file: 7, in_all: 20, unplaced: count },
        refusals: vec![cause(); count],
        other_author: author.map(String::from),
    };
    let outcomes = [
        done(ReviewChanges::default(), 0, None),
        done(changes, 1, None),
        done(changes, 2, Some("bot")),
        NotOpen,
        Outdated,
        UnknownCommit,
    ];
    Samples::of("done", outcomes).check(&["reviewed"]);
}

#[test]
fn baseline_updates() {
    use NightlyBaseUpdate::*;
    use NightlyBaseUpdateError::*;
    use SkipReason::*;
    let mut updates = vec![
        Set { lane: lane(), commit: commit(), remote: Some("origin".into()) },
        Set { lane: lane(), commit: commit(), remote: None },
    ];
    for reason in [NotGreen, JudgesAChange, JudgesOneEngine, JudgesASample, NoCommit] {
        updates.push(Skipped { lane: lane(), reason });
    }
    let mut samples = Samples::of("done", updates);
    for error in [
        Failed { lane: lane(), cause: cause() },
        NotPushed { lane: lane(), remote: "origin".into(), cause: cause() },
        NoRemote,
    ] {
        samples.add("error", &error);
    }
    samples.check(&["baseline-update", "baseline-update-error", "skip-reason"]);
}

#[test]
fn records() {
    let errors = [
        RecordError::NoRepository,
        RecordError::NoBase,
        RecordError::Missing { lane: lane() },
        RecordError::Unreachable { cause: cause() },
        RecordError::Damaged { lane: lane(), tree: commit(), cause: cause() },
        RecordError::TooNew { tree: commit() },
    ];
    let mut samples = Samples::of("no record", errors);
    for why in [
        NotRecorded::NoCommit,
        NotRecorded::Uncommitted { paths: files() },
        NotRecorded::Indeterminate,
        NotRecorded::MutantsNotListed,
        NotRecorded::NoEarlierRecord(no_record()),
        NotRecorded::OnlyOlderRecord { base: "0a46fd36c30".into(), commit: commit() },
        NotRecorded::Failed { cause: cause() },
    ] {
        samples.add("not recorded", &why);
    }
    for update in [
        HistoryUpdate::Recorded { commit: commit(), mutants: 295, carried_over: 280 },
        HistoryUpdate::Pushed { records: 0, remote: "origin".into() },
        HistoryUpdate::Pushed { records: 1, remote: "origin".into() },
        HistoryUpdate::Pruned { deleted: 3, kept: 40, is_dry_run: false },
        HistoryUpdate::Pruned { deleted: 3, kept: 40, is_dry_run: true },
    ] {
        samples.add("done", &update);
    }
    for error in [
        HistoryError::Record(no_record()),
        HistoryError::NoRemote,
        HistoryError::NotPushed { remote: "origin".into(), cause: cause() },
        HistoryError::NoSuchRecord { revision: "HEAD~2".into() },
        HistoryError::NotPruned { cause: cause() },
    ] {
        samples.add("error", &error);
    }
    use PartialRecheckCause::*;
    for cause in [OlderRecord, UntriedMutants, ReformattedCode, Untestable, NoEngine] {
        samples.add("partly rechecked", &cause);
    }
    samples.check(&[
        "record-error",
        "partial-recheck-cause",
        "not-recorded",
        "history-update",
        "history-error",
    ]);
}

#[test]
fn setting_up() {
    use InitError::*;
    use InitNote::*;
    let path = || String::from(".gitlab-ci.yml");
    let notes = [
        FromPlugin("NOTE".into()),
        WithoutEngine { paths: files() },
        NotWritten { path: path() },
        NoRepository,
        UnknownForge,
        Placeholder { path: path() },
        IncludeByHand { path: path(), url: "URL".into() },
        SeveralImages { path: path(), images: strings(&["node:22", "rust:1"]) },
        NoSetupSteps { path: path(), engines: strings(&["infection"]) },
        FirstRecord,
        GitlabToken,
    ];
    let mut samples = Samples::of("note", notes);
    for error in [
        NothingFound { paths: Vec::new() },
        NothingFound { paths: files() },
        NothingSetUp { causes: vec![cause(), cause()] },
        Unreadable { path: path(), cause: cause() },
        Invalid { path: path(), cause: cause() },
        OddLineEnds { path: path() },
        AddressForOtherForge { address: "./mutjury".into() },
        NoAnswer,
        Plugin(Box::new(Reason::EmptySample)),
    ] {
        samples.add("error", &error);
    }
    samples.check(&["init-note", "init-error"]);
}

#[test]
fn findings_of_doctor() {
    use DoctorFinding::*;
    let counts = Counts { killed: 2, survived: 1, ..Counts::default() };
    let commands = strings(&["npm install"]);
    let not_installed = RunError::NotInstalled {
        job: job(),
        program: "stryker".into(),
        install_hint: cause(),
        commands,
    };
    let stopped = Reason::JobStopped {
        kind: not_installed.kind(),
        cause: not_installed.to_string(),
        paths: files(),
    };
    let findings = [
        Base { commit: commit(), changed_files: 2 },
        Record { commit: commit() },
        Mutants { job: job(), mutants: 116, files: 4 },
        EngineWorks { job: job(), counts },
        EngineWorks { job: job(), counts: Counts::default() },
        NoRemote,
        NoRecord(no_record()),
        NoSource,
        NothingToMutate { job: job() },
        NotListed { job: job(), cause: None },
        NotListed { job: job(), cause: Some(cause()) },
        NoneKilled { job: job(), tried: 3 },
        Problem(stopped),
    ];
    let mut samples = Samples::of("finding", findings);
    for problems in [0, 2] {
        samples.add("summary", &DoctorSummary { problems });
    }
    samples.check(&["doctor-finding"]);
}
