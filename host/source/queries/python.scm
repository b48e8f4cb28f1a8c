; Python. `../roles.rs` explains the captures.

[(comment) (line_continuation)] @comment
((expression_statement . (string . (string_start) @_quote) .) @comment @string
  (#not-match? @_quote "[fF]"))
(decorator) @prefix @mutable.other
(block) @indented-block
(expression_statement) @statement

(string) @string @mutable.literal
[(string_start) (string_end)] @formatting
[(tuple . (_) .) (tuple_pattern . (_) .) (subscript value: (_) . (_) .)] @verbatim
(augmented_assignment right: (parenthesized_expression) @formatting)
(assignment right: (parenthesized_expression) @formatting)
(return_statement (parenthesized_expression) @formatting)
(assert_statement (parenthesized_expression) @formatting)
(if_statement condition: (parenthesized_expression) @formatting)
(elif_clause condition: (parenthesized_expression) @formatting)
(while_statement condition: (parenthesized_expression) @formatting)
(import_from_statement ["(" ")"] @formatting)

; Functions
(function_definition name: (_) @name body: (_) @mutable.body) @function
(lambda) @function @mutable.body
(class_definition name: (_) @name) @owner
((decorated_definition (decorator) @_decorator (function_definition) @context.decorated-function)
  (#not-match? @_decorator "^@(staticmethod|classmethod) *(#|$)"))
(decorated_definition (decorator) (decorator) (function_definition) @context.decorated-function)
(decorated_definition (class_definition) @context.decorated-class)
(block (class_definition) @context.nested-class)
((class_definition superclasses: (_) @_bases) @context.protocol-class
  (#match? @_bases "[(, .]Protocol[\\[,)]"))

; What engines mutate
(binary_operator operator: ["+" "-" "*" "/" "//" "%" "**" "@"]) @mutable.arithmetic
(binary_operator operator: ["&" "|" "^" "<<" ">>"]) @mutable.bitwise
(comparison_operator) @mutable.comparison
(boolean_operator) @mutable.logical
(augmented_assignment) @mutable.assignment
[(unary_operator) (not_operator)] @mutable.unary
((if_statement condition: (_) @_condition) @mutable.branch
  (#not-match? @_condition "^([a-z_]+[.])?TYPE_CHECKING$"))
[(conditional_expression) (match_statement) (assert_statement)] @mutable.branch
[(for_statement) (while_statement)] @mutable.loop
((call function: (_) @_callee arguments: (argument_list . (_))) @mutable.call
  (#not-any-of? @_callee "len" "isinstance"))
[(integer) (float)] @mutable.number
[(true) (false)] @mutable.boolean
[(if_statement) (if_clause) (except_clause) (break_statement) (continue_statement)] @mutable.other

[(pass_statement) (ellipsis) (import_statement) (import_from_statement)] @inert
; cosmic-ray mutates a number or a boolean even in an annotation.
((type) @inert (#not-match? @inert "[\\[, (=]-?[0-9]|True|False"))

;; Tests

(expression_statement . (string (string_content) @prompt-doc) .)

((function_definition name: (_) @_name) @test.case (#match? @_name "^test"))
(class_definition body: (_) @test.body) @test.group
(function_definition) @test.helper
(expression_statement (assignment left: [(identifier) (pattern_list)] @name)) @test.helper
((function_definition name: (_) @_name) @test.hook
  (#match? @_name "^(async)?([sS]et_?[uU]p|[tT]ear_?[dD]own)"))
; pytest does not collect a class that has a constructor.
((class_definition name: (_) @_class body: (_ (function_definition name: (_) @_name) @test.hook))
  (#match? @_class "^Test") (#any-of? @_name "__init__" "__new__"))
((decorator) @next.test.fixture (#match? @next.test.fixture "^@[a-z_.]*fixture"))
((expression_statement (assignment left: (_) @_name)) @test.hook
  (#match? @_name "^(pytestmark|__[a-z_]+__)$"))
((if_statement condition: (_) @_condition) @test.helper
  (#match? @_condition "^__name__ *==|TYPE_CHECKING$"))
[(pass_statement) (future_import_statement)] @test.helper
(expression_statement (ellipsis)) @test.helper

(import_statement name: (_) @test.import-item) @test.import
(import_from_statement name: (_) @test.import-item) @test.import
(import_from_statement (wildcard_import)) @test.hook

((function_definition name: (_) @_name) @test.affects-others
  (#match? @_name "^(pytest_|load_tests$)"))
((assignment left: (_) @_name) @test.affects-others
  (#match? @_name "^(collect_ignore|pytest_plugins|__test__|sys[.]modules)"))
((keyword_argument name: (_) @_name value: (_) @_value) @test.affects-others
  (#eq? @_name "autouse") (#not-eq? @_value "False"))
((decorator) @test.affects-others (#match? @test.affects-others "^@([a-z_]+[.])*(skip|expectedFailure)"))
((attribute) @test.affects-others
  (#match? @test.affects-others "^(pytest[.])?mark[.](skip|xfail|only)|^pytest[.](skip|xfail|importorskip)$"))
; Starting a patch outside a test leaves it in force for all tests.
((expression_statement (assignment right: (call function: (attribute attribute: (_) @_method)))) @test.hook
  (#eq? @_method "start"))
