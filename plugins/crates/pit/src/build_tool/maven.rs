//! Starts PIT with Maven. An extension adds PIT to the build and adjusts it, so no POM is edited.

use crate::build_file::maven as pom;
use crate::request::{Request, own_file, own_path};
use mutjury_sdk::narrow::Step;
use mutjury_sdk::run::{Job, Plan};
use mutjury_sdk::{path, source, strings};
use std::collections::{BTreeMap, BTreeSet};

/// The version for a project that names none. mutjury's Java code is compiled against it.
const PIT_VERSION: &str = "-Dmutjury.pitVersion=1.30.2";
/// These plugins check or correct the style or the licence header of every file. They would object
/// to mutjury's files, or move the lines of the project's.
const SKIPPED_PLUGINS: &[&str] = &[
    "-Dcheckstyle.skip",
    "-Dfmt.skip",
    "-Dformatter.skip",
    "-Dimpsort.skip",
    "-Dlicense.skip",
    "-Drat.skip",
    "-Dspotless.apply.skip",
    "-Dspotless.check.skip",
];

/// The text of each module's POM, by the module's folder from the root of the build.
pub struct Build(BTreeMap<String, String>);

pub fn roots_that_use_pit(files: &[String]) -> BTreeMap<&str, Option<&str>> {
    let poms = files.iter().filter(|file| path::file_name(file) == "pom.xml");
    let folders = BTreeSet::from_iter(poms.map(|file| path::parent(file)));
    let mut roots = BTreeMap::new();
    // A folder comes before the folders in it, so the top POM of a build is read first.
    for &root in &folders {
        if !roots.contains_key(root)
            && let Some(build) = Build::read(root)
        {
            let root_if_used = build.uses_pit().then_some(root);
            let modules = build.0.keys().map(|module| path::normalise(&path::join(root, module)));
            for folder in modules.filter_map(|module| folders.get(module.as_str())) {
                roots.insert(*folder, root_if_used);
            }
        }
    }
    roots
}

pub fn files() -> Vec<(String, String)> {
    vec![
        own_file("pom.xml", include_str!("../../java/maven/extension-pom.xml")),
        own_file("java/maven/AddPit.java", include_str!("../../java/maven/AddPit.java")),
        own_file("java/maven/ClassFiles.java", include_str!("../../java/maven/ClassFiles.java")),
        own_file("java/maven/PreparePit.java", include_str!("../../java/maven/PreparePit.java")),
        own_file(
            "classes/META-INF/plexus/components.xml",
            include_str!("../../java/maven/components.xml"),
        ),
    ]
}

impl Build {
    /// Reads the POM in `root`, and those of its modules below that folder.
    pub fn read(root: &str) -> Option<Self> {
        let mut poms = BTreeMap::new();
        let mut unread = vec![String::new()];
        while let Some(folder) = unread.pop() {
            let is_outside = folder.starts_with("..") || folder.starts_with('/');
            if is_outside || poms.contains_key(&folder) {
                continue;
            }
            let file = path::join(root, &path::join(&folder, "pom.xml"));
            let Some(text) = source::read(&file) else { continue };
            for module in pom::modules(&text) {
                unread.push(path::normalise(&path::join(&folder, module)));
            }
            poms.insert(folder, text);
        }
        (!poms.is_empty()).then_some(Self(poms))
    }

    /// Whether a folder, by its path from the root of the build, is one of the modules.
    pub fn has_module(&self, folder: &str) -> bool {
        self.0.contains_key(folder)
    }

    pub fn uses_pit(&self) -> bool {
        self.0.values().any(|text| !pom::pit_declarations(text).is_empty())
    }

    pub fn complete_plan(&self, job: &Job, plan: &mut Plan) {
        super::set_programs(job, plan, "mvnw", "mvn");
        plan.remedy = "install Maven and a JDK of version 11 or later, as with `apt install maven \
                       default-jdk` or `brew install maven`"
            .into();
        plan.test.extend(strings(&["--batch-mode", "test"]));
        plan.test.extend(self.select_modules(job.targets.iter().map(String::as_str)));
        plan.test.extend(strings(SKIPPED_PLUGINS));
        if !self.has_setting("skipFailingTests") {
            plan.engine_runs_tests();
        }

        // Only the Java compiler's own incremental build removes the classes that it made earlier.
        let removes_old_classes =
            !self.has_setting("useIncrementalCompilation") && !self.mentions("kotlin-maven-plugin");
        // `ClassFiles.java` makes the build of several modules safe, and `plan.test` runs without it.
        if removes_old_classes && (self.0.len() == 1 || job.is_only_test_run()) {
            for module in self.0.keys() {
                plan.keep_build_folder(&path::join(module, "target"), &[]);
            }
            plan.build_keeps_stale_output();
        }
    }

    /// The first step compiles mutjury's Java code, and the second runs PIT.
    pub fn steps(&self, request: &Request) -> Vec<Step> {
        let mut compile = strings(&["--batch-mode", "--quiet", PIT_VERSION, "compile", "--file"]);
        compile.push(own_path("pom.xml"));

        let mut run = strings(&["--batch-mode", PIT_VERSION]);
        run.push(format!("-Dmaven.ext.class.path={}", own_path("classes")));
        run.extend(strings(SKIPPED_PLUGINS));
        run.extend(self.profile_for_pit().map(|profile| format!("--activate-profiles={profile}")));
        run.extend(self.select_modules(request.targets.iter().map(|(path, _)| *path)));
        run.extend(strings(&["process-test-classes", "org.pitest:pitest-maven:mutationCoverage"]));
        let compiled = own_path("classes/mutjury/PreparePit.class");
        vec![Step::new(compile).unless_exists(&compiled), Step::new(run)]
    }

    /// Returns the arguments that build only the modules with these files, and what those need.
    fn select_modules<'a>(&self, files: impl Iterator<Item = &'a str>) -> Vec<String> {
        // With `crossModule`, the tests of any module may kill the mutants of another.
        if self.0.len() == 1 || self.has_setting("crossModule") {
            return Vec::new();
        }
        let module_of =
            |file| path::ancestors(file).find(|(folder, _)| self.0.contains_key(*folder));
        let modules = BTreeSet::from_iter(
            files.filter_map(module_of).map(|(folder, _)| format!("./{folder}")),
        );
        vec![format!("--projects={}", Vec::from_iter(modules).join(",")), "--also-make".into()]
    }

    /// Returns the first profile that has PIT, unless PIT has settings outside every profile.
    fn profile_for_pit(&self) -> Option<&str> {
        let all = Vec::from_iter(self.0.values().flat_map(|text| pom::pit_declarations(text)));
        if all.iter().any(|declaration| declaration.has_settings && declaration.profile.is_none()) {
            return None;
        }
        all.iter().find_map(|declaration| declaration.profile)
    }

    fn has_setting(&self, name: &str) -> bool {
        self.mentions(&format!("{name}>"))
    }

    fn mentions(&self, text: &str) -> bool {
        self.0.values().any(|pom| pom.contains(text))
    }
}
