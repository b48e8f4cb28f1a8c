; Kotlin. `../roles.rs` explains the captures.

[(line_comment) (block_comment) (shebang)] @comment
[(annotation) (file_annotation)] @attribute @inert
(visibility_modifier) @visibility
[(string_literal) (multiline_string_literal) (character_literal)] @string
(block (_) @statement)

; Functions
(function_declaration name: (_) @name (function_body) @mutable.body) @function
(property_declaration (variable_declaration (identifier) @name) [(getter) (setter)]) @function
[(getter (function_body) @mutable.body) (setter (function_body) @mutable.body)]
[(secondary_constructor) (anonymous_initializer)] @function
[(lambda_literal) (anonymous_function)] @function @mutable.body
(class_declaration name: (_) @name) @owner
(object_declaration name: (_) @name) @owner
(companion_object) @owner
(enum_entry . (identifier) @name (class_body)) @owner
(object_literal) @mutable.other
((property_declaration (modifiers (property_modifier) @_modifier)) @context.static-initializer
  (#eq? @_modifier "const"))

; What engines mutate
((binary_expression left: (_) @_left operator: "+" right: (_) @_right) @mutable.arithmetic
  (#not-match? @_left "\"") (#not-match? @_right "\""))
(binary_expression operator: ["-" "*" "/" "%"]) @mutable.arithmetic
(binary_expression operator: ["==" "!=" "===" "!==" "<" "<=" ">" ">="]) @mutable.comparison
[(in_expression) (is_expression)] @mutable.comparison
(binary_expression operator: ["&&" "||"]) @mutable.logical
((assignment operator: _ @_operator) @mutable.assignment (#not-eq? @_operator "="))
((unary_expression) @mutable.unary (#not-match? @mutable.unary "^[-+][0-9.]"))
[(if_expression) (when_expression)] @mutable.branch
[(for_statement) (while_statement) (do_while_statement)] @mutable.loop
(call_expression) @mutable.call
; The compiler turns each of these into a branch, an operator or a function.
[(infix_expression) (property_delegate) (explicit_delegation)] @mutable.other
["?:" "?." "as?"] @mutable.other

;; Tests

((function_declaration (modifiers (annotation) @_annotation)) @test.case
  (#match? @_annotation "^@[a-zA-Z.]*(Test|TestFactory)($|[(])"))
(class_declaration (class_body) @test.body) @test.group
[(function_declaration) (class_declaration) (object_declaration) (companion_object)] @test.helper
(property_declaration (variable_declaration (identifier) @name)) @test.helper
(import) @test.import
[(package_header) (file_annotation)] @test.header

((function_declaration (modifiers) @_modifiers) @test.hook
  (#match? @_modifiers "@(Before|After)|override"))
((companion_object) @test.hook (#match? @test.hook "@(Before|After|RegisterExtension|ClassRule)"))
(property_declaration (modifiers (annotation))) @test.hook
(anonymous_initializer) @test.hook
((annotation) @test.affects-others
  (#match? @test.affects-others "^@[a-z.]*(Disabled|Enabled|Ignore)"))
; Kotest runs only the tests whose title starts with `f:`, and none that starts with `!`.
((string_literal) @test.affects-others (#match? @test.affects-others "^\"(f:|![a-zA-Z])"))
