//! Recognises the calls that log, measure, wait or reserve memory, by their names.

use super::NoiseRules;
use crate::model::{Noise, NoiseRule};
use crate::source::parsed::{Call, Code, Function, Kind, is_one_of, words_of};

/// `fatal` and `panic` are missing, because in Go they also end the program.
const LOG_LEVELS: &str = "trace debug verbose info information notice warn warning error exception
    critical severe fine finer finest";
const PRINTING_METHODS: &str = "log Log Print Printf Println success";
const CONSOLE_METHODS: &str = "dir table group groupCollapsed groupEnd time timeEnd timeLog count";
/// The last word of the name of a logger, or of a function that returns one.
const LOGGERS: &str = "log logger logging console consola tracing slog klog glog logrus timber";
const LOG_MACROS: &str = "trace debug info warn error log event dbg";
/// These return something that is kept, but that only ever affects the log.
const LOG_FACTORIES: &str =
    "getLogger get_logger createDebug debuglog debug_span trace_span info_span";

const PROGRAM_MEMBERS: &str = "process.argv process.exit process.exitCode process.stdout";

const METRICS: &str = "metrics metric statsd counter gauge histogram meter telemetry prometheus";
const METRIC_METHODS: &str = "inc incr increment dec decr decrement observe record timing gauge
    histogram counter distribution mark";

const SLEEPS: &str = "sleep usleep nanosleep delay";
/// These take a callback, and then the time to wait.
const TIMERS: &str = "setTimeout setInterval";
const WAITING_WORDS: &str = "timeout backoff";

/// In other types, such as a cache or a channel, a capacity is a limit.
const GROWING_TYPES: &str = "Vec String VecDeque BinaryHeap HashMap HashSet IndexMap IndexSet
    FxHashMap FxHashSet SmallVec BytesMut OsString PathBuf ArrayList ArrayDeque LinkedHashMap
    LinkedHashSet ConcurrentHashMap StringBuilder StringBuffer List Dictionary";
const CAPACITY_METHODS: &str = "reserve_exact shrink_to shrink_to_fit ensureCapacity
    EnsureCapacity trimToSize TrimExcess";
const FILLING_METHODS: &str = "push push_str push_back extend extend_from_slice insert WriteString";

/// Why a call is noise as a whole, provided that its value is not used.
pub fn noise_of_call(rules: NoiseRules, call: Call) -> Option<Noise> {
    if is_configured(rules, call) {
        return Some(Noise::Call);
    }
    rules.rules.iter().find_map(|&rule| {
        let applies = match rule {
            NoiseRule::Logging => logs(call),
            NoiseRule::Metrics => measures(call),
            NoiseRule::Waiting => is_one_of(&call.name().to_lowercase(), SLEEPS),
            NoiseRule::Capacity => reserves_memory(call) && !reads_capacity(call),
            NoiseRule::Messages | NoiseRule::Formatting => false,
        };
        applies.then_some(Noise::Rule(rule))
    })
}

/// Why one argument of a call is noise, even if the value of the call is used.
pub fn noise_of_argument(
    rules: NoiseRules,
    call: Call,
    index: usize,
    argument: Code,
) -> Option<Noise> {
    let name = call.name();
    if is_configured(rules, call) {
        Some(Noise::Call)
    } else if is_one_of(name, LOG_FACTORIES) {
        rules.enabled(NoiseRule::Logging)
    } else if is_capacity(call, index, argument) && !reads_capacity(call) {
        rules.enabled(NoiseRule::Capacity)
    } else if is_time_to_wait(call, index) {
        rules.enabled(NoiseRule::Waiting)
    } else {
        None
    }
}

/// Whether a variable, a field or a named argument holds a time to wait.
pub fn names_time_to_wait(name: &str) -> bool {
    let words = words_of(name);
    let unit_count =
        words.iter().rev().take_while(|it| is_one_of(it, "ms s secs seconds millis")).count();
    words
        .iter()
        .rev()
        .nth(unit_count)
        .is_some_and(|word| is_one_of(word, WAITING_WORDS) || is_one_of(word, SLEEPS))
}

/// Whether `calls` in the configuration names this call.
fn is_configured(rules: NoiseRules, call: Call) -> bool {
    rules.calls.iter().any(|pattern| pattern.matches(&call.path()))
}

fn logs(call: Call) -> bool {
    let words = words_of(call.name());
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    if call.is_macro() {
        // A macro of the project's own with such a name may also return an error.
        let mut mentions = call.code.source.mentions_of(call.name());
        let is_own = mentions
            .any(|name| name.parent().is_some_and(|it| it.text().starts_with("macro_rules")));
        return is_one_of(call.name(), LOG_MACROS) && !is_own;
    }
    // Go has `Infof`, `Infoln` and `Infow`.
    let is_level = |word: &str| {
        ["", "f", "ln", "w"]
            .iter()
            .filter_map(|end| word.strip_suffix(end))
            .any(|it| is_one_of(it, LOG_LEVELS))
    };
    if reports_to_user(call) {
        return false;
    }
    if has_logger(call) {
        return match words[..] {
            _ if call.path()[0] == "console" && is_one_of(call.name(), CONSOLE_METHODS) => true,
            _ if is_one_of(call.name(), PRINTING_METHODS) => true,
            [level] | ["log", level] | [level, "context" | "ctx"] => is_level(level),
            _ => false,
        };
    }
    let is_own_method = call.receiver.is_none_or(|it| is_one_of(it.text(), "self this $this"));
    match words[..] {
        ["print", "stack", "trace"] | ["print", "exc"] => true,
        ["log" | "debug" | "trace" | "debuglog"] => is_own_method,
        ["log", level] | [level, "log"] => is_own_method && is_level(level),
        _ => false,
    }
}

/// A command-line program talks to its user through the console. In a handler, `console.error` is
/// the only sign of a failure, which would otherwise be swallowed.
fn reports_to_user(call: Call) -> bool {
    if call.path()[0] != "console" || is_one_of(call.name(), "debug trace") {
        return false;
    }
    let is_handler = |code: Code| {
        code.is(Kind::Catch)
            || Call::with_argument(code).is_some_and(|(call, _)| call.name() == "catch")
    };
    let is_in_handler = call.code.upwards().any(is_handler);
    let mut uses_of_process = call.code.source.mentions_of("process").filter_map(Code::parent);
    let is_program = uses_of_process.any(|member| is_one_of(member.text(), PROGRAM_MEMBERS));
    is_program || (is_in_handler && call.name() == "error")
}

/// Whether a receiver of the call has the name of a logger. An audit log does not count, because it
/// is part of what a program does.
pub fn has_logger(call: Call) -> bool {
    let path = call.path();
    let receivers: Vec<_> = path[..path.len() - 1].iter().map(|name| words_of(name)).collect();
    let is_logger = |words: &Vec<String>| words.last().is_some_and(|last| is_one_of(last, LOGGERS));
    receivers.iter().any(is_logger) && !receivers.iter().flatten().any(|word| word == "audit")
}

fn measures(call: Call) -> bool {
    let path = call.path();
    let is_metric =
        |name: &&str| words_of(name).last().is_some_and(|last| is_one_of(last, METRICS));
    let is_measuring =
        words_of(call.name()).first().is_some_and(|first| is_one_of(first, METRIC_METHODS));
    is_measuring && (call.is_macro() || path[..path.len() - 1].iter().any(is_metric))
}

/// Seats and stock are reserved too, so `reserve` counts only for a collection that the same
/// function fills, and only if it is not a function of the same file.
fn reserves_memory(call: Call) -> bool {
    let (Some(collection), Some(function)) = (call.receiver, Function::around(call.code)) else {
        return false;
    };
    let fills_collection = |other: Call| {
        is_one_of(other.name(), FILLING_METHODS)
            && other.receiver.is_some_and(|it| it.text() == collection.text())
    };
    let has_known_name = match call.name() {
        "reserve" | "Grow" => function.code.subtree().filter_map(Call::of).any(fills_collection),
        name => is_one_of(name, CAPACITY_METHODS),
    };
    has_known_name && Function::called(call.name).is_none()
}

/// Whether the function around a call asks for a capacity, which may then decide what it does.
fn reads_capacity(call: Call) -> bool {
    let function = Function::around(call.code).map_or(call.code, |function| function.code);
    function.subtree().filter_map(Call::of).any(|other| is_one_of(other.name(), "capacity cap"))
}

fn is_capacity(call: Call, index: usize, argument: Code) -> bool {
    let type_name = |name: &str| {
        let path = name.split('<').next().unwrap_or(name).trim_end_matches(':');
        is_one_of(path.rsplit(':').next().unwrap_or(path), GROWING_TYPES)
    };
    match call.path()[..] {
        [.., owner, "with_capacity" | "with_capacity_and_hasher"] => type_name(owner) && index == 0,
        // The second argument for a slice is its length.
        ["make"] => index == 2 || (index == 1 && call.arguments()[0].text().starts_with("map[")),
        // Such a constructor also takes the items to start with.
        [name] if type_name(name) && name != "String" && call.code.text().starts_with("new ") => {
            let is_product = argument.binary().is_some_and(|(_, it, _)| is_one_of(it, "* / - <<"));
            let has_text = argument.subtree().any(|inner| inner.is(Kind::Text));
            let has_number = argument.operands().iter().any(|operand| operand.is(Kind::Number));
            let is_sum = argument.is(Kind::Binary) && has_number && !has_text;
            let is_size = argument.is(Kind::Number) || is_product || is_sum;
            is_size && !call.code.source.coerces_conditions()
        }
        _ => false,
    }
}

fn is_time_to_wait(call: Call, index: usize) -> bool {
    let count = call.arguments().len();
    if is_one_of(call.name(), TIMERS) && count > 1 {
        return index == 1;
    }
    (count == 1 && names_time_to_wait(call.name())) || (call.name() == "WithTimeout" && index == 1)
}
