//! Lists the functions of a file's production code, with their full names.

use super::markers::MarkerEffect;
use super::outline::{Element, Outline};
use super::roles::Role;
use crate::model::{Construct, Context, LineRange};

/// A function with a body.
pub struct FunctionOutline {
    /// The name with those of the classes and modules around it, such as `Cart::total`. A callback
    /// that is not inside any named function has no name.
    pub name: Option<String>,
    /// The line on which the function starts, after any attributes above it.
    pub line: u32,
    /// All of the function's lines, with its attributes.
    pub lines: LineRange,
    /// The kinds of code in the function, apart from those in the named functions inside it and
    /// those that a marker switches off.
    pub constructs: Vec<Construct>,
    /// The lines of each calculation and comparison among the `constructs`.
    pub operations: Vec<LineRange>,
    /// The kinds of place that the function is or is in, from the nearest outwards.
    pub contexts: Vec<Context>,
}

/// In the order in which they start.
pub fn functions(outline: &Outline) -> Vec<FunctionOutline> {
    let switched_off = switched_off_lines(outline);
    let mut functions = Vec::new();
    for index in outline.with_role(Role::Function) {
        if !is_listed(outline, index) || outline.is_within(index, Role::TestCode) {
            continue;
        }
        let Element { own_line, lines, .. } = outline.elements[index];
        let mut constructs = Vec::new();
        let mut operations = Vec::new();
        for element in own_elements(outline, index, &switched_off) {
            for construct in element.constructs() {
                if !constructs.contains(&construct) {
                    constructs.push(construct);
                }
                if matches!(construct, Construct::Arithmetic | Construct::Comparison) {
                    operations.push(element.lines);
                }
            }
        }
        functions.push(FunctionOutline {
            name: full_name(outline, index),
            line: own_line,
            lines,
            constructs,
            operations,
            contexts: outline.upwards_from(index).flat_map(Element::contexts).collect(),
        });
    }
    functions
}

/// A function without a name counts as part of the function around it, if there is one.
fn is_listed(outline: &Outline, index: usize) -> bool {
    let element = &outline.elements[index];
    let is_nested = element.parent.is_some_and(|parent| outline.is_within(parent, Role::Function));
    element.has(Role::Function) && (element.name.is_some() || !is_nested)
}

fn full_name(outline: &Outline, index: usize) -> Option<String> {
    outline.elements[index].name.as_ref()?;
    let mut names = Vec::new();
    for element in outline.upwards_from(index) {
        if element.has(Role::Function) || element.has(Role::Owner) || element.has(Role::Module) {
            names.extend(element.name.as_deref());
        }
    }
    names.reverse();
    Some(names.join(outline.name_separator))
}

fn own_elements<'a>(
    outline: &'a Outline,
    function: usize,
    switched_off: &[LineRange],
) -> Vec<&'a Element> {
    let mut elements = Vec::new();
    let mut index = function;
    while outline.subtree(function).contains(&index) {
        let element = &outline.elements[index];
        if index != function && (is_listed(outline, index) || element.has(Role::TestCode)) {
            index = element.descendants_end;
            continue;
        }
        if !switched_off.iter().any(|lines| lines.contains(element.own_line)) {
            elements.push(element);
        }
        index += 1;
    }
    elements
}

fn switched_off_lines(outline: &Outline) -> Vec<LineRange> {
    let mut ranges = Vec::new();
    let mut region_end = u32::MAX;
    for marker in outline.markers.iter().rev() {
        let element = &outline.elements[marker.element];
        // The marker is about the whole element if it is among the prefixes or on the first line.
        // The first line of an indented block is only its first statement.
        let is_on_first_line = marker.line == element.own_line && !element.has(Role::IndentedBlock);
        let is_on_element =
            (marker.line < element.own_line || is_on_first_line) && element.parent.is_some();
        match marker.effect {
            MarkerEffect::On => region_end = marker.line,
            MarkerEffect::OffFromHere => {
                ranges.push(LineRange { first: marker.line, last: region_end });
            }
            MarkerEffect::SkipItem => ranges.push(element.lines),
            MarkerEffect::Off if is_on_element => ranges.push(element.lines),
            MarkerEffect::Off => ranges.push(LineRange::single(marker.line)),
        }
    }
    ranges
}
