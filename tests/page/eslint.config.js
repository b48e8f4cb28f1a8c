import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    // The page's files share one scope, so it is left to tsc to find names that none of them defines.
    files: ["page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], "prefer-const": "off" },
  },
  { files: ["*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
