//! The hint of each survivor, which says what the tests do not check.

use crate::support::*;

/// An extension, source with the mutated text between `«` and `»`, and its replacement.
type Example<'a> = (&'a str, &'a str, &'a str);

/// The location of the text between two marks, in a source from which all marks are removed.
fn location(marked: &str, [open, close]: [char; 2]) -> Value {
    let place = |mark| {
        let lead = without_marks(&marked[..marked.find(mark).unwrap()]);
        let column = lead.rsplit('\n').next().unwrap().encode_utf16().count() + 1;
        json!({"line": lead.split('\n').count(), "column": column})
    };
    json!({"start": place(open), "end": place(close)})
}

fn without_marks(marked: &str) -> String {
    marked.replace(['«', '»', '‹', '›'], "")
}

/// One file of a Stryker report, with `mutant` between `«` and `»`. If the source has `‹` and `›`,
/// a killed mutant is between those.
fn report_file(marked: &str, mut mutant: Value) -> Value {
    mutant["location"] = location(marked, ['«', '»']);
    let mut mutants = vec![mutant];
    if marked.contains('‹') {
        let location = location(marked, ['‹', '›']);
        mutants.push(json!({"status": "Killed", "replacement": "0", "location": location}));
    }
    json!({"source": without_marks(marked), "mutants": mutants})
}

/// Each file comes with its extension. `on_disk` turns the reported source into the file's content.
fn judge(entries: Vec<(&str, Value)>, on_disk: impl Fn(&str) -> String) -> Vec<String> {
    let (project, mut files) = (Project::folder(), json!({}));
    for (number, (extension, entry)) in entries.into_iter().enumerate() {
        let path = format!("src/{number:04}.{extension}");
        project.write(&path, on_disk(entry["source"].as_str().unwrap()));
        files[path] = entry;
    }
    project
        .write(REPORT, json!({"schemaVersion": "2", "thresholds": {}, "files": files}).to_string());
    serde_json::from_value(project.judge("--scope all").pluck("survivors", "hint")).unwrap()
}

/// The hints of mutants with this status. The last field of each example goes under `key`.
fn hints_with(status: &str, key: &str, examples: &[Example]) -> Vec<String> {
    let entries = examples.iter().map(|&(extension, marked, change)| {
        (extension, report_file(marked, json!({"status": status, key: change})))
    });
    let found = judge(entries.collect(), str::to_owned);
    assert_eq!(found.len(), examples.len());
    found
}

fn hints(examples: &[Example]) -> Vec<String> {
    hints_with("Survived", "replacement", examples)
}

/// Each example above its hint, for a snapshot.
fn listing(examples: &[Example], hints: Vec<String>) -> String {
    let entry = |((_, marked, change), hint): (&Example, String)| {
        format!("{}  →  {change}\n    {hint}\n", marked.replace('\n', "⏎"))
    };
    examples.iter().zip(hints).map(entry).collect()
}

fn listed_hints(examples: &[Example]) -> String {
    listing(examples, hints(examples))
}

#[test]
fn the_shops_survivors_have_these_hints() {
    let result = Project::shop().judge("");
    let entry = |survivor: &Value| {
        let [file, hint] = ["file", "hint"].map(|key| survivor[key].as_str().unwrap());
        let mutated = survivor["diff"]["after"].as_str().unwrap();
        format!("{file}:{}  {mutated}\n    {hint}\n", survivor["line"])
    };
    insta::assert_snapshot!("shop", result.survivors().iter().map(entry).collect::<String>());
}

#[test]
fn the_extent_of_the_mutated_text_makes_no_difference() {
    let found = hints(&[
        ("ts", "function f(line) { if (line.quantity «<=» 0) throw new Empty(); }", "<"),
        (
            "ts",
            "function f(line) { if («line.quantity <= 0») throw new Empty(); }",
            "line.quantity < 0",
        ),
        (
            "ts",
            "function f(line) {\n  «if (line.quantity <= 0)»\n throw new Empty(); }",
            "if (line.quantity < 0)",
        ),
        (
            "ts",
            "function f(line) { if («(line.quantity) // why\n  <= 0») throw new Empty(); }",
            "line.quantity // why\n< 0",
        ),
    ]);
    let hint = "call f where line.quantity equals 0, and assert that it fails with Empty";
    assert_eq!(found, [hint; 4]);
}

#[test]
#[rustfmt::skip]
fn each_language_with_a_grammar_gets_the_same_hint_and_the_functions_full_name() {
    let found = hints(&[
        ("js", "class A { f(n) { if (n «>» 1) { return 7; } return 0; } }", ">="),
        ("py", "class A:\n  def f(self, n):\n    if n «>» 1:\n      return 7\n    return 0", ">="),
        ("go", "package a\nfunc (a A) f(n int) int {\n\tif n «>» 1 {\n\t\treturn 7\n\t}\n\treturn 0\n}", ">="),
        ("java", "class A { int f(int n) { if (n «>» 1) { return 7; } return 0; } }", ">="),
        ("kt", "class A {\n  fun f(n: Int): Int {\n    if (n «>» 1) { return 7 }\n    return 0\n  }\n}", ">="),
        ("cs", "class A { int f(int n) { if (n «>» 1) { return 7; } return 0; } }", ">="),
        ("scala", "class A { def f(n: Int): Int = { if (n «>» 1) { return 7 }; 0 } }", ">="),
        ("rs", "impl<T> A<T> { fn f(n: u8) -> u8 { if n «>» 1 { return 7; } 0 } }", ">="),
        ("php", "<?php class A { function f($n) { if ($n «>» 1) { return 7; } return 0; } }", ">="),
    ]);
    for hint in found {
        let hint = hint.replace("::", ".").replace('$', "");
        assert_eq!(hint, "call A.f where n equals 1, and assert the exact result");
    }
}

#[test]
#[rustfmt::skip]
fn added_negations_identity_and_emptied_loops() {
    insta::assert_snapshot!(listed_hints(&[
        ("py", "def f(n, m):\n  if «n > 5 and m»:\n    return 1", "not n > 5 and m"),
        ("py", "def f(a):\n  return 1 if «a.size() + 1 < 3» else 2", "not a.size() + 1 < 3"),
        ("py", "def f(a, b):\n  if «a in b»:\n    return 1", "not a in b"),
        ("py", "def f(a, b):\n  if a «==» b:\n    return 1", "is"),
        ("py", "def f(a, b):\n  if a «!=» b:\n    return 1", "is not"),
        ("py", "def f(rows):\n  for row in «rows»:\n    send(row)", "[]"),
    ]));
}

#[test]
#[rustfmt::skip]
fn conditions() {
    insta::assert_snapshot!(listed_hints(&[
        ("ts", "function f(n) { return 0 «<» n; }", "=="),
        ("ts", "function f(n) { return n > «5»; }", "6"),
        ("ts", "function f(n) { return «5» <= n; }", "6"),
        ("ts", "function f(i) { return i !== «-1»; }", "+1"),
        ("ts", "function f(k) { if (k !== «'a < b'») throw new Bad(); }", "\"\""),
        ("ts", "function f(a, b) { if («a < b») this.low = a; }", "true"),
        ("ts", "function f(user) { if («!user») throw new Bad(); }", "false"),
        ("ts", "function f(a) { if («a === true») send(a); }", "true"),
        ("ts", "function f(a, b) { return «a === b» ? 'same' : 'other'; }", "a !== b"),
        ("ts", "function f() { if (x || «a < b» && y) go(); }", "a <= b"),
        ("ts", "function f() { if (!(«a < b» || c) && d) go(); }", "a <= b"),
        ("ts", "function f(n) { return n < 0 || «n > 100»; }", "n >= 100"),
        ("ts", "function f() { if («a && b && c») go(); }", "(a || b) && c"),
        ("ts", "function f(a) { if («a && a.ok») go(); }", "a || a.ok"),
        ("ts", "function f(a) { if («a !== null» && a.ok) go(); }", "true"),
        ("ts", "function f(xs) { return xs.filter(«(x) => x > 1»); }", "() => undefined"),
        ("ts", "function f(n) { return `${«n > 1» ? 's' : ''}`; }", "n >= 1"),
        ("py", "def f(n):\n  «if not 0 <= n <= 23:»\n    raise Bad()", "if not 0 <= n <= 24:"),
        ("py", "def f(x):\n  «if x is None:»\n    return 1", "if x is not None:"),
        ("py", "def f(k):\n  «if k in ('a', 'b'):»\n    return 1", "if k in ('a', 'XXbXX'):"),
        ("py", "def f(n):\n  «return 'a' if n else 'b'»", "return 'a' if (n) and False else 'b'"),
        ("py", "def f(s):\n  «return s[0] in 'oO'»", "return s[0] in 'oo'"),
        ("py", "def f(g):\n  «assert not is_async(g)»", "assert not is_async(None)"),
        ("ts", "function f() { return lines.filter((l) => «typeof l === 'string'»); }", "true"),
        ("ts", "export function f(s) { return !s || «s.length === 0»; }", "false"),
        ("ts", "function f(s) { if (s[«s.length - 1»] === '/') return 1; }", "s.length + 1"),
        ("ts", "function f(k) { if («!cache.has(k)») { cache.set(k, g(k)); } }", "true"),
        ("rs", "fn f(a: u8, b: u8) -> bool { if a != b { return a «>» b; } true }", "=="),
        ("ts", "function f(e) { if («e.known») { throw new Known(); } throw e; }", "true"),
        ("py", "LIMIT = «3»\ndef f(n):\n  return n >= LIMIT", "4"),
        ("rs", "fn f(i: u8, n: u8) -> bool { i «+» 1 < n }", "*"),
        ("rs", "fn f(xs: &[u8]) -> u8 { if «!»xs.is_empty() { 1 } else { 2 } }", ""),
        ("rs", "fn f() -> u8 { if let Some(x) = o && x «>» 1 { return 1; } 0 }", ">="),
    ]));
}

#[test]
#[rustfmt::skip]
fn values() {
    insta::assert_snapshot!(listed_hints(&[
        ("py", "def f(a, b):\n  return a «-» b * c", "+"),
        ("py", "def f(a):\n  t = a «//» 7\n  return {'weeks': t}", "/"),
        ("py", "def f(a):\n  return (a + «50») // 100", "51"),
        ("py", "def f(n):\n  return min(«9», n)", "10"),
        ("py", "def f(self, n):\n  «self.paid += n»", "self.paid = n"),
        ("py", "def f(x):\n  «send(x.a, x.b)»", "send(x.b)"),
        ("py", "def f(to, retries=None):\n  «return send(to, retries=retries)»", "return send(to, )"),
        ("py", "def f(to):\n  «send(to, force=False)»", "send(to, force=None)"),
        ("py", "def f(rows):\n  return rows[«0»]", "1"),
        ("py", "def f(s):\n  return s[«1»:]", "2"),
        ("py", "def f(s):\n  return s.«lower»()", "upper"),
        ("py", "def f(s):\n  «return s.split('=', 1)»", "return s.rsplit('=', 1)"),
        ("py", "def f(s):\n  «return s.rstrip('/')»", "return s.rstrip('XX/XX')"),
        ("py", "def f(xs):\n  «return ', '.join(xs)»", "return 'XX, XX'.join(xs)"),
        ("py", "def f(b):\n  «return b.decode('latin-1')»", "return b.decode()"),
        ("py", "def f(n):\n  if n:\n    «raise Bad(f'no {n}')»", "raise Bad(None)"),
        ("py", "def f(n):\n  «raise Bad(n)»", "raise Bad(None)"),
        ("py", "def f(p):\n  «p.add_argument('-v', help='more')»", "p.add_argument('-v', help='MORE')"),
        ("py", "def f(xs):\n  for x in xs:\n    if x:\n      «continue»\n    g(x)", "break"),
        ("py", "def f(lock=None):\n  def wrap(g):\n    «return locked(g, lock)»\n  return wrap", "return locked(g, None)"),
        ("ts", "function f(s) { if («s.startsWith('..')») return 1; }", "s.endsWith('..')"),
        ("ts", "class A { up() { return this.run(«'up'»); } }", "\"\""),
        ("py", "def f(a, **rest):\n  «return g(a, **rest)»", "return g(a, )"),
        ("py", "def f(s):\n  «return s.rstrip('\\n')»", "return s.rstrip(None)"),
        ("py", "def f(n, end, now):\n  return min(n, end «-» now)", "+"),
        ("py", "def f(self, k):\n  table = self.table\n  «table[k] = 1»\n  return k", "table[k] = 2"),
        ("py", "def f(n):\n  while n:\n    «n = step(n)»\n  return n", "n = None"),
        ("ts", "function f(s) { return «s.slice(1).trim()»; }", "s.slice(1)"),
        ("ts", "function f(s) { return s.startsWith(«'/'»); }", "\"\""),
        ("ts", "function f(xs) { return «xs.some(ok)»; }", "xs.every(ok)"),
        ("ts", "function f(a) { return «a?.b»; }", "a.b"),
        ("ts", "function f(n) { return n < 0 ? «'-'» + n : n; }", "\"\""),
        ("ts", "class A { f() { «this.count++»; } }", "this.count--"),
        ("ts", "function f() { return () => { this.done = «true»; }; }", "false"),
        ("ts", "function f(a) { while (g(«a + 1»)) {} }", "a - 1"),
        ("rs", "fn f(a: u8, b: u8) -> u8 { a «|» b }", "^"),
        ("rs", "fn f(a: u8) -> P { P { «x: a,» ..P::new() } }", ""),
    ]));
}

#[test]
#[rustfmt::skip]
fn removed_code() {
    insta::assert_snapshot!(listed_hints(&[
        ("ts", "class A { save(a) «{\n  this.items.push(a);\n}» }", "{}"),
        ("ts", "function f(a) «{ return g(a); }»", "{}"),
        ("ts", "function f(a) { for (const x of a) «{ send(x); }» }", "{}"),
        ("ts", "function f() { «cache.flush();» g(); }", ";"),
        ("rs", "fn fee(a: u8) -> u8 {\n    «let b = a;\n    b»\n}", "0"),
        ("rs", "fn put(a: u8) -> R<()> {\n    «if a > 1 { return Err(Full); }\n    Ok(())»\n}", "Ok(())"),
        ("ts", "function f(k) { if (cache.has(k)) «{ return cache.get(k); }» return g(k); }", "{}"),
        ("ts", "function f(k) { const old = cache[k]; if («old») return old; return g(k); }", "false"),
        ("ts", "function f(k) { if (k) «{ log.debug(k); this.seen = k; }» }", "{}"),
        ("rs", "fn check(n: u8) { «assert!(n > 1, \"small\");» }", "()"),
        ("rs", "impl A { fn grow(&mut self, n: usize) { «self.items.reserve(n);» } }", "()"),
        ("rs", "fn skip(s: &mut Stream) { «s.advance(1);» }", "()"),
        ("rs", "impl Display for A { fn fmt(&self, f: &mut F) -> fmt::Result { «f.pad(a)» } }", "Ok(Default::default())"),
    ]));
}

#[test]
#[rustfmt::skip]
fn arms_defaults_and_fallbacks() {
    insta::assert_snapshot!(listed_hints(&[
        ("rs", "fn f(n: u8) -> u8 { match n {\n    «1 | 2 => 3,»\n    _ => 0,\n} }", ""),
        ("rs", "fn f(n: O) -> u8 { match n { Some(x) if «x > 1» => 3, _ => 0 } }", "false"),
        ("ts", "function f(k) { switch (k) { «case 'a': g(); return 1;» } }", "case 'a':"),
        ("ts", "function f(k) { switch (k) { case «'a'»: return 1; } }", "\"\""),
        ("py", "def f(k):\n  match k:\n    «case 'a':\n      return 1\n    case _:»\n      return 2", "case _:"),
        ("py", "def f(a, depth=«2»):\n  return g(a, depth)", "3"),
        ("py", "def f(a, strict=«False»):\n  if strict:\n    raise Bad()", "True"),
        ("py", "def f(size=«8»):\n  if size is None:\n    return 0\n  return Cache(limit=size)", "9"),
        ("py", "def f(o):\n  return getattr(o, 'n', «0»)", "1"),
        ("py", "def f(k):\n  return RATES.get(k, «0»)", "1"),
        ("py", "def f(d):\n  «return d.get('size')»", "return d.get('SIZE')"),
        ("ts", "function f(name) { return «name || 'none'»; }", "name && 'none'"),
        ("ts", "function f(o) { return «o.port ?? 80»; }", "o.port && 80"),
        ("ts", "function f(name) { return name || «'none'»; }", "\"\""),
    ]));
}

#[test]
#[rustfmt::skip]
fn regular_expressions() {
    insta::assert_snapshot!(listed_hints(&[
        ("ts", "const RELATIVE = «/^([/x]y*){2,}z/»;", "/([/x]y*){2,}z/"),
        ("ts", "const R = «/a$/»;\nfunction f(s) { return R.test(s); }", "/a/"),
        ("ts", "function f(s) { return s.replace(«/\\s+/g», ' '); }", "/\\s/g"),
        ("ts", "function f(s) { return s.match(«/a(b[)]c)*d/»); }", "/a(b[)]c)d/"),
        ("ts", "function f(s) { return s.split(«/[,;]/»); }", "/[^,;]/"),
        ("ts", "function f(s) { return s.split(«/[a\\d]/»); }", "/[a\\D]/"),
        ("py", "def f(s):\n  «return re.sub('a+', '', s)»", "return re.sub('XXa+XX', '', s)"),
    ]));
}

#[test]
#[rustfmt::skip]
fn equivalent_mutants() {
    let examples = [
        ("ts", "function f(xs) { return xs.length «<=» -1; }", "<"),
        ("ts", "function f(n) { if (n === 0) return 1; return «n > 0»; }", "n >= 0"),
        ("rs", "fn f(a: u8, b: u8) -> u8 { if a «>» b { a } else { b } }", ">="),
        ("py", "def f(n):\n  if n «<» 0:\n    n = 0\n  return n", "<="),
        ("py", "def f(a):\n  «seen = False»\n  if a:\n    seen = True\n  return 1 if seen else 2", "seen = None"),
        ("py", "def f():\n  «unused = 1»\n  return 2", "unused = 2"),
        ("py", "def g(a, deep=True): pass\ndef f(a):\n  «g(a, deep=True)»", "g(a, )"),
        ("py", "def f(s):\n  «return s.encode('utf-8')»", "return s.encode('UTF-8')"),
        ("py", "def f(s):\n  «return s[0] in 'xX'»", "return s[0] in 'XXxXXX'"),
        ("py", "def f(o):\n  «if o.get('a', False):»\n    g()", "if o.get('a', None):"),
        ("py", "from typing import cast\ndef f(s):\n  «return cast(str, s)»", "return cast(None, s)"),
        ("py", "def f(xs):\n  for x in xs:\n    «break»", "return"),
        ("py", "def f(s):\n  «return s.split(',')»", "return s.rsplit(',')"),
    ];
    let found = hints(&examples);
    assert!(found.iter().all(|hint| hint.contains("equivalent")), "{found:#?}");
    insta::assert_snapshot!(listing(&examples, found));
}

#[test]
#[rustfmt::skip]
fn a_mutant_that_only_looks_equivalent_gets_a_case() {
    let found = hints(&[
        ("ts", "function f(n) { if (n === 0) return 1; n = n - 1; return «n > 0»; }", "n >= 0"),
        ("ts", "function f(n) { if (n === 0) return 1; while (g()) { h(«n > 0»); n--; } }", "n >= 0"),
        ("ts", "function f(xs) { if (xs.length === 0) return 1; xs.pop(); return «xs.length > 0»; }", "xs.length >= 0"),
        ("ts", "function f() { if (this.n === 0) return 1; this.step(); return «this.n > 0»; }", "this.n >= 0"),
        ("ts", "function f(n) { return «n > 0» && n < 1; }", "true"),
        ("py", "def f(a):\n  «seen = False»\n  return seen", "seen = None"),
        ("py", "def f(a):\n  «seen = False»\n  return seen is None", "seen = None"),
        ("py", "def f(xs):\n  for x in xs:\n    g(last)\n    «last = 1»", "last = 2"),
        ("py", "def f():\n  «n = 1»\n  return locals()", "n = 2"),
        ("py", "def f(x):\n  «k = 'a'»\n  return {k: x}", "k = 'b'"),
        ("go", "package a\nfunc f() (n int) {\n\tn = «1»\n\treturn\n}", "2"),
        ("rs", "fn f(x: u8) -> String { let w = «1»; format!(\"{:w$}\", x) }", "2"),
        ("py", "def f():\n  class A:\n    «n = 1»\n  return A", "n = 2"),
        ("py", "def f(x):\n  if x > 0:\n    return [x «<» 0 for x in ys]", "<="),
        ("rs", "fn f(x: i8) { if x > 0 { if let Some(x) = o { g(x «<» 0); } } }", "<="),
        ("py", "def f(xs):\n  if xs:\n    drain(xs)\n    if «not xs»:\n      g()", "False"),
        ("ts", "function f(x) { if (x != null) return 1; if («x === null») return 2; }", "true"),
        ("py", "def f(s):\n  «return s.split(maxsplit=1)»", "return s.rsplit(maxsplit=1)"),
        ("py", "from sql import cast\ndef f(c):\n  «return cast(c, Integer)»", "return cast(None, Integer)"),
        ("ts", "function f() { total = «0»; }", "1"),
        ("rs", "fn f(x: u64) -> bool { x > 9007199254740992 && x «>» 9007199254740993 }", ">="),
        ("py", "def f():\n  global n\n  «n = 1»", "n = 2"),
        ("py", "def f(a, b):\n  if a «>» b:\n    return a\n  else:\n    return -b", ">="),
        ("py", "def f(xs):\n  for x in xs:\n    «break»\n  return 1", "return"),
    ]);
    assert!(!found.iter().any(|hint| hint.contains("equivalent")), "{found:#?}");
}

#[test]
#[rustfmt::skip]
fn a_hint_never_asks_for_an_impossible_case() {
    let found = hints(&[
        ("py", "def f(value):\n  if math.isinf(value) and value «<» 0:\n    return '-Inf'", "<="),
        ("py", "def f(a: str, b: str):\n  return str.maketrans(',.', a «+» b)", "-"),
        ("ts", "function f(c) { if (!c || c === '/' || «c === '?'») { return 1; } }", "false"),
        ("ts", "function f(o) { return «o.a || 8080»; }", "true"),
    ]);
    assert_eq!(found, [
        "if it can happen that math.isinf(value) is true where value equals 0, test that case; otherwise accept the mutant",
        "the tests also pass with a - b in place of a + b in f",
        "call f where c equals '?', and assert that it returns 1",
        "call f and assert the exact result",
    ]);
}

#[test]
#[rustfmt::skip]
fn a_case_that_a_kill_shows_to_be_tested_is_not_asked_for() {
    let examples = [
        ("ts", "function f(xs) { if («xs.length === 0») { return ‹base›; } return join(xs); }", "false"),
        ("ts", "function f(xs) { if (xs.length === 0) «{ return base; }» return join(xs); }", "{}"),
        ("ts", "function f(n) { if (n < 0) { throw new Bad(«'negative: '» + ‹n›); } }", "\"\""),
    ];
    let found = hints(&examples);
    assert!(found.iter().all(|hint| hint.contains("is weak or the")), "{found:#?}");
    insta::assert_snapshot!(listing(&examples, found));

    // These kills do not show that the case is tested.
    let found = hints(&[
        ("ts", "function f(n) { if («n < 0») { return ‹base›; } }", "n <= 0"),
        ("ts", "function f(n) { if («n === 0») { return ‹base›; } }", "n !== 0"),
        ("ts", "function f(n) { if («a» || b) { return ‹base›; } }", "false"),
        ("ts", "function f(n) { if (‹n < 0›) { return «1»; } }", "2"),
        ("ts", "function f(n) { if (‹n < 0›) return 0; return «1»; }", "2"),
    ]);
    assert!(found.iter().all(|hint| hint.starts_with("call f where")), "{found:#?}");
}

#[test]
fn code_that_the_engine_may_not_have_compiled_is_said_to_be_so() {
    let found = hints(&[
        ("rs", "#[cfg(feature = \"x\")]\n#[inline]\nfn f(n: u8) -> bool { n «>» 1 }", ">="),
        ("rs", "#[cfg(feature = \"x\")]\nfn f(n: u8) -> bool { ‹n› «>» 1 }", ">="),
        ("rs", "#[cfg(feature = \"x\")]\nfn g() {}\nfn f(n: u8) -> bool { n «>» 1 }", ">="),
    ]);
    let case = "call f where n equals 1, and assert that the result is false";
    assert!(
        found[0].starts_with("this code is under #[cfg(feature = \"x\")]")
            && found[0].ends_with(case)
    );
    assert_eq!(found[1..], [case; 2]);

    let project = Project::folder();
    project.write("src/lib.rs", "mod a;\n#[cfg(windows)]\npub mod b;\n");
    let files = ["src/a.rs", "src/b/mod.rs"].map(|path| {
        project.write(path, "fn f(n: u8) -> bool { n == 1 }");
        let mutant =
            json!({"status": "survived", "line": 1, "original": "==", "replacement": "!="});
        json!({"path": path, "mutants": [mutant]})
    });
    let found = project
        .write_common_report("r.json", json!(files))
        .judge("r.json")
        .pluck("survivors", "hint");
    let is_under_attribute =
        |index: usize| found[index].as_str().unwrap().contains("#[cfg(windows)]");
    assert_eq!([0, 1].map(is_under_attribute), [false, true]);
}

#[test]
#[rustfmt::skip]
fn uncovered_code() {
    let examples = [
        ("ts", "const f = (n) => «n < 1»;", "n <= 1"),
        ("ts", "function f(a) { if (‹!a›) return; g(«1»); }", "2"),
        ("ts", "function f(s) { return ‹s.slice(1)› || «'/'»; }", "\"\""),
        ("ts", "function f(text = «''») { return ‹text.length > 1›; }", "'a'"),
        ("ts", "function f(a) { if (a > 1) {} else if (b) { return «1»; } }", "2"),
        ("ts", "try {\n} catch (e) {\n  g(«1»);\n}", "2"),
        ("ts", "function f(a) { if (!a) return; return a === '' ? «'x'» : a; }", "\"\""),
        ("py", "def f():\n  try:\n    g()\n  except KeyError as e:\n    return «1»", "2"),
        ("go", "package a\nfunc (s *S) Run() {\n\tif err != nil {\n\t\ts.n«++»\n\t}\n}", "--"),
    ];
    insta::assert_snapshot!(listing(&examples, hints_with("NoCoverage", "replacement", &examples)));
}

#[test]
#[rustfmt::skip]
fn a_description_is_read_together_with_its_line() {
    let boundary = "changed conditional boundary";
    let examples = [
        ("java", "class A { int f() {\n«List<T> a = n > 2 ? b : c;»\nreturn a; } }", boundary),
        ("java", "class A { void f() {\n«if (a < b && b < c) {»\ng(); } } }", boundary),
        ("java", "class A { void f() {\n«if (xs.isEmpty()) {»\nthrow new Empty(); } } }", "negated conditional"),
        ("java", "class A { void f() {\n«this.xs.clear();»\n} }", "removed call to java/util/List::clear"),
        ("java", "class A { int f() {\n«return a + b;»\n} }", "Replaced integer addition with subtraction"),
        ("java", "class A { int c() {\n«return n;»\n} }", "replaced int return with 0 for a/A::c"),
        ("java", "class A { void f() {\n«g();»\n} }", "something new"),
    ];
    insta::assert_snapshot!(listing(&examples, hints_with("Survived", "description", &examples)));
}

#[test]
fn source_that_has_changed_or_cannot_be_parsed_is_not_read() {
    let entry = |extension, marked, new| {
        (extension, report_file(marked, json!({"status": "Survived", "replacement": new})))
    };
    let entries = vec![
        entry("ts", "if (x && a «<» b) {}", "<="),
        entry("ts", "if (x && «a < b») {}", "a <= b"),
    ];
    let from_own_text = "test the case where a equals b, and assert the exact result";
    assert_eq!(
        judge(entries, |_| "if (other && c > d) {}".into()),
        ["the tests also pass with <= in place of <", from_own_text]
    );
    let found = hints(&[
        ("vue", "<script>if (x && «a < b») {}</script>", "a <= b"),
        ("ts", "if (x && «a < b») {", "a <= b"),
    ]);
    assert_eq!(found, [from_own_text; 2]);
}

#[test]
fn huge_code_gets_a_short_hint() {
    let block = format!("function f() «{{\n{}}}»", "  g(1);\n".repeat(20_000));
    let minified = format!("{}if(«a<b»)g();", "f(1);".repeat(200_000));
    let (long, relaxed) = (format!("«{} < 1»", "é".repeat(99)), format!("{} <= 1", "é".repeat(99)));
    let chain = format!("if («a < 1»{}) g();", "\n&& b".repeat(1500));
    let found = hints(&[
        ("js", &block, "{}"),
        ("js", &minified, "a<=b"),
        ("js", &long, &relaxed),
        ("js", &chain, "a <= 1"),
        ("js", "f(«»)", ""),
    ]);
    assert_eq!(found[0], "call f and assert that it calls g");
    assert!(found.iter().all(|hint| (20..=300).contains(&hint.chars().count())), "{found:#?}");
}

/// Mutates many spans of some code, each in several ways, whether or not the result is valid.
#[test]
fn any_mutant_gets_a_hint_of_one_line() {
    let sources = [
        (
            "ts",
            "const f = (é, [y = 1]) => { let s = /[r/]+$/.test(`a${é}`) ?? -1; // c\nif (!(é<s) || y) s += max(2, 'x',)++; else { return s?.[0].trim(); } };",
        ),
        (
            "py",
            "def f(é, y=1):\n  s = g(é[1:], k='a' 'b') if not 0<y<2 else -1 # c\n  for x in s: s += re.sub('(', f'{x}', s); break",
        ),
        (
            "rs",
            "fn f(é: u8) -> R { let s = match é { 1 if é<2 => -1, _ => m!(a, b)? }; // c\nif let Some(x) = s && !x { return Err(P { x, ..y }); } s[0] }",
        ),
        ("go", "if (!(a<b) || 'é\\\n} else f(|x| -1, [y ? \"s\" : /r/ // not c\n=> max(2,)++ = {"),
    ];
    for (extension, source) in sources {
        let mut places = Vec::new();
        for (line, text) in (1..).zip(source.lines()) {
            places.extend(
                (1..=text.chars().count() + 1)
                    .map(|column| json!({"line": line, "column": column})),
            );
        }
        let mut mutants = Vec::new();
        for (index, start) in places.iter().enumerate() {
            for end in [1, 2, 3, 5, 8, 21].iter().filter_map(|length| places.get(index + length)) {
                let location = json!({"start": start, "end": end});
                for new in ["", "true", "<=", "{}", "3", "None", "é("] {
                    mutants.push(
                        json!({"status": "Survived", "replacement": new, "location": location}),
                    );
                }
            }
        }
        let found =
            judge(vec![(extension, json!({"source": source, "mutants": mutants}))], str::to_owned);
        assert!(found.len() > 2000);
        assert!(
            found.iter().all(|hint| hint.starts_with(char::is_lowercase) && !hint.contains('\n'))
        );
    }
}
