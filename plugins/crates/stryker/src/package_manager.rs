//! The package managers of Node.js, and their commands.

use crate::detect::read_manifest;
use mutjury_sdk::advise::{Repository, Version, command_in};
use mutjury_sdk::{path, source};

pub const LOCK_FILES: &[&str] =
    &["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json"];

/// The program that a lock file belongs to. Without a lock file, it is npm.
pub fn program_of(lock_file: Option<&str>) -> &'static str {
    match lock_file.map(path::file_name) {
        Some("pnpm-lock.yaml") => "pnpm",
        Some("yarn.lock") => "yarn",
        Some("bun.lock" | "bun.lockb") => "bun",
        _ => "npm",
    }
}

/// The package manager of a package, and the folder in which it installs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageManager {
    /// The top folder of the workspace, or else the package's own.
    pub folder: String,
    pub program: &'static str,
    pub is_workspace: bool,
    /// The start of the lock file, which has its version.
    lock: Option<String>,
    /// The version under `packageManager` in the manifest.
    pinned: Option<String>,
}

impl PackageManager {
    pub fn of(repository: &Repository, package: &str) -> Self {
        let is_workspace = |folder: &str| {
            let settings = source::read(&path::join(folder, "pnpm-workspace.yaml"));
            settings.is_some_and(|text| text.contains("packages:"))
                || !read_manifest(folder)["workspaces"].is_null()
        };
        let lock_file_in = |folder: &str| {
            let mut files = LOCK_FILES.iter().map(|name| path::join(folder, name));
            files.find(|file| repository.has_file(file))
        };
        // A package with a lock file of its own is in no workspace.
        let mut folders = path::self_and_folders_above(package);
        let folder = match lock_file_in(package) {
            Some(_) => package,
            None => folders.find(|folder| is_workspace(folder)).unwrap_or(package),
        };

        let manifest = read_manifest(folder);
        let named = manifest["packageManager"].as_str().and_then(|it| it.split_once('@'));
        let lock_file = lock_file_in(folder);
        let program = match named {
            Some(("pnpm", _)) => "pnpm",
            Some(("yarn", _)) => "yarn",
            Some(("bun", _)) => "bun",
            _ if repository.has_file(&path::join(folder, "pnpm-workspace.yaml")) => "pnpm",
            _ => program_of(lock_file.as_deref()),
        };
        let is_in_number = |character: &char| character.is_ascii_digit() || *character == '.';
        Self {
            folder: folder.into(),
            program,
            is_workspace: is_workspace(folder),
            lock: lock_file
                .map(|file| source::read(&file).unwrap_or_default().chars().take(500).collect()),
            pinned: named.map(|(_, version)| version.chars().take_while(is_in_number).collect()),
        }
    }

    /// Whether Stryker finds its plugins by itself, which it does by looking beside its own folder.
    pub fn installs_side_by_side(&self) -> bool {
        self.program == "npm" || self.is_yarn_1()
    }

    /// The command that adds these packages to the development dependencies, and installs all.
    pub fn add_command(&self, packages: &[String]) -> String {
        let add = match self.program {
            "pnpm" if self.is_workspace => "pnpm add --save-dev --workspace-root",
            "pnpm" => "pnpm add --save-dev",
            "yarn" if self.is_workspace && self.is_yarn_1() => {
                "yarn add --dev --ignore-workspace-root-check"
            }
            "yarn" => "yarn add --dev",
            "bun" => "bun add --dev",
            _ => "npm install --save-dev",
        };
        let mut command = format!("{add} {}", packages.join(" "));
        // `pnpm add` installs only the dependencies of the package that it changes.
        if self.program == "pnpm" && self.is_workspace {
            command += " && pnpm install";
        }
        command_in(&self.folder, &command)
    }

    pub fn install_command(&self) -> String {
        command_in(&self.folder, &format!("{} install", self.program))
    }

    /// The command for a CI job that has only Node.js and npm.
    pub fn ci_command(&self) -> String {
        let command = match self.program {
            "npm" if self.lock.is_some() => "npm ci".into(),
            "npm" => "npm install".into(),
            "yarn" if self.is_yarn_1() => "npx --yes yarn@1 install --frozen-lockfile".into(),
            "yarn" => "npm install --global --force corepack && yarn install".into(),
            program => {
                format!("npm install --global {program}@{} && {program} install", self.version())
            }
        };
        command_in(&self.folder, &command)
    }

    fn is_yarn_1(&self) -> bool {
        let is_later = self.lock.as_ref().is_some_and(|lock| lock.contains("__metadata"))
            || self.pinned.as_ref().is_some_and(|version| !version.starts_with("1."));
        self.program == "yarn" && !is_later
    }

    /// The version of pnpm or Bun that reads the lock file.
    fn version(&self) -> &str {
        let lock_version = self.lock.as_deref().and_then(Version::find);
        match (&self.pinned, self.program, lock_version) {
            (Some(version), ..) => version,
            (None, "pnpm", Some(Version(5, _))) => "7",
            (None, "pnpm", Some(Version(6, _))) => "8",
            (None, "pnpm", _) => "10",
            _ => "1",
        }
    }
}
