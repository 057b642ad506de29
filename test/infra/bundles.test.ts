import { isBuiltin } from "node:module";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { functionBundle, shippedBundle } from "../../infra/bundles.mjs";
import settings from "../../infra/settings.json";

/**
 * A cold start parses all of ingest or the gateway, and the first alert of a storm waits for it.
 * A kind brings up to 15 KB with its causes. Before raising it, run test/bench/cold-start.bench.mjs.
 */
const MOST_INGEST_BYTES = 960_000;

/** What the SDK loads on demand, and no function demands. `functionBundle` says why. */
const NEVER_LOADED = /\/credential-provider-|^@smithy\/core\/event-streams$/;
/** One mention of `z.core` or `z.locales` as a value would keep 260 KB of these. */
const TRANSLATIONS = /zod\/v4\/locales\/(?!en\.js)/;
/** The command's own work: files, config checks, the agent, and the stand-ins for AWS. */
const COMMAND_ONLY =
  /^lib\/(cli\/|agent\/|intake\/saved\/|runtime\/(local|simulation|config\/(checks|load|read)))|node_modules\/(js-)?yaml\//;
/** A kind's module says how its table and its description read, so the few helpers that it uses come with it. */
const TEXT_READERS =
  /^lib\/intake\/text\/(?!(\w+\/)?(times|shapes|sighting|conditions|describe|(table|event|pod)-row)\.ts)/;
const NOTIFYING = /^lib\/notify\/|@slack\/|standardwebhooks|luxon/;
const ACTING = /^lib\/runbooks\/actions\/|client-sfn/;
const ASSESSING = /^lib\/diagnosis\/(assess|engine\/findings)\//;
const CATALOGUE = /^lib\/diagnosis\/causes\/built-in\.ts/;

const FORBIDDEN = {
  ingest: [NOTIFYING, ACTING, ASSESSING],
  gateway: [NOTIFYING, ACTING, ASSESSING],
  sweep: [/^lib\/notify\/sinks\/|@slack\//, ACTING, ASSESSING, CATALOGUE],
  slack: [/@slack\/|client-dynamodb/, ACTING, /^lib\/diagnosis\//],
  work: [/^lib\/intake\/(formats|gateway)\//],
};

test.each(Object.keys(settings.functions))("%s is one file, and holds no other part's code", async (name) => {
  const { metafile } = await build({ ...functionBundle(name), write: false, metafile: true });
  const [bundle, ...others] = Object.values(metafile.outputs);
  expect(others).toEqual([]);
  const isNeverLoaded = ({ kind, path }) => kind === "dynamic-import" && NEVER_LOADED.test(path);
  expect(bundle.imports.filter((used) => !isBuiltin(used.path) && !isNeverLoaded(used))).toEqual([]);

  const held = Object.keys(bundle.inputs).filter((path) => bundle.inputs[path].bytesInOutput > 0);
  const forbidden = [TRANSLATIONS, COMMAND_ONLY, TEXT_READERS, ...FORBIDDEN[name]];
  expect(held).toContain(`functions/${name}.ts`);
  expect(held.filter((path) => forbidden.some((pattern) => pattern.test(path)))).toEqual([]);
  if (name === "ingest" || name === "gateway") expect(bundle.bytes).toBeLessThanOrEqual(MOST_INGEST_BYTES);
  // The rules would pass by themselves if these folders were renamed.
  if (name === "work") {
    expect([NOTIFYING, ACTING, ASSESSING, CATALOGUE].filter((part) => !held.some((path) => part.test(path)))).toEqual(
      [],
    );
  }
});

describe("the command", async () => {
  const { inputs, outputs } = (await build({ ...shippedBundle, write: false, metafile: true })).metafile;
  const heldBy = (output) => Object.keys(output.inputs).filter((path) => output.inputs[path].bytesInOutput > 0);

  test("imports no package, and holds no translations", () => {
    const imports = Object.values(outputs).flatMap((output) => output.imports);
    expect(imports.filter(({ external, path }) => external && !isBuiltin(path))).toEqual([]);
    expect(Object.values(outputs).flatMap(heldBy)).not.toContainEqual(expect.stringMatching(TRANSLATIONS));
  });

  test("takes no CommonJS package by `import()`, which would find none of its names", () => {
    const entries = Object.values(outputs).flatMap(({ entryPoint }) => entryPoint ?? []);
    expect(entries.filter((path) => inputs[path].format === "cjs")).toEqual([]);
  });

  test("loads no SDK until a subcommand asks for one", () => {
    const loadedBy = (output) => [
      ...heldBy(output),
      ...output.imports
        .filter(({ kind, external }) => kind === "import-statement" && !external)
        .flatMap(({ path }) => loadedBy(outputs[path])),
    ];
    const loaded = loadedBy(outputs["dist/cli/triage.js"]);
    expect(loaded).toContainEqual(expect.stringContaining("node_modules/commander/"));
    expect(loaded.filter((path) => /node_modules\/(@aws|@slack|@kubernetes|fauxqs|dynalite)/.test(path))).toEqual([]);
  });
});
