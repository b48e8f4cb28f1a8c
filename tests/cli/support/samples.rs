//! Ready-made projects that tests start from.

use super::{Outcome, Project, REPO_ROOT, REPORT, typescript};
use std::fs::File;

impl Project {
    /// A repository in which `main` contains these files, and `feature` is checked out with no
    /// change yet.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let project = Self::folder();
        for (path, text) in files {
            project.write(path, text);
        }
        project.into_repository()
    }

    /// A package with `src/a.ts` and `src/b.ts` of ten lines each, and a test.
    pub fn package() -> Self {
        Self::with_files(&[
            ("package.json", "{}"),
            ("src/a.ts", &typescript("a", 10)),
            ("src/b.ts", &typescript("b", 10)),
            ("test/a.test.ts", ""),
            (".gitignore", "reports/"),
        ])
    }

    /// The uncommitted packages `one` and `two`, each with `src/a.ts` and a report of one kill.
    pub fn monorepo() -> Self {
        let project = Self::with_files(&[(".gitignore", "reports/")]);
        for name in ["one", "two"] {
            let package = project.in_folder(name);
            package.write("package.json", "{}").write("src/a.ts", typescript(name, 1));
            package.write_report(REPORT, &[("src/a.ts", "K")]);
        }
        project
    }

    /// `examples/shop`: a pull request with the real reports of three engines.
    pub fn shop() -> Self {
        Self::shop_at("head")
    }

    /// The shop, with the result of its base commit in `../base.json`.
    pub fn shop_with_base() -> Self {
        let shop = Self::shop();
        shop.write("../base.json", Self::shop_at("base").run("report --format json").stdout);
        shop
    }

    /// Returns a configuration for the shop in which each engine is a `shell` command that writes
    /// the recorded report, whichever files it is asked to mutate.
    pub fn replay_config(&self, shell: &str) -> String {
        let mut config = String::new();
        for (name, root, folder) in [
            ("stryker", "web", "reports"),
            ("cargo-mutants", "pricing", "mutants.out"),
            ("mutmut", "billing", "mutants"),
        ] {
            self.copy(format!("{root}/{folder}"), &format!("../recorded/{folder}"));
            let recorded = self.path.with_file_name("recorded").join(folder);
            let copy = format!("cp -R \"{}\" .", recorded.display());
            config += &format!("[[engine]]\nname = '{name}'\nroot = '{root}'\ntest = ['true']\n");
            config += &format!("command = ['{shell}', '-c', '{copy}', '{{targets}}']\n");
        }
        config
    }

    /// An engine's run from `tests/cases`, committed with its reports.
    pub fn recorded_run(name: &str) -> Self {
        let project = Self::folder();
        project.copy(format!("{REPO_ROOT}/tests/cases/{name}/project"), "");
        project.into_repository()
    }

    /// The small pull request of `tests/released/747432e`, whose commit ids never change. The
    /// reports are in `inputs/`, and the files that the release wrote are in `stored/`.
    pub fn released() -> Self {
        let fixtures = format!("{REPO_ROOT}/tests/released/747432e");
        let project = Self::folder();
        project.git(&["init", "--initial-branch", "main"]);
        let history = File::open(format!("{fixtures}/repository.fast-export")).unwrap();
        Outcome::of(project.command("git").args(["fast-import", "--quiet"]).stdin(history))
            .exits(0);
        project.git(&["checkout", "--force", "feature"]);
        for folder in ["inputs", "stored"] {
            project.copy(format!("{fixtures}/{folder}"), folder);
        }
        project
    }

    fn shop_at(version: &str) -> Self {
        let project = Self::folder();
        let mut make_repo = project.command(format!("{REPO_ROOT}/examples/shop/make-repo"));
        Outcome::of(make_repo.args([".", version])).exits(0);
        project
    }

    fn into_repository(self) -> Self {
        self.git(&["init", "--initial-branch", "main"]);
        self.commit().git(&["checkout", "-b", "feature"]);
        self
    }
}
