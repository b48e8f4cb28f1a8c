//! Arranges the test code of a file as a tree of statements: groups, cases, helpers and so on.

use super::outline::{Element, Outline, Token, hash};
use super::roles::{Role, TestRole};
use crate::model::Construct;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Splitting an import takes quadratic time, so one with more names is compared as a whole.
const MAX_IMPORT_ITEMS: usize = 500;

/// Which part of a file is test code.
#[derive(Clone, Copy, PartialEq)]
pub enum TestExtent {
    WholeFile,
    /// The file is production code, apart from its doctests and the items that are marked as tests.
    Inline,
}

/// A statement of a file or of a group. The file itself counts as a group.
pub struct TestStatement<'a> {
    /// `None` for a statement of no known kind, which could do anything.
    pub role: Option<TestRole>,
    pub name: Option<&'a str>,
    /// A hash of the statement's code. For a group, that is without the statements inside it.
    pub code: u64,
    /// The statements of a group.
    pub children: Vec<TestStatement<'a>>,
    /// All tokens of the statement.
    pub tokens: &'a [Token],
    /// Whether the statement is or contains a case.
    pub has_case: bool,
    /// Whether the statement contains a hook, or is a branch, which might leave its group early.
    pub has_hook_or_is_branch: bool,
    /// Whether something in the statement, outside its `children`, can affect other tests.
    pub affects_others: bool,
    /// The hashes of the names that the statement declares.
    pub declared_names: Vec<u64>,
}

pub fn of_file(outline: &Outline, extent: TestExtent) -> TestStatement<'_> {
    let mut file = TestStatement::empty_group(&outline.tokens);
    let conditions = Vec::from_iter(outline.with_role(Role::Test(TestRole::Condition)));
    let mut index = 1;
    while let Some(element) = outline.elements.get(index) {
        let is_statement = match extent {
            TestExtent::WholeFile => element.is_test_statement,
            TestExtent::Inline => element.has(Role::TestCode),
        };
        if is_statement {
            let first_added = file.children.len();
            file.add(outline, index);
            for statement in &mut file.children[first_added..] {
                statement.code ^= conditions_around(outline, index, &conditions);
            }
            index = element.descendants_end;
        } else {
            index += 1;
        }
    }
    if extent == TestExtent::WholeFile {
        file.code =
            code_hash(tokens_outside(outline, 0..outline.tokens.len(), &statements_in(outline, 0)));
    }
    file
}

/// A hash of the conditions on the production code around a test, which can switch the test off.
fn conditions_around(outline: &Outline, test: usize, conditions: &[usize]) -> u64 {
    let mut tokens = Vec::new();
    for condition in conditions.iter().map(|&index| &outline.elements[index]) {
        if condition
            .parent
            .is_some_and(|item| item != test && outline.subtree(item).contains(&test))
        {
            tokens.extend(&outline.tokens[condition.tokens.clone()]);
        }
    }
    code_hash(tokens.into_iter())
}

impl<'a> TestStatement<'a> {
    fn empty_group(tokens: &'a [Token]) -> Self {
        Self {
            role: Some(TestRole::Group),
            name: None,
            code: code_hash([].iter()),
            children: Vec::new(),
            tokens,
            has_case: false,
            has_hook_or_is_branch: false,
            affects_others: false,
            declared_names: Vec::new(),
        }
    }

    /// Adds the statement that is this element of the outline to a group.
    fn add(&mut self, outline: &'a Outline, index: usize) {
        let element = &outline.elements[index];
        let tokens = &outline.tokens[element.tokens.clone()];
        if !tokens.iter().any(Token::is_significant) {
            return;
        }
        let mut statement = Self::empty_group(tokens);
        (statement.role, statement.name) = role_and_name(outline, index);
        statement.declared_names = statement.name.map(names_in).unwrap_or_default();

        let is_group = statement.role == Some(TestRole::Group);
        let children = if is_group { statements_in(outline, index) } else { Vec::new() };
        statement.code = code_hash(tokens_outside(outline, element.tokens.clone(), &children));
        statement.has_hook_or_is_branch = element.has(Role::Mutable(Construct::Branch));
        for part in outline.subtree(index) {
            let has = |role| outline.elements[part].has(Role::Test(role));
            statement.has_case |= has(TestRole::Case);
            statement.has_hook_or_is_branch |= has(TestRole::Hook);
            statement.affects_others |= has(TestRole::AffectsOthers)
                && !children.iter().any(|&child| outline.subtree(child).contains(&part));
        }
        for child in children {
            statement.add(outline, child);
        }

        self.has_case |= statement.has_case;
        if statement.role == Some(TestRole::Import) {
            self.add_import(outline, index, statement);
        } else {
            self.children.push(statement);
        }
    }

    /// Each imported name counts as a statement of its own, so that one can be added to an import.
    fn add_import(&mut self, outline: &'a Outline, index: usize, import: Self) {
        let is_item = |part: &usize| outline.elements[*part].has(Role::Test(TestRole::ImportItem));
        let items: Vec<_> = outline.subtree(index).filter(is_item).collect();
        let mut innermost = items.clone();
        innermost.retain(|&item| !outline.subtree(item).skip(1).any(|part| is_item(&part)));
        if innermost.is_empty() || items.len() > MAX_IMPORT_ITEMS {
            innermost = vec![index];
        }

        let punctuation = ["{", "}", "(", ")", ",", ";"].map(hash);
        let is_word = |token: &&Token| token.is_significant() && !punctuation.contains(&token.text);
        for item in innermost {
            let mut others = items.clone();
            others.retain(|&other| !outline.subtree(other).contains(&item));
            let words = tokens_outside(outline, outline.elements[index].tokens.clone(), &others);
            let own_tokens = &outline.tokens[outline.elements[item].tokens.clone()];
            let last_word = own_tokens.iter().rfind(is_word).map(|token| token.text);
            self.children.push(Self {
                role: import.role,
                code: code_hash(words.filter(is_word)),
                affects_others: import.affects_others,
                declared_names: Vec::from_iter(last_word),
                ..Self::empty_group(own_tokens)
            });
        }
    }
}

/// The statements in the body of a group.
fn statements_in(outline: &Outline, group: usize) -> Vec<usize> {
    let end = outline.elements.get(group).map_or(0, |element| element.descendants_end);
    let (mut statements, mut index) = (Vec::new(), group + 1);
    while index < end {
        if outline.elements[index].is_test_statement {
            statements.push(index);
            index = outline.elements[index].descendants_end;
        } else {
            index += 1;
        }
    }
    statements
}

/// A statement may only wrap the node that has the role, as `export` wraps a function.
fn role_and_name(outline: &Outline, index: usize) -> (Option<TestRole>, Option<&str>) {
    let tokens = &outline.elements[index].tokens;
    let inside = outline.subtree(index).map(|part| &outline.elements[part]);
    let same_code: Vec<&Element> = inside.filter(|part| part.tokens == *tokens).collect();
    let roles = same_code.iter().flat_map(|part| part.test_roles());
    let role = roles.filter(|role| (TestRole::Hook..=TestRole::Helper).contains(role)).min();
    (role, same_code.iter().find_map(|part| part.name.as_deref()))
}

/// The names in a declaration's name, which may be a pattern such as `{ a, b }`. The title of a
/// case is a string, and declares nothing.
fn names_in(name: &str) -> Vec<u64> {
    if name.contains(['"', '\'', '`']) {
        return Vec::new();
    }
    let words = name.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| !word.is_empty()).map(hash).collect()
}

/// The tokens of a range that are in none of these elements, which are in the order of their starts.
fn tokens_outside<'a>(
    outline: &'a Outline,
    range: Range<usize>,
    elements: &[usize],
) -> impl Iterator<Item = &'a Token> + use<'a> {
    let (mut kept, mut start) = (Vec::new(), range.start);
    for left_out in elements.iter().map(|&index| &outline.elements[index].tokens) {
        kept.push(start..left_out.start.max(start));
        start = start.max(left_out.end);
    }
    kept.push(start..range.end);
    kept.into_iter().flat_map(|range| &outline.tokens[range])
}

fn code_hash<'a>(tokens: impl Iterator<Item = &'a Token>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for token in tokens.filter(|token| token.is_significant()) {
        token.key().hash(&mut hasher);
    }
    hasher.finish()
}
