//! Tells whether running a piece of code may change anything. A call may, unless its name is that
//! of a function which only reads or formats.

use crate::source::parsed::{Call, Code, Kind, is_one_of, words_of};

/// The first word of the name of a function that changes nothing.
const READING_WORDS: &str = "get is has can to as into len length size count empty contains
    includes starts ends startswith endswith format fmt sprintf sprint str string stringify repr
    dumps pformat inspect display debug type typeof isinstance hasattr getattr id name path keys
    values items entries iter join concat map filter sorted list tuple dict bool int float number
    boolean abs round floor ceil min max sum lower upper strip trim slice substring split pad
    decode encode hex clone elapsed now time total monotonic basename dirname relative error
    enabled log some none ok err capacity unwrap first last collect saturating checked from of
    duration";
/// A name such as `getOrCreate` or `get_next` does more than its first word says.
const WRITING_WORDS: &str = "create insert next increment decrement add set put remove pop take
    update nowait in out";
/// The arguments of a macro are not parsed, so there these tokens are the only sign of an effect.
const WRITING_TOKENS: &str = "+= -= *= /= ++ -- <- await delete return";

pub fn has_side_effect(code: Code) -> bool {
    code.subtree().any(|inner| match inner.kind() {
        Kind::Assignment | Kind::Update | Kind::Await | Kind::Yield => true,
        Kind::Return | Kind::Throw | Kind::Jump => true,
        Kind::Call => Call::of(inner).is_none_or(|call| !only_reads(call.name()) || waits(call)),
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

/// In the arguments of a macro, a call is a name that parentheses follow.
fn has_call_in_tokens(arguments: Code) -> bool {
    arguments.parts().zip(arguments.parts().skip(1)).any(|(name, next)| {
        name.is(Kind::Name) && next.is(Kind::Arguments) && !only_reads(name.text())
    })
}

/// Without arguments, these take an item from a queue or wait for a thread.
fn waits(call: Call) -> bool {
    is_one_of(call.name(), "get join") && call.arguments().is_empty()
}

fn only_reads(name: &str) -> bool {
    let words = words_of(name);
    words.first().is_some_and(|first| is_one_of(first, READING_WORDS))
        && !words.iter().any(|word| is_one_of(word, WRITING_WORDS))
}
