const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { rules: { eqeqeq: "error", "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  // Harnesses run on node. Everything else is a module for QuickJS, with the language's globals only.
  {
    files: ["src/language/javascript/*.js", "**/*.cjs"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
