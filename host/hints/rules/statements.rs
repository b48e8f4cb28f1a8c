//! The rules for code that no longer runs: a function's body, a block, an arm, a statement, or the
//! rest of a loop.

use crate::hints::advice::{Advice, Equivalence, MissingTest, Observation};
use crate::hints::effects;
use crate::hints::facts::Fact;
use crate::hints::quote::quote_text;
use crate::hints::reach::{fact_for_pattern, facts_for_loop};
use crate::source::parsed::{Arm, Code, Edit, Function, Kind, is_one_of};

pub fn advice<'a>(edit: &Edit<'a>) -> Option<Advice<'a>> {
    let code = edit.code;
    let jump = code.upwards().take(2).find(|outer| outer.is(Kind::Jump));
    let test = if let Some(jump) = jump.filter(|_| is_one_of(&edit.new, "break continue return")) {
        return Some(changed_jump(jump, &edit.new));
    } else if code.is(Kind::Block)
        && let Some(function) = Function::with_body(code)
    {
        replaced_body(function, code, &edit.new)
    } else if code.is(Kind::Block) {
        MissingTest {
            skipped_branch: code
                .outer()
                .filter(|it| matches!(it.kind(), Kind::If | Kind::Else))
                .map(|_| code),
            ..effects::of_block(code)
        }
    } else if edit.new == "[]"
        && code.is_in_field(&["right"])
        && let Some(emptied_loop) = code.parent().filter(|outer| outer.is(Kind::ForEach))
        && let Some(body) = emptied_loop.field(&["body"])
    {
        effects::of_block(body).given(facts_for_loop(emptied_loop))
    } else if let Some(arm) = Arm::of(code) {
        let test = arm.body().map_or(MissingTest::new(Observation::Unknown), effects::of_block);
        let must_reach =
            test.must_reach.iter().copied().filter(|later| !code.contains(*later)).collect();
        MissingTest { skipped_branch: arm.body(), must_reach, ..test }.given(fact_for_pattern(arm))
    } else if edit.is_removal()
        && (matches!(code.outer()?.kind(), Kind::Block | Kind::Arm | Kind::Statement))
    {
        effects::of_block(code)
    } else {
        return None;
    };
    Some(test.into())
}

fn replaced_body<'a>(function: Function<'a>, body: Code<'a>, new: &str) -> MissingTest<'a> {
    let declared = function.code.field(&["return_type"]).map_or("", Code::text);
    if function.name() == Some("fmt") && declared.ends_with("Result") {
        return MissingTest::new(Observation::Output(None));
    }
    // The function may have nothing else to return.
    let has_no_value = matches!(new, "()" | "Ok(())") || !function.returns_value();
    if has_no_value {
        let failure =
            body.subtree().find(|code| code.is(Kind::Call) && code.text().starts_with("Err("));
        return match failure {
            Some(error) => MissingTest::new(Observation::Throws(None)).reaching(error),
            None => effects::of_block(body),
        };
    }
    if function.name().is_none() {
        return effects::of_block(body);
    }
    let referenced =
        new.strip_prefix("Box::leak(Box::new(").and_then(|rest| rest.strip_suffix("))"));
    let value = if matches!(new, "{}" | "") { "undefined" } else { referenced.unwrap_or(new) };
    MissingTest::new(Observation::ReturnsOtherThan(quote_text(value)))
}

fn changed_jump<'a>(jump: Code<'a>, new: &str) -> Advice<'a> {
    let outer_loop = jump.upwards().find(|outer| outer.kind().is_loop());
    let body = Function::around(jump).and_then(Function::body);
    let is_last = body.is_some_and(|body| body.last_child() == outer_loop);
    let test = MissingTest::new(Observation::Unknown);
    match new {
        "return" if is_last && jump.text().starts_with("break") => {
            Equivalence::NothingAfterLoop.into()
        }
        "return" => test.into(),
        _ => test.given([Fact::LaterItems]).into(),
    }
}
