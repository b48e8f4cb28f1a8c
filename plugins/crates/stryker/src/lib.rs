//! Reads the mutation-testing report schema of StrykerJS, Stryker.NET and Stryker4s, which other engines write too.

mod config;
mod html;
mod inert;
mod locator;
mod mutants;
mod patterns;
mod report;
mod run;
mod summary;

use mutjury_sdk::{json::Stream, *};

pub struct Stryker;
plugin!(Stryker);
runner!(Stryker);

impl Plugin for Stryker {
    fn describe() -> Description {
        let csharp = Language {
            tests: strings(&["*{Test,Tests}.cs", "**/*{.Test,Tests}/**"]),
            ..Language::new(&["cs"], &["*.csproj", "dotnet-tools.json"])
        };
        Description {
            languages: vec![script::language(), csharp, Language::new(&["scala"], &["build.sbt", "plugins.sbt"])],
            configs: strings(&["{,.}stryker*.{conf,config}.*", "stryker-config.*", "stryker4s.conf"]),
            places: strings(&[
                "reports/mutation/mutation.json",
                "reports/mutation/mutation.html",
                "reports/stryker-incremental.json",
            ]),
            report_files: strings(&["*.json", "*.html"]),
            scratch_folders: strings(&[".stryker-tmp"]),
            ..Description::new("stryker", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let recognise = |file: &String| match path::name(file) {
            name if name == "mutation.html" || html::is_report(file) => {
                let json = format!("{}.json", name.trim_end_matches(".html"));
                Some(Report::new(file, "html").divisible().poorer_than(&[&json]))
            }
            "mutation.json" | "mutation-report.json" => Some(Report::new(file, "json").divisible()),
            _ if summary::is_report(file) => Some(Report::new(file, "summary")),
            name if name != "stryker-incremental.json" && !report::is_report(file) => None,
            name if name.contains("incremental") => {
                let richer = ["mutation.json", "mutation.html", "mutation/mutation.json", "mutation/mutation.html"];
                Some(Report::new(file, "incremental").divisible().poorer_than(&richer))
            }
            _ => Some(Report::new(file, "json").divisible()),
        };
        files.iter().filter_map(recognise).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        let file = input::only_file()?;
        if form == "summary" {
            return summary::read(&file);
        }
        if form == "html" {
            return report::read(&mut Stream::new(html::json(input::chunks(&file)?)?));
        }
        let mut stream = Stream::open(&file)?;
        let mut run = report::read(&mut stream)?;
        stream.end()?;
        if form == "incremental" {
            run.warn(
                "incremental-file",
                "an incremental file does not show an interrupted run; prefer the JSON report",
            );
        }
        Ok(run)
    }

    fn is_inert(path: &str, source: &str) -> bool {
        inert::is_inert(path, source)
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }

    fn targeting(targets: &[String]) -> impl Fn(&str) -> bool {
        let patterns = patterns::Patterns::new(targets);
        move |path| patterns.takes(path)
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_mentions(text, "stryker")
    }
}
