// .ci/web runs this from the top of the checkout.
import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

const rules = {
  ...js.configs.recommended.rules,
  "eqeqeq": "error",
  "max-len": ["error", 120],
  "no-eval": "error",
  "no-shadow": "error",
  "no-var": "error",
  "prefer-const": "error",
};

// Paths, names and source text come from users, so nothing may be parsed as HTML.
const parsingHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

const harmlessIfMissing = { allowProperties: ["user-select"], allowSelectors: ["highlight"] };

export default [
  { files: ["**/*.js"], rules },
  {
    files: ["web/script/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...parsingHtml] },
  },
  {
    // These run in Node, and hand functions to a page.
    files: ["tests/browser/*.js", "benchmarks/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["web/style/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      ...css.configs.recommended.rules,
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      "css/use-baseline": ["error", { available: "newly", ...harmlessIfMissing }],
    },
  },
];
