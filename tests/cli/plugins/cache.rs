//! The cache of compiled third-party plugins.

use super::{REPORT_WITH_PLUGIN, project_with_plugin};
use crate::support::*;
use std::process::Stdio;
use std::{fs, path::PathBuf};

fn cache_entries(project: &Project, cache: &str) -> Vec<PathBuf> {
    match fs::read_dir(project.path.join(cache).join("plugins")) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => Vec::new(),
    }
}

#[test]
fn the_cache_is_keyed_by_content_and_replaces_a_damaged_entry() {
    let project = project_with_plugin().with_env(&[("MUTJURY_CACHE_DIR", "../cache")]);
    let expected = project.run(REPORT_WITH_PLUGIN).exits(0).stdout;
    let [entry] = &cache_entries(&project, "../cache")[..] else { panic!("not one entry") };
    let intact = fs::read(entry).unwrap();
    let modified = || fs::metadata(entry).unwrap().modified().unwrap();

    let first_written = modified();
    project.copy("tools/heckler.wasm", "other.wasm").run("report --plugin other.wasm").exits(1);
    assert_eq!((cache_entries(&project, "../cache").len(), modified()), (1, first_written));

    let mut flipped = intact.clone();
    flipped[intact.len() / 2] ^= 1;
    for damaged in [&[][..], &intact[..intact.len() / 2], &flipped] {
        fs::write(entry, damaged).unwrap();
        assert_eq!(project.run(REPORT_WITH_PLUGIN).exits(0).stdout, expected);
        assert!(fs::read(entry).unwrap() == intact);
    }
}

#[test]
fn parallel_jobs_share_one_cache() {
    let project = project_with_plugin().with_env(&[("MUTJURY_CACHE_DIR", "../cache")]);
    let mut command = project.mutjury();
    command.args(REPORT_WITH_PLUGIN.split(' ')).stdout(Stdio::null());
    let mut jobs = Vec::new();
    for _ in 0..4 {
        jobs.push(command.spawn().unwrap());
    }
    for mut job in jobs {
        assert!(job.wait().unwrap().success());
    }
    assert_eq!(cache_entries(&project, "../cache").len(), 1);
}

#[test]
fn a_cache_that_cannot_be_written_is_not_an_error() {
    let project = project_with_plugin().with_env(&[("MUTJURY_CACHE_DIR", "../file/cache")]);
    project.write("../file", "").run(REPORT_WITH_PLUGIN).exits(0);
}

#[test]
fn the_cache_is_never_in_the_checkout() {
    let project = project_with_plugin();
    let checkout = project.path.to_str().unwrap();
    project.with_env(&[("MUTJURY_CACHE_DIR", "cache")]).run(REPORT_WITH_PLUGIN).exits(0);
    project.with_env(&[("XDG_CACHE_HOME", checkout)]).run(REPORT_WITH_PLUGIN).exits(0);
    assert!(cache_entries(&project, "cache").is_empty());
    assert!(cache_entries(&project, "mutjury").is_empty());
}
