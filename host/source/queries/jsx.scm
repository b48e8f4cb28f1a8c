; What JSX adds to JavaScript and to TypeScript.

(jsx_attribute (string) @inert)
