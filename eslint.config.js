import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["console/vendor", "target"] },
  js.configs.recommended,
  { files: ["console/**"], languageOptions: { globals: globals.browser } },
];
