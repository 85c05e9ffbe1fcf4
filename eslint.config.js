import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["console/vendor", "target"] },
  js.configs.recommended,
  { files: ["console/**"], languageOptions: { globals: globals.browser } },
  // WebDriver runs each of these as the body of a function.
  {
    files: ["tests/suite/**/*.js"],
    languageOptions: { globals: globals.browser, sourceType: "commonjs" },
  },
];
