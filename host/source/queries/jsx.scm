; What JSX adds to JavaScript and to TypeScript.

(jsx_attribute (string) @inert)
(parenthesized_expression [(jsx_element) (jsx_self_closing_element)]) @formatting
