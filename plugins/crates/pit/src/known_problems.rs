//! Recognises the usual reasons why a build with PIT fails before any test does.

use mutjury_sdk::advise::Version;

/// The compiler's messages for a JDK that is too old, each up to the version that is needed.
const JDK_TOO_OLD: &[&str] =
    &["error: release version ", "invalid target release: ", "invalid source release: "];

/// `java` is the release of the installed JDK.
pub fn diagnose(java: Option<u32>, output: &str) -> Option<String> {
    let installed = java.map(|java| format!(", and the one on PATH is {java}")).unwrap_or_default();
    let after = |message: &&str| Version::find(output.split_once(message)?.1);
    if let Some(Version(needed, _)) = JDK_TOO_OLD.iter().find_map(after) {
        return Some(format!(
            "the build needs a JDK that compiles for Java {needed}{installed}; install one, and \
             set JAVA_HOME to its folder"
        ));
    }
    if output.contains("Source option") && output.contains("is no longer supported") {
        return Some(format!(
            "the build asks for an older Java than its JDK compiles for{installed}; set JAVA_HOME \
             to a JDK of version 11, or raise the source and target versions in the build"
        ));
    }
    let advice = if output.contains("JAVA_HOME") && output.contains("not defined correctly") {
        "the build tool finds no JDK; install one of version 11 or later, and set JAVA_HOME to its folder"
    } else if output
        .contains("correctly installed the pitest plugin for your project's test library")
    {
        "PIT lacks its plugin for the project's test library; for JUnit 5 with Gradle, add \
         `pitest { junit5PluginVersion.set(\"1.2.1\") }` to the build script"
    } else if output.contains("could not resolve plugin artifact 'info.solidsoft.pitest:") {
        "Gradle cannot download PIT's plugin; add gradlePluginPortal(), or your mirror of it, to the \
         repositories under pluginManagement in the settings script"
    } else if output.contains("Could not transfer artifact") || output.contains("in offline mode") {
        "the build tool cannot download PIT or a dependency; give it access to a repository that has them"
    } else {
        return None;
    };
    Some(advice.into())
}
