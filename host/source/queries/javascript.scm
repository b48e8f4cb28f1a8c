; What JavaScript's grammar has and TypeScript's does not.

(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
