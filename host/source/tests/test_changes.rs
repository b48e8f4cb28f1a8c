use super::*;
use TestExtent::*;

/// A file with tests, to which each check applies one replacement.
struct Sample {
    path: &'static str,
    text: &'static str,
    extent: TestExtent,
}

impl Sample {
    #[track_caller]
    fn after(&self, from: &str, to: &str) -> TestChange {
        let (old, new) = (
            valid_version(self.path, self.text),
            valid_version(self.path, &edit(self.text, from, to)),
        );
        test_change(old.as_ref(), new.as_ref(), self.extent)
    }

    #[track_caller]
    fn assert_added(&self, edits: &[(&str, &str)]) {
        for (from, to) in edits {
            assert!(matches!(self.after(from, to), TestChange::Added { .. }), "{to}");
        }
        let new = valid_version(self.path, self.text);
        assert!(matches!(test_change(None, new.as_ref(), self.extent), TestChange::Added { .. }));
    }

    #[track_caller]
    fn assert_edited(&self, edits: &[(&str, &str)]) {
        for (from, to) in edits {
            assert!(matches!(self.after(from, to), TestChange::Edited { .. }), "{from} => {to}");
        }
    }
}

/// Each sample has the comment `here` where a new statement can go.
const VITEST: Sample = Sample {
    path: "a.test.ts",
    text: "import { total } from './cart';\nconst cart = make();\nfunction check(a) { expect(a).toBe(1); }\n\
        beforeEach(() => reset());\ndescribe('cart', () => {\n  it('adds', () => { check(total(cart)); });\n  // here\n});\n// end",
    extent: WholeFile,
};

#[test]
fn javascript_cases_can_be_added_with_their_imports_and_helpers() {
    VITEST.assert_added(&[
        ("// here", "it('is new', async () => { vi.spyOn(a, 'b'); });"),
        ("// here", "it.todo('is for later');\nit('is new', () => f({ skip: true }));"),
        ("// here", "it.each([1])('is %s', () => {});"),
        ("// here", "for (const a of b) { test(a, () => {}); }"),
        ("// here", "describe('new', () => { let b; beforeEach(() => {}); it('c', () => {}); });"),
        ("{ total }", "{\n  tax,\n  total,\n}"),
        ("// end", "import * as money from './money';\nconst { join } = require('path');"),
        ("// end", "export function price() {}\nconst rate = 2;\ntype Row = 1;"),
    ]);
    assert_eq!(
        VITEST.after("('adds', () => { ", "(\"adds\", () => {\n// Why.\n"),
        TestChange::Unchanged
    );
}

#[test]
fn anything_that_may_weaken_a_javascript_test_is_an_edit() {
    VITEST.assert_edited(&[
        ("check(total(cart));", "check(total(cart)); more();"),
        ("toBe(1)", "toBeDefined()"),
        ("make()", "make(2)"),
        ("beforeEach(() => reset());", ""),
        ("it('adds'", "// it('adds'"),
        ("it('adds'", "it.skip('adds'"),
        ("describe(", "describe.skip("),
        ("'./cart'", "'./fake-cart'"),
        ("{ total }", "{ fake as total }"),
        ("// here", "it.only('is new', () => {});"),
        ("// here", "fit('is new', () => {});"),
        ("// here", "test('is new', { only: true }, () => {});"),
        ("// here", "describe('new', () => { it.concurrent.only('c', () => {}); });"),
        ("// here", "afterEach(() => {});"),
        ("// here", "function check() {}"),
        ("// here", "return;"),
        ("// here", "if (ci) { it('is new', () => {}); return; }"),
        ("// here", "for (const a of b) { beforeEach(stub); it(a, () => {}); }"),
        ("// end", "const restore = jest.mocked(a.b).mockReturnValue(2);"),
        ("// here", "const spy = vi.spyOn(a, 'b');"),
        ("// end", "vi.mock('./cart');"),
        ("// end", "import './setup';"),
        ("// end", "import { expect } from './lenient';"),
        ("// end", "process.env.FAST = '1';"),
        ("// end", "describe('new', () => { Date.now = () => 0; it('c', () => {}); });"),
        ("// end", "/** @vitest-environment jsdom */"),
    ]);
}

#[test]
fn an_edit_names_the_cases_and_helpers_that_it_touched() {
    let names = |from, to| match VITEST.after(from, to) {
        TestChange::Edited { names, .. } => names,
        other => panic!("{other:?}"),
    };
    assert_eq!(names("check(total(cart));", ""), ["adds"]);
    assert_eq!(names("toBe(1)", "toBe(a)"), ["check"]);

    let same_name = Sample { text: "it('a', () => f(1));\nit('a', () => f(2));\n", ..VITEST };
    let change = same_name.after("f(1));\nit('a', () => f(2)", "0);\nit('a', () => 1");
    assert!(matches!(change, TestChange::Edited { names, .. } if names == ["a"]));
}

#[test]
fn an_edit_affects_its_own_case_all_cases_of_the_file_or_other_files_too() {
    let cases = |from: &str, to: &str| {
        let old = "import { a } from 'a';\nconst helper = () => 1;\nbeforeEach(() => a(0));\n\
                   it('one', () => a(1));\ndescribe('g', () => { it('two', () => a(2)); });\n\
                   it.each([3])('is %d', (n) => a(n));\n";
        assert!(old.contains(from));
        let new = old.replace(from, to);
        let [old, new] = [old, &new].map(|text| valid_version("a.test.ts", text));
        match test_change(old.as_ref(), new.as_ref(), WholeFile) {
            TestChange::Edited { cases, .. } => cases.map(|cases| cases.edited.join(", ")),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(cases("a(2)", "0").as_deref(), Some("two"));
    assert_eq!(cases("it('one', () => a(1));", "").as_deref(), Some("one"));
    for (from, to) in [("a(0)", "0"), ("'a'", "'b'"), ("it('one'", "it.only('one'"), ("a(n)", "n")]
    {
        assert_eq!(cases(from, to).as_deref(), Some("one, two, is %d"), "{from}");
    }
    assert_eq!(cases("=> 1", "=> 2"), None);
}

#[test]
fn a_new_file_of_hooks_without_cases_is_for_other_tests() {
    let new = valid_version("setup.ts", "beforeEach(() => {});");
    assert!(matches!(test_change(None, new.as_ref(), WholeFile), TestChange::Edited { .. }));
}

#[test]
fn a_test_file_without_an_outline_counts_as_edited() {
    for (path, text) in [("a.test.ts", "it('a', () => {"), ("a_spec.rb", "it 'a'")] {
        let new = version(path, text);
        assert_eq!(test_change(None, new.as_ref(), WholeFile), TestChange::UNKNOWN_EDIT);
    }
}

#[test]
fn python() {
    let sample = Sample {
        path: "test_a.py",
        text: "from a import due\n@pytest.fixture\ndef invoice():\n  return 1\n\
            @pytest.mark.parametrize('n', [1])\ndef test_due(invoice, tmp_path, n):\n  assert due(invoice)\n\
            class TestA(TestCase):\n  def setUp(self): pass\n  def test_b(self):\n    self.assertTrue(1)\n  # here\n# end\n\
            if __name__ == '__main__':\n  main()",
        extent: WholeFile,
    };
    sample.assert_added(&[
        ("# here", "@patch('a.b')\n  async def test_c(self): pass"),
        (
            "# end",
            "class TestB:\n  size = 1\n  def setup_method(self): pass\n  def test_b(self): pass",
        ),
        ("# end", "RATE = 2\n@pytest.fixture(autouse=False)\ndef customer(): pass"),
        ("import due", "import (\n  due,\n  fee,\n)\nimport os"),
    ]);
    sample.assert_edited(&[
        ("[1]", "[1, 2]"),
        ("return 1", "return 2"),
        ("from a ", "from a.fake "),
        ("def test_b", "@skip\n  def test_b"),
        ("  def test_b(self):\n    self", "def test_b(self):\n    self"),
        ("# here", "def test_b(self): pass"),
        ("# here", "def assertTrue(self, a): pass"),
        ("# here", "def tearDown(self): pass"),
        ("# here", "__test__ = False"),
        ("# here", "def __init__(self): pass"),
        ("# end", "@pytest.fixture(autouse=True)\ndef fast(): pass"),
        ("# end", "@pytest.fixture\ndef tmp_path(): pass"),
        ("# end", "@pytest.mark.skip\ndef test_c(): pass"),
        ("# end", "pytestmark = pytest.mark.slow"),
        ("# end", "np = pytest.importorskip('numpy')"),
        ("# end", "def pytest_collection_modifyitems(items): pass"),
        ("# end", "sys.modules['a'] = Mock()"),
        ("# end", "mocked = patch('a.b').start()"),
        ("# end", "from fakes import *"),
    ]);
}

#[test]
fn inline_rust_tests() {
    let sample = Sample {
        path: "lib.rs",
        text: "use a::Clock;\n/// Adds.\n/// ```\n/// assert!(f(1));\n/// ```\nfn f(a: u8) -> bool { a < 3 }\n\
            #[test]\nfn alone() { f(0); }\n#[cfg(test)]\nmod props;\n\
            #[cfg(test)]\nmod tests {\n  use super::*;\n  use b::c;\n  #[test]\n  fn t() { assert!(f(2)); }\n  // here\n}\n// end",
        extent: Inline,
    };
    sample.assert_added(&[
        ("// here", "/// Why.\n#[tokio::test]\nasync fn u() {}\nfn helper() {}\nconst N: u8 = 1;\ncase!(v, 1);"),
        ("use b::c;", "use b::{c, d::{e, g}};"),
        ("// end", "#[cfg(test)]\nmod more { use super::*; #[test] fn t() {} }"),
        ("// end", "/// ```\n/// g();\n/// ```\nfn g() {}"),
    ]);
    sample.assert_edited(&[
        ("assert!(f(2));", "f(2);"),
        ("#[test]\nfn alone", "fn alone"),
        ("  #[test]\n", "  #[test]\n  #[ignore = \"slow\"]\n"),
        ("  #[test]\n", "  #[test]\n  #[cfg(windows)]\n"),
        ("#[cfg(test)]\nmod tests", "#[cfg(all(test, windows))]\nmod tests"),
        ("#[cfg(test)]\nmod props;\n", ""),
        ("use b::c;", "use b::fake::c;"),
        ("// here", "fn f(a: u8) -> bool { true }"),
        ("// here", "macro_rules! assert { ($a:expr) => {} }"),
        ("// here", "#[test] #[ignore] fn u() {}"),
        ("// end", "#[cfg(test)]\nuse fake::Clock;"),
        ("assert!(f(1));", "f(1);"),
        ("/// ```\n/// assert", "/// ```no_run\n/// assert"),
        ("/// ```\n/// assert!(f(1));\n/// ```", "// ```\n// assert!(f(1));\n// ```"),
    ]);
    for (from, to) in [
        ("a < 3", "a < 4"),
        ("Adds.", "Adds\n/// numbers."),
        ("// end", "/// ```text\n/// a\n/// ```\nfn g() {}"),
    ] {
        assert_eq!(sample.after(from, to), TestChange::Unchanged, "{to}");
    }
}

#[test]
fn a_condition_on_the_module_around_inline_tests_is_an_edit() {
    let text = "mod a {\n  #[cfg_attr(not(miri), test)]\n  fn t() { f(); }\n}\nfn g() {}";
    let sample = Sample { path: "lib.rs", text, extent: Inline };
    sample.assert_edited(&[
        ("mod a", "#[cfg(windows)] mod a"),
        ("mod a", "#![cfg(windows)] mod a"),
        ("f();", ""),
    ]);
    assert_eq!(sample.after("fn g", "#[cfg(windows)] fn g"), TestChange::Unchanged);
}

#[test]
fn inline_vitest_tests() {
    let text = "export const f = () => 1;\nif (import.meta.vitest) {\n  const { it } = import.meta.vitest;\n  it('a', () => check());\n  // here\n}";
    let sample = Sample { path: "a.ts", text, extent: Inline };
    sample.assert_added(&[("// here", "it('b', () => {});")]);
    sample.assert_edited(&[("check()", "{}")]);
    assert_eq!(sample.after("=> 1", "=> 2"), TestChange::Unchanged);
}

#[test]
fn python_doctests() {
    let text = "def f():\n  '''Adds.\n\n  >>> f()\n  1\n  '''\n  return 1\n# end";
    let sample = Sample { path: "a.py", text, extent: Inline };
    sample.assert_added(&[("# end", "def g():\n  '''\n  >>> g()\n  '''")]);
    sample.assert_edited(&[(">>> f()", ">>> f()  # doctest: +SKIP"), ("  1\n", "")]);
    assert_eq!(sample.after("Adds.", "Sums."), TestChange::Unchanged);
    assert_eq!(sample.after("return 1", "return 2"), TestChange::Unchanged);
}

#[test]
fn go() {
    let text = "package a\nimport \"testing\"\nfunc TestA(t *testing.T) { check(t) }\n\
        func ExampleA() {\n  a()\n  // Output: 1\n}\n// end";
    let sample = Sample { path: "a_test.go", text, extent: WholeFile };
    sample.assert_added(&[
        ("// end", "type row struct{}\nfunc TestB(t *testing.T) {}"),
        ("import \"testing\"", "import (\n\"os\"\n\"testing\"\n)"),
    ]);
    sample.assert_edited(&[
        ("check(t)", ""),
        ("  // Output: 1\n", ""),
        ("package a", "//go:build slow\npackage a"),
        ("// end", "func TestMain(m *testing.M) {}"),
        ("// end", "func init() {}"),
        ("// end", "var _ = func() int { f = fake; return 0 }()"),
    ]);
}

#[test]
fn java() {
    let text = "package a;\nimport b.C;\nclass ATest {\n  @BeforeEach void reset() {}\n  @Test void adds() { check(); }\n  // here\n}";
    let sample = Sample { path: "ATest.java", text, extent: WholeFile };
    sample.assert_added(&[
        (
            "// here",
            "static final int N = 1;\n@ParameterizedTest @ValueSource(ints = 1) void b() {}",
        ),
        ("// here", "@Nested class B { @BeforeEach void c() {} @Test void d() {} }"),
        ("import b.C;", "import static b.D.e;\nimport b.C;"),
    ]);
    sample.assert_edited(&[
        ("check();", ""),
        ("class ATest", "@Disabled class ATest"),
        ("// here", "@AfterEach void b() {}"),
        ("// here", "@Mock Clock clock;"),
        ("// here", "static MockedStatic<D> mocked = mockStatic(D.class);"),
        ("// here", "void check() {}"),
    ]);
}

#[test]
fn kotlin() {
    let text = "package a\nimport b.C\nclass ATest {\n  @Test\n  fun `it adds`() {\n    check()\n  }\n  // here\n}";
    let sample = Sample { path: "ATest.kt", text, extent: WholeFile };
    sample.assert_added(&[
        ("// here", "private val n = 1\n  @Test\n  fun `it adds more`() {}"),
        ("import b.C", "import b.C\nimport b.D"),
    ]);
    sample.assert_edited(&[
        ("check()", ""),
        ("@Test", "@Ignore @Test"),
        ("// here", "@BeforeTest\n  fun reset() {}"),
    ]);
}

#[test]
fn php() {
    let text = "<?php\nnamespace A;\nuse B\\C;\nclass ATest extends TestCase {\n  /** @test */\n  function adds() { $this->check(); }\n  // here\n}";
    let sample = Sample { path: "ATest.php", text, extent: WholeFile };
    sample.assert_added(&[
        ("// here", "#[Test] function b() {}\nfunction testC() {}\n/** @test */\nfunction d() {}"),
        ("use B\\C;", "use B\\C;\nuse B\\{D, E};"),
    ]);
    sample.assert_edited(&[
        ("$this->check();", ""),
        ("@test", "Adds."),
        ("// here", "function setUp(): void {}"),
        ("// here", "use FakesTime;"),
    ]);
}

#[test]
fn csharp() {
    let text = "using B;\nnamespace A;\npublic class ATests {\n  [Fact] public void Adds() { Check(); }\n  // here\n}\n// end";
    let sample = Sample { path: "ATests.cs", text, extent: WholeFile };
    sample.assert_added(&[
        ("// here", "[Theory, InlineData(1)] public void D(int e) {}"),
        ("using B;", "using B;\nusing C;"),
        ("// end", "class BTests { BTests() {} [Fact] void F() {} }"),
    ]);
    sample.assert_edited(&[
        ("Check();", ""),
        ("[Fact]", "[Fact(Skip = \"slow\")]"),
        ("// here", "[SetUp] public void Reset() {}"),
        ("// here", "ATests() {}"),
    ]);
}

#[test]
fn scala() {
    let text = "package a\nimport b.{C, D}\nclass ATest extends AnyFunSpec {\n  describe(\"a\") {\n    it(\"adds\") { check() }\n    // here\n  }\n}";
    let sample = Sample { path: "ATest.scala", text, extent: WholeFile };
    sample.assert_added(&[
        ("// here", "val n = 1\n    it(\"is new\") { c }\n    \"e\" should \"f\" in { g }"),
        ("{C, D}", "{C, D, E}"),
    ]);
    sample.assert_edited(&[
        ("check()", ""),
        ("it(", "ignore("),
        ("// here", "before { a }"),
        ("// here", "implicit val e = 1"),
    ]);
}
