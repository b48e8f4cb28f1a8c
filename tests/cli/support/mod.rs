mod forge;
mod outcome;
mod reports;

pub use forge::{Fault, Forge, TOKEN};
pub use outcome::{Outcome, Verdict};
pub use reports::{REPORT, code};
pub use serde_json::{Value, json};

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, rc::Rc};
use tempfile::TempDir;

pub const OWN: &str = env!("CARGO_MANIFEST_DIR");

/// A folder in which commands run with nothing of the user's environment but PATH.
#[derive(Clone)]
pub struct Project {
    pub path: PathBuf,
    home: Rc<TempDir>,
    variables: Vec<(String, String)>,
}

impl Project {
    /// Not a repository.
    pub fn folder() -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        let project = Self { path: home.path().canonicalize().unwrap().join("my projéct"), home, variables: vec![] };
        fs::create_dir(&project.path).unwrap();
        project
    }

    /// `main` holds these files, and `feature` is checked out with no change yet.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::folder();
        files.iter().for_each(|(path, text)| _ = project.write(path, text));
        project.into_repository()
    }

    /// A package with `src/a.ts` and `src/b.ts` of ten lines each, and a test.
    pub fn package() -> Self {
        let (a, b) = (code("a", 10), code("b", 10));
        Self::with(&[
            ("package.json", "{}"),
            ("src/a.ts", &a),
            ("src/b.ts", &b),
            ("test/a.test.ts", ""),
            (".gitignore", "reports/"),
        ])
    }

    /// The new packages `one` and `two`, each with `src/a.ts` and a report of one kill.
    pub fn monorepo() -> Self {
        let project = Self::with(&[(".gitignore", "reports/")]);
        for name in ["one", "two"] {
            let package = project.at(name);
            package.write("package.json", "{}").write("src/a.ts", code(name, 1)).report(REPORT, &[("src/a.ts", "K")]);
        }
        project
    }

    pub fn shop() -> Self {
        Self::shop_at("head")
    }

    /// The shop, with the result of its base in `../base.json`.
    pub fn shop_with_base() -> Self {
        let shop = Self::shop();
        shop.write("../base.json", Self::shop_at("base").run("report --format json").stdout);
        shop
    }

    /// A configuration in which the shop's engines are `shell`, and leave the recorded reports whatever they are asked.
    pub fn replaying(&self, shell: &str) -> String {
        let entry = |(name, root, folder)| {
            self.copy(format!("{root}/{folder}"), &format!("../recorded/{folder}"));
            let copy = format!("cp -R \"{}\" .", self.path.with_file_name("recorded").join(folder).display());
            let command = format!("['{shell}', '-c', '{copy}', '{{targets}}']");
            format!("[[engine]]\nname = '{name}'\nroot = '{root}'\ntest = ['true']\ncommand = {command}\n")
        };
        [("stryker", "web", "reports"), ("cargo-mutants", "pricing", "mutants.out"), ("mutmut", "billing", "mutants")]
            .map(entry)
            .concat()
    }

    fn shop_at(version: &str) -> Self {
        let project = Self::folder();
        project.succeed(project.command(format!("{OWN}/examples/shop/make-repo")).args([".", version]));
        project
    }

    /// A run recorded in `tests/cases`, committed with its reports.
    pub fn case(name: &str) -> Self {
        let project = Self::folder();
        project.copy(format!("{OWN}/tests/cases/{name}/project"), "");
        project.into_repository()
    }

    fn into_repository(self) -> Self {
        self.git(&["init", "--initial-branch", "main"]);
        self.commit().git(&["checkout", "-b", "feature"]);
        self
    }

    /// The same project, seen from another folder.
    pub fn at(&self, folder: &str) -> Self {
        Self { path: self.path.join(folder), ..self.clone() }
    }

    pub fn env(&self, variables: &[(&str, &str)]) -> Self {
        let mut project = self.clone();
        project.variables.extend(variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        project
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(path).contains(old), "{path} lacks {old}");
        self.write(path, self.read(path).replace(old, new))
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut document = serde_json::from_str(&self.read(path)).unwrap();
        edit(&mut document);
        self.write(path, document.to_string())
    }

    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path.join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub fn copy(&self, from: impl AsRef<Path>, to: &str) -> &Self {
        let from = self.path.join(from);
        for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
        {
            let below = entry.path().strip_prefix(&from).unwrap().to_str().unwrap().trim_end_matches(".fixture");
            self.write([to, below].join("/").trim_matches('/'), fs::read(entry.path()).unwrap());
        }
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        self.copy(from, to).remove(from)
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        self.succeed(self.command("git").args(identity).args(arguments))
    }

    pub fn commit(&self) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
        self
    }

    pub fn id(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision]).trim().into()
    }

    /// A clone beside this repository. The URL makes git honour `--depth` and `--filter`.
    pub fn clone_with(&self, options: &[&str]) -> Self {
        let folder = tempfile::tempdir_in(self.home.path()).unwrap().keep();
        let url = format!("file://{}", self.path.display());
        self.git(&[&["clone"], options, &[&url, folder.to_str().unwrap()]].concat());
        Self { path: folder, ..self.clone() }
    }

    /// As CI starts a checkout: an empty repository here, which fetches one reference with this much history.
    pub fn fetch_from(&self, origin: &Self, refspec: &str, depth: &str) {
        self.git(&["init"]);
        self.git(&["remote", "add", "origin", &format!("file://{}", origin.path.display())]);
        self.git(&["fetch", "--depth", depth, "origin", refspec]);
    }

    pub fn mutjury(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_mutjury"))
    }

    /// Started by a shell, after these commands of its own.
    pub fn run_after(&self, commands: &str, arguments: &str) -> Outcome {
        let script = format!("{commands} exec \"$0\" {arguments}");
        Outcome::of(self.command("bash").args(["-c", &script, env!("CARGO_BIN_EXE_mutjury")]))
    }

    /// Stops at the first command that fails.
    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(self.command("bash").args(["-e", "-c", script]))
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.mutjury().args(arguments.split_whitespace()))
    }

    pub fn judge(&self, arguments: &str) -> Verdict {
        self.run(&format!("report --format json {arguments}")).verdict()
    }

    /// Judges these outcomes of `src/a.ts`, and keeps the result in `../result.json`.
    pub fn save(&self, statuses: &str, arguments: &str) -> Verdict {
        self.report(REPORT, &[("src/a.ts", statuses)]).judge(&format!("--out json=../result.json {arguments}"))
    }

    /// What `report` prints in a format that is JSON.
    pub fn export(&self, format: &str, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("report --format {format} {arguments}")).stdout).unwrap()
    }

    #[track_caller]
    pub fn conforms(&self, plugin: &str, sample: &str) -> &Self {
        let printed = self.run(&format!("plugin check {plugin} --sample {sample}")).exits(0).stdout;
        assert!(printed.matches("\n  ok ").count() >= 6);
        self
    }

    pub fn select(&self, arguments: &str) -> Value {
        self.run(&format!("select --format json {arguments}")).selection()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.path).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.home.path()).env("GIT_CONFIG_NOSYSTEM", "1").envs(self.variables.clone());
        command
    }

    fn succeed(&self, command: &mut Command) -> String {
        Outcome::of(command).exits(0).stdout
    }
}

/// A file of mutjury's own, with the same line ends wherever it is checked out.
pub fn read_own(path: &str) -> String {
    fs::read_to_string(format!("{OWN}/{path}")).unwrap().replace("\r\n", "\n")
}

pub fn read_json(path: &str) -> Value {
    serde_json::from_str(&read_own(path)).unwrap()
}

/// One key of each object in a list.
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
