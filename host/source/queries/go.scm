; Go. `../roles.rs` explains the captures.

(comment) @comment
((comment) @directive (#match? @directive "^//(go:|line |export | *[+]build)|#(include|cgo|define)"))
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(expression_statement) @statement
(import_spec_list) @formatting
(import_declaration) @inert

; Functions
(function_declaration name: (_) @name body: (_) @mutable.body) @function
((method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @_type
    (generic_type type: (_) @_type)
    (pointer_type [(type_identifier) @_type (generic_type type: (_) @_type)])]))
  name: (_) @_method
  body: (_) @mutable.body) @function
  (#set! name "{type}.{method}"))
[(func_literal) (method_declaration)] @function

; What engines mutate
(binary_expression operator: ["+" "-" "*" "/" "%"]) @mutable.arithmetic
[(inc_statement) (dec_statement)] @mutable.arithmetic
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="]) @mutable.comparison
(binary_expression operator: ["&&" "||"]) @mutable.logical
(binary_expression operator: ["&" "|" "^" "&^" "<<" ">>"]) @mutable.bitwise
(assignment_statement
  operator: ["+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "&^=" "<<=" ">>="]) @mutable.assignment
(unary_expression operator: ["-" "+" "^" "&"]) @mutable.unary
[(if_statement) (expression_switch_statement) (type_switch_statement)] @mutable.branch
(for_statement) @mutable.loop
[(break_statement) (continue_statement)] @mutable.other
; Go's own parser takes a union of types for a bitwise or.
(type_elem "|") @mutable.bitwise

;; Tests

; The comments in an example are its expected output.
((function_declaration name: (_) @_name body: (_ (comment) @directive)) (#match? @_name "^Example"))
((function_declaration name: (_) @_name body: (_ (statement_list (comment) @directive)))
  (#match? @_name "^Example"))

((function_declaration name: (_) @_name) @test.case (#match? @_name "^(Test|Example|Fuzz|Benchmark)"))
[(function_declaration) (method_declaration)] @test.helper
(type_declaration (_ name: (_) @name)) @test.helper
(const_declaration (const_spec name: (_) @name)) @test.helper
(var_declaration) @test.helper
(import_declaration) @test.import
(import_spec) @test.import-item
(package_clause) @test.header

((function_declaration name: (_) @_name) @test.affects-others (#any-of? @_name "TestMain" "init"))
((method_declaration name: (_) @_name) @test.hook (#match? @_name "^(Setup|TearDown|BeforeTest|AfterTest)"))
(import_spec name: (blank_identifier)) @test.affects-others
(var_declaration (var_spec value: (_ (call_expression function: (func_literal))))) @test.hook
((call_expression function: (selector_expression field: (_) @_method)) @test.affects-others
  (#any-of? @_method "Skip" "Skipf" "SkipNow"))
((call_expression function: (identifier) @_callee) @test.affects-others
  (#match? @_callee "^[FPX](It|Describe|Context|When|Entry)$"))
