//! Examples of what each rule leaves out, and of code that only looks like noise. `tests/cli` checks
//! what becomes of the noise.

use super::NoiseRules;
use crate::config::Config;
use crate::model::{Mutant, Position, ScopeMode, Status, Strings};

const ALL_RULES: &str =
    "rules = ['logging', 'metrics', 'waiting', 'capacity', 'messages', 'formatting']";

/// The name of the rule for a mutant whose original is between `«` and `»`, or an empty string.
fn noise(settings: &str, extension: &str, marked: &str, replacement: Option<&str>) -> &'static str {
    let (before, rest) = marked.split_once('«').unwrap();
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let mut strings = Strings::default();
    let mutant = Mutant {
        start: Position::at(before.split('\n').count() as u32, column as u32),
        original: replacement.map(|_| strings.intern(rest.split_once('»').unwrap().0)),
        replacement: replacement.map(|text| strings.intern(text)),
        ..Mutant::on_line(1, Status::Survived)
    };
    let config = Config::parse(&format!("[noise]\n{settings}")).unwrap();
    let (path, text) = (format!("a.{extension}"), marked.replace(['«', '»'], ""));
    assert!(crate::source::parsed::ParsedSource::new(&path, &text).is_some(), "{text}");
    let rules = NoiseRules::new(&config.noise, Some(ScopeMode::Change));
    rules.of_mutants(Some((&path, &text)), &[mutant], &strings)[0].map_or("", |noise| noise.name())
}

/// Each example has an extension, the marked source and the replacement.
#[track_caller]
fn assert_noise(settings: &str, expected: &str, examples: &[(&str, &str, &str)]) {
    let is_wrong = |(extension, marked, new): &&(&str, &str, &str)| {
        noise(settings, extension, marked, Some(new)) != expected
    };
    let wrong = Vec::from_iter(examples.iter().filter(is_wrong));
    assert!(wrong.is_empty(), "these are not {expected:?}: {wrong:#?}");
}

#[test]
#[rustfmt::skip]
fn log_calls_and_the_branches_that_only_log_are_logging() {
    assert_noise("", "logging", &[
        ("ts", "logger.debug(«'a'», n);", "''"),
        ("ts", "«console.log(n);»", ";"),
        ("ts", "this.log.warn({ size: «xs.length + 1» });", "xs.length - 1"),
        ("ts", "if («n > 1») { console.warn(`big ${n}`); } else { log('small'); }", "true"),
        ("ts", "if (a) { work(); } else if («b») { debug('b'); }", "false"),
        ("ts", "if («logger.isDebugEnabled()») { logger.debug('a'); }", "true"),
        ("ts", "if (a) «{ logError(a); }»", "{}"),
        ("ts", "«verbose && console.log(n)»;", "verbose || console.log(n)"),
        ("ts", "try { f(); } catch (e) «{ logger.error(e); }»", "{}"),
        ("ts", "p.catch(«(e) => logger.error(e)»);", "() => undefined"),
        ("ts", "log.child({ id: «'a'» }).info('b');", "''"),
        ("ts", "logger.info(«'took'», queue.pop());", "''"),
        ("py", "def f(a):\n    «logger.debug('a %s', len(a))»\n    return a", "logger.debug(len(a))"),
        ("py", "def f(a):\n    «if a > 1:»\n        _LOGGER.info('a')\n    g()", "if a >= 1:"),
        ("py", "def f(a):\n    if a:\n        g()\n    «elif b:»\n        logging.warning('b')", "elif not b:"),
        ("py", "«log = logging.getLogger('a')»", "log = logging.getLogger(None)"),
        ("py", "for x in xs[«1»:]:\n    self.logger.info(x)", "2"),
        ("rs", "fn f(n: u8) { if n «>» 1 { log::warn!(\"{}\", n.to_string()); } g() }", "=="),
        ("rs", "fn f(n: u8) { if n «>» 1 { tracing::debug!(n = ?n, \"big\") } g() }", "=="),
        ("rs", "fn f(n: u8) { match n { 1 => if n «>» 1 { warn!(\"a\") }, _ => g() } }", "<"),
        ("rs", "fn f(xs: X) { for n in xs { g(); if n «>» 1 { warn!(\"a\") } } }", "<"),
        ("ts", "if («o.verbose && xs.length > 1») console.log(o.name, xs.join(', '));", "true"),
        ("rs", "fn report(n: u8) { «info!(\"{n}\");» }", "()"),
        ("go", "package a\nfunc f(n int) {\n\tif n «>» 1 {\n\t\tlog.Printf(\"%d\", n)\n\t}\n\tg()\n}", ">="),
        ("java", "class A { void f(int n) { LOG.info(\"n\" + (n «+» 1)); g(); } }", "-"),
        ("cs", "class A { void F(int n) { if («n > 1») { _logger.LogWarning(\"n\"); } G(); } }", "n >= 1"),
        ("kt", "fun f(n: Int) {\n  if (n «>» 1) { logger.info(\"n\") }\n  g()\n}", ">="),
        ("php", "<?php function f($n) { if («$n > 1») { $this->logger->info('n'); } g(); }", "$n >= 1"),
        ("scala", "object A { def f(n: Int) = { logger.info(«\"n\"»); n } }", "\"\""),
    ]);
}

#[test]
#[rustfmt::skip]
fn calls_that_only_look_like_logging_are_not_noise() {
    assert_noise(ALL_RULES, "", &[
        ("ts", "login(«'a'»);", "''"),
        ("ts", "logOut(«'a'»);", "''"),
        ("ts", "user.logIn(«'a'»);", "''"),
        ("ts", "y = Math.log(«x + 1»);", "x - 1"),
        ("ts", "Math.log(«x + 1»);", "x - 1"),
        ("ts", "const f = (x) => log(«x + 1»);", "x - 1"),
        ("ts", "audit(«'paid'»);", "''"),
        ("ts", "auditLog.info(«'paid'»);", "''"),
        ("ts", "try { f(); } catch (e) «{ console.error(e); }»", "{}"),
        ("ts", "console.log(«'usage: a'»); process.exit(2);", "''"),
        ("ts", "p.catch(«(e) => console.error(e)»);", "() => undefined"),
        ("ts", "const authors = commitLog.groupBy(«'author'»);", "''"),
        ("py", "def f(log):\n    «return log.count('ERROR')»", "return log.count('error')"),
        ("py", "«self.log.error_rate(60)»", "self.log.error_rate(61)"),
        ("py", "«console.print(x * 2)»", "console.print(x / 2)"),
        ("rs", "fn f(log: L) -> E { «log.error(1)» }", "E::default()"),
        ("rs", "fn f(n: u8) -> E { match n { 1 => error!(A), «_ => error!(B),» } }", ""),
        ("rs", "fn f(n: u8) -> E { if n «>» 1 { error!(A) } else { error!(B) } }", "<"),
        ("ts", "log.push(«'a'»);", "''"),
        ("ts", "catalog.info(«'a'»);", "''"),
        ("scala", "object A { def f(x: Double) = { log(x «+» 1) } }", "-"),
        ("py", "«y = log(x + 1)»", "y = log(x - 1)"),
        ("py", "«print('a')»", "print(None)"),
        ("py", "«warnings.warn('a')»", "warnings.warn(None)"),
        ("rs", "fn f(x: f64) -> f64 { log(x «+» 1.0) }", "-"),
        ("rs", "macro_rules! error { () => { return } }\nfn f(n: u8) { if n «>» 1 { error!(); } g() }", "<"),
        ("go", "package a\nfunc f(n int) {\n\tif n «>» 1 {\n\t\tlog.Fatal(n)\n\t}\n}", ">="),
    ]);
}

#[test]
#[rustfmt::skip]
fn logging_that_also_does_something_else_is_not_noise() {
    assert_noise(ALL_RULES, "", &[
        ("ts", "console.log(«count++»);", "count--"),
        ("ts", "console.log(charge(«n + 1»));", "n - 1"),
        ("ts", "console.log(«`a ${queue.pop()}`»);", "``"),
        ("ts", "«console.log(await next());»", ";"),
        ("ts", "if («n > 1») { console.log(save(n)); }", "false"),
        ("ts", "if («!save(n)») { console.warn('a'); }", "false"),
        ("ts", "if («n > 1») { console.warn('a'); return; }", "false"),
        ("ts", "if («n > 1») { console.warn('a'); } else { work(); }", "false"),
        ("ts", "if («n > 1») {}", "false"),
        ("ts", "if («this.logger») { this.logger.info('a'); }", "true"),
        ("ts", "«this.logger?.info»('a');", "this.logger.info"),
        ("ts", "if («user») console.log(user.name);", "true"),
        ("ts", "console.log(«jobs.map(send)»);", "jobs"),
        ("ts", "if («!room.join(x)») console.warn('a');", "false"),
        ("ts", "«console.log(x);» save(x);", "return;"),
        ("py", "«if x > 0:»\n    log.info('%s', 10 / x)", "if x >= 0:"),
        ("py", "«if not self.collect_payment(x):»\n    log.warning('a')", "if False:"),
        ("py", "«log.info('a', self.log_transaction(x))»", "log.info('a', None)"),
        ("py", "«log.info('a', queue.get(timeout=1))»", "log.info('a', None)"),
        ("cs", "class A { void F() { if («!GetValue(x, out y)») { _logger.LogWarning(\"n\"); } G(y); } }", "false"),
        ("rs", "fn f(o: O) { if «o.is_some()» { info!(\"{}\", o.unwrap()); } }", "true"),
        ("rs", "fn f(n: u8) { if n «>» 1 { info!(\"{}\", r.read::<u8>()); } }", "<"),
        ("rs", "fn f(n: u8) { if n «>» 1 { info!(\"{}\", { x = 2; x }); } }", "<"),
        ("ts", "while («!done») { console.log('a'); }", "false"),
        ("ts", "logger.time('a', () => { total = «a + b»; });", "a - b"),
        ("ts", "function f(a) «{ console.log(a); return a; }»", "{}"),
        ("py", "«if a:»\n    log.info('a')\nelif b:\n    log.info('b')\nelse:\n    g()", "if not a:"),
        ("py", "«log.info('a', queue.get())»", "log.info('a', None)"),
        ("py", "«log.info('a', get_or_create(a))»", "log.info('a', None)"),
        ("rs", "fn f(n: u8) { if n «>» 1 { info!(\"{}\", xs.remove(0)); } }", "<"),
        ("rs", "fn f(n: u8) -> R { if n «>» 1 { info!(\"{}\", x.len()?); } g() }", "<"),
        ("go", "package a\nfunc f() {\n\tif e := g(«1»); e != nil {\n\t\tlog.Print(e)\n\t}\n}", "2"),
    ]);
}

#[test]
#[rustfmt::skip]
fn only_the_memory_that_a_growing_collection_reserves_is_capacity() {
    assert_noise("", "capacity", &[
        ("rs", "fn f(n: usize) { let v = Vec::with_capacity(n «+» 1); }", "*"),
        ("rs", "fn f(n: usize) { let v = std::collections::HashMap::<u8, u8>::with_capacity(n «*» 2); }", "+"),
        ("rs", "fn f(s: &str) { out.reserve(s.len() «+» 1); out.push_str(s); }", "-"),
        ("rs", "fn f() { «v.shrink_to_fit();» }", "()"),
        ("go", "package a\nvar a = make([]int, 0, n«+»1)", "-"),
        ("java", "class A { List<A> a = new ArrayList<>(n «*» 2); }", "/"),
    ]);
    assert_noise("", "", &[
        ("rs", "fn f(n: usize) { let c = LruCache::with_capacity(n «+» 1); }", "*"),
        ("rs", "fn f() { if n «>=» used { v.reserve_exact(n - used); } }", "<"),
        ("rs", "fn f(n: usize) -> bool { let v = Vec::with_capacity(n «+» 1); v.capacity() > 8 }", "*"),
        ("rs", "fn f(n: usize) { seats.reserve(n «+» 1); }", "-"),
        ("ts", "stock.reserve(«n + 1»);", "n - 1"),
        ("go", "package a\nvar a = make([]int, n«+»1)", "-"),
        ("go", "package a\nvar a = make(chan int, n«+»1)", "-"),
        ("java", "class A { StringBuilder a = new StringBuilder(«b»); }", "null"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_other_rules_apply_only_if_they_are_configured() {
    let examples: [(&str, &[_]); 4] = [
        ("metrics", &[
            ("ts", "if («n > 1») { this.metrics.increment('big'); }", "true"),
            ("py", "«request_counter.labels('a').inc()»", "request_counter.labels(None).inc()"),
            ("rs", "fn f() { counter!(\"a\").increment(n «+» 1); g() }", "-"),
        ]),
        ("waiting", &[
            ("py", "«time.sleep(2 ** n)»", "time.sleep(3 ** n)"),
            ("py", "«a = get(url, timeout=5)»", "a = get(url, timeout=6)"),
            ("py", "«a = get(url, timeout=5)»", "a = get(url, )"),
            ("ts", "setTimeout(f, «n * 1000»);", "n / 1000"),
            ("ts", "const backoffMs = «base * 2»;", "base / 2"),
            ("rs", "fn f() { thread::sleep(Duration::from_secs(n «*» 2)); g() }", "+"),
        ]),
        ("messages", &[
            ("ts", "throw new RangeError(«'too big: '» + n);", "''"),
            ("py", "«raise Bad('no {}'.format(n))»", "raise Bad('no {}'.format(None))"),
            ("py", "def f():\n    «msg = 'no'»\n    raise ValueError(msg)", "msg = None"),
            ("py", "«assert a, 'no'»", "assert a, 'NO'"),
            ("go", "package a\nvar e = errors.New(«\"no\"»)", "\"\""),
        ]),
        ("formatting", &[
            ("py", "class A:\n    def __repr__(self):\n        «return 'A'»", "return 'a'"),
            ("ts", "class A { toString() «{ return 'A'; }» }", "{}"),
            ("rs", "impl fmt::Debug for A { fn fmt(&self, f: &mut F) -> R { «f.pad(\"A\")» } }", "Ok(())"),
        ]),
    ];
    for (rule, examples) in examples {
        assert_noise(&format!("rules = ['{rule}']"), rule, examples);
        assert_noise("", "", examples);
    }
    assert_noise(ALL_RULES, "", &[
        ("ts", "setTimeout(() => { n = «a + b»; }, 5);", "a - b"),
        ("ts", "if («n > 1») { throw new Error('big'); }", "false"),
        ("ts", "throw new HttpError('no', «'E_AUTH'»);", "''"),
        ("py", "«raise ValueError(n + 1)»", "raise ValueError(n - 1)"),
        ("rs", "impl Display for A { fn fmt(&self, f: &mut F) -> R { «f.pad(\"A\")» } }", "Ok(())"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_configured_call_is_matched_by_its_last_names() {
    let settings = "calls = ['audit', 'telemetry.*', 'Span::enter']";
    assert_noise(settings, "calls", &[
        ("ts", "if («n > 1») { this.audit('a'); }", "true"),
        ("ts", "const id = app.telemetry.send(«'a'»);", "''"),
        ("rs", "fn f() { Span::enter(n «+» 1); g() }", "-"),
    ]);
    assert_noise(settings, "", &[
        ("ts", "auditor(«'a'»);", "''"),
        ("ts", "audit.run(«'a'»);", "''"),
        ("ts", "if («audit('a')») { f(); }", "true"),
        ("ts", "audit(«n++»);", "n--"),
    ]);
}

#[test]
fn a_mutant_that_is_only_described_is_noise_if_its_whole_line_is() {
    let noise_of_line =
        |line| noise("", "java", &format!("class A {{ void f() {{\n«{line}\ng(); }} }}"), None);
    assert_eq!(noise_of_line("LOG.info(\"n\" + n);"), "logging");
    assert_eq!(noise_of_line("if (n > 1) {\nLOG.info(\"n\"); }"), "logging");
    assert_eq!(noise_of_line("LOG.info(\"n\"); n++;"), "");
    assert_eq!(noise_of_line("LOG.info(\"n\" + n++);"), "");
}
