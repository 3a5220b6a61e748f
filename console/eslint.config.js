import recommended from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  recommended.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({
          property,
          message: "Users' text must stay text: use dom.js.",
        })),
      ],
      "prefer-const": "error",
    },
  },
];
