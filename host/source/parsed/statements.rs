//! The parts of branches, arms and assignments.

use super::{Code, Kind};

/// An `if` or a conditional expression.
#[derive(Clone, Copy)]
pub struct Branching<'a> {
    pub condition: Code<'a>,
    pub if_true: Code<'a>,
    /// The block after `else`, or the next `if` of a chain.
    pub if_false: Option<Code<'a>>,
}

/// Code that gives a value to a variable, a field, a parameter or a named argument.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub target: Code<'a>,
    pub operator: &'a str,
    pub value: Code<'a>,
}

/// One case of a `switch` or a `match`.
#[derive(Clone, Copy)]
pub struct Arm<'a> {
    pub code: Code<'a>,
    /// The value that is matched.
    pub subject: Option<Code<'a>>,
    /// `None` for the default case.
    pub pattern: Option<Code<'a>>,
    pub guard: Option<Code<'a>>,
}

impl<'a> Branching<'a> {
    pub fn of(code: Code<'a>) -> Option<Self> {
        if !matches!(code.kind(), Kind::If | Kind::Ternary) {
            return None;
        }
        let Some(condition) = code.field(&["condition"]) else {
            // Python has the condition in the middle.
            let [if_true, condition, if_false] = code.operands()[..] else { return None };
            return Some(Self { condition, if_true, if_false: Some(if_false) });
        };
        let mut branches = code.children().skip_while(|child| *child != condition).skip(1);
        let if_true = branches.next()?;
        // An `elif` is a child of its `if`, and so are the clauses that follow it.
        let next_clause = || {
            let parent = code.parent().filter(|_| code.is_in_field(&["alternative"]))?;
            parent.children().skip_while(|sibling| *sibling != code).nth(1)
        };
        let if_false = branches.next().or_else(next_clause).and_then(|clause| {
            if clause.is(Kind::Else) { clause.children().next() } else { Some(clause) }
        });
        Some(Self { condition: condition.unwrapped(), if_true, if_false })
    }

    /// The branching of which this code is the whole condition, and the code of that branching.
    pub fn with_condition(code: Code<'a>) -> Option<(Self, Code<'a>)> {
        let outer = code.outer()?;
        Some((Self::of(outer).filter(|found| found.condition == code.unwrapped())?, outer))
    }

    pub fn branch(self, condition_holds: bool) -> Option<Code<'a>> {
        if condition_holds { Some(self.if_true) } else { self.if_false }
    }
}

impl<'a> Assignment<'a> {
    /// Returns `None` for a declaration or a parameter that has no value.
    pub fn of(code: Code<'a>) -> Option<Self> {
        if !matches!(code.kind(), Kind::Assignment | Kind::Parameter | Kind::NamedValue) {
            return None;
        }
        let is_named_value = code.is(Kind::NamedValue);
        let is_operator = |part: &Code| {
            part.is(Kind::Token)
                && (part.text().ends_with('=') || (is_named_value && part.text() == ":"))
        };
        let mut from_operator = code.parts().skip_while(|part| !is_operator(part));
        let (operator, value) = (from_operator.next()?.text(), from_operator.next()?.unwrapped());
        let target = code.field(&["left", "name", "pattern", "key", "field", "property"]);
        let target = target.or_else(|| code.children().next())?.unwrapped();
        Some(Self { target, operator, value })
    }

    /// The assignment of which this code is the whole value, and the code of that assignment.
    pub fn with_value(code: Code<'a>) -> Option<(Self, Code<'a>)> {
        let outer = code.outer()?;
        Some((Self::of(outer).filter(|found| found.value == code.unwrapped())?, outer))
    }

    /// Whether the new value is computed from the old one, as with `+=`.
    pub fn is_compound(self) -> bool {
        !matches!(self.operator, "=" | ":=" | ":")
    }
}

impl<'a> Arm<'a> {
    pub fn of(code: Code<'a>) -> Option<Self> {
        if !code.is(Kind::Arm) {
            return None;
        }
        let switch = code.upwards().take(3).find(|outer| outer.is(Kind::Switch));
        let subject = switch.and_then(|switch| {
            switch.field(&["value", "subject", "condition"]).map(Code::unwrapped)
        });
        let mut pattern = written_pattern(code);
        let mut guard = code.field(&["guard"]).and_then(|guard| guard.children().next());
        if let Some(guarded) = pattern.filter(|it| it.field(&["condition"]).is_some()) {
            (pattern, guard) = (guarded.parts().next(), guarded.field(&["condition"]));
        }
        Some(Self { code, subject, pattern: pattern.filter(|it| it.text() != "_"), guard })
    }

    /// The last statement or the value of the arm, apart from a `break`.
    pub fn body(self) -> Option<Code<'a>> {
        let after_pattern = self.code.children().filter(|child| !self.is_in_header(*child));
        after_pattern.filter(|statement| !statement.text().starts_with("break")).last()
    }

    /// Whether this code of the arm is in its pattern or its guard.
    pub fn is_in_header(self, code: Code) -> bool {
        let headers = [written_pattern(self.code), self.code.field(&["guard"])];
        headers.iter().flatten().any(|header| header.contains(code))
    }
}

/// An arm's pattern, with its guard in grammars that put it there. `None` for `default` or `else`.
fn written_pattern(arm: Code<'_>) -> Option<Code<'_>> {
    let is_default = ["default", "else"].iter().any(|word| arm.text().starts_with(word));
    arm.children().next().filter(|_| !is_default)
}

/// The statements of a block, or the code itself if it is no block. An expression that is a
/// statement stands for that statement.
pub fn statements_of(code: Code<'_>) -> Vec<Code<'_>> {
    match code.unwrapped().kind() {
        Kind::Block | Kind::Statement => {
            code.unwrapped().children().flat_map(statements_of).collect()
        }
        _ => vec![code.unwrapped()],
    }
}
