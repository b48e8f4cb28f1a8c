//! The kinds of statement and expression, and the grammars' names for each. No two grammars use one
//! of these names for different kinds of code, so one table serves them all.

use foldhash::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A function, a method or a closure.
    Function,
    Block,
    /// An `if` or an `elif`.
    If,
    Else,
    Ternary,
    /// The condition of a comprehension or of a pattern.
    Filter,
    /// A loop that runs while a condition holds.
    While,
    /// A loop over the items of a collection.
    ForEach,
    Switch,
    /// One case of a `switch` or a `match`.
    Arm,
    Try,
    Catch,
    Return,
    Yield,
    Throw,
    /// A `break` or a `continue`.
    Jump,
    Assert,
    /// An expression whose value is not used.
    Statement,
    /// An assignment, with or without an operator, or a declaration with a value.
    Assignment,
    /// A parameter, which may have a default.
    Parameter,
    /// A field of a literal, or an argument with a name.
    NamedValue,
    /// A call of a function, a constructor or a macro.
    Call,
    Arguments,
    /// A name after a dot or a `::`, together with what stands before it.
    Member,
    Index,
    /// The bounds of a slice or of a range.
    Range,
    Binary,
    Unary,
    /// An increment or a decrement.
    Update,
    /// A condition that matches a value against a pattern.
    PatternTest,
    Await,
    /// Parentheses, or another node that only wraps one piece of code.
    Group,
    Text,
    /// The code that is inserted into a string.
    Interpolation,
    Regex,
    Number,
    List,
    Map,
    Name,
    Comment,
    /// A keyword, an operator or punctuation.
    Token,
    Other,
}

#[rustfmt::skip]
const NAMES: &[(Kind, &str)] = &[
    (Kind::Function, "function_declaration function_definition function_item function_expression
        generator_function generator_function_declaration method_definition method_declaration
        constructor_declaration local_function_statement accessor_declaration secondary_constructor
        getter setter arrow_function lambda lambda_expression lambda_literal closure_expression
        func_literal anonymous_function"),
    (Kind::Block, "block statement_block statement_list compound_statement constructor_body
        indented_block"),
    (Kind::If, "if_statement if_expression elif_clause else_if_clause"),
    (Kind::Else, "else_clause"),
    (Kind::Ternary, "ternary_expression conditional_expression"),
    (Kind::Filter, "if_clause guard when_clause"),
    (Kind::While, "while_statement while_expression do_statement do_while_statement
        loop_expression"),
    (Kind::ForEach, "for_statement for_expression for_in_statement for_in_clause foreach_statement
        enhanced_for_statement"),
    (Kind::Switch, "switch_statement switch_expression match_statement match_expression
        when_expression expression_switch_statement type_switch_statement"),
    (Kind::Arm, "switch_case switch_default switch_rule switch_section switch_expression_arm
        switch_block_statement_group case_clause case_statement default_statement match_arm
        when_entry expression_case type_case default_case match_conditional_expression"),
    (Kind::Try, "try_statement try_with_resources_statement"),
    (Kind::Catch, "catch_clause catch_block except_clause"),
    (Kind::Return, "return_statement return_expression"),
    (Kind::Yield, "yield yield_expression"),
    (Kind::Throw, "throw_statement throw_expression raise_statement"),
    (Kind::Jump, "break_statement break_expression continue_statement continue_expression"),
    (Kind::Assert, "assert_statement"),
    (Kind::Statement, "expression_statement"),
    (Kind::Assignment, "assignment assignment_expression assignment_statement augmented_assignment
        augmented_assignment_expression compound_assignment_expr named_expression
        variable_declarator let_declaration const_item static_item short_var_declaration var_spec
        const_spec property_declaration val_definition var_definition field_definition
        public_field_definition"),
    (Kind::Parameter, "parameter default_parameter typed_default_parameter typed_parameter
        required_parameter optional_parameter assignment_pattern object_assignment_pattern
        formal_parameter simple_parameter"),
    (Kind::NamedValue, "pair keyword_argument field_initializer keyed_element"),
    (Kind::Call, "call call_expression new_expression macro_invocation method_invocation
        object_creation_expression invocation_expression function_call_expression
        member_call_expression nullsafe_member_call_expression scoped_call_expression"),
    (Kind::Arguments, "arguments argument_list value_arguments token_tree"),
    (Kind::Member, "member_expression attribute field_expression scoped_identifier
        selector_expression field_access member_access_expression navigation_expression
        nullsafe_member_access_expression"),
    (Kind::Index, "subscript subscript_expression index_expression array_access slice_expression
        element_access_expression"),
    (Kind::Range, "slice range_expression"),
    (Kind::Binary, "binary_expression binary_operator boolean_operator comparison_operator
        infix_expression let_chain"),
    (Kind::Unary, "unary_expression unary_operator not_operator prefix_unary_expression
        unary_op_expression prefix_expression"),
    (Kind::Update, "update_expression inc_statement dec_statement postfix_unary_expression"),
    (Kind::PatternTest, "let_condition"),
    (Kind::Await, "await await_expression"),
    (Kind::Group, "parenthesized_expression expression_list argument value_argument function_body
        arrow_expression_clause when_subject literal_element"),
    (Kind::Text, "string template_string concatenated_string string_literal raw_string_literal
        interpreted_string_literal multiline_string_literal verbatim_string_literal encapsed_string
        interpolated_string_expression char_literal character_literal rune_literal"),
    (Kind::Interpolation, "interpolation template_substitution"),
    (Kind::Regex, "regex"),
    (Kind::Number, "number integer float integer_literal float_literal int_literal real_literal
        number_literal floating_point_literal decimal_integer_literal hex_integer_literal
        decimal_floating_point_literal"),
    (Kind::List, "array list tuple set array_expression tuple_expression
        array_creation_expression"),
    (Kind::Map, "object dictionary field_initializer_list"),
    (Kind::Name, "identifier property_identifier private_property_identifier field_identifier
        shorthand_property_identifier shorthand_property_identifier_pattern variable_name self
        this"),
    (Kind::Comment, "comment line_comment block_comment line_continuation"),
];

impl Kind {
    /// The kind of a named node.
    pub fn named(name: &str) -> Self {
        static BY_NAME: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
            let each = |&(kind, names): &(Kind, &'static str)| {
                names.split_whitespace().map(move |name| (name, kind))
            };
            NAMES.iter().flat_map(each).collect()
        });
        BY_NAME.get(name).copied().unwrap_or(Self::Other)
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Self::While | Self::ForEach)
    }

    /// Whether control never reaches the code that follows a statement of this kind.
    pub fn is_exit(self) -> bool {
        matches!(self, Self::Return | Self::Throw | Self::Jump)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::languages::GRAMMARS;

    #[test]
    fn some_grammar_has_each_name_and_no_name_has_two_kinds() {
        for (kind, names) in NAMES {
            for name in names.split_whitespace() {
                let mut languages = GRAMMARS.iter().map(|grammar| grammar.language());
                assert!(languages.any(|it| it.id_for_node_kind(name, true) != 0), "{name}");
                assert_eq!(Kind::named(name), *kind, "{name}");
            }
        }
    }
}
