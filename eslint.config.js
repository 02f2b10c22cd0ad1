import js from "@eslint/js";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";

export default defineConfig(
  includeIgnoreFile(`${import.meta.dirname}/.gitignore`),
  js.configs.recommended,
  { files: ["*/static/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["*/static/**"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ["web/static/web/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "TemplateElement[value.raw=/\\n *\\x2f[\\x2f*]/]", message: "The server would take this line for a comment, and leave it out." },
      ],
    },
  },

  // Code from release 1.0.0 that was not written for these rules. Add no file here.
  { files: ["oapi/static/oapi/docs.js"], rules: { "no-undef": "off" } },
  { files: ["web/static/web/designer/publishing/versions.js", "web/static/web/fill/draft_storage.js"], rules: { "no-unused-vars": "off" } },
);
