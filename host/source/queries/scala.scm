; Scala. `../roles.rs` explains the captures.

[(comment) (block_comment)] @comment
(annotation) @attribute @inert
(access_modifier) @visibility
[(string) (interpolated_string)] @string @mutable.literal
(character_literal) @string
[(indented_block) (indented_cases)] @indented-block
((template_body) @indented-block (#match? @indented-block "^:"))
[(block (_) @statement) (indented_block (_) @statement)]

; Functions
(function_definition name: (_) @name body: (_) @mutable.body) @function
(lambda_expression) @function
(class_definition name: (_) @name) @owner
(object_definition name: (_) @name) @owner
(trait_definition name: (_) @name) @owner
(enum_definition name: (_) @name) @owner
[(instance_expression) (given_definition) (extension_definition)] @mutable.other

; What engines mutate. Any method can be written as an operator.
((infix_expression operator: (_) @_operator) @mutable.arithmetic
  (#any-of? @_operator "+" "-" "*" "/" "%"))
((infix_expression operator: (_) @_operator) @mutable.comparison
  (#any-of? @_operator "==" "!=" "<" "<=" ">" ">=" "===" "=!="))
((infix_expression operator: (_) @_operator) @mutable.logical (#any-of? @_operator "&&" "||"))
(prefix_expression) @mutable.unary
[(if_expression) (match_expression)] @mutable.branch
[(while_expression) (do_while_expression) (for_expression)] @mutable.loop
[(call_expression) (infix_expression) (postfix_expression) (field_expression)] @mutable.call
(boolean_literal) @mutable.boolean
[(import_declaration) (literal_type)] @inert

;; Tests

((call_expression function: (call_expression function: (_) @_callee arguments: (_ . (_) @name)))
  @test.case
  (#any-of? @_callee "test" "it" "they" "property" "scenario" "Scenario"))
((infix_expression left: (_) @name operator: (_) @_operator) @test.case (#any-of? @_operator "in" ">>"))
((call_expression
  function: (call_expression function: (_) @_callee arguments: (_ . (_) @name))
  arguments: (block) @test.body) @test.group
  (#any-of? @_callee "describe" "feature" "Feature"))
((infix_expression left: (string) @name operator: (_) @_operator right: (block) @test.body) @test.group
  (#any-of? @_operator "should" "must" "can" "when" "-"))
(class_definition body: (_) @test.body) @test.group
(object_definition body: (_) @test.body) @test.group
(package_clause body: (_) @test.body) @test.group
((function_definition (annotation name: (_) @_annotation)) @test.case (#eq? @_annotation "Test"))
[(function_definition) (class_definition) (object_definition) (trait_definition)] @test.helper
[(val_definition pattern: (_) @name) (var_definition pattern: (_) @name)
 (type_definition name: (_) @name)] @test.helper
(import_declaration) @test.import
(namespace_selectors (_) @test.import-item)
(package_clause !body) @test.header

; An implicit value changes the meaning of code that does not name it.
([(function_definition (modifiers) @_modifiers) (val_definition (modifiers) @_modifiers)] @test.hook
  (#match? @_modifiers "override|implicit"))
((function_definition (annotation name: (_) @_annotation)) @test.hook
  (#match? @_annotation "^(Before|After)"))
((call_expression function: (identifier) @_callee) @test.hook (#any-of? @_callee "before" "after"))
((identifier) @test.affects-others (#any-of? @test.affects-others "ignore" "only" "pending"))
((annotation name: (_) @_name) @test.affects-others (#any-of? @_name "Ignore" "Disabled"))
