import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { clientFor } from "../../lib/core/aws/queue-client.ts";
import { clusterStore } from "../../lib/diagnosis/rows.ts";
import { MIB } from "../../lib/intake/limits.ts";
import { signMessage } from "../../lib/intake/trust/signature.ts";
import { sendAll } from "../../lib/runtime/aws/send-batches.ts";
import { defaultConfig } from "../../lib/runtime/config/schema.ts";
import { announce } from "../../lib/runtime/local/running.ts";
import { settings } from "../../lib/runtime/local/settings.ts";
import { startStack } from "../../lib/runtime/local/stack.ts";
import { EXPORTERS } from "../support/exporters.ts";
import { missingSecret } from "../support/gateway.ts";
import { TRIAGE } from "../support/run-triage.ts";

const patiently = { timeout: 90_000, interval: 250 };
const home = await mkdtemp(join(tmpdir(), "fleet-triage-gateway-"));
const env = { HOME: home, TMPDIR: home, AWS_EC2_METADATA_DISABLED: "true" };
process.env.TMPDIR = home;
afterAll(() => rm(home, { recursive: true, force: true }));

const triage = (...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, [TRIAGE, ...args], { env, cwd: home }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout: stdout.trim(), stderr }),
    ),
  );
const tokenOf = async (...args) => (await triage("token", ...args)).stdout;
const eventNow = (more) => JSON.stringify(missingSecret("cart-0", Date.now(), more));

async function post(url, token, body = "[]") {
  const response = await fetch(url, { method: "POST", headers: { authorization: `Bearer ${token}` }, body });
  return { status: response.status, ...(await response.json()) };
}

test.each([
  [["east"], "no local stack is running"],
  [[], "name a cluster"],
  [["east", "--master"], "takes no name"],
  [["east", "--rotate", "--revoke"], "cannot be used with"],
  [["east", "--region", "nowhere"], "is not a region"],
])("triage token %j is refused: %s", async (args, reason) => {
  expect(await triage("token", ...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(reason) });
});

/** A stack in this process, which `triage token` can find. */
async function ownStack(adjust) {
  const own = structuredClone(settings);
  own.functions = { gateway: own.functions.gateway };
  adjust?.(own.functions.gateway);
  const stack = await startStack({ config: defaultConfig(), settings: own, onLog: () => {} });
  onTestFinished(stack.close);
  onTestFinished(await announce(stack));
  return stack;
}

// The local roles tell actions apart but not rows, so the table is denied as a whole.
test.each([
  "eventsQueue workQueue actionRows clusterRows fleetRows",
  "masterSecret",
  "trustRows pushRows actionRows clusterRows fleetRows",
])("the gateway answers 503 when denied %s", async (targets) => {
  const stack = await ownStack(({ allow }) => targets.split(" ").map((target) => delete allow[target]));
  expect(await post(stack.gatewayUrl, await tokenOf("east"), eventNow())).toMatchObject({ status: 503 });
  expect(await stack.sqs.depth("events")).toBe(0);
});

test.each([
  ["stores a small request itself", "", 0],
  ["queues a small request that it may not store", "actionRows clusterRows fleetRows", 1],
])("the gateway %s", async (_, denied, queued) => {
  const stack = await ownStack(({ allow }) => denied.split(" ").map((target) => delete allow[target]));
  expect(await post(stack.gatewayUrl, await tokenOf("east"), eventNow())).toMatchObject({ status: 200 });
  expect(await stack.sqs.depth("events")).toBe(queued);
  expect(await clusterStore(stack.table, "east").failures.count()).toBe(1 - queued);
});

describe("triage local", () => {
  let local = {};
  let logs = "";
  beforeAll(async () => {
    const child = spawn(process.execPath, [TRIAGE, "local", "--json"], { env, cwd: home });
    child.stderr.on("data", (chunk) => {
      logs += chunk;
    });
    local = JSON.parse((await once(createInterface({ input: child.stdout }), "line"))[0]);
    return () => child.kill() && once(child, "close");
  });
  const api = async (path) => (await fetch(new URL(`/api/${path}`, local.webUrl))).json();
  const statusOf = async (token) => (await post(local.gatewayUrl, token)).status;

  test("a fault from each documented exporter, and from a signing sender, is one post; a forgery is not in it", async () => {
    const tokens = [];
    for (const [name, exporter] of Object.entries(EXPORTERS)) {
      const environment = { TRIAGE_GATEWAY_URL: local.gatewayUrl, TRIAGE_TOKEN: await tokenOf(name) };
      const response = await fetch(exporter(environment, missingSecret("cart-0", Date.now())));
      expect(await response.json()).toEqual({ cluster: name, accepted: 1, rejected: 0 });
      tokens.push(environment.TRIAGE_TOKEN);
    }
    const token = await tokenOf("direct");
    const body = eventNow();
    const messages = ["direct", "forged"].map((cluster) => ({ body, cluster, signature: signMessage(token, body) }));
    await sendAll(clientFor(local.queueUrl), local.queueUrl, messages);
    expect(await post(local.gatewayUrl, token, eventNow({ clusterName: "forged" }))).toMatchObject({ status: 403 });

    await expect.poll(() => logs, patiently).toMatch(/ingest: .*not made for this body with a token of forged/);
    const clusters = ["direct", ...Object.keys(EXPORTERS)];
    await expect.poll(() => api("incidents"), patiently).toMatchObject([{ clusters, occurrences: 4 * 12 }]);
    await expect
      .poll(async () => (await api("messages")).filter(({ kind }) => kind === "post"), patiently)
      .toHaveLength(1);
    expect([token, ...tokens].filter((secret) => logs.includes(secret.slice(-64)))).toEqual([]);
  });

  test("bad requests get their status and a reason, and the gateway goes on", async () => {
    const token = await tokenOf("clumsy");
    const bodies = [Buffer.alloc(4 * MIB + 1), Buffer.alloc(8 * MIB), gzipSync(Buffer.alloc(64 * MIB)), "{", "[]"];
    const answers = [await post(local.gatewayUrl, "guess")];
    for (const body of bodies) answers.push(await post(local.gatewayUrl, token, body));
    expect(answers.map(({ status }) => status)).toEqual([401, 413, 413, 413, 400, 200]);
    expect(answers.filter(({ reason }) => reason)).toHaveLength(5);
    expect((await fetch(local.gatewayUrl)).status).toBe(405);
  });

  test("gzip under a text type is destroyed on the way, and its sender is told what to change", async () => {
    const authorization = `Bearer ${await tokenOf("old")}`;
    const headers = { authorization, "content-type": "application/json", "content-encoding": "gzip" };
    const response = await fetch(local.gatewayUrl, { method: "POST", headers, body: gzipSync("[]") });
    expect([response.status, await response.json()]).toEqual([
      400,
      { error: "gzip-sent-as-text", reason: expect.stringContaining("`Content-Type: application/gzip`") },
    ]);
  });

  test("with two stacks running, --local chooses, and one's token is no good at the other", async () => {
    const other = await ownStack();
    expect(await triage("token", "east")).toMatchObject({ code: 2, stderr: expect.stringContaining(other.gatewayUrl) });
    const { token, gatewayUrl } = JSON.parse(await tokenOf("east", "--local", other.webUrl, "--json"));
    expect([(await post(gatewayUrl, token)).status, await statusOf(token)]).toEqual([200, 401]);
  });

  test("tokens are rotated and revoked while it runs", async () => {
    const [first, doomed] = [await tokenOf("turning"), await tokenOf("doomed")];
    expect([await statusOf(first), await statusOf(doomed)]).toEqual([200, 200]);
    const second = await tokenOf("turning", "--rotate");
    expect([await statusOf(second), await statusOf(first)]).toEqual([200, 200]);
    expect(await triage("token", "turning", "--finish")).toMatchObject({ code: 0 });
    expect(await triage("token", "doomed", "--revoke")).toMatchObject({ code: 0, stderr: "" });
    expect(await triage("token", "--master", "--rotate")).toMatchObject({ code: 0 });
    const third = await tokenOf("turning");
    expect(third).not.toBe(second);
    expect(await statusOf(third)).toBe(200);
    await expect.poll(() => Promise.all([first, doomed, second].map(statusOf)), patiently).toEqual([401, 401, 200]);
  });
});
