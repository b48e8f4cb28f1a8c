//! Finds the files that PHP's test runners load before the tests.

use crate::php;
use mutjury_sdk::code::Token;
use quick_xml::{Reader, events::Event};

const REQUIRE_KEYWORDS: &[&str] = &["require", "require_once", "include", "include_once"];

/// Lists the files that a test runner's settings or a bootstrap script load.
pub fn imports(path: &str, text: &str) -> Vec<String> {
    let path = path.trim_end_matches(".dist");
    if path.ends_with(".xml") {
        phpunit_imports(text)
    } else if path.ends_with(".php") {
        required_files(text)
    } else {
        yaml_imports(text)
    }
}

/// Returns each `bootstrap` attribute. The root element and each test suite may have one.
fn phpunit_imports(xml: &str) -> Vec<String> {
    let mut reader = Reader::from_str(xml);
    let mut files = Vec::new();
    loop {
        match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                if let Ok(Some(attribute)) = element.try_get_attribute("bootstrap") {
                    files.push(attribute.value.into_owned());
                }
            }
            Ok(Event::Eof) | Err(_) => return files,
            Ok(_) => {}
        }
    }
}

/// Returns the values of `bootstrap` and `extends` in the settings of Codeception or phpspec.
fn yaml_imports(yaml: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in yaml.lines() {
        if let Some(("bootstrap" | "extends", value)) = line.trim().split_once(':') {
            let value = value.split(" #").next().unwrap_or_default();
            files.push(value.trim_matches([' ', '"', '\'']).into());
        }
    }
    files
}

fn required_files(script: &str) -> Vec<String> {
    let tokens = php::tokens(script);
    let mut files = Vec::new();
    for statement in tokens.split(|token| token.text == ";") {
        let mut parts = statement.rsplitn(2, |token| REQUIRE_KEYWORDS.contains(&token.text));
        if let (Some(expression), Some(_)) = (parts.next(), parts.next()) {
            files.extend(constant_path(expression));
        }
    }
    files
}

/// Evaluates a string, which may follow `__DIR__ .` or `dirname(__DIR__) .`.
fn constant_path(expression: &[Token]) -> Option<String> {
    let mut texts: Vec<_> = expression.iter().map(|token| token.text).collect();
    texts.retain(|text| !matches!(*text, "(" | ")" | "\\"));
    let (literal, start) = texts.split_last()?;
    let folder = match start {
        [] => "",
        ["__DIR__", "."] | ["dirname", "__FILE__", "."] => ".",
        ["dirname", "__DIR__", "."] => "..",
        _ => return None,
    };
    let rest = literal.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    Some(format!("{folder}{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_imports_the_files_whose_paths_are_constant() {
        let script = "<?php require 'a.php'; $b = require_once(__DIR__ . '/b.php'); echo 'x.php';\n\
                      if ($c) { include \\dirname(__DIR__).\"/c.php\"; } require $d . '/d.php';";
        assert_eq!(imports("boot.php", script), ["a.php", "./b.php", "../c.php"]);
    }

    #[test]
    fn settings_in_yaml_import_their_bootstrap_and_their_base() {
        let yaml = "extends: 'base.yml'\nsettings:\n  bootstrap: boot.php # A comment.\n  a: b\n";
        assert_eq!(imports("codeception.yml", yaml), ["base.yml", "boot.php"]);
    }
}
