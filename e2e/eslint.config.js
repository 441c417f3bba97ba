import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["test-results"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    // Type-checked, so that a forgotten `await` cannot turn an assertion off.
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
  },
);
