; Rust. `../roles.rs` explains the captures.

[(line_comment) (block_comment) (shebang)] @comment
(attribute_item) @attribute @prefix @inert
(inner_attribute_item) @attribute @inert
(visibility_modifier) @visibility
[(string_literal) (raw_string_literal) (char_literal)] @string
[(tuple_expression . (_) .) (tuple_pattern . (_) .) (tuple_type . (_) .)] @verbatim
(where_clause "," @formatting)

; Functions
(function_item name: (_) @name body: (_) @mutable.body) @function
(closure_expression) @function
(impl_item !trait type: (_) @name) @owner
((impl_item trait: (_) @_trait type: (_) @_type) @owner (#set! name "<{type} as {trait}>"))
(trait_item name: (_) @name) @owner
(mod_item name: (_) @name body: (_)) @module
((impl_item trait: (_) @_trait) @context.default-impl (#match? @_trait "(^|::)Default$"))
((function_item (function_modifiers "unsafe")) @context.unsafe-function)
((impl_item body: (_ (function_item name: (_) @_name) @context.method-named-new))
  (#eq? @_name "new"))
((trait_item body: (_ (function_item name: (_) @_name) @context.method-named-new))
  (#eq? @_name "new"))

; Test code. cargo-mutants knows only `cfg(test)` and the attributes whose name is `test`.
((attribute_item (attribute) @_text) @next.test-code @next.context.test
  (#match? @_text "^(cfg[(] *test *[)]$|([a-z0-9_]*::)*test($|[ (]))"))
((attribute_item (attribute) @_text) @next.test-code
  (#match? @_text "^(cfg[(](doctest[)]|all[(]([^(),]*([(][^()]*[)])?,)*[ \n]*test[ \n]*[,)])|([a-z0-9_]*::)*(rstest|test_case|test_matrix|wasm_bindgen_test|bench)($|[ (]))"))
((attribute_item (attribute) @_text) @next.test-code
  (#match? @_text "^cfg_attr[(].*, *([a-z0-9_]*::)*test[)]$"))
((source_file (inner_attribute_item (attribute) @_text)) @test-code @context.test
  (#eq? @_text "cfg(test)"))
((mod_item body: (_ (inner_attribute_item (attribute) @_text))) @test-code @context.test
  (#eq? @_text "cfg(test)"))
((macro_invocation macro: (_) @_macro) @test-code (#any-of? @_macro "proptest" "quickcheck"))
(mod_item name: (_) @name !body) @module-file
((attribute . (identifier) @_key value: (string_literal (string_content) @name)) @module-path
  (#eq? @_key "path"))

; What engines mutate
(binary_expression operator: ["+" "-" "*" "/" "%"]) @mutable.arithmetic
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="]) @mutable.comparison
(binary_expression operator: ["&&" "||"]) @mutable.logical
(let_chain) @mutable.logical
(binary_expression operator: ["&" "|" "^" "<<" ">>"]) @mutable.bitwise
(compound_assignment_expr) @mutable.assignment
(unary_expression ["-" "!"]) @mutable.unary
[(if_expression) (match_expression)] @mutable.branch
[(for_expression) (while_expression) (loop_expression)] @mutable.loop
; This is a struct literal that takes its other fields from a base, so that a field can be deleted.
(base_field_initializer) @mutable.other

;; Tests

(doc_comment) @markdown-doc

((attribute_item (attribute) @_text) @next.test.case
  (#match? @_text "^([a-z0-9_]*::)*(test|rstest|test_case|test_matrix|wasm_bindgen_test|quickcheck|bench)($|[ (])"))
((attribute_item (attribute) @_text) @next.test.case
  (#match? @_text "^cfg_attr[(].*, *([a-z0-9_]*::)*test[)]$"))
(mod_item body: (_) @test.body) @test.group
; A macro among the items of test code most often makes cases.
(macro_invocation) @test.case
(expression_statement (macro_invocation)) @test.case

[(function_item) (impl_item) (mod_item)] @test.helper
[(struct_item name: (_) @name) (enum_item name: (_) @name) (type_item name: (_) @name)
 (const_item name: (_) @name) (static_item name: (_) @name) (trait_item)
 (macro_definition name: (_) @name)] @test.helper
[(use_declaration) (extern_crate_declaration)] @test.import
(use_list (_) @test.import-item)
(inner_attribute_item) @test.header
([(attribute_item (attribute . (identifier) @_name))
  (inner_attribute_item (attribute . (identifier) @_name))] @test.condition
  (#eq? @_name "cfg"))
(empty_statement) @formatting

((attribute_item (attribute) @_text) @test.affects-others
  (#match? @_text "^(ignore|([a-z]*::)?ctor|cfg_attr[(].*[ ,]ignore|automock|double|global_allocator)($|[ ,)=(])"))
((macro_invocation) @test.affects-others (#match? @test.affects-others "#\\[ignore"))
