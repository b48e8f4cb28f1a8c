//! What `init` sets up for mutmut, and for cosmic-ray where mutmut does not suit.

use super::*;

fn mutmut_settings(project: &Project) -> Value {
    toml::from_str::<Value>(&project.read("pyproject.toml")).unwrap()["tool"]["mutmut"].take()
}

#[test]
fn the_command_installs_the_project_and_what_its_tests_need() {
    let venv = "python3 -m venv .venv";
    let pip = format!("{venv} && .venv/bin/pip install --editable");
    for (file, settings, expected) in [
        ("README", "", format!("{pip} . pytest 'mutmut>=3.10'")),
        (
            "requirements-dev.txt",
            "[project.optional-dependencies]\ntest = []",
            format!("{pip} '.[test]' --requirement requirements-dev.txt pytest 'mutmut>=3.10'"),
        ),
        ("uv.lock", "", "uv add --dev 'mutmut>=3.10'".into()),
        (
            "uv.lock",
            "requires-python = '>=3.9'\n[dependency-groups]\ntests = []",
            "uv add --dev 'mutmut>=3.10; python_version >= \"3.10\"' && uv sync --group tests"
                .into(),
        ),
        (
            "poetry.lock",
            "",
            format!("{venv} && poetry install && .venv/bin/pip install 'mutmut>=3.10'"),
        ),
    ] {
        let project = project_with(PYTEST);
        project.write(file, "").append("pyproject.toml", settings).commit();
        assert_eq!(project.init("").commands(), [expected]);
        assert_eq!(project.changed_files(), ["pyproject.toml"]);
        assert_eq!(mutmut_settings(&project), json!({"source_paths": ["src"]}));
    }
}

#[test]
fn mutmut_is_told_what_the_tests_read_and_what_it_must_turn_off() {
    let project = project_with(PYTEST);
    project.write("conftest.py", "").write("data/a.csv", "").write("unused/a.csv", "");
    project.write("pytest.ini", "[pytest]\naddopts = --cov=shop -n auto\n");
    project.append("tests/test_shop.py", "open('data/a.csv')\n").init("");
    let settings = mutmut_settings(&project);
    assert_eq!(settings["also_copy"], json!(["conftest.py", "data", "pytest.ini"]));
    assert_eq!(settings["pytest_add_cli_args"], json!(["--no-cov", "--numprocesses=0"]));
}

#[test]
fn a_project_without_a_pyproject_does_not_get_one() {
    let project = project_with(PYTEST);
    project.remove("pyproject.toml").write("setup.py", "setup(name='shop')").commit().init("");
    assert_eq!(project.changed_files(), ["setup.cfg"]);
    assert_eq!(project.read("setup.cfg"), "[mutmut]\nsource_paths =\n    src\n");
}

#[test]
fn cosmic_ray_is_set_up_where_mutmut_cannot_run() {
    let edits: [fn(&Project) -> &Project; 3] = [
        |project| project.has_runtime("python3", "Python 3.9.18"),
        |project| project.rename("src", "lib"),
        |project| project.write("tests/test_shop.py", "from src.shop import is_big\n"),
    ];
    for edit in edits {
        let project = project_with(PYTEST);
        edit(&project).commit().init("").mentions("'cosmic-ray>=8.9'");
        assert_eq!(project.changed_files(), ["cosmic-ray.toml"]);
    }
}

#[test]
fn a_nested_package_that_the_settings_leave_out_is_named_and_gets_no_second_engine() {
    for (file, settings) in [
        ("pyproject.toml", "[project]\nname = 'shop'\n[tool.mutmut]\nsource_paths = ['src']"),
        ("cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'src'"),
    ] {
        let project = project_with(PYTEST);
        project.write("demo/pyproject.toml", PYTEST[0].1).write("demo/demo.py", PYTEST[1].1);
        project.write(file, settings).commit().init("").mentions("set up for demo/demo.py");
        assert_eq!(project.changed_files(), [""; 0]);
    }
}

#[test]
fn the_tests_of_django_get_what_pytest_needs_to_run_them() {
    let script = "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'site.settings')\n";
    let project = project_with(PYTEST);
    project.remove("tests").write("src/shop/tests.py", "").write("manage.py", script);
    assert!(project.init("").mentions("decorated").commands()[0].ends_with(" pytest-django"));
    let settings = mutmut_settings(&project);
    assert_eq!(settings["also_copy"], json!(["manage.py"]));
    assert_eq!(
        settings["pytest_add_cli_args"],
        json!(["--override-ini=python_files=test_*.py *_test.py tests.py", "--ds=site.settings"])
    );
}
