import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.webextensions } } },
  { files: ["extension/page/*.js", "tests/**/*.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["extension/shared/pages.js"],
    languageOptions: { globals: { seamline: "readonly" } },
  },
];
