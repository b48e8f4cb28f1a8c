//! The hint of each survivor, which says what the tests do not check.

use crate::support::*;

/// Source with the mutated text between `«` and `»`, its replacement, and the expected hint.
type Row<'a> = (&'a str, &'a str, &'a str);

fn is_generic(hint: &str) -> bool {
    hint.ends_with("that this change would alter") || hint.ends_with("add one that does")
}

/// Returns one file of a Stryker report, with a mutant at the marked place.
fn report_file(marked: &str, mut mutant: Value) -> Value {
    let place = |mark| {
        let lead = marked[..marked.find(mark).unwrap()].replace('«', "");
        json!({"line": lead.split('\n').count(), "column": lead.rsplit('\n').next().unwrap().encode_utf16().count() + 1})
    };
    mutant["location"] = json!({"start": place('«'), "end": place('»')});
    json!({"source": marked.replace(['«', '»'], ""), "mutants": [mutant]})
}

/// Returns the hint of each survivor. `on_disk` turns the reported source into the file's content.
fn hints(extension: &str, entries: Vec<Value>, on_disk: impl Fn(&str) -> String) -> Vec<String> {
    let (project, mut files) = (Project::folder(), json!({}));
    for (number, entry) in entries.into_iter().enumerate() {
        let path = format!("src/{number:04}.{extension}");
        project.write(&path, on_disk(entry["source"].as_str().unwrap()));
        files[path] = entry;
    }
    project
        .write(REPORT, json!({"schemaVersion": "2", "thresholds": {}, "files": files}).to_string());
    serde_json::from_value(project.judge("--scope all").pluck("survivors", "hint")).unwrap()
}

/// Checks mutants with this status. The second field of each row goes under `key` in the report.
#[track_caller]
fn assert_hints_with(extension: &str, status: &str, key: &str, rows: &[Row]) {
    let entries = rows
        .iter()
        .map(|(marked, change, _)| report_file(marked, json!({"status": status, key: change})));
    let found = hints(extension, entries.collect(), str::to_owned);
    assert_eq!(found.len(), rows.len());
    let mut wrong = Vec::new();
    for ((source, _, expected), hint) in rows.iter().zip(&found) {
        if hint != expected {
            wrong.push(format!("{source:.80}\n  expected: {expected}\n     found: {hint}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_hints(extension: &str, rows: &[Row]) {
    assert_hints_with(extension, "Survived", "replacement", rows);
}

#[test]
fn nine_in_ten_of_the_shops_survivors_get_a_specific_hint() {
    let result = Project::shop().judge("");
    let survivors = result.survivors();
    let hints: Vec<_> =
        survivors.iter().map(|survivor| survivor["hint"].as_str().unwrap()).collect();
    assert_eq!(hints.len(), 74);
    assert!(hints.iter().filter(|hint| !is_generic(hint)).count() * 10 >= hints.len() * 9);
    assert!(hints.iter().all(|hint| hint.len() <= 110 && hint.is_ascii()));

    let first_line =
        |text: &Value| text.as_str().unwrap().lines().next().unwrap_or_default().to_owned();
    let mut listing = String::new();
    for (survivor, hint) in survivors.iter().zip(&hints) {
        let [file, old, new] =
            ["file", "original", "replacement"].map(|key| first_line(&survivor[key]));
        listing += &format!("{file}:{}  [{old}] [{new}]\n    {hint}\n", survivor["line"]);
    }
    insta::assert_snapshot!("shop", listing);
}

#[test]
fn the_extent_of_the_mutated_text_makes_no_difference() {
    let hint = "test the case where line.quantity equals 0";
    assert_hints(
        "ts",
        &[
            ("if (line.quantity «<=» 0) {", "<", hint),
            ("if («line.quantity <= 0») {", "line.quantity < 0", hint),
            ("  «if (line.quantity <= 0) {»", "if (line.quantity < 0) {", hint),
            ("if (\n  line.quantity\n    «<=» 0\n) {", "<", hint),
        ],
    );
}

#[test]
#[rustfmt::skip]
fn a_condition_gets_the_case_in_which_the_versions_disagree() {
    assert_hints("ts", &[
        ("f(«a + b * 2 > c[i]», d)", "a + b * 2 >= c[i]", "test the case where a + b * 2 equals c[i]"),
        ("if (0 «<» n) {", "==", "test the case where n is at least 0"),
        ("if (n > «5») {", "6", "test the case where n equals 6"),
        ("if (i !== «-1») {", "+1", "test the case where i equals -1"),
        ("if («5» <= n) {", "6", "test the case where n equals 5"),
        ("if (kind !== «'a < b'») {", "\"\"", "test the case where kind equals 'a < b'"),
        ("if («a < b») {", "true", "test the case where a is at least b"),
        ("if («a || b || c || d») {", "true", "test the case where (a || b || c || d) is false"),
        ("if («!user») {", "false", "test the case where user is falsy"),
        ("if («!done») {", "done", "assert the outcome where done is falsy"),
        ("if («a === true») {", "true", "test the case where a is not true"),
        ("if («a === b») {", "a !== b", "assert the outcome where a equals b"),
        ("if (x || «a < b» && y) {", "a <= b", "test the case where a equals b and y is truthy and x is falsy"),
        ("if (!(«a < b» || c) && d) {", "a <= b", "test the case where a equals b and c is falsy and d is truthy"),
        ("if (n < 0 || «n > 100») {", "n >= 100", "test the case where n equals 100"),
        ("if («a && b && c») {", "(a || b) && c", "test the case where only one of a and b holds and c is truthy"),
        ("const n = «name || 'none'»;", "name && 'none'", "test the case where name is truthy"),
        ("if (a) b = «größe /* > */ < 1»; // <", "größe <= 1", "test the case where größe equals 1"),
        ("if (/[(<]/.test(s) && «n < 1») {", "n <= 1", "test the case where n equals 1 and /[(<]/.test(s) is truthy"),
        ("log(`${«n > 1» ? 's' : ''}`);", "n >= 1", "test the case where n equals 1"),
        ("if (size<Item>(x) «<» 3) {", "<=", "test the case where size<Item>(x) equals 3"),
    ]);
    assert_hints("py", &[
        ("if not a «<» b // 2:  # or c", "<=", "test the case where a equals b // 2"),
        ("«if x is None:»", "if x is not None:", "assert the outcome where x equals None"),
        ("«if k in seen:»", "if k not in seen:", "assert the outcome where (k in seen) is true"),
        ("y = a if n «>» 0 else b", ">=", "test the case where n equals 0"),
    ]);
    assert_hints("rs", &[
        ("xs.iter().any(|x| *x «>» 255)", ">=", "test the case where *x equals 255"),
        ("if s.parse::<u8>()? as u32 «<» max {", "<=", "test the case where s.parse::<u8>()? as u32 equals max"),
        ("fn f<'a>(c: &'a char) -> bool { *c «>» '<' }", ">=", "test the case where *c equals '<'"),
        ("if «!»xs.is_empty() {", "", "assert the outcome where xs.is_empty() is false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_changed_value_gets_the_assertion_that_would_reveal_it() {
    assert_hints("py", &[
        ("t = a «-» b * c + d", "+", "assert the outcome where b * c is not 0"),
        ("t = a * b «//» 7", "/", "assert the outcome where a * b is not a multiple of 7"),
        ("t = min(«9», n)", "10", "test the case where n is greater than 9"),
        ("«t = f(x.a, x.b)»", "t = f(x.b)", "assert a result that depends on the value of x.a"),
        ("«t: int = f(x)»", "t: int = None", "assert a result that depends on t being f(x)"),
        ("send(to, retries=«3»)", "4", "assert a result that depends on retries being 3"),
        ("def f(a, depth=«2»):", "3", "test the case where depth is left to its default"),
        ("n += «1»", "2", "assert a result that depends on n after n += 1"),
        ("t = rows[«0»]", "1", "assert a result that depends on the value of rows[0]"),
        ("t = s.«lower»()", "upper", "test with a value for which lower and upper give different results"),
        ("for x in xs:\n    «continue»", "break", "test a loop that still has items that matter after this continue"),
        ("except «KeyError»:", "OSError", "test the case where the try block throws"),
    ]);
    assert_hints("ts", &[
        ("throw new Error(«'no '» + id);", "\"\"", "assert that the Error carries 'no '"),
        ("s = n < 0 ? «'-'» : '';", "\"\"", "assert a result that depends on the text '-', where n is less than 0"),
        ("const o = «{ a: 1 }»;", "{}", "assert a result that depends on the contents of o"),
        ("const o = «[]»;", "[1]", "assert a result that depends on o being []"),
        ("«count++»;", "count--", "assert a result that depends on count after count++"),
        ("xs.map(«(x) => x.id»)", "() => undefined", "assert a result that depends on the value of x.id"),
        ("function f() {\n  return «true»;\n}", "false", "assert the exact value that f returns"),
        ("function f() {\n  g(() => {\n    return «1»;", "2", "assert the exact value that this function returns"),
    ]);
}

#[test]
#[rustfmt::skip]
fn removed_code_gets_an_assertion_on_its_effect() {
    assert_hints("ts", &[
        ("save(a) «{\n  g(a);\n}»", "{}", "assert what save returns or changes; the tests pass without its body"),
        ("if (a > 1) {\n  f();\n} else «{\n  g();\n}»", "{}", "assert what this block does where a is at most 1"),
        ("«cache.clear();»", ";", "assert the effect of cache.clear()"),
        ("return «s.slice(1).trim()»;", "s.slice(1)", "test with a value that trim() changes"),
        ("«case 'a': f();»", "case 'a':", "assert the outcome for a value that matches 'a'"),
    ]);
    assert_hints("rs", &[
        ("fn fee(\n    a: u8,\n) -> u8 {\n    «let b = a;\n    b»\n}", "0", "assert that fee returns something other than 0"),
        ("fn put() -> R {\n    «g()»\n}", "Ok(())", "assert what put returns or changes; the tests pass without its body"),
        ("match n {\n    «1 | 2 => 3,»\n}", "", "assert the outcome for a value that matches 1 | 2"),
    ]);
}

#[test]
#[rustfmt::skip]
fn uncovered_code_gets_the_call_that_would_reach_it() {
    assert_hints_with("ts", "NoCoverage", "replacement", &[
        ("const f = (n) => «n < 1»;", "n <= 1", "no test reaches this code; call f where n equals 1"),
        ("function f(a) {\n  if (!a) return;\n  g(«1»);", "2", "no test reaches this code; call f where a is truthy"),
        ("try {\n} catch (e) {\n  g(«1»);", "2", "no test reaches this code; add one where the try block throws"),
        ("function f() {\n}\nif (a) {\n}\ng(«1»);", "2", "no test reaches this code; add one that does"),
        ("it('x', () => {\n  g(«1»);", "2", "no test reaches this code; add one that does"),
    ]);
    assert_hints_with("go", "NoCoverage", "replacement", &[
        ("func (s *S) Run() {\n\tif err != nil {\n\t\tn«++»", "--", "no test reaches this code; call Run where err is not nil"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_description_is_read_together_with_its_line() {
    let boundary = "changed conditional boundary";
    assert_hints_with("java", "Survived", "description", &[
        ("«List<T> a = n > 2 ? b : c;»", boundary, "test the case where n equals 2"),
        ("«if (a < b && b < c) {»", boundary, "test the case where the two sides of the comparison are equal"),
        ("«if (xs.isEmpty()) {»", "negated conditional", "assert the outcome where xs.isEmpty() is true"),
        ("«this.xs.clear();»", "removed call to java/util/List::clear", "assert the effect of this.xs.clear()"),
        ("«int t = a + b;»", "Replaced integer addition with subtraction", "assert the outcome where b is not 0"),
        ("public int c() {\n  «return n;»", "replaced int return with 0 for a/B::c", "assert that c returns something other than 0"),
        ("«f();»", "something new", "assert a result that this change would alter"),
    ]);
}

#[test]
fn source_that_has_changed_is_not_read() {
    let entries =
        [("if (x && a «<» b) {", "<="), ("if (x && «a < b») {", "a <= b")].map(|(marked, new)| {
            report_file(marked, json!({"status": "Survived", "replacement": new}))
        });
    assert_eq!(
        hints("ts", entries.into(), |_| "if (other && c > d) {".into()),
        [
            "test the case where the two sides of the comparison are equal",
            "test the case where a equals b"
        ]
    );
}

#[test]
fn huge_code_gets_a_short_hint() {
    let block = format!("function f() «{{\n{}}}»", "  g(1);\n".repeat(20_000));
    let minified = format!("{}if(«a<b»)g();", "f(1);".repeat(200_000));
    let (long, cut) = (
        format!("«{} < 1»", "é".repeat(99)),
        format!("test the case where {}… equals 1", "é".repeat(48)),
    );
    let relaxed = format!("{} <= 1", "é".repeat(99));
    assert_hints(
        "js",
        &[
            (&block, "{}", "assert what f returns or changes; the tests pass without its body"),
            (&minified, "a<=b", "test the case where a equals b"),
            (&long, &relaxed, &cut),
            ("f(«»)", "", "assert a result that this change would alter"),
        ],
    );
}

/// Mutates many spans of some broken code, each in several ways.
#[test]
fn any_mutant_gets_a_hint_of_one_line() {
    let source = "if (!(a<b) || 'é\\\n} else f(|x| -1, [y ? \"s\" : /r/ // not c\n=> max(2,)++ = {";
    let mut places = Vec::new();
    for line in 1..=3 {
        for column in (1..=44).step_by(2) {
            places.push(json!({"line": line, "column": column}));
        }
    }
    let mut mutants = Vec::new();
    for (index, start) in places.iter().enumerate() {
        for end in places[index..].iter().take(6) {
            let location = json!({"start": start, "end": end});
            for new in ["", "true", "<=", "{}", "3"] {
                mutants
                    .push(json!({"status": "Survived", "replacement": new, "location": location}));
            }
        }
    }
    for extension in ["ts", "py", "rs", "go"] {
        let found =
            hints(extension, vec![json!({"source": source, "mutants": mutants})], str::to_owned);
        assert!(found.len() > 500);
        assert!(
            found.iter().all(|hint| hint.starts_with(char::is_lowercase) && !hint.contains('\n'))
        );
    }
}

#[test]
#[rustfmt::skip]
fn a_hint_never_asks_for_an_impossible_case() {
    // These defaults cannot be falsy.
    assert_hints("ts", &[
        ("const a = «o.a || 8080»;", "true", "assert a result that depends on a being o.a || 8080"),
        ("const a = «o.a || 'none'»;", "true", "assert a result that depends on a being o.a || 'none'"),
        ("const a = «o.a || []»;", "true", "assert a result that depends on a being o.a || []"),
    ]);
    assert_hints_with("ts", "NoCoverage", "replacement", &[
        ("function f(n) {\n  if (n > 1) { go(); } else { return n; }\n  return «n > 5»;\n}", "false", "no test reaches this code; call f where n is greater than 5"),
    ]);
    assert_hints("rs", &[("if let Some(x) = o && x «>» 1 {", ">=", "test the case where x equals 1")]);
}
