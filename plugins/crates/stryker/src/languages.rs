//! The languages of StrykerJS, Stryker.NET and Stryker4s, and what each of them mutates.

use mutjury_sdk::{Language, Marker, script, strings};

pub fn javascript() -> Language {
    script::language()
        .with_setup_hint("run `mutjury init`")
        .mutates("body arithmetic comparison logical assignment unary boolean literal")
        .may_mutate("branch loop call")
        .skips("decorator type-assertion")
        .with_marker(Marker::Off, r"/[/*] ?Stryker disable (next-line )?[a-zA-Z, ]+")
        .with_marker(Marker::OffFromHere, r"/[/*] ?Stryker disable all[a-zA-Z, ]*")
        .with_marker(Marker::On, r"/[/*] ?Stryker restore (next-line )?[a-zA-Z, ]+")
}

pub fn csharp() -> Language {
    Language {
        tests: strings(&["*{Test,Tests}.cs", "**/*{.Test,Tests}/**"]),
        ..Language::new(
            &["cs"],
            &["*.csproj", "Directory.{Build,Packages}.props", "dotnet-tools.json"],
        )
    }
    .with_test_settings(&["*.{runsettings,testsettings}", "{,*.}{xunit.runner,testconfig}.json"])
    .mutates("body arithmetic comparison logical bitwise assignment unary boolean literal")
    .may_mutate("branch loop call other")
    .with_marker(Marker::Off, r"(?i-u)/[/*] *Stryker +disable[a-z, ]*")
    .with_marker(Marker::OffFromHere, r"(?i-u)/[/*] *Stryker +disable +all[a-z, ]*")
    .with_marker(Marker::On, r"(?i-u)/[/*] *Stryker +restore[a-z, ]*")
    .with_marker(Marker::Off, r"^ *\[.*ExcludeFromCodeCoverage")
}

pub fn scala() -> Language {
    Language::new(&["scala"], &["*.sbt", "build.{mill,sc}"])
        .mutates("comparison logical boolean literal")
        .may_mutate("body arithmetic unary branch loop call other")
        .with_marker(Marker::Off, r"^ *@SuppressWarnings[^)]*stryker4s\.mutation[^)]*")
}
