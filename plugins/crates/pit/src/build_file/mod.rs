//! Extracts PIT's settings and the test runner's settings from the files of a Maven or Gradle
//! build. The settings span many lines that mention neither.

pub mod gradle;
pub mod maven;

/// Returns the lines that give PIT's version and its settings.
pub fn settings(path: &str, text: &str) -> String {
    normalised(if is_pom(path) { maven::pit_parts(text) } else { gradle::pit_parts(path, text) })
}

/// Returns the lines that decide which tests run.
pub fn test_settings(path: &str, text: &str) -> String {
    if is_pom(path) {
        normalised(maven::test_parts(text))
    } else if gradle::is_script(path) {
        normalised(gradle::test_parts(text))
    } else {
        String::new()
    }
}

/// Lists the files in which the build keeps its lists of tests.
pub fn imports(path: &str, text: &str) -> Vec<String> {
    if is_pom(path) {
        maven::test_lists(text)
    } else if gradle::is_script(path) {
        gradle::test_lists(text)
    } else {
        Vec::new()
    }
}

fn is_pom(path: &str) -> bool {
    path.ends_with("pom.xml")
}

/// Drops empty lines and indentation, and leaves one space between words.
fn normalised(parts: Vec<&str>) -> String {
    let mut lines = Vec::new();
    for line in parts.into_iter().flat_map(str::lines).filter(|line| !line.trim().is_empty()) {
        lines.push(Vec::from_iter(line.split_whitespace()).join(" "));
    }
    lines.join("\n")
}

/// Whether a text has a name such as `pitest-maven`, `pit.version` or `gradlePitestVersion`.
fn mentions_pit(text: &str) -> bool {
    text.split(|character: char| !character.is_alphanumeric()).any(|word| {
        let lower_case = word.to_lowercase();
        matches!(lower_case.as_str(), "pit" | "pitversion" | "arcmutate")
            || lower_case.starts_with("pitest")
            || word.contains("Pitest")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pits_block_of_a_gradle_script_is_kept() {
        let script = "apitest {\n  a = 1\n}\npitest {\n  threads   = 4\n}\nb = 2 // pitest\n";
        assert_eq!(settings("build.gradle", script), "pitest {\nthreads = 4\n}");
    }

    #[test]
    fn a_gradle_script_imports_only_the_suites_of_its_tests() {
        let script = "jar { from 'a.xml' }\ntest {\n  useTestNG { suites 'qa/b.xml' }\n}\n";
        assert_eq!(imports("build.gradle", script), ["qa/b.xml"]);
    }

    #[test]
    fn a_maven_plugin_in_a_comment_is_no_setting() {
        let plugin = "<plugin><artifactId>pitest-maven</artifactId></plugin>";
        assert_eq!(settings("pom.xml", &format!("<plugins>{plugin}</plugins>")), plugin);
        assert_eq!(settings("pom.xml", &format!("<plugins><!-- {plugin} --></plugins>")), "");
    }
}
