//! The Java code that mutjury adds to PIT, and the request that this code reads. PIT itself can be
//! limited only to classes, and a build script's settings override its command line.
//!
//! The request has fields between tabs. Its first line has `list` or `try`, the number of threads
//! and the number of mutants that a thread takes at a time, where 0 keeps the project's setting.
//! Each further line has a target's path, its package and name, and any lines and methods to which
//! it is limited.

use crate::{results, source_file};
use mutjury_sdk::run::Job;
use mutjury_sdk::{path, strings};

/// The folder for all of mutjury's files, in the job's root.
pub const FOLDER: &str = "mutjury.pit";

const JAVA: &[(&str, &str)] = &[
    ("LineFilter", include_str!("../java/pit/LineFilter.java")),
    ("Request", include_str!("../java/pit/Request.java")),
    ("Results", include_str!("../java/pit/Results.java")),
    ("Settings", include_str!("../java/pit/Settings.java")),
    ("TargetClasses", include_str!("../java/pit/TargetClasses.java")),
];
/// The interfaces by which PIT looks for plugins, each with the class that implements it.
const SERVICES: &[(&str, &str)] = &[
    ("org.pitest.mutationtest.build.MutationInterceptorFactory", "mutjury.LineFilter"),
    ("org.pitest.mutationtest.config.ConfigurationUpdater", "mutjury.Settings"),
    ("org.pitest.mutationtest.MutationResultListenerFactory", "mutjury.Results"),
];

pub struct Request<'a> {
    pub only_lists: bool,
    /// Each target with its wanted lines and methods. Without any, the whole file is wanted.
    pub targets: Vec<(&'a str, Vec<&'a str>)>,
    /// How many mutants are going to be tried, if that is known.
    pub mutant_count: Option<u32>,
}

impl<'a> Request<'a> {
    pub fn for_whole_files(job: &'a Job, only_lists: bool) -> Self {
        let targets = job.targets.iter().map(|path| (path.as_str(), Vec::new())).collect();
        Self { only_lists, targets, mutant_count: None }
    }

    /// Returns the files that the host must write before PIT starts.
    pub fn files(&self, job: &Job) -> Vec<(String, String)> {
        let mut files = vec![
            own_file("resources/mutjury-request.tsv", &self.to_text(job)),
            own_file(results::FILE, &format!("{}\n", results::HEADER)),
        ];
        for (class, code) in JAVA {
            files.push(own_file(&format!("java/pit/{class}.java"), code));
        }
        for (interface, class) in SERVICES {
            files.push(own_file(&format!("resources/META-INF/services/{interface}"), class));
        }
        files
    }

    fn to_text(&self, job: &Job) -> String {
        let mode = if self.only_lists { "list" } else { "try" };
        let threads = job.jobs().unwrap_or(0);
        // PIT gives a whole class to one thread, and a change is often in one class.
        let unit_size = match self.mutant_count {
            Some(count) if threads > 1 => count.div_ceil(threads),
            _ => 0,
        };
        let mut text = format!("{mode}\t{threads}\t{unit_size}\n");
        for (target, lines_and_methods) in &self.targets {
            let package = source_file::package_as_path(&job.read(target).unwrap_or_default());
            let mut fields = strings(&[target, &path::join(&package, path::file_name(target))]);
            fields.extend(strings(lines_and_methods));
            text.extend([&fields.join("\t"), "\n"]);
        }
        text
    }
}

pub fn own_path(name: &str) -> String {
    path::join(FOLDER, name)
}

pub fn own_file(name: &str, text: &str) -> (String, String) {
    (own_path(name), text.into())
}
