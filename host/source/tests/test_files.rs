use super::*;
use crate::files::WorkingTree;
use std::fs;

/// The test files among these files of one package, or `None` for a package of fuzz targets.
fn test_files(files: &[(&str, &str)]) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let tree = WorkingTree::of_folder(folder.path().into());
    let sources: Vec<_> =
        tree.files().filter(|path| path.ends_with(".rs")).map(String::from).collect();
    match PackageTests::find(&tree, "", &sources) {
        PackageTests::Files(tests) => Some(Vec::from_iter(tests)),
        PackageTests::FuzzTargets => None,
    }
}

#[test]
fn the_modules_of_test_code_are_test_files_and_so_are_their_own() {
    let lib = "mod cart;\n#[cfg(test)]\n/// Helpers.\npub(crate) mod util;\n#[cfg(test)]\nmod inline { mod deep; }\nmod tax;";
    let found = test_files(&[
        ("src/lib.rs", lib),
        (
            "src/cart.rs",
            "#[cfg(all(test, unix))] mod props;\n#[cfg(test)] #[path = \"cart_checks.rs\"] mod checks;",
        ),
        ("src/cart/props.rs", ""),
        ("src/cart_checks.rs", ""),
        ("src/inline/deep.rs", ""),
        ("src/props.rs", ""),
        ("src/tax.rs", ""),
        ("src/util/mod.rs", "mod fakes;"),
        ("src/util/fakes.rs", ""),
        ("src/whole.rs", "#![cfg(test)]\nfn f() {}"),
    ]);
    let expected = [
        "src/cart/props.rs",
        "src/cart_checks.rs",
        "src/inline/deep.rs",
        "src/util/fakes.rs",
        "src/util/mod.rs",
        "src/whole.rs",
    ];
    assert_eq!(found.unwrap(), expected);
}

#[test]
fn a_file_that_the_product_may_be_built_from_is_no_test_file() {
    for (lib, main) in [
        ("#[cfg(test)] mod a;", "mod a;"),
        ("#[cfg(test)] mod a;", "#[path = \"a.rs\"] mod b;"),
        ("#[cfg(test)] pub mod a;\n#[cfg(not(test))] mod a;", ""),
        ("#[cfg(any(test, feature = \"fakes\"))] mod a;", ""),
        ("#[cfg(feature = \"test\")] mod a;", ""),
        ("// #[cfg(test)]\nmod a;", ""),
        ("#[cfg(test)] mod main;", ""),
        ("#[cfg(test)] mod a;", "mod a;\nfn broken("),
        ("#[cfg(test)] mod a;\ncfg_if! { if #[cfg(not(test))] { mod a; } }", ""),
        ("#[cfg(test)] mod a;\nfn broken(", ""),
    ] {
        let files = [
            ("src/lib.rs", lib),
            ("src/main.rs", main),
            ("src/a.rs", "mod b;"),
            ("src/a/b.rs", ""),
        ];
        assert_eq!(test_files(&files), Some(vec![]), "{lib} {main}");
    }
}

#[test]
fn a_package_is_for_fuzzing_only_if_its_manifest_says_so() {
    let with_manifest = |text| test_files(&[("Cargo.toml", text), ("a.rs", "")]);
    assert_eq!(with_manifest("[package.metadata]\ncargo-fuzz = true"), None);
    assert!(with_manifest("[package]\nname = 'fuzz'\n# cargo-fuzz = true").is_some());
}
