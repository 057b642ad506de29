import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const common = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20" };

/** Split into chunks, so that a command loads only what it uses. Tools that run in a checkout build on it. */
export const commandBundle = {
  ...common,
  entryPoints: {
    triage: "lib/cli/main.ts",
    "lambda-runtime": "lib/runtime/local/lambda-runtime.ts",
    "replay-thread": "lib/runtime/simulation/clusters/thread.ts",
    "load-config": "lib/runtime/config/load.ts",
    "before-deploy": "lib/runtime/config/before-deploy.ts",
    "json-schema": "lib/runtime/config/json-schema.ts",
    "runbook-role": "lib/runbooks/role.ts",
    library: "lib/library.ts",
  },
  outdir: "dist/cli",
  splitting: true,
  packages: "external",
  // Nearly every command loads zod, whose 95 files take longer to load than all of the command's own.
  alias: { zod: fileURLToPath(import.meta.resolve("zod")) },
};

/** Bundled CommonJS packages call `require` for Node's own modules. */
const banner = {
  js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
};

/** dynalite requires each action by a computed name, which esbuild follows only if it ends in the file's extension. */
const dynaliteActions = {
  name: "dynalite-actions",
  setup: (build) =>
    build.onLoad({ filter: /dynalite[\\/]index\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replaceAll("/' + action)", "/' + action + '.js')"),
    })),
};

/**
 * The command as it is shipped, with every package inside it. npm reads no lock file of a package that it installs,
 * so a dependency would be whatever the registry has on that day, for whichever Node its makers still support.
 */
export const shippedBundle = {
  ...commandBundle,
  packages: "bundle",
  mainFields: ["module", "main"],
  // dynalite loads a native store on disk, though the local table is only ever in memory.
  alias: { level: "memory-level" },
  plugins: [dynaliteActions],
  banner,
};

/** One file that holds all that the function loads on Lambda. */
export const functionBundle = (name) => ({
  ...common,
  entryPoints: [`functions/${name}.ts`],
  outfile: `dist/functions/${name}.mjs`,
  minify: true,
  legalComments: "none",
  mainFields: ["module", "main"],
  external: [
    // The SDK imports these only if the environment has no credentials, and Lambda always puts the role's there.
    ...["http", "ini", "process", "sso", "web-identity"].map((source) => `@aws-sdk/credential-provider-${source}`),
    "@smithy/credential-provider-imds",
    // It imports this only for a call that streams. A client that has such calls imports it outright, which a test refuses.
    "@smithy/core/event-streams",
  ],
  banner,
});
