//! Finds where a variable is read and written, by its name within its function or its file.

use crate::source::parsed::{Assignment, Call, Code, Function, Kind, is_name_character, is_one_of};

/// A variable that is mentioned more often is followed only this far.
const MAX_MENTIONS: usize = 40;
const CHANGING_METHODS: &str = "append appendleft add insert extend update push push_str push_back
    unshift set setdefault pop shift remove clear delete sort reverse splice next";

/// Whether the code calls a method that changes its receiver.
pub fn changes_receiver(call: Call) -> bool {
    is_one_of(call.name(), CHANGING_METHODS)
}

/// The field, the item or the collection that this code changes.
pub fn changed_place(code: Code<'_>) -> Option<Code<'_>> {
    match Call::of(code) {
        Some(call) => call.receiver.filter(|_| changes_receiver(call)),
        None if code.is(Kind::Assignment) => Some(Assignment::of(code)?.target)
            .filter(|it| matches!(it.kind(), Kind::Member | Kind::Index)),
        None => None,
    }
}

/// Whether this mention of a variable gives it a new value, or changes a part of it.
pub fn is_written(name: Code) -> bool {
    let path = name.upwards().take_while(|outer| {
        *outer == name
            || matches!(
                outer.kind(),
                Kind::Member | Kind::Index | Kind::List | Kind::Group | Kind::Unary | Kind::Other
            )
    });
    path.take(4).any(|place| {
        let Some(outer) = place.parent() else { return false };
        outer.is(Kind::Update)
            || (outer.is(Kind::Assignment)
                && Assignment::of(outer).is_some_and(|it| it.target == place))
            || Call::with_receiver(place).is_some_and(changes_receiver)
    })
}

/// The mentions of a variable that may see the value which it gets in `assignment`.
pub fn later_mentions<'a>(name: Code<'a>, assignment: Code<'a>) -> Vec<Code<'a>> {
    let function = Function::around(assignment).map(|function| function.code);
    // A later round of a loop sees the value too, and so does any function of a file.
    let around = assignment.upwards().take_while(|outer| Some(*outer) != function);
    let is_declaration = assignment.field(&["name", "pattern"]).is_some();
    let outer_loop = around.filter(|outer| outer.kind().is_loop() && !is_declaration).last();
    let scope = function.or(assignment.upwards().last()).unwrap_or(assignment).bytes();
    let own = assignment.bytes();
    let earlier = match (function, outer_loop) {
        (None, _) => scope.start..own.start,
        (_, Some(outer_loop)) => outer_loop.bytes().start..own.start,
        (_, None) => own.start..own.start,
    };
    let mentions = [own.end..scope.end, earlier]
        .into_iter()
        .flat_map(|bytes| name.source.mentions_in(name.text(), bytes));
    let may_see_value = |mention: &Code| {
        is_variable(*mention)
            && (outer_loop.is_some() || !are_in_different_branches(assignment, *mention))
    };
    mentions.filter(may_see_value).take(MAX_MENTIONS).collect()
}

/// Every mention of a local variable in its function that does not overwrite it. Returns `None` if
/// it may also be read in a way that cannot be seen: in a string, by reflection, or as an attribute.
pub fn all_reads(name: Code<'_>) -> Option<Vec<Code<'_>>> {
    let function = Function::around(name)?.code;
    let mentions_of = |text| name.source.mentions_in(text, function.bytes());
    let mut reads = Vec::from_iter(mentions_of(name.text()).take(MAX_MENTIONS));
    let words = function.text().split(|character| !is_name_character(character));
    let has_unseen_mention = words.filter(|word| *word == name.text()).nth(reads.len()).is_some();
    let uses_reflection =
        ["locals", "vars", "eval", "exec"].into_iter().any(|it| mentions_of(it).next().is_some());
    let is_in_class = name
        .upwards()
        .take_while(|outer| *outer != function)
        .any(|it| it.text().starts_with("class "));
    // Only Python makes a variable local without a declaration.
    let is_declared = function.parts().any(|part| part.text() == "def")
        || reads.iter().any(|it| it.is_in_field(&["name", "pattern"]));
    reads.retain(|mention| !is_overwritten(*mention));
    (is_declared && !has_unseen_mention && !uses_reflection && !is_in_class).then_some(reads)
}

/// Those of [`later_mentions`] that read the variable.
pub fn later_reads<'a>(name: Code<'a>, assignment: Code<'a>) -> Vec<Code<'a>> {
    let mut reads = later_mentions(name, assignment);
    reads.retain(|mention| !is_overwritten(*mention));
    reads
}

/// Whether a variable belongs to the function around it. One that a closure shares does not.
pub fn is_local(name: Code) -> bool {
    let Some(function) = Function::around(name) else { return false };
    // A declaration is among the first mentions, either in the file or in the function.
    let in_function =
        name.source.mentions_in(name.text(), function.code.bytes()).take(MAX_MENTIONS);
    let mut mentions = name.source.mentions_of(name.text()).take(MAX_MENTIONS).chain(in_function);
    let is_shared = |mention: Code| {
        let Some(outer) = mention.parent() else { return false };
        let is_declared_outside = outer.field(&["name", "pattern"]) == Some(mention)
            && outer.is(Kind::Assignment)
            && Function::around(mention)
                .is_none_or(|other| other != function && other.code.contains(function.code));
        is_declared_outside
            || ["global ", "nonlocal "].iter().any(|word| outer.text().starts_with(word))
    };
    name.is(Kind::Name) && (function.parameter(name.text()).is_some() || !mentions.any(is_shared))
}

pub fn is_own_object(code: Code) -> bool {
    is_one_of(code.text(), "self this cls $this")
}

/// Whether the caller can see what is done to the object in a variable, because the variable is a
/// parameter or stands for a field.
pub fn is_shared(name: Code) -> bool {
    let Some(function) = Function::around(name).filter(|_| name.is(Kind::Name)) else {
        return false;
    };
    let mentions = name.source.mentions_in(name.text(), function.code.bytes());
    let mut values = mentions
        .take(MAX_MENTIONS)
        .filter_map(|it| Assignment::of(it.outer()?).filter(|found| found.target == it));
    function.parameter(name.text()).is_some()
        || values.any(|Assignment { value, .. }| {
            matches!(value.kind(), Kind::Member | Kind::Index) && is_own_object(root_of(value))
        })
}

/// The code at the start of a chain of fields, indices and calls.
pub fn root_of(code: Code<'_>) -> Code<'_> {
    let inner = |outer: &Code<'_>| {
        matches!(outer.kind(), Kind::Member | Kind::Index | Kind::Call | Kind::Unary)
    };
    let mut root = code.unwrapped();
    while inner(&root)
        && let Some(first) = root.children().next()
    {
        root = first.unwrapped();
    }
    root
}

fn is_overwritten(name: Code) -> bool {
    let assignment =
        name.outer().filter(|outer| outer.is(Kind::Assignment)).and_then(Assignment::of);
    assignment.is_some_and(|it| it.target == name && !it.is_compound())
}

/// False for the name of a field or of a named argument.
fn is_variable(name: Code) -> bool {
    let Some(outer) = name.parent() else { return false };
    let is_first = outer.children().next() == Some(name);
    match outer.kind() {
        Kind::Member => is_first,
        Kind::NamedValue => !is_first,
        _ => true,
    }
}

/// Whether two pieces of code are in different branches of one `if` or `match`.
fn are_in_different_branches(one: Code, other: Code) -> bool {
    let Some(common) = one.upwards().find(|outer| outer.contains(other)) else { return false };
    let is_in_branch = |code: Code| {
        let child = code.upwards().find(|inner| inner.parent() == Some(common));
        child.is_some_and(|child| {
            child.is(Kind::Arm) || child.is_in_field(&["consequence", "alternative"])
        })
    };
    is_in_branch(one) && is_in_branch(other)
}
