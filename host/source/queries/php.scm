; PHP. `../roles.rs` explains the captures.

(comment) @comment
; PHPUnit and Infection read these annotations in doc comments.
((comment) @directive
  (#match? @directive "@(test|dataProvider|testWith|covers|depends|group|requires|before|after|codeCoverageIgnore)"))
(attribute_list) @attribute @inert
(visibility_modifier) @visibility
[(string) (encapsed_string) (heredoc) (nowdoc) (text)] @string @mutable.literal

; Functions. A constructor that only stores its arguments has nothing to mutate.
(function_definition name: (_) @name body: (_) @mutable.body) @function
(method_declaration name: (_) @name body: (_)) @function
((method_declaration name: (_) @_name body: (_) @mutable.body) (#not-eq? @_name "__construct"))
[(anonymous_function) (arrow_function) (property_hook body: (_))] @function @mutable.body
(class_declaration name: (_) @name) @owner
(trait_declaration name: (_) @name) @owner
(enum_declaration name: (_) @name) @owner
(anonymous_class) @mutable.other

; Infection mutates only the methods of classes, traits and enums, and the closures in those.
((program (_) @context.outside-method)
  (#not-match? @context.outside-method "(?i-u)(^|[\n{;/\\]]|new|final|abstract|readonly)\\s*(class|trait|enum)\\b"))
((function_definition) @context.outside-method
  (#not-match? @context.outside-method "(?i-u)(new|readonly|\\])\\s*class\\b"))
((property_hook) @context.outside-method (#not-match? @context.outside-method "function"))

; Infection leaves alone an `instanceof` that is asserted, and a product that is returned as `int`.
((function_call_expression
  function: (_) @_callee
  arguments: (arguments (argument (binary_expression operator: "instanceof") @inert)))
  (#any-of? @_callee "assert" "\\assert"))
((method_declaration
  return_type: (_) @_type
  body: (_ (return_statement (binary_expression
    left: [(variable_name) (member_access_expression) (member_call_expression) (class_constant_access_expression)]
    operator: "*"
    right: [(variable_name) (member_access_expression) (member_call_expression) (class_constant_access_expression)])
    @inert)))
  (#eq? @_type "int"))

; What engines mutate. A `+` beside an array joins arrays, and is no arithmetic.
((binary_expression left: (_) @_left operator: "+" right: (_) @_right) @mutable.arithmetic
  (#not-match? @_left "^([\\[]|array[(])") (#not-match? @_right "^([\\[]|array[(])"))
(binary_expression operator: ["-" "*" "/" "%" "**"]) @mutable.arithmetic
(binary_expression
  operator: ["==" "!=" "<>" "===" "!==" "<" "<=" ">" ">=" "<=>" "instanceof"]) @mutable.comparison
(binary_expression operator: ["&&" "||" "and" "or" "xor" "??"]) @mutable.logical
(binary_expression operator: ["&" "|" "^" "<<" ">>"]) @mutable.bitwise
[(augmented_assignment_expression) (update_expression)] @mutable.assignment
(unary_op_expression) @mutable.unary
[(if_statement) (switch_statement) (match_expression) (conditional_expression)] @mutable.branch
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @mutable.loop
[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression)] @mutable.call
[(integer) (float)] @mutable.number
(boolean) @mutable.boolean
(array_creation_expression) @mutable.literal
(binary_expression operator: ".") @mutable.other
[(cast_expression) (clone_expression) (throw_expression) (nullsafe_member_access_expression)
 (try_statement)] @mutable.other

;; Tests

((method_declaration name: (_) @_name) @test.case (#match? @_name "^test"))
((method_declaration attributes: (_) @_attributes) @test.case (#match? @_attributes "Test[\\],]"))
((comment) @next.test.case (#match? @next.test.case "@test[ \n]"))
((expression_statement
  (function_call_expression function: (_) @_callee arguments: (arguments . (_) @name))) @test.case
  (#any-of? @_callee "it" "test"))
((expression_statement (member_call_expression) @_chain) @test.case (#match? @_chain "^(it|test)[(]"))
((expression_statement
  (function_call_expression
    function: (_) @_callee
    arguments: (arguments . (_) @name (argument (anonymous_function body: (_) @test.body)))))
  @test.group
  (#eq? @_callee "describe"))
(class_declaration body: (_) @test.body) @test.group
(namespace_definition body: (_) @test.body) @test.group
[(method_declaration) (function_definition) (trait_declaration) (enum_declaration)] @test.helper
(interface_declaration name: (_) @name) @test.helper
(property_declaration (property_element name: (_) @name)) @test.helper
(const_declaration (const_element . (_) @name)) @test.helper
(namespace_use_declaration) @test.import
(namespace_use_clause) @test.import-item
[(php_tag) (declare_statement) (namespace_definition !body)] @test.header

((method_declaration name: (_) @_name) @test.hook
  (#match? @_name "^(setUp|tearDown|assertP(re|ost)Conditions|__construct|_before|_after)"))
((method_declaration attributes: (_) @_attributes) @test.hook (#match? @_attributes "Before|After"))
((comment) @next.test.hook (#match? @next.test.hook "@(before|after)"))
(use_declaration) @test.hook
((expression_statement (function_call_expression function: (_) @_callee)) @test.hook
  (#match? @_callee "^((before|after)(Each|All)|uses|covers)$"))
((member_call_expression name: (_) @_method) @test.affects-others
  (#any-of? @_method "markTestSkipped" "markTestIncomplete" "only"))
((scoped_call_expression name: (_) @_method) @test.affects-others
  (#any-of? @_method "markTestSkipped" "markTestIncomplete"))
((member_call_expression object: (function_call_expression) name: (_) @_method) @test.affects-others
  (#any-of? @_method "skip" "todo"))
