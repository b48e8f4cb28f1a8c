//! Places the mutants of code that Kotlin inlined into a function, such as the loop of `filter`.
//! The compiler numbers the lines of that code from the end of the file on.

use crate::mutation::BytecodeMutation;
use mutjury_sdk::code::Token;
use mutjury_sdk::source::LineIndex;

/// Moves each mutant of inlined code to a line of the function that has the call. The mutations
/// must be in the order of the bytecode. Returns false if one of those functions is gone.
pub fn place(mutations: &mut [BytecodeMutation], source: &LineIndex, tokens: &[Token]) -> bool {
    let is_in_file = |line: &u32| source.line(*line as usize).is_some();
    let is_past_end = |line: u32| line > 0 && !is_in_file(&line);
    let mut functions_exist = true;
    for method in mutations.chunk_by_mut(BytecodeMutation::is_in_same_method) {
        let Some(inlined) = method.iter().find(|each| is_past_end(each.line())) else { continue };
        let declaration = declaration_line(inlined.function_name(), source, tokens);
        functions_exist &= declaration.is_some() || inlined.may_be_nameless();

        // The lambda of a call comes after the inlined code that runs it, so the next line that the
        // bytecode has from the file is the best guess at the call.
        let last_line = method.iter().map(BytecodeMutation::line).rfind(is_in_file);
        let mut line = last_line.or(declaration).unwrap_or(0);
        for mutation in method.iter_mut().rev() {
            if is_past_end(mutation.line()) {
                mutation.move_to_call(line);
            } else if mutation.line() > 0 {
                line = mutation.line();
            }
        }
    }
    functions_exist
}

/// Returns the line that declares a method's function or property, or else the first that names it.
fn declaration_line(method: &str, source: &LineIndex, tokens: &[Token]) -> Option<u32> {
    let property = method.strip_prefix("get").or(method.strip_prefix("set")).unwrap_or(method);
    // `@JvmName` gives the name in a string.
    let is_name = |token: &Token| {
        let text = token.text.trim_matches(['`', '"']);
        text == method || text.eq_ignore_ascii_case(property)
    };
    let is_declaration = |pair: &&[Token]| {
        matches!(pair[0].text, "fun" | "val" | "var" | "class" | "object") && is_name(&pair[1])
    };
    let declared = tokens.windows(2).find(is_declaration).map(|pair| &pair[1]);
    let name = declared.or_else(|| tokens.iter().find(|token| is_name(token)))?;
    Some(source.position(name.offset).line)
}
