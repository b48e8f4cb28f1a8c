; C#. `../roles.rs` explains the captures.

[(comment) (documentation_comment) (preproc_region) (preproc_endregion)] @comment
"#" @formatting
(attribute_list) @attribute @inert
((modifier) @visibility (#any-of? @visibility "public" "protected" "internal" "private"))
[(string_literal) (verbatim_string_literal) (raw_string_literal)
 (interpolated_string_expression)] @string @mutable.literal
(character_literal) @string

; Functions
(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name accessors: (_ (accessor_declaration body: (_)))) @function
(property_declaration name: (_) @name value: (arrow_expression_clause)) @function
[(operator_declaration) (conversion_operator_declaration) (indexer_declaration)
 (destructor_declaration) (lambda_expression) (anonymous_method_expression)] @function
(class_declaration name: (_) @name) @owner
(struct_declaration name: (_) @name) @owner
(record_declaration name: (_) @name) @owner
(interface_declaration name: (_) @name) @owner

; What engines mutate
[(block) (arrow_expression_clause) (lambda_expression)] @mutable.body
(binary_expression operator: ["+" "-" "*" "/" "%"]) @mutable.arithmetic
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="]) @mutable.comparison
[(is_expression) (is_pattern_expression)] @mutable.comparison
(binary_expression operator: ["&&" "||" "??"]) @mutable.logical
(binary_expression operator: ["&" "|" "^" "<<" ">>" ">>>"]) @mutable.bitwise
((assignment_expression operator: _ @_operator) @mutable.assignment (#not-eq? @_operator "="))
[(prefix_unary_expression) (postfix_unary_expression ["++" "--"])] @mutable.unary
[(if_statement) (switch_statement) (switch_expression) (conditional_expression)] @mutable.branch
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @mutable.loop
(invocation_expression) @mutable.call
(boolean_literal) @mutable.boolean
[(initializer_expression) (collection_expression)] @mutable.literal
((member_access_expression name: (_) @_name) @mutable.literal (#eq? @_name "Empty"))
[(global_statement) (checked_expression) (query_expression)] @mutable.other

; The compiler computes these, so that no mutant can be switched on in them.
[(parameter_list) (enum_member_declaration) (using_directive) (global_attribute)] @inert
((field_declaration (modifier) @_modifier) @inert (#eq? @_modifier "const"))

;; Tests

((method_declaration (attribute_list (attribute name: (_) @_attribute))) @test.case
  (#match? @_attribute "(Fact|Theory|Test|TestCase|TestCaseSource|TestMethod)$"))
(class_declaration body: (_) @test.body) @test.group
(namespace_declaration body: (_) @test.body) @test.group
[(method_declaration) (struct_declaration) (record_declaration) (interface_declaration)] @test.helper
(enum_declaration name: (_) @name) @test.helper
(property_declaration name: (_) @name) @test.helper
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @test.helper
(using_directive) @test.import
(file_scoped_namespace_declaration name: (_) @test.header) @test.group @test.body
(constructor_declaration) @test.hook

((method_declaration (attribute_list (attribute name: (_) @_attribute))) @test.hook
  (#match? @_attribute "(SetUp|TearDown|Initialize|Cleanup)$"))
((method_declaration name: (_) @_name) @test.hook (#match? @_name "^(Dispose|InitializeAsync)"))
((attribute name: (_) @_name) @test.affects-others
  (#match? @_name "(Ignore|Explicit|SetUpFixture|AssemblyInitialize|ModuleInitializer)$"))
((attribute_argument name: (_) @_name) @test.affects-others (#any-of? @_name "Skip" "Ignore"))
