// The real npm installs the project in each way that the manual gives, on the oldest Node that the README names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../infra/bundles.mjs";
import { devDependencies, engines, version } from "../../package.json";
import { eventually } from "../support/processes.ts";
import { startLaterRegistry } from "./later-registry.ts";
import { fetched, run } from "./programs.ts";

const oldest = engines.node.replace(">=", "");
const scratch = await mkdtemp(join(tmpdir(), "fleet-triage-install-"));
const [repository, user, deployment] = ["repository", "user", "deployment"].map((name) => join(scratch, name));
const registry = await startLaterRegistry((await run("npm", ["config", "get", "registry"])).stdout.trim());
afterAll(() => Promise.all([registry.close(), rm(scratch, { recursive: true })]));

const env = {
  // Not what `npm run` has set, nor the programs in this checkout's node_modules.
  ...Object.fromEntries(
    Object.entries(process.env).filter(([key]) => !/^npm_(?!config_(cache|userconfig)$)/.test(key)),
  ),
  PATH: [await fetched("nodejs", oldest), ...process.env.PATH.split(delimiter)]
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  // Where a local stack announces itself.
  TMPDIR: scratch,
  npm_config_registry: registry.endpoint,
  npm_config_replace_registry_host: "never",
  npm_config_engine_strict: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};
const inside = (cwd, program, ...args) => run(program, args, { cwd, env });
const TRIAGE = join(user, "node_modules/.bin/triage");
const triage = (...args) => inside(user, TRIAGE, ...args);

async function project(folder) {
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), "{}");
}

beforeAll(async () => {
  const names = (await readdir(root)).filter((name) => ![".git", "node_modules", "dist"].includes(name));
  for (const name of names) await cp(join(root, name), join(repository, name), { recursive: true });
  const git = (...args) =>
    inside(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "-m", "release");

  // npm clones it, installs what the lock file names, builds and packs it, and then installs that without the lock file.
  await project(user);
  await inside(user, "npm", "install", `git+file://${repository}`);
  await triage("init", deployment);
});

test("this is the oldest Node, and a package that takes the newest SDK does fail here", async () => {
  expect((await inside(user, "node", "--version")).stdout).toContain(`v${oldest}.`);
  const careless = join(scratch, "careless");
  await project(careless);
  const sdk = `@aws-sdk/client-sqs@${devDependencies["@aws-sdk/client-sqs"]}`;
  await expect(inside(careless, "npm", "install", sdk)).rejects.toThrow(/404.*\/later\/@/);
});

test("from a git URL, it runs the whole local stack", async () => {
  const local = spawn(TRIAGE, ["local", "--json"], { cwd: user, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(local, "exit");
  onTestFinished(() => local.kill() && exited);
  const [ready] = await Promise.race([once(local.stdout, "data"), exited]);
  const report = await eventually(() => triage("doctor", "--local", JSON.parse(ready).gatewayUrl));
  expect(report).toEqual({ stdout: expect.stringMatching(/^ok +work: seen to run/m), stderr: "" });
});

test("from a tarball, it is a global command", async () => {
  const prefix = join(scratch, "global");
  await inside(deployment, "npm", "install", "--global", "--prefix", prefix, `./fleet-triage-${version}.tgz`);
  const event = join(root, "docs/examples/event.json");
  const { stdout } = await inside(scratch, join(prefix, "bin/triage"), "classify", "--json", event);
  expect(JSON.parse(stdout).cause).toMatch(/^\w+\.[\w-]+$/);
});

test("a folder from `init` installs osls and no other tool, and packages the stack", async () => {
  await inside(deployment, "npm", "install");
  expect(await readdir(join(deployment, "node_modules"))).not.toContain("vitest");
  await inside(deployment, "npm", "ci", "--dry-run");
  await inside(deployment, "npm", "run", "package");
  const template = await readFile(join(deployment, ".serverless/cloudformation-template-update-stack.json"), "utf8");
  expect(JSON.parse(template).Resources.WorkLambdaFunction.Properties.Handler).toBe("dist/functions/work.handler");
});
