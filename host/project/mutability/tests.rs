//! Holds the built-in plugins' rules, together with the queries, to what the engines do.

use super::*;
use Mutability::*;
use std::fs;

/// Asserts the answer of an engine for each source, as a file with this extension.
#[track_caller]
fn assert_all(engine: &str, extension: &str, expected: Mutability, sources: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter((0..sources.len()).map(|index| format!("{index}.{extension}")));
    for (path, source) in paths.iter().zip(sources) {
        fs::write(folder.path().join(path), source).unwrap();
    }
    let project =
        Project::for_test(folder.path(), &Vec::from_iter(paths.iter().map(|path| &**path)), "");
    let answers = mutability(&project, project.plugin_named(engine).unwrap(), &paths).ok().unwrap();
    let wrong: Vec<_> =
        sources.iter().zip(answers).filter(|(_, found)| *found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn stryker_has_nothing_in_types_imports_and_numbers() {
    assert_all(
        "stryker",
        "ts",
        NothingToMutate,
        &[
            "",
            "// function f() { return 1 }",
            "export * from './a.js';\nexport type * from './t.js'\nexport { a as b } from 'c'",
            "import type { A } from 'a'\nexport interface B<in out T> extends A { f(x: 'y'): void }",
            "export type F = ((x: -1) => true) | import('a').B<`c`>[]\nexport enum E { A = 'a' }",
            "'use strict';\nexport const MAX: Limit<1> = 130, MASK = 1 << 2;\nexport default MAX",
            "export namespace N { export type A = 1 }\nexport abstract class A { abstract f(): void }",
            "declare module 'a' { const b: 'c' }\nexport function f(): void {}",
            "const a = require('a');\nmodule.exports = connect(a);",
            "export const ROLES = { admin: true } as const;",
            "@Entity('users') export class User { @Column({ unique: true }) name: string }",
        ],
    );
    let union = format!("export type Icon =\n{}", "  | 'name'\n".repeat(1000));
    assert_all(
        "stryker",
        "ts",
        NothingToMutate,
        &[&union, "export declare namespace B { const a: ['b'] }"],
    );
    assert_all("stryker", "tsx", NothingToMutate, &["export const a = <b c=\"d\">e</b>;"]);
}

#[test]
fn stryker_mutates_logic_wherever_it_stands_and_tables_of_literals() {
    assert_all(
        "stryker",
        "ts",
        Mutable,
        &[
            "export const f = (x) => x",
            "export const HOUR = 60 * 60",
            "export const LOW = -1",
            "export const CAN_DELETE = { admin: true, guest: false };",
            "export const NAMES = ['a'] satisfies string[];",
            "export const NAME = 'a';",
            "export const s = `a${b}`",
            "export const config = { url: env.URL as string, region: env.REGION || 'eu' };",
            "export const PORT = env.PORT as number || 3000",
            "export const PORT = env.PORT || fallback as number",
            "export const isAdult = env.age as number > 17",
            "module Shop {\n  export function vat(a: number) { return a }\n}",
            "import { from } from 'rxjs'\nfrom(a).subscribe(b)",
            "export class A extends Base(limit > 3 ? X : Y) {}",
            "export default class { f() { return 1 } }",
            "export const a = b?.c",
            "export const a = b?.()",
            "export const a = b.trim()",
        ],
    );
    assert_all(
        "stryker",
        "js",
        Mutable,
        &[
            "module.controller(x, function (a) { return a })",
            "module.exports.use(next)",
            "module.parent || main()",
            "exports.total -= fee",
            "require('./setup');",
            "export const a = b?.()",
        ],
    );
}

#[test]
fn a_file_without_an_outline_may_have_mutants() {
    assert_all(
        "stryker",
        "ts",
        Mutable,
        &[
            "export type A = ;",
            "// header\rexport function f(a) { return a < 3 }\r",
            &"export type A = 1;".repeat(1000),
            &format!("export const A = {}1{};", "(".repeat(300), ")".repeat(300)),
        ],
    );
    assert_all("stryker", "vue", Mutable, &["<script>export type A = 1</script>"]);
    assert_all("stryker", "svelte", Mutable, &["<p>{a + 1}</p>"]);
}

#[test]
fn a_component_that_is_only_markup_has_nothing_to_mutate() {
    assert_all("stryker", "vue", NothingToMutate, &["<template><p>{{ a }}</p></template>"]);
    assert_all("stryker", "svelte", NothingToMutate, &["<p>a</p>"]);
}

#[test]
fn an_engine_that_mutates_less_does_not_speak_for_the_usual_one() {
    assert_all(
        "mutasaurus",
        "ts",
        OnlyForOtherEngine,
        &["export const f = (a) => g(`${a} + 1`, -1);"],
    );
    assert_all("mutasaurus", "ts", Mutable, &["a = 1", "f(a < b)", "`${a * 2}`"]);
    assert_all("cosmic-ray", "py", OnlyForOtherEngine, &["def f(self, *a):\n  self.b += g(*a)"]);
}

#[test]
fn cargo_mutants_has_nothing_in_declarations_and_skipped_code() {
    assert_all(
        "cargo-mutants",
        "rs",
        NothingToMutate,
        &[
            "//! fn f() { 1 }\nmod a;\npub use a::{b, c};\ntype F = fn(u8) -> u8;",
            "pub const ROLES: [(&str, bool); 1] = [(\"admin\", true)];",
            "#[derive(Debug)]\nstruct A<'a>(&'a str);\ntrait T { fn f(&self); fn g() { /* no */ } }",
            "impl A { pub fn new() -> Self { A } }\nimpl Default for A { fn default() -> Self { A } }",
            "#[cfg(test)]\nmod tests { fn helper() -> u8 { 1 } }\n#[tokio::test]\nasync fn t() { f() }",
            "#[cfg_attr(test, mutants::skip)]\n/// Text.\nfn f() { g() }",
            "#![mutants::skip]\nfn f() { g() }",
            "unsafe fn f() { g() }\nmacro_rules! m { () => { fn f() { 1 + 1 } } }",
        ],
    );
}

#[test]
fn cargo_mutants_mutates_bodies_and_operators_wherever_they_stand() {
    assert_all(
        "cargo-mutants",
        "rs",
        Mutable,
        &[
            "fn f() -> u8 { 1 }",
            "impl A {}\nfn new() -> u8 { 1 }",
            "#[cfg(test)]\nuse a::b;\nimpl A { fn f(&self) { a() } }",
            "#[cfg(not(test))]\nfn f() { g() }",
            "#[cfg(all(test, unix))]\nfn f() { g() }",
            "/// Do not use #[mutants::skip] here.\nfn f() { g() }",
            "#[mutants::exclude_re(\"a\")]\nfn f() { g() }",
            "#[mutants::skip]\nfn f() { g() }\nfn g() { h() }",
            "static LIMIT: LazyLock<u32> = LazyLock::new(|| base() * 2);",
            "const TABLE: [u32; 4] = { let mut t = [0; 4]; t[0] += 1; t };",
            "const IS_PROD: bool = MODE == 2;",
            "const OFF: bool = !ON;",
            "const LOW: i32 = -1;",
            "static mut N: u32 = SIZES[0] + 1;",
            "enum P { A = 1 << 0 }",
            "const A: S = S { b: 1, ..BASE };",
        ],
    );
}

#[test]
fn python_constants_are_mutable_only_for_cosmic_ray() {
    let declarations = "\"\"\"def f(): return 1\"\"\"\nfrom a import (\n b)\n__all__ = ['b']\n\
        class P(Protocol):\n  x: int | None\n  def f(self, a: Literal['b']) -> 'P': ...\n  def g(self):\n    '''Doc.'''";
    let constants = ["A = 1", "A = {'admin': True}", "a = b // c", "@a\nclass B: pass"];
    assert_all("mutmut", "py", NothingToMutate, &[declarations, "if TYPE_CHECKING:\n  import a"]);
    assert_all("cosmic-ray", "py", NothingToMutate, &[declarations]);
    assert_all("mutmut", "py", NothingToMutate, &constants);
    assert_all("cosmic-ray", "py", Mutable, &constants);
    assert_all(
        "mutmut",
        "py",
        Mutable,
        &[
            "def f(): return 1",
            "def f(a=1): ...",
            "@route\ndef f(a):\n  return a",
            "f = lambda x: x",
            "for a in b:\n  c(a)",
        ],
    );
}

#[test]
fn gremlins_mutates_only_operators_and_jumps() {
    assert_all(
        "gremlins",
        "go",
        NothingToMutate,
        &[
            "package a\nconst B = 1\ntype C struct { d *E }",
            "package a\nfunc (c *C) D() *E { return c.d }",
        ],
    );
    assert_all(
        "gremlins",
        "go",
        Mutable,
        &[
            "package a\nconst B = c * d",
            "package a\nfunc f() { for { break } }",
            "package a\nfunc f() { a %= 2 }",
            "package a\nvar f = func() { a++ }",
        ],
    );
}

#[test]
fn pit_has_nothing_in_java_without_behaviour() {
    assert_all(
        "pit",
        "java",
        NothingToMutate,
        &[
            "@Deprecated(since = \"2\") package a;",
            "import a.*; interface C<T extends D<?>> { int E = 60 * 60; List<T> f(int x) throws G; }",
            "final class A { static final int HOUR = 60 * 60; private A() { throw new Error(); } }",
            "enum A { B(1 << 2), C(2); final int d; A(int d) { this.d = d; } }",
            "record A(int b, @C(d = 1 + 1) String e) implements F {}",
            "class A extends E { List<B> b = new ArrayList<>(); int c = -1; A(String m) { super(m); } }",
        ],
    );
    assert_all(
        "pit",
        "java",
        Mutable,
        &[
            "interface A { default int f() { return b; } }",
            "class A { static final F f = x -> x; }",
            "class A { boolean b = c > d; }",
            "class A { A() { init(); } }",
            "record A(int b) { A { if (b < 0) throw new E(); } }",
            "enum A { B { int f() { return 1; } } }",
        ],
    );
}

#[test]
fn pit_has_nothing_in_kotlin_without_behaviour() {
    assert_all(
        "pit",
        "kt",
        NothingToMutate,
        &[
            "import a.*\ninterface A {\n  fun f(b: Int = 1): List<*>?\n  val c: (Int) -> Unit\n}",
            "data class A(val b: Int = -1, val c: String? = null) : D",
            "enum class A(val b: Int) { C(1), D(2) }",
            "const val HOUR = 60 * 60 + 1\n@A(b = 1)\nclass C : D(1, \"e\")",
        ],
    );
    assert_all(
        "pit",
        "kt",
        Mutable,
        &[
            "fun f() = g()",
            "class A {\n  init { f() }\n}",
            "val a get() = b",
            "class A(b: Int) : C(b * 2)",
            "val a = b in 1..c",
            "val a = b ?: c",
            "val a by lazy { b }",
        ],
    );
}

#[test]
fn infection_mutates_only_in_methods_with_behaviour() {
    assert_all(
        "infection",
        "php",
        NothingToMutate,
        &[
            "<?php use function a\\b; interface A { const B = 1 + 1; function c(int $d = 1): int; }",
            "<?php enum A: int { case B = 1; } return ['a' => true];",
            "<?php class A { function __construct(private B $b, $c) { $this->c = $c; } }",
            "<p>it's</p><?php function a() { return $b; } ?> it's",
            "<?php return ['a' => fn ($b) => $b + 1, 'c' => C::class];",
            "<?php if (!function_exists('a')) { function a($class) { return $class > 1; } }",
            "<?php class A { public int $b { get => $this->c; } }",
        ],
    );
    assert_all(
        "infection",
        "php",
        Mutable,
        &[
            "<?php function a() { return new class { function b() { return $c; } }; }",
            "<?php namespace A { #[B] final class C { function d() { return $e; } } }",
            "<?php if ($a) { /** B. */ trait B { function c() { return $d; } } }",
            "<?php class A { function __construct() { $this->b = 1; } }",
        ],
    );
}

#[test]
fn stryker_has_nothing_in_csharp_and_scala_declarations() {
    assert_all(
        "stryker",
        "cs",
        NothingToMutate,
        &[
            "namespace N; public interface IA { int F(int x = -1); }\nrecord R(int X);",
            "[Table(\"a\")] class A { const string B = \"b\"; public int C { get; set; } }",
            "enum A { B = 1 << 2 }",
        ],
    );
    assert_all(
        "stryker",
        "cs",
        Mutable,
        &[
            "class A { int F(int x) => x; }",
            "class A { public A(int x) { throw x; } }",
            "class A { string B { get; } = \"b\"; }",
            "class A(int x) : B(x, -x);",
            "await Host.Run(a);",
        ],
    );
    assert_all(
        "stryker",
        "scala",
        NothingToMutate,
        &["import a.*\ncase class A(x: Int)\ntrait Codec[-A, +B] { def run(a: A): B }"],
    );
    assert_all(
        "stryker",
        "scala",
        Mutable,
        &["object A { run(a > b) }", "object A { val b = true }"],
    );
}
