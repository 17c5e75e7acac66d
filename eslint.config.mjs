// Its packages are where .ci/install puts them.
import { createRequire } from "node:module";

const require = createRequire(new URL("target/node/", import.meta.url));
const globals = require("globals");

export default [
  { ignores: ["target/"] },
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/*.test.js"], languageOptions: { globals: globals.node } },
];
