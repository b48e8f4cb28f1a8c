; Java. `../roles.rs` explains the captures.

[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @attribute @inert
["public" "protected" "private"] @visibility
[(string_literal) (character_literal)] @string

; Functions
(method_declaration name: (_) @name body: (_) @mutable.body) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(lambda_expression) @function @mutable.body
(class_body (block) @function)
(static_initializer) @function
(class_declaration name: (_) @name) @owner
(interface_declaration name: (_) @name) @owner
(enum_declaration name: (_) @name) @owner
(record_declaration name: (_) @name) @owner
; The body of an enum constant or an anonymous class has methods that cannot move to another.
(enum_constant name: (_) @name body: (_)) @owner
(object_creation_expression (class_body)) @mutable.other

; A lambda or a class in a static field's value is compiled to methods of its own.
((field_declaration (modifiers "static")) @context.static-initializer
  (#not-match? @context.static-initializer "->|[)][ \n]*[{]"))
((constant_declaration) @context.static-initializer
  (#not-match? @context.static-initializer "->|[)][ \n]*[{]"))
((enum_constant arguments: (_) @context.static-initializer)
  (#not-match? @context.static-initializer "->|[)][ \n]*[{]"))
((static_initializer) @context.static-initializer
  (#not-match? @context.static-initializer "->|new [^;]*[)][ \n]*[{]"))

; What engines mutate. A `+` beside a string joins text, and is no arithmetic.
((binary_expression left: (_) @_left operator: "+" right: (_) @_right) @mutable.arithmetic
  (#not-match? @_left "\"") (#not-match? @_right "\""))
(binary_expression operator: ["-" "*" "/" "%"]) @mutable.arithmetic
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="]) @mutable.comparison
(binary_expression operator: ["&&" "||"]) @mutable.logical
(binary_expression operator: ["&" "|" "^" "<<" ">>" ">>>"]) @mutable.bitwise
((assignment_expression operator: _ @_operator) @mutable.assignment (#not-eq? @_operator "="))
(update_expression) @mutable.assignment
((unary_expression) @mutable.unary (#not-match? @mutable.unary "^[-+][0-9.]"))
[(if_statement) (switch_expression) (ternary_expression) (assert_statement)] @mutable.branch
[(for_statement) (enhanced_for_statement) (while_statement) (do_statement)] @mutable.loop
(method_invocation) @mutable.call

;; Tests

((method_declaration (modifiers (_ name: (_) @_annotation))) @test.case
  (#match? @_annotation "(Test|TestFactory|TestTemplate|Property|Example|Theory)$"))
((method_declaration name: (_) @_name) @test.case (#match? @_name "^test"))
(class_declaration body: (_) @test.body) @test.group
[(method_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @test.helper
(field_declaration declarator: (_ name: (_) @name)) @test.helper
(import_declaration) @test.import
(package_declaration) @test.header
(constructor_declaration) @test.header

((method_declaration (modifiers (_ name: (_) @_annotation))) @test.hook
  (#match? @_annotation "(^|[.])(Before|After|Override)"))
((method_declaration name: (_) @_name) @test.hook (#any-of? @_name "setUp" "tearDown"))
; An annotated field is a rule, an extension or a mock that is injected.
(field_declaration (modifiers [(annotation) (marker_annotation)])) @test.hook
((field_declaration) @test.hook (#match? @test.hook "mock(Static|Construction)"))
(static_initializer) @test.hook
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @test.affects-others
  (#match? @_name "(^|[.])(Disabled|Enabled|Ignore)"))
((element_value_pair key: (_) @_key value: (false)) @test.affects-others (#eq? @_key "enabled"))
