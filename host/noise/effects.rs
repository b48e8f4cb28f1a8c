//! Tells whether running a piece of code may change anything. A call may, unless its name is that
//! of a function which only reads or formats.

use crate::source::parsed::{Call, Code, Kind, is_one_of, words_of};

/// The first word of the name of a function that changes nothing.
const READING_WORDS: &str = "get is has can to as into format fmt contains includes starts ends
    total saturating checked";
/// The whole names of further such functions, in lower case and without underscores.
const READING_NAMES: &str = "len length size count empty startswith endswith sprintf sprint str
    string stringify repr dumps pformat inspect display type isinstance hasattr getattr id name path
    keys values items entries iter concat sorted list tuple dict bool int float number boolean abs
    round floor ceil min max sum lower upper strip trim slice substring split padstart padend decode
    encode hex elapsed now time monotonic basename dirname relative error enabled some ok err unwrap
    unwrapor first last collect from fromsecs frommillis ofseconds ofmillis";
/// A name such as `getOrCreate` or `get_next` does more than its first word says.
const WRITING_WORDS: &str = "create insert next increment decrement add set put remove pop take
    update nowait in out";
/// The arguments of a macro are not parsed, so there these tokens are the only sign of an effect.
const WRITING_TOKENS: &str = "+= -= *= /= ++ -- <- await delete return out ref";

pub fn has_side_effect(code: Code) -> bool {
    code.subtree().any(|inner| match inner.kind() {
        Kind::Assignment | Kind::Update | Kind::Await | Kind::Yield => true,
        Kind::Return | Kind::Throw | Kind::Jump => true,
        Kind::Call => Call::of(inner).is_none_or(|call| !is_harmless(call)),
        Kind::Arguments => has_call_in_tokens(inner),
        Kind::Token => is_one_of(inner.text(), WRITING_TOKENS) || is_early_return(inner),
        _ => false,
    })
}

/// Rust's `?` follows a value. In a log macro, a `?` before a value only asks for its debug form.
fn is_early_return(token: Code) -> bool {
    let Some(parent) = token.parent().filter(|_| token.text() == "?") else { return false };
    let next = parent.parts().skip_while(|part| *part != token).nth(1);
    next.is_none_or(|next| is_one_of(next.text(), ". , ) ;"))
}

/// In the arguments of a macro, a call is parentheses after a name, a `!` or type arguments, and
/// braces may contain any statement.
fn has_call_in_tokens(arguments: Code) -> bool {
    arguments.parts().zip(arguments.parts().skip(1)).any(|(before, next)| {
        let is_unknown_call = before.is(Kind::Name) && !only_reads(before.text());
        next.is(Kind::Arguments)
            && (is_unknown_call || is_one_of(before.text(), "! >") || next.text().starts_with('{'))
    })
}

/// Some names mean one thing for a string or a list, and another for a queue, a thread or a room.
fn is_harmless(call: Call) -> bool {
    let arguments = call.arguments();
    match call.name() {
        "get" => arguments.first().is_some_and(|key| !key.is(Kind::NamedValue)),
        "clone" => arguments.is_empty(),
        "join" => call
            .receiver
            .iter()
            .chain(&arguments)
            .any(|it| it.is(Kind::Text) || it.text().ends_with("path")),
        // The body of a callback is searched like any other code, but not if it is only named.
        "map" | "filter" => {
            arguments.first().is_some_and(|it| it.is(Kind::Function) || only_reads(it.text()))
        }
        name => only_reads(name),
    }
}

fn only_reads(name: &str) -> bool {
    let words = words_of(name);
    let starts_as_reader = words.first().is_some_and(|first| is_one_of(first, READING_WORDS));
    is_one_of(&words.concat(), READING_NAMES)
        || (starts_as_reader && !words.iter().any(|word| is_one_of(word, WRITING_WORDS)))
}
