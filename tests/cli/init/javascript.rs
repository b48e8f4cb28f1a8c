//! What `init` sets up for Stryker.

use super::*;

const CONFIG: &str = "stryker.config.json";

fn packages(version: &str) -> String {
    format!("@stryker-mutator/core@{version} @stryker-mutator/vitest-runner@{version}")
}

#[test]
fn each_package_manager_gets_its_own_command_and_the_plugins_entry_that_it_needs() {
    let plugins = json!(["@stryker-mutator/vitest-runner"]);
    for (lock_file, text, add, plugins) in [
        ("package-lock.json", "{}", "npm install --save-dev", &Value::Null),
        ("pnpm-lock.yaml", "lockfileVersion: '9.0'", "pnpm add --save-dev", &plugins),
        ("yarn.lock", "# yarn lockfile v1", "yarn add --dev", &Value::Null),
        ("yarn.lock", "__metadata:\n  version: 8", "yarn add --dev", &plugins),
        ("bun.lock", "{}", "bun add --dev", &plugins),
    ] {
        let project = project_with(VITEST);
        project.remove("package-lock.json").write(lock_file, text).commit();
        assert_eq!(project.init("").commands(), [format!("{add} {}", packages("10"))]);
        assert_eq!(project.changed_files(), [CONFIG]);
        let config = project.parse_json(CONFIG);
        assert_eq!((&config["testRunner"], &config["plugins"]), (&json!("vitest"), plugins));
    }
}

#[test]
fn the_version_of_stryker_suits_the_installed_and_the_pinned_node() {
    for (installed, pinned, stryker) in [
        ("v24.1.0", "lts/*", "10"),
        ("v22.17.0", "", "9"),
        ("v20.20.2", "24", "9"),
        ("v24.1.0", "v20", "9"),
        ("v18.20.0", "", "8"),
    ] {
        let project = project_with(VITEST);
        let output = project.has_runtime("node", installed).write(".nvmrc", pinned).init("");
        assert!(output.commands()[0].ends_with(&packages(stryker)), "{installed} and {pinned}");
    }
    project_with(VITEST).has_runtime("node", "v16.0.0").init("").mentions("Node.js 18 or later");
}

#[test]
fn only_what_is_missing_is_installed() {
    let project = project_with(VITEST);
    let add_dependency = |name: &str| {
        project.edit_json("package.json", |it| it["devDependencies"][name] = json!("^9.1.0"))
    };
    assert_eq!(
        add_dependency("@stryker-mutator/core").init("").commands(),
        ["npm install --save-dev @stryker-mutator/vitest-runner@9"]
    );
    assert_eq!(
        add_dependency("@stryker-mutator/vitest-runner").init("").commands(),
        ["npm install"]
    );
    project.write(".gitignore", "node_modules").install_script_at("node_modules/.bin/stryker", "");
    assert_eq!(project.init("").commands(), [""; 0]);
}

#[test]
fn the_script_test_decides_the_runner() {
    for (script, expected) in [
        ("eslint . && jest --ci", json!({"testRunner": "jest"})),
        ("node --test", json!({"commandRunner": {"command": "node --test"}, "concurrency": 1})),
        ("./run-tests", json!({"commandRunner": {"command": "npm run test"}, "concurrency": 1})),
        ("jest --runInBand", json!({"testRunner": "jest", "concurrency": 1})),
        ("mocha", json!({"testRunner": "mocha", "concurrency": 1})),
    ] {
        let project = project_with(VITEST);
        project.write("package.json", json!({"scripts": {"test": script}}).to_string()).init("");
        assert_eq!(project.parse_json(CONFIG), expected);
    }
}

#[test]
fn tests_that_import_the_build_get_a_build_command() {
    let project = project_with(VITEST);
    project.edit_json("package.json", |it| it["scripts"]["build"] = json!("tsc"));
    project.write("test/a.test.ts", "import { isBig } from '../dist/a.js';").init("");
    assert_eq!(project.parse_json(CONFIG)["buildCommand"], "npm run build");

    let scripts = json!({"scripts": {"test": "tsc -p . && node --test dist/*.test.js"}});
    project.remove(CONFIG).write("package.json", scripts.to_string()).write("test/a.test.ts", "");
    project.init("");
    assert_eq!(project.parse_json(CONFIG)["buildCommand"], "tsc -p .");
}

#[test]
fn tests_that_listen_on_a_fixed_port_get_one_worker() {
    for (test, expected) in [
        ("app.listen(3000)", json!(1)),
        ("app.listen(PORT, done)", json!(1)),
        ("app.listen(0); store.listen(() => {})", Value::Null),
    ] {
        let project = project_with(VITEST);
        project.write("test/a.test.ts", test).init("");
        assert_eq!(project.parse_json(CONFIG)["concurrency"], expected);
    }
}

#[test]
fn fixtures_are_not_edited_unless_the_runner_may_check_types() {
    for (script, expected) in [("vitest", json!(false)), ("jest", Value::Null)] {
        let project = project_with(VITEST);
        project.write("package.json", json!({"scripts": {"test": script}}).to_string());
        project.write("tsconfig.json", "{}").write("test/fixtures/a.js", "").init("");
        assert_eq!(project.parse_json(CONFIG)["disableTypeChecks"], expected);
    }
}

#[test]
fn a_workspace_gets_a_configuration_where_its_tests_run_and_one_command() {
    for (top_script, configs) in [
        ("pnpm -r test", &["packages/a/stryker.config.json", "packages/b/stryker.config.json"][..]),
        ("vitest run", &[CONFIG]),
    ] {
        let project = project_with(&[("pnpm-workspace.yaml", "packages: ['packages/*']")]);
        project.write("package.json", json!({"scripts": {"test": top_script}}).to_string());
        for package in ["packages/a", "packages/b"].map(|folder| project.in_folder(folder)) {
            package.write("src/a.ts", "f(a > 1);").write("src/a.test.ts", "");
            package.write("package.json", if configs.len() == 1 { "{}" } else { VITEST[0].1 });
        }
        let add = format!("pnpm add --save-dev --workspace-root {}", packages("10"));
        assert_eq!(project.commit().init("").commands(), [format!("{add} && pnpm install")]);
        assert_eq!(project.changed_files(), configs);
        assert_eq!(project.parse_json(configs[0])["inPlace"], true);
    }
}
