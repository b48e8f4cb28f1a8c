//! The function around a piece of code, with its name and its parameters.

use super::{Assignment, Code, Kind};
use crate::source::roles::Role;

/// A function, a method or a closure.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'a> {
    pub code: Code<'a>,
}

impl<'a> Function<'a> {
    /// The nearest function that contains the code, even if that function has no name.
    pub fn around(code: Code<'a>) -> Option<Self> {
        code.upwards().skip(1).find(|outer| outer.is(Kind::Function)).map(|code| Self { code })
    }

    /// The nearest function that contains the code and has a name.
    pub fn named_around(code: Code<'a>) -> Option<Self> {
        std::iter::successors(Self::around(code), |inner| Self::around(inner.code))
            .find(|function| function.name().is_some())
    }

    /// The function of which this code is the whole body.
    pub fn with_body(code: Code<'a>) -> Option<Self> {
        Self::around(code).filter(|function| function.body() == Some(code.unwrapped()))
    }

    /// The function of the same file that has this name, if there is just one.
    pub fn called(name: Code<'a>) -> Option<Self> {
        let mut found = name.source.mentions_of(name.text()).filter_map(|mention| {
            let parent = mention.parent()?;
            let code = Assignment::of(parent).map_or(parent, |assignment| assignment.value);
            let function = code.is(Kind::Function).then_some(Self { code })?;
            (function.name() == Some(name.text())).then_some(function)
        });
        found.next().filter(|_| found.next().is_none())
    }

    /// The function's own name, or that of the variable or field that it is assigned to.
    pub fn name(self) -> Option<&'a str> {
        let declarations = self.code.upwards().skip(1).take(2);
        let declarations = declarations.take_while(|outer| {
            matches!(outer.kind(), Kind::Assignment | Kind::NamedValue | Kind::Other)
        });
        std::iter::once(self.code).chain(declarations).find_map(|code| {
            let captured = code.captured().filter(|it| it.roles.contains(&Role::Function))?;
            captured.name.as_deref()
        })
    }

    /// The name with those of the classes and functions around it, such as `Cart::total`.
    pub fn full_name(self) -> String {
        let is_named_scope =
            |role: &Role| matches!(role, Role::Function | Role::Owner | Role::Module);
        let scopes = self.code.upwards().filter_map(Code::captured);
        let scopes = scopes.filter(|captured| captured.roles.iter().any(is_named_scope));
        let mut names: Vec<_> = scopes.filter_map(|captured| captured.name.as_deref()).collect();
        names.reverse();
        names.join(self.code.source.grammar.name_separator)
    }

    pub fn body(self) -> Option<Code<'a>> {
        self.code.field(&["body"]).or_else(|| self.code.last_child()).map(Code::unwrapped)
    }

    /// The parameters, without the one that stands for the object of a method.
    pub fn parameters(self) -> Vec<Code<'a>> {
        let Some(list) = self.code.field(&["parameters"]) else {
            return Vec::from_iter(self.code.field(&["parameter"]));
        };
        let is_own_object =
            |text: &str| matches!(text.rsplit([' ', '&']).next(), Some("self" | "cls"));
        list.children().filter(|parameter| !is_own_object(parameter.text())).collect()
    }

    /// The parameter, or the receiver of a Go method, that has this name.
    pub fn parameter(self, name: &str) -> Option<Code<'a>> {
        let receiver = self.code.field(&["receiver"]).and_then(|list| list.children().next());
        self.parameters().into_iter().chain(receiver).find(|parameter| {
            let own_name = parameter.field(&["name", "pattern", "left"]);
            own_name.or_else(|| parameter.children().next()).unwrap_or(*parameter).text() == name
        })
    }

    /// Whether a caller gets a value from the function.
    pub fn returns_value(self) -> bool {
        let declared = self.code.field(&["return_type", "result", "type", "returns"]);
        if let Some(declared) = declared {
            let name = declared.text().trim_start_matches([':', ' ']);
            return !matches!(name, "None" | "void" | "Promise<void>" | "()" | "Unit");
        }
        let gives_value = |code: Code| {
            matches!(code.kind(), Kind::Return | Kind::Yield)
                && code.children().next().is_some()
                && Function::around(code).is_some_and(|function| function.code == self.code)
        };
        self.body().is_some_and(|body| {
            !body.is(Kind::Block)
                || body.last_child().is_some_and(gives_value)
                || body.subtree().any(gives_value)
        })
    }
}
