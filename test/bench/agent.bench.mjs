import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { load } from "./load.mjs";
import { PODS_EACH, SERVICES_EACH, serviceCluster } from "./service-cluster.mjs";

const PODS = 10_000;
const CUSTOM = 5000;
const FAILING = 500;
const GOAL_MB = 150;
const IDLE_REQUESTS = 2;
const TICKS_A_SECOND = 100;

const k = await load("agent", "test/support/kube-fake.ts", "test/support/kube-objects.ts", "lib/intake/trust/token.ts");

const cluster = serviceCluster(k, PODS / PODS_EACH);

function fill(kube) {
  for (const object of cluster.objects(Date.now())) kube.put(object);
  kube.kinds.push({ group: "example.com", version: "v1", resource: "topics", kind: "Topic" });
  const status = { conditions: [k.condition("Ready", "True", k.START)] };
  for (let n = 0; n < CUSTOM; n++) kube.put(k.object("example.com/v1", "Topic", `topic-${n}`, { status }));
}

/** The built agent, with metrics on, and a server that stands for the gateway or the queue. */
async function startAgent(way, triage, folder) {
  const heard = { way, times: [], pods: new Set(), mismatch: false };
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const body = way === "queue" ? JSON.parse(bytes).MessageBody : gunzipSync(bytes);
    heard.times.push(performance.now());
    for (const { object, containers, relations } of JSON.parse(body).observations) {
      if (containers?.some(({ ready }) => !ready)) heard.pods.add(object.name);
      heard.mismatch ||= relations?.[0]?.cause === "service.selector-mismatch";
    }
    response.end(JSON.stringify({ MD5OfMessageBody: createHash("md5").update(body).digest("hex") }));
  });
  const flags = [`--${way}-url`, `${await k.listenOn(server)}/0/events`, "--kubeconfig", "config", "--port", "0"];
  const child = spawn(process.execPath, [triage, "agent", ...flags], {
    cwd: folder,
    env: { HOME: folder, TRIAGE_TOKEN: k.deriveToken("secret", { cluster: "east", generation: 1 }) },
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  async function stop() {
    // Linux only. `maxRSS` would count what this process held when it forked.
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1];
    const [user, system] = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
    child.kill();
    await exited;
    await k.shutDown(server);
    return { peak: (Number(peak) * 1024) / 1e6, cpu: (user + system) / TICKS_A_SECOND };
  }
  return Object.assign(heard, { stop });
}

async function until(isDone) {
  for (let waited = 0; !isDone(); waited++) {
    assert.ok(waited < 480, "the agent did not send what was expected");
    await sleep(1000);
  }
}

export async function measure({ folder, triage }) {
  const kube = await k.startKubeFake();
  fill(kube);
  writeFileSync(join(folder, "config"), k.kubeconfigFor({ east: kube.url }));
  const agents = await Promise.all(["gateway", "queue"].map((way) => startAgent(way, triage, folder)));
  let usages;
  try {
    await until(() => agents.every(({ times }) => times.length >= IDLE_REQUESTS));
    // A restart with a compaction, so that every kind is listed a second time.
    await kube.stop();
    for (let n = 0; n < FAILING; n++) kube.put(cluster.crashing(n, Date.now()));
    kube.put(...cluster.mistyped(FAILING));
    kube.compact();
    await kube.start();
    await until(() => agents.every(({ pods, mismatch }) => pods.size === FAILING && mismatch));
  } finally {
    usages = await Promise.all(agents.map(({ stop }) => stop()));
    await kube.stop();
  }

  const gaps = agents.map(({ times }) => (times[IDLE_REQUESTS - 1] - times[0]) / (IDLE_REQUESTS - 1) / 1000);
  const podSize = JSON.stringify(cluster.crashing(0, 0)).length / 1000;
  return {
    title: `the agent with ${PODS} pods of ${podSize.toFixed(1)} KB and ${(PODS / PODS_EACH) * SERVICES_EACH} Services: idle, then listed again with ${FAILING} failing`,
    lines: agents.map(
      ({ way }, n) =>
        `${way}: peak RSS ${usages[n].peak.toFixed(0)} MB, ${usages[n].cpu.toFixed(0)} s of CPU time; idle, a request every ${gaps[n].toFixed(1)} s`,
    ),
    goal: `at most ${GOAL_MB} MB, and at most one request a minute when idle`,
    met: usages.every(({ peak }) => peak > 0 && peak <= GOAL_MB) && gaps.every((gap) => Math.round(gap) >= 60),
  };
}
