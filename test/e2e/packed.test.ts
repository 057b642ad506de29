// The package as a user gets it: the archive that `triage init` writes, unpacked where npm would put it.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { satisfies } from "semver";
import { extract } from "tar";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { root } from "../../infra/bundles.mjs";
import { functions } from "../../infra/settings.json";
import manifest from "../../package.json";
import lock from "../../package-lock.json";
import { runTriage } from "../support/run-triage.ts";

const scratch = mkdtempSync(join(tmpdir(), "fleet-triage-packed-"));
const folder = join(scratch, "alerting");
const installed = join(folder, "node_modules/fleet-triage");
const packed: string[] = [];
const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });

beforeAll(async () => {
  expect(runTriage(["init", folder])).toMatchObject({ status: 0, stderr: "" });
  mkdirSync(installed, { recursive: true });
  const file = join(folder, JSON.parse(read(folder, "package.json")).dependencies["fleet-triage"].replace("file:", ""));
  const onReadEntry = ({ type, path }) => type === "File" && packed.push(path.replace(/^package\//, ""));
  await extract({ file, cwd: installed, strip: 1, onReadEntry });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name));
  }
});
afterAll(() => rmSync(scratch, { recursive: true }));

test("it holds what npm would pack: the functions and all that is exported, but no config, source or test", () => {
  // In a copy with no scripts, as some releases of npm run `prepare` even when told not to.
  const copy = join(scratch, "copy");
  cpSync(installed, copy, { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  writeFileSync(join(copy, "dist/functions/config.json"), "{}");
  const listing = execFileSync("npm", ["pack", "--dry-run", "--json", "--offline"], { cwd: copy, encoding: "utf8" });
  expect(packed.toSorted()).toEqual(
    JSON.parse(listing)[0]
      .files.map(({ path }) => path)
      .sort(),
  );

  const exported = JSON.stringify(manifest.exports).match(/dist\/[^"]+/g);
  const bundles = Object.keys(functions).map((name) => `dist/functions/${name}.mjs`);
  expect(packed).toEqual(expect.arrayContaining(["LICENSE", manifest.bin.triage, ...exported, ...bundles]));
  expect(packed.filter((path) => /^(lib|functions|test)\/|\/config\.json$/.test(path))).toEqual([]);
});

test("it leaves the registry no choice: zod, which the library's types name, is exact and needs nothing", () => {
  const zod = lock.packages["node_modules/zod"];
  // Every other package is bundled, so it belongs in devDependencies.
  expect(manifest.dependencies).toEqual({ zod: zod.version });
  expect([manifest, zod].flatMap(Object.keys).filter((key) => /dependencies$/i.test(key))).toEqual([
    "dependencies",
    "devDependencies",
  ]);
});

test("every package of the lock file runs on the oldest Node that the README names", () => {
  const oldest = /You need Node (\S+) or later/.exec(read(root, "README.md"))[1];
  expect(manifest.engines.node).toBe(`>=${oldest}`);
  const isUnfit = ([, { engines }]) => !satisfies(`${oldest}.0`, engines?.node ?? "*");
  expect(Object.entries(lock.packages).filter(isUnfit)).toEqual([]);
});

test("it carries the licenses of what is bundled", () => {
  const licenses = read(installed, "dist/third-party-licenses.txt");
  expect(licenses).toMatch(/^commander \d.*\n\n\(The MIT License\)/m);
  expect(licenses).toMatch(/^@aws-lambda-powertools\/logger \d/m);
  expect(licenses).not.toMatch(/^vitest /m);
});

test("a consumer can compile against the library, and run it", () => {
  const source = `
    import * as library from "fleet-triage";
    import { type Classification, type Config, type ConfigInput, createClassifier, loadConfig } from "fleet-triage";
    const config: Config = await loadConfig();
    // @ts-expect-error
    const wrong: ConfigInput = { slack: { channel: 1 } };
    const message = 'MountVolume.SetUp failed for volume "tls" : secret "cart-tls" not found';
    const event = { involvedObject: { kind: "Pod", name: "cart-0" }, type: "Warning", reason: "FailedMount", message };
    const found: Classification = createClassifier(config)(event);
    const refusals = [() => createClassifier(wrong), () => createClassifier()("text")].map((call) => {
      try { return call(); } catch (error) { return error instanceof library.InputError && error.message; }
    });
    console.log(JSON.stringify([Object.keys(library), found, ...refusals]));`;
  writeFileSync(join(folder, "use.mts"), source);
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  expect(node(tsc, "--strict", "--module", "nodenext", "use.mts")).toMatchObject({ status: 0, stdout: "" });
  expect(JSON.parse(node("use.mjs").stdout)).toEqual([
    ["InputError", "createClassifier", "loadConfig"],
    { cause: "volume.secret-missing", subject: "cart-tls" },
    expect.stringMatching(/^the config is not valid\nslack\.channel: /),
    "an Event must be an object",
  ]);
});

test("the schema that triage.yaml names accepts it, and refuses a misspelt key", () => {
  const config = read(folder, "triage.yaml");
  const schema = z.fromJSONSchema(JSON.parse(read(folder, /\$schema=(\S+)/.exec(config)[1])));
  const uncommented = parse(config.replace(/^# (?=\w+:$| )/gm, ""));
  expect(Object.keys(uncommented)).toEqual(["slack", "clusters", "routes"]);
  expect(schema.safeParse(uncommented).success).toBe(true);
  expect(schema.safeParse({ slack: { chanel: "#alerts" } }).success).toBe(false);
});

test("the folder gets the functions and its own config, and has all that serverless.yml names", () => {
  expect(node(/^node (\S+)/.exec(JSON.parse(read(folder, "package.json")).scripts.deploy)[1]).status).toBe(0);
  expect(JSON.parse(read(folder, "dist/functions/config.json")).slack.channel).toBe("#fleet-alerts");
  expect(existsSync(join(folder, "dist/functions/work.mjs"))).toBe(true);
  const named = [...read(folder, "serverless.yml").matchAll(/file\((.+?)\)/g)].map(([, path]) => path);
  expect(named).not.toEqual([]);
  expect(named.filter((path) => !existsSync(join(folder, path)))).toEqual([]);
});

test("init overwrites nothing, and says what a package.json that was there needs", () => {
  const used = join(scratch, "used");
  mkdirSync(used);
  for (const file of ["triage.yaml", "package.json"]) writeFileSync(join(used, file), "mine");
  const { status, stdout } = runTriage(["init"], { cwd: used });
  expect([status, read(used, "triage.yaml"), read(used, "package.json")]).toEqual([0, "mine", "mine"]);
  expect(stdout).toMatch(/kept +triage\.yaml.*\nwrote serverless\.yml/);
  expect(stdout).toContain("npm pkg set dependencies.fleet-triage=file:fleet-triage-");
  expect(runTriage(["init", "triage.yaml"], { cwd: used })).toMatchObject({
    status: 2,
    stderr: "triage: cannot create the folder triage.yaml: file already exists\n",
  });
});
