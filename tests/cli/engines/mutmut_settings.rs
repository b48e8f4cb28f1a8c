//! What the settings of mutmut and pytest mean for a change.

use crate::support::*;

const SOURCE: &str = "def big(a):\n    return a > 1\n";

fn is_excused(settings: &[(&str, &str)], file: &str) -> bool {
    let project = Project::with_files(settings);
    project.write(file, SOURCE).judge("--base main")["verdict"] != "indeterminate"
}

#[test]
fn patterns_are_read_and_matched_as_mutmut_does() {
    for (patterns, is_excluded) in [
        ("*/a.py", true),
        ("\n  src/b.py\n  src/a.py", true),
        ("src/b.py,src/a.py", false),
        ("src/!(b).py", false),
        ("src/[^b].py", false),
    ] {
        let settings = format!("[mutmut]\ndo_not_mutate = {patterns}");
        assert_eq!(is_excused(&[("setup.cfg", &settings)], "src/a.py"), is_excluded, "{patterns}");
    }
}

#[test]
fn the_settings_above_a_package_apply_only_if_they_list_its_files() {
    let is_excused_by = |outer: &str, inner: (&str, &str)| {
        let outer = format!("[tool.mutmut]\n{outer}");
        is_excused(&[("pyproject.toml", &outer), inner], "tool/src/a.py")
    };
    let plain = ("tool/setup.py", "");
    assert!(!is_excused_by("source_paths = ['src']", plain));
    assert!(is_excused_by("source_paths = ['tool/src']\ndo_not_mutate = ['*a.py']", plain));

    let excluding = ("tool/setup.cfg", "[mutmut]\ndo_not_mutate = *a.py");
    assert!(is_excused_by("source_paths = ['src']", excluding));
    assert!(!is_excused_by("source_paths = ['tool/src']", excluding));
}

#[test]
fn a_configured_folder_is_source_whatever_its_name() {
    for settings in [
        ("pyproject.toml", "[tool.mutmut]\nsource_paths = ['vendor/']"),
        ("setup.cfg", "[mutmut]\npaths_to_mutate = src,vendor"),
        ("cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'vendor'"),
    ] {
        let project = Project::with_files(&[settings, ("setup.py", "")]);
        project.write("vendor/a.py", SOURCE).write("docs/b.py", SOURCE);
        assert_eq!(project.select("--base main")["paths"], json!(["vendor/a.py"]), "{settings:?}");
    }
}

#[test]
fn settings_that_decide_the_tests_or_the_engines_version_call_for_a_full_run() {
    let project = Project::with_files(&[
        ("pyproject.toml", "[tool.mutmut]\npytest_add_cli_args = ['-c', 'quick.ini']\n[project]\n"),
        ("pytest.ini", "[pytest]\naddopts = -p support.skips\n"),
        ("src/a.py", SOURCE),
    ]);
    for (file, addition, mode) in [
        ("pytest.ini", "testpaths = none", "full"),
        (".pytest.ini", "[pytest]", "full"),
        ("pytest.toml", "[pytest]", "full"),
        ("pyproject.toml", "[tool.pytest.ini_options] # slow\naddopts = '-k x'", "full"),
        ("pyproject.toml", "[tool.pytest]\ntestpaths = ['none']", "full"),
        ("setup.cfg", "[tool:pytest]\naddopts = -k x", "full"),
        ("tox.ini", "[pytest]\naddopts = -k x", "full"),
        ("quick.ini", "[pytest]", "full"),
        ("support/skips.py", "collect_ignore = ['tests']", "full"),
        ("pyproject.toml", "[dependency-groups]\ndev = [\n  'mutmut==3.5',\n]", "full"),
        ("constraints.txt", "cosmic_ray==8.4", "full"),
        ("requirements/dev.txt", "mutmut==3.5", "full"),
        ("constraints.txt", "requests==2.32", "skip"),
        ("pyproject.toml", "[tool.ruff]\nline-length = 100", "skip"),
        ("tox.ini", "[flake8]\nmax-line-length = 100", "skip"),
    ] {
        let old_text = std::fs::read_to_string(project.path.join(file)).unwrap_or_default();
        project.write(file, old_text + addition);
        assert_eq!(project.select("--base main")["mode"], mode, "{file}: {addition}");
        project.git(&["stash", "--include-untracked"]);
    }
}

#[cfg(unix)]
#[test]
fn an_argument_with_a_comma_reaches_pytest_whole() {
    let settings = "[mutmut]\nsource_paths = src\npytest_add_cli_args = --hosts=a,b\n";
    let project = Project::with_files(&[("setup.cfg", settings), ("src/a.py", SOURCE)]);
    let project = with_script_folders(project);
    project.install_script("python3", "true").install_script("mutmut", "true").run("run");
    assert_eq!(project.take_calls()[0], "python3|-m|pytest|--hosts=a,b");
}
