//! Chooses the version of Stryker that suits a package's Node.js and its test runner.

use crate::detect::{CORE, read_manifest};
use mutjury_sdk::advise::{Repository, Version};
use mutjury_sdk::path;
use mutjury_sdk::script::dependency;

/// Each major version of Stryker that mutjury works with, and the oldest Node.js that runs it.
const STRYKER_AND_NODE: [(u32, Version); 3] =
    [(10, Version(22, 18)), (9, Version(20, 0)), (8, Version(18, 0))];

/// The version of Node.js that the project pins.
pub fn pinned_node(repository: &Repository, package: &str) -> Option<Version> {
    let volta = || Version::find(read_manifest(package)["volta"]["node"].as_str()?);
    let files = [".nvmrc", ".node-version"];
    let pinned = repository.pinned_version(package, &files, &["node", "nodejs"]).or_else(volta)?;
    // A major version alone stands for its latest release.
    Some(if pinned.1 == 0 { Version(pinned.0, u32::MAX) } else { pinned })
}

/// The oldest Node.js that has to run Stryker, which is the user's or the one that CI installs.
pub fn oldest_node(repository: &Repository, package: &str) -> Option<Version> {
    repository.installed_version().into_iter().chain(pinned_node(repository, package)).min()
}

/// The latest major version of Stryker that suits the package. Returns `None` if its Node.js is too
/// old for any.
pub fn suitable_stryker(repository: &Repository, package: &str) -> Option<u32> {
    // Without a known version, the choice is the one that runs on every maintained Node.js.
    let node = oldest_node(repository, package).unwrap_or(Version(20, 0));
    let (stryker, _) = STRYKER_AND_NODE.into_iter().find(|(_, oldest)| node >= *oldest)?;
    let vitest = range_of(package, "vitest").as_deref().and_then(Version::find);
    Some(if vitest.is_some_and(|vitest| vitest < Version(2, 0)) { 8 } else { stryker })
}

/// The oldest Node.js that runs the version of Stryker that a package has.
pub fn node_for_own_stryker(package: &str) -> Option<Version> {
    let Version(own, _) = Version::find(&range_of(package, CORE)?)?;
    STRYKER_AND_NODE.into_iter().find(|(stryker, _)| own >= *stryker).map(|(_, node)| node)
}

/// The version range of a dependency, in the package or in a package above it.
pub fn range_of(package: &str, name: &str) -> Option<String> {
    let mut folders = path::self_and_folders_above(package);
    folders.find_map(|folder| dependency(&read_manifest(folder), name).map(String::from))
}

pub fn runner_package(runner: &str) -> String {
    format!("@stryker-mutator/{runner}-runner")
}
