//! How `init` treats the files that a project has.

use super::*;
use std::os::unix::fs::PermissionsExt;

const SETTINGS: &str = "[tool.mutmut]\nsource_paths = [\"src\"]\n";

#[test]
fn an_addition_keeps_every_byte_and_the_line_ends() {
    for (old, gap, line_end) in [
        (&b"# note\n[project]\nname   = 'shop' # aligned\n"[..], "\n", "\n"),
        (b"[project]\nname = 'shop'", "\n\n", "\n"),
        (b"\xef\xbb\xbf[project]\r\nname = 'shop'\r\n", "\n", "\r\n"),
        (b"# caf\xe9\n[project]\nname = 'shop'\n\n", "", "\n"),
    ] {
        let project = project_with(PYTEST);
        project.write("pyproject.toml", old).init("");
        let added = format!("{gap}{SETTINGS}").replace('\n', line_end);
        let new = std::fs::read(project.path.join("pyproject.toml")).unwrap();
        assert_eq!(new, [old, added.as_bytes()].concat());
    }
}

#[test]
fn a_file_keeps_its_permissions_and_a_link_stays_a_link() {
    let project = project_with(PYTEST);
    let target = "shared/pyproject.toml";
    project.rename("pyproject.toml", target).shell(&format!("chmod 640 {target}; ln -s {target}"));
    project.commit().init("");
    assert_eq!(project.changed_files(), [target]);
    let mode = project.path.join(target).metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn settings_that_exist_are_left_as_they_are() {
    for (files, path, text) in [
        (VITEST, "stryker.conf.mjs", "export default { testRunner: 'vitest' };"),
        (PYTEST, "setup.cfg", "[mutmut]\nsource_paths = src\n"),
        (PYTEST, "cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'src'\n"),
        (MAVEN, "mutjury.toml", "engine = [{ name = 'pit' }]"),
    ] {
        let project = project_with(files);
        project.write(path, text).commit().init("");
        assert_eq!(project.changed_files(), [""; 0], "{path}");
    }
}

#[test]
fn a_file_that_git_ignores_or_that_links_out_of_the_project_is_not_written() {
    for command in [
        "echo stryker.config.json >.gitignore; echo mine >stryker.config.json",
        "echo mine >../outside; ln -s ../outside stryker.config.json",
    ] {
        let project = project_with(VITEST);
        project.shell(command).exits(0);
        project.init("").mentions("stryker.config.json exists");
        assert_eq!(project.read("stryker.config.json"), "mine\n");
    }
}

#[test]
fn nothing_is_written_if_one_file_is_invalid() {
    let project = project_with(VITEST);
    for (path, text) in PYTEST {
        project.in_folder("py").write(path, text);
    }
    project.append("py/pyproject.toml", "version = \n").commit();
    project.run("init --yes").is_usage_error("py/pyproject.toml");
    assert_eq!(project.changed_files(), [""; 0]);
}

#[test]
fn an_invalid_manifest_is_named() {
    for files in [VITEST, CARGO] {
        let (project, manifest) = (project_with(files), files[0].0);
        project
            .append(manifest, ",")
            .run("init --yes")
            .is_usage_error(&format!("{manifest} is invalid"));
    }
}

#[test]
fn an_engine_is_added_to_the_configuration_in_its_own_style() {
    let other = "name = 'stryker', root = 'web', command = ['x']";
    for (old, new) in [
        ("# Ours.\n".into(), "# Ours.\n\n[[engine]]\nname = \"pit\"\n".into()),
        (
            format!("engine = [{{ {other} }}]\n"),
            format!("engine = [{{ {other} }}, {{ name = \"pit\" }}]\n"),
        ),
    ] {
        let project = project_with(MAVEN);
        project.write("web/package.json", "{}").write("mutjury.toml", old).init("");
        assert_eq!(project.read("mutjury.toml"), new);
    }
}
