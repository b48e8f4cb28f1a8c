//! The languages that have a grammar. To add one, add a row here and a query to `queries/`.

use super::lazy_regex::LazyRegex;
use super::parsed::Kind;
use super::query::Query;
use crate::model::paths;
use std::sync::OnceLock;
use tree_sitter_language::LanguageFn;

/// The line of a query file at which the patterns for tests start.
const TESTS_HEADING: &str = ";; Tests";

/// A language's grammar, with the queries that give its nodes their roles.
pub struct Grammar {
    extensions: &'static [&'static str],
    parser: LanguageFn,
    query_files: &'static [&'static str],
    /// What stands between the name of a class and the name of its method.
    pub name_separator: &'static str,
    /// Whether any value can serve as a condition.
    pub coerces_conditions: bool,
    pub workarounds: &'static [Workaround],
    /// Matches every production file that contains tests. `None` if tests have files of their own.
    inline_tests: Option<&'static LazyRegex>,
    pub test_files: Option<&'static TestFileRules>,
    /// The index is a [`QueryPart`].
    queries: [OnceLock<Query>; 2],
    /// The index is the grammar's id for a kind of node.
    kinds: OnceLock<Vec<Kind>>,
}

/// The patterns for tests run only if a question is about tests.
#[derive(Clone, Copy)]
pub enum QueryPart {
    Code,
    Tests,
}

/// A way to make a grammar accept common, valid syntax that it rejects. If a file does not parse, it
/// is parsed again with `filler` in place of each byte that `pattern` captures. The code must keep
/// its structure.
pub struct Workaround {
    pub pattern: LazyRegex,
    pub filler: u8,
}

/// How to find the files that are test code although their paths do not show it.
pub struct TestFileRules {
    /// Matches every file that declares itself or another file to be test code.
    pub declaration: LazyRegex,
    /// The name of the file that stands for its folder as a module.
    pub folder_module: &'static str,
    /// Matches the paths of the files that are compiled without being declared.
    pub root_module: LazyRegex,
    /// Captures the name of a module file wherever it seems to be declared, even in a macro.
    pub module_name: LazyRegex,
    pub manifest: &'static str,
    /// Matches the manifest of a package that contains only fuzz targets.
    pub fuzz_manifest: LazyRegex,
}

const ECMASCRIPT: &str = include_str!("queries/ecmascript.scm");
const JSX: &str = include_str!("queries/jsx.scm");
const TYPESCRIPT: &str = include_str!("queries/typescript.scm");

pub static GRAMMARS: [Grammar; 11] = [
    Grammar::new(
        &["js", "jsx", "mjs", "cjs"],
        tree_sitter_javascript::LANGUAGE,
        &[ECMASCRIPT, JSX, include_str!("queries/javascript.scm")],
    )
    .with_coerced_conditions()
    .with_inline_tests(&VITEST_INLINE_TESTS),
    Grammar::new(
        &["ts", "mts", "cts"],
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        &[ECMASCRIPT, TYPESCRIPT],
    )
    .with_workarounds(&TYPESCRIPT_WORKAROUNDS)
    .with_coerced_conditions()
    .with_inline_tests(&VITEST_INLINE_TESTS),
    Grammar::new(&["tsx"], tree_sitter_typescript::LANGUAGE_TSX, &[ECMASCRIPT, JSX, TYPESCRIPT])
        .with_workarounds(&TYPESCRIPT_WORKAROUNDS)
        .with_coerced_conditions()
        .with_inline_tests(&VITEST_INLINE_TESTS),
    Grammar::new(&["py"], tree_sitter_python::LANGUAGE, &[include_str!("queries/python.scm")])
        .with_coerced_conditions()
        .with_inline_tests(&PYTHON_INLINE_TESTS),
    Grammar::new(&["rs"], tree_sitter_rust::LANGUAGE, &[include_str!("queries/rust.scm")])
        .with_name_separator("::")
        .with_workarounds(&RUST_WORKAROUNDS)
        .with_inline_tests(&RUST_INLINE_TESTS)
        .with_test_files(&RUST_TEST_FILES),
    Grammar::new(&["go"], tree_sitter_go::LANGUAGE, &[include_str!("queries/go.scm")]),
    Grammar::new(&["java"], tree_sitter_java::LANGUAGE, &[include_str!("queries/java.scm")]),
    Grammar::new(&["kt"], tree_sitter_kotlin_ng::LANGUAGE, &[include_str!("queries/kotlin.scm")])
        .with_workarounds(&KOTLIN_WORKAROUNDS),
    Grammar::new(&["php"], tree_sitter_php::LANGUAGE_PHP, &[include_str!("queries/php.scm")])
        .with_coerced_conditions()
        .with_name_separator("::"),
    Grammar::new(&["cs"], tree_sitter_c_sharp::LANGUAGE, &[include_str!("queries/csharp.scm")]),
    Grammar::new(&["scala"], tree_sitter_scala::LANGUAGE, &[include_str!("queries/scala.scm")]),
];

static TYPESCRIPT_WORKAROUNDS: [Workaround; 2] = [
    // `export type *`, the variance of a type parameter, and a generic type from an `import()`.
    Workaround {
        pattern: LazyRegex::new(
            r"export (type) \*|[<,\n][ \t]*(in out|in|out) [A-Z_]|(import\([^()\n]*\)\.)[A-Z]",
        ),
        filler: b' ',
    },
    // A member of a type that follows one without a semicolon, and starts like an operator.
    Workaround {
        pattern: LazyRegex::new(
            r#"[a-zA-Z0-9>\])"'/]\n[ \t]*([ \t])(?:<[A-Z\nc]|in[a-zA-Z0-9_]*\??:)"#,
        ),
        filler: b';',
    },
];
/// Macros whose name is a keyword or a built-in type, and the `extern` blocks of edition 2024.
static RUST_WORKAROUNDS: [Workaround; 1] = [Workaround {
    pattern: LazyRegex::new(
        r#"[ (&](str!|try!)[(\[]|(unsafe) extern (?:"[^"]*" )?\{| (safe) (?:fn|static) "#,
    ),
    filler: b' ',
}];
/// The last member of a class, on the line of the closing brace. The first alternative skips the
/// spaces that follow no member.
static KOTLIN_WORKAROUNDS: [Workaround; 1] =
    [Workaround { pattern: LazyRegex::new(r"[{;\n] *|( )\}"), filler: b';' }];

static VITEST_INLINE_TESTS: LazyRegex = LazyRegex::new(r"import\.meta\.vitest");
static PYTHON_INLINE_TESTS: LazyRegex = LazyRegex::new(">>>");
/// An attribute for tests, or a code block that is fenced or indented.
static RUST_INLINE_TESTS: LazyRegex =
    LazyRegex::new(r"#!?\[[^\]]*(test|bench)|```|~~~|//[/!] {4}|/\*[*!]");
static RUST_TEST_FILES: TestFileRules = TestFileRules {
    declaration: LazyRegex::new(r"#!\[cfg[^\]]*test|#\[cfg[^\]]*test(?s:.)*mod [^ ;{]+ *;"),
    folder_module: "mod.rs",
    root_module: LazyRegex::new(r"(^|/)(lib|main|src/bin/[^/]*)\.rs$"),
    module_name: LazyRegex::new(r"mod ([^ ;{]+) *;"),
    manifest: "Cargo.toml",
    fuzz_manifest: LazyRegex::new(r"(?m)^[^#\n]*cargo-fuzz *= *true"),
};

/// Whether a production file in this file's language can contain tests.
pub fn allows_inline_tests(path: &str) -> bool {
    Grammar::of(path).is_some_and(|grammar| grammar.inline_tests.is_some())
}

/// Whether this text of a production file may contain tests. The text is not parsed, and it may be
/// only a part of the file.
pub fn may_have_inline_tests(path: &str, text: &str) -> bool {
    let pattern = Grammar::of(path).and_then(|grammar| grammar.inline_tests);
    pattern.is_some_and(|pattern| pattern.is_match(text))
}

impl Grammar {
    const fn new(
        extensions: &'static [&'static str],
        parser: LanguageFn,
        query_files: &'static [&'static str],
    ) -> Self {
        Self {
            extensions,
            parser,
            query_files,
            name_separator: ".",
            coerces_conditions: false,
            workarounds: &[],
            inline_tests: None,
            test_files: None,
            queries: [OnceLock::new(), OnceLock::new()],
            kinds: OnceLock::new(),
        }
    }

    const fn with_name_separator(mut self, separator: &'static str) -> Self {
        self.name_separator = separator;
        self
    }

    const fn with_coerced_conditions(mut self) -> Self {
        self.coerces_conditions = true;
        self
    }

    const fn with_workarounds(mut self, workarounds: &'static [Workaround]) -> Self {
        self.workarounds = workarounds;
        self
    }

    const fn with_inline_tests(mut self, pattern: &'static LazyRegex) -> Self {
        self.inline_tests = Some(pattern);
        self
    }

    const fn with_test_files(mut self, rules: &'static TestFileRules) -> Self {
        self.test_files = Some(rules);
        self
    }

    pub fn of(path: &str) -> Option<&'static Self> {
        let extension = paths::extension(path);
        GRAMMARS.iter().find(|grammar| grammar.extensions.contains(&extension))
    }

    pub fn language(&self) -> tree_sitter::Language {
        self.parser.into()
    }

    pub fn query(&self, part: QueryPart) -> &Query {
        let read = || Query::new(&self.language(), self.query_texts(part));
        self.queries[part as usize].get_or_init(read)
    }

    /// The kind of each of the grammar's nodes, by its id.
    pub fn kinds(&self) -> &[Kind] {
        self.kinds.get_or_init(|| {
            let language = self.language();
            let ids = 0..language.node_kind_count() as u16;
            ids.map(|id| Kind::named(language.node_kind_for_id(id).unwrap_or_default())).collect()
        })
    }

    pub fn query_texts(&self, part: QueryPart) -> impl Iterator<Item = &'static str> {
        self.query_files.iter().map(move |file| {
            let (code, tests) = file.split_once(TESTS_HEADING).unwrap_or((file, ""));
            match part {
                QueryPart::Code => code,
                QueryPart::Tests => tests,
            }
        })
    }
}
