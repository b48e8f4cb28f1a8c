; What TypeScript adds to JavaScript.

(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(abstract_class_declaration name: (_) @name) @owner
(internal_module name: (_) @name) @module
(module name: (_) @name) @module
(accessibility_modifier) @visibility
"?." @mutable.call
[(object_type "," @formatting) (interface_body "," @formatting) (union_type . "|" @formatting)]

[(type_annotation) (type_arguments) (type_parameters) (literal_type) (template_literal_type)
 (type_alias_declaration) (interface_declaration) (enum_declaration) (function_signature)] @inert
(ambient_declaration [(module) (internal_module) (statement_block)
  (lexical_declaration) (variable_declaration)] @inert)
(public_field_definition name: (string) @inert)
; This grammar takes `a || b as T` for an assertion about `a || b`, so operators are left out.
(as_expression
  . [(object) (array) (string) (template_string) (true) (false) (call_expression) (new_expression)
     (parenthesized_expression)]) @context.type-assertion

;; Tests

(type_alias_declaration name: (_) @name) @test.helper
(interface_declaration name: (_) @name) @test.helper
(enum_declaration name: (_) @name) @test.helper
[(abstract_class_declaration) (function_signature) (ambient_declaration)] @test.helper
