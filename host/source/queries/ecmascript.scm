; What JavaScript and TypeScript share. `../roles.rs` explains the captures.

[(comment) (html_comment) (hash_bang_line)] @comment
((comment) @directive (#match? @directive "@(jest|vitest)-environment|@jsx"))
(decorator) @prefix @context.decorator
["export" "default"] @inert
(export_statement ["export" "default"] @prefix @visibility)

(string) @string @formatting @mutable.literal
(template_string) @string @mutable.literal
(regex) @string @mutable.literal
";" @formatting
[(for_statement) (empty_statement)] @verbatim
[(expression_statement) (statement_block)] @statement
(arrow_function parameters: (formal_parameters) @formatting)
(arrow_function body: (parenthesized_expression) @formatting)
(return_statement (parenthesized_expression) @formatting)
(variable_declarator value: (parenthesized_expression) @formatting)

; Functions
[(arrow_function) (function_expression) (generator_function) (class_static_block)] @function
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(pair key: (_) @name value: [(arrow_function) (function_expression)]) @function
(lexical_declaration
  . (variable_declarator name: (_) @name value: [(arrow_function) (function_expression)]) .) @function
(variable_declaration
  . (variable_declarator name: (_) @name value: [(arrow_function) (function_expression)]) .) @function
(assignment_expression left: (_) @name right: [(arrow_function) (function_expression)]) @function
(class_declaration name: (_) @name) @owner
(variable_declarator name: (_) @name value: [(object) (class)]) @owner

((if_statement condition: (_) @_condition) @test-code (#eq? @_condition "(import.meta.vitest)"))

; What engines mutate
[(statement_block) (arrow_function)] @mutable.body
(binary_expression operator: ["+" "-" "*" "/" "%" "**"]) @mutable.arithmetic
(binary_expression
  operator: ["==" "!=" "===" "!==" "<" "<=" ">" ">=" "in" "instanceof"]) @mutable.comparison
(binary_expression operator: ["&&" "||" "??"]) @mutable.logical
(binary_expression operator: ["&" "|" "^" "<<" ">>" ">>>"]) @mutable.bitwise
(augmented_assignment_expression) @mutable.assignment
(update_expression) @mutable.assignment
(unary_expression operator: ["!" "-" "+" "~"]) @mutable.unary
[(if_statement) (switch_statement) (ternary_expression)] @mutable.branch
[(for_statement) (for_in_statement) (while_statement) (do_statement)] @mutable.loop
; Calling a plain function for its value is not enough for any engine to make a mutant.
[(throw_statement) (optional_chain) (expression_statement (call_expression))] @mutable.call
(call_expression function: [(member_expression) (parenthesized_expression)]) @mutable.call
((call_expression function: (identifier) @_callee) @mutable.call (#eq? @_callee "Array"))
((new_expression constructor: (_) @_class) @mutable.call (#eq? @_class "Array"))
[(true) (false)] @mutable.boolean
[(array) (object)] @mutable.literal
(assignment_expression) @mutable.other

(import_statement) @inert
(export_clause) @inert
(namespace_export) @inert
(export_statement source: (_) @inert)
(expression_statement (string) @inert)
(pair key: (string) @inert)
((call_expression function: (_) @_callee arguments: (arguments (string) @inert))
  (#any-of? @_callee "require" "import" "Symbol"))

;; Tests

((expression_statement
  [(call_expression function: (_) @_callee arguments: (arguments . (_) @name))
   (await_expression
     (call_expression function: (_) @_callee arguments: (arguments . (_) @name)))]) @test.case
  (#match? @_callee "^(it|test|specify|Deno[.]test|QUnit[.]test|t(ap)?[.]test)($|[^a-zA-Z0-9_$])")
  (#not-match? @_callee "^test[.](describe|before|after|use|extend|serial[.](before|after))"))
((expression_statement
  (call_expression
    function: (_) @_callee
    arguments: (arguments . (_) @name (_ body: (statement_block) @test.body)))) @test.group
  (#match? @_callee "^(describe|context|suite|test[.]describe|QUnit[.]module)($|[^a-zA-Z0-9_$])"))
((if_statement condition: (_) @_condition consequence: (statement_block) @test.body) @test.group
  (#eq? @_condition "(import.meta.vitest)"))
((expression_statement (call_expression function: (_) @_callee)) @test.hook
  (#match? @_callee "^(test[.])?((before|after)(Each|All)?|setup|teardown|use)($|[.])"))

(import_statement) @test.import
(import_clause [(identifier) (namespace_import)] @test.import-item)
(import_specifier) @test.import-item
(import_statement . (string)) @test.hook
((variable_declarator
  name: (object_pattern (_) @test.import-item)
  value: (call_expression function: (_) @_callee))
  (#eq? @_callee "require"))
((lexical_declaration
  . (variable_declarator name: (object_pattern) value: (call_expression function: (_) @_callee)) .)
  @test.import
  (#eq? @_callee "require"))
(expression_statement (string)) @test.header

[(function_declaration) (generator_function_declaration) (class_declaration)] @test.helper
(lexical_declaration (variable_declarator name: (_) @name)) @test.helper
(variable_declaration (variable_declarator name: (_) @name)) @test.helper
; A variable whose value installs a spy does so for all the tests around it.
([(lexical_declaration (variable_declarator value: (call_expression) @_value))
  (variable_declaration (variable_declarator value: (call_expression) @_value))] @test.hook
  (#match? @_value "spyOn|mocked[(]|[sS]tub|[fF]akeTimers|mock[.]method|replaceProperty|nock[(]"))

((member_expression object: (_) @_test property: (_) @_modifier) @test.affects-others
  (#any-of? @_modifier "only" "skip" "skipIf" "runIf" "fixme" "fails" "failing")
  (#match? @_test "^(it|test|specify|describe|context|suite|Deno|QUnit|this|t|ctx)($|[.])"))
((call_expression function: (identifier) @_callee) @test.affects-others
  (#any-of? @_callee "fit" "fdescribe" "xit" "xtest" "xdescribe" "xcontext"))
((call_expression
  function: (_) @_callee
  arguments: (arguments (object (pair key: (_) @_option value: (true))))) @test.affects-others
  (#any-of? @_callee "it" "test" "describe" "suite" "t.test" "Deno.test")
  (#any-of? @_option "only" "skip"))
((call_expression function: (member_expression) @_callee) @test.affects-others
  (#match? @_callee "^((vi|jest)[.](mock|doMock|setMock|unstable_mockModule|enableAutomock)|(t[.])?mock[.]module)$"))
