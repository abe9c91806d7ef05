// Writes types/: the API's types from the OpenAPI document, and the package's own from its JSDoc.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import openapiTS, { astToString } from "openapi-typescript";

/** @param {string} name */
const path = (name) => fileURLToPath(new URL(name, import.meta.url));

// The document hides its tuples from openapi-fetch, which the package does not use.
const document = readFileSync(path("../../schemas/openapi.json"), "utf8").replaceAll('"x-prefixItems"', '"prefixItems"');
const { openapi, info, components } = JSON.parse(document);
const types = await openapiTS(
  { openapi, info, components: { schemas: components.schemas } },
  { rootTypes: true, rootTypesNoSchemaPrefix: true, defaultNonNullable: false },
);

rmSync(path("types"), { recursive: true, force: true });
mkdirSync(path("types"));
writeFileSync(path("types/schemas.d.ts"), `// Written by \`npm run types\`, from schemas/openapi.json.\n\n${astToString(types)}`);
execFileSync(process.execPath, [fileURLToPath(import.meta.resolve("typescript/bin/tsc")), "--project", path(".")], {
  stdio: "inherit",
});
