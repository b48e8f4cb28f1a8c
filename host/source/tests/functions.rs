use super::*;
use crate::model::Context;

fn functions_in(path: &str, text: &str) -> Vec<FunctionOutline> {
    compare(path, "", text).functions
}

#[track_caller]
fn assert_names(path: &str, text: &str, expected: &[&str]) {
    let functions = functions_in(path, text);
    let names: Vec<_> = functions.iter().map(|each| each.name.as_deref().unwrap_or("?")).collect();
    assert_eq!(names, expected);
}

#[test]
fn functions_have_their_full_names() {
    let rust = "mod a { fn f() { fn g() {} } }\nimpl Cart { fn total(&self) { || 1; } }\n\
        impl Display for Unit { fn fmt() {} }\ntrait T { fn given() {} fn required(); }\n\
        #[test] fn t() {}\n#[cfg(test)] mod tests { fn helper() {} }";
    assert_names(
        "a.rs",
        rust,
        &["a::f", "a::f::g", "Cart::total", "<Unit as Display>::fmt", "T::given"],
    );

    let python =
        "class Invoice:\n  @property\n  async def due(self):\n    def inner(): pass\nf = lambda: 1";
    assert_names("a.py", python, &["Invoice.due", "Invoice.due.inner", "?"]);

    let script = "export class Cart { total() { a.map(() => 1) } add = () => {} }\n\
        export const f = async () => {};\nconst api = { get: function () {}, put() {} };\n\
        exports.g = function () {};\napp.use(() => {});";
    let names = ["Cart.total", "Cart.add", "f", "api.get", "api.put", "exports.g", "?"];
    for path in ["a.js", "a.ts", "a.tsx"] {
        assert_names(path, script, &names);
    }
    assert_names("a.ts", "namespace N { export function f() {} }", &["N.f"]);

    let go = "package a\nfunc F() {}\nfunc (c *Cart[T]) Total() {}\nfunc (Unit) String() {}";
    assert_names("a.go", go, &["F", "Cart.Total", "Unit.String"]);
    assert_names(
        "a.java",
        "class A { A() {} class B { void f() {} abstract void g(); } }",
        &["A.A", "A.B.f"],
    );
    assert_names(
        "a.kt",
        "class A {\n  fun f() = 1\n  val b get() = 2\n}\nfun g() {}",
        &["A.f", "A.b", "g"],
    );
    assert_names("a.php", "<?php class A { function f() {} } function g() {}", &["A::f", "g"]);
    assert_names(
        "a.cs",
        "class A { void F() {} int B => 1; int C { get; set; } }",
        &["A.F", "A.B"],
    );
    assert_names("a.scala", "object A {\n  def f = 1\n  def g: Int\n}", &["A.f"]);
}

#[test]
fn a_function_starts_below_its_attributes_and_its_lines_include_them() {
    let found = &functions_in("a.py", "x = 1\n@a\n@b\ndef f():\n  return 1\n")[0];
    assert_eq!((found.line, found.lines.first, found.lines.last), (4, 2, 5));
}

#[test]
fn an_accessor_has_no_logic_and_a_nested_function_keeps_its_own() {
    let text = "class A { get a() { return this.b; } f() { function g() { return a + 1; } } h() { a.map((b) => b < 1); } }";
    let has_logic =
        |function: &FunctionOutline| function.constructs.iter().any(|each| each.is_logic());
    assert_eq!(
        Vec::from_iter(functions_in("a.ts", text).iter().map(has_logic)),
        [false, false, true, true]
    );
}

#[test]
fn only_a_lone_static_or_class_method_is_not_a_decorated_function() {
    let is_decorated = |decorators: &str| {
        let text = format!("{decorators}\ndef f(): pass");
        functions_in("a.py", &text)[0].contexts.contains(&Context::DecoratedFunction)
    };
    assert!(is_decorated("@app.route('/')") && is_decorated("@cache\n@staticmethod"));
    assert!(is_decorated("@cache\n# Why.") && is_decorated("@cache  # Why."));
    assert!(!is_decorated("@staticmethod") && !is_decorated("@classmethod  # Why."));
    assert!(
        !functions_in("a.py", "@dataclass\nclass A:\n  def f(): pass")[0]
            .contexts
            .contains(&Context::DecoratedFunction)
    );
}

#[test]
fn a_marker_hides_only_the_logic_that_it_is_about() {
    let has_logic = |path, text| {
        let has_logic =
            |function: &FunctionOutline| function.constructs.iter().any(|each| each.is_logic());
        Vec::from_iter(functions_in(path, text).iter().map(has_logic))
    };
    assert_eq!(
        has_logic("a.rs", "#[skip]\nimpl A {\nfn f() { a + 1 }\n}\nfn g() { a + 1 }"),
        [false, true]
    );
    assert_eq!(has_logic("a.rs", "#![skip]\nfn f() { a + 1 }"), [false]);
    let region = "def f(): a + 1\n# mutation off\ndef g(): a + 1\n# mutation on\ndef h(): a + 1";
    assert_eq!(has_logic("a.py", region), [true, false, true]);
    let class = "class A:  # mutation off here\n  def f(): a + 1\ndef g(): a + 1";
    assert_eq!(has_logic("a.py", class), [false, true]);
    let line =
        "def f():\n  a + 1  # mutation off here\ndef g():\n  log()  # mutation off here\n  a + 1";
    assert_eq!(has_logic("a.py", line), [false, true]);
    assert_eq!(has_logic("a.py", "def f() -> Optional[A | None]:\n  return a"), [false]);
}
