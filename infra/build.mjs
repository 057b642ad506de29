import { execFile } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { functionBundle, root, shippedBundle } from "./bundles.mjs";
import { licensesOf } from "./licenses.mjs";

const { functions } = JSON.parse(await readFile(join(root, "infra/settings.json"), "utf8"));

const bundled = [];

async function bundle(options) {
  const { metafile } = await build({ ...options, metafile: true });
  bundled.push(...Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs)));
}

async function commandAndSchema() {
  await bundle(shippedBundle);
  const { configJsonSchema } = await import("../dist/cli/json-schema.js");
  await writeFile(join(root, "dist/triage.schema.json"), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
}

const TSC = ["node_modules/typescript/bin/tsc", "--project", "infra/tsconfig.library.json"];

await rm(join(root, "dist"), { recursive: true, force: true });
const results = await Promise.allSettled([
  commandAndSchema(),
  promisify(execFile)(process.execPath, TSC, { cwd: root }),
  ...Object.keys(functions).map((name) => bundle(functionBundle(name))),
]);
for (const { reason } of results.filter(({ status }) => status === "rejected")) {
  // esbuild has printed its own errors.
  if (!reason.errors) console.error(reason.stdout || reason);
  process.exitCode = 1;
}
if (!process.exitCode) await writeFile(join(root, "dist/third-party-licenses.txt"), licensesOf(bundled));
