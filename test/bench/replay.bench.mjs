import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { assertFound, STORMS, writeEvents } from "./storm/index.mjs";
import { timeNode } from "./timing.mjs";

const EVENTS = 100_000;
const ALERTS_PER_REQUEST = 500;
const GOALS = { ordinary: 1, scattered: 0.3 };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

const alertOf = ({ reason, clusterName, involvedObject: { namespace, name }, message }) => ({
  labels: { alertname: reason, cluster: clusterName, namespace, name },
  annotations: { message },
});

/** Seconds that Alertmanager takes to accept the events as alerts. It notifies nobody. */
async function timeAlertmanager(events, folder) {
  const config = join(folder, "alertmanager.yml");
  writeFileSync(config, "route: { receiver: none, group_by: [alertname, namespace] }\nreceivers: [{ name: none }]\n");
  const bodies = Array.from({ length: Math.ceil(events.length / ALERTS_PER_REQUEST) }, (_, index) =>
    JSON.stringify(events.slice(index * ALERTS_PER_REQUEST, (index + 1) * ALERTS_PER_REQUEST).map(alertOf)),
  );
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${config}`, `--storage.path=${folder}`, `--web.listen-address=${address}`];
  const server = spawn("prometheus-alertmanager", [...flags, "--cluster.listen-address="], { stdio: "ignore" });
  await once(server, "spawn").catch(() => assert.fail("This needs Debian's prometheus-alertmanager on the PATH."));
  try {
    for (let tries = 0; !(await fetch(`http://${address}/-/ready`).catch(() => ({}))).ok; tries++) {
      assert.ok(tries < 100, "Alertmanager did not start.");
      await sleep(100);
    }
    const start = performance.now();
    for (const body of bodies) {
      const headers = { "content-type": "application/json" };
      const answer = await fetch(`http://${address}/api/v2/alerts`, { method: "POST", headers, body });
      assert.ok(answer.ok, await answer.text());
    }
    return (performance.now() - start) / 1000;
  } finally {
    server.kill("SIGKILL");
  }
}

async function race(name, { folder, triage }) {
  const storm = STORMS[name](EVENTS);
  const events = [...storm.events];
  const [input, output] = [join(folder, "storm.jsonl"), join(folder, "replay.json")];
  await writeEvents(input, events);

  const theirs = await timeAlertmanager(events, mkdtempSync(join(folder, "alertmanager-")));
  const ours = timeNode([triage, "replay", "--json", input], { folder, output }).wall;
  const { incidents, slack, input: read } = JSON.parse(readFileSync(output, "utf8"));
  assert.equal(read.events, EVENTS);
  if (storm.incidents) assertFound(incidents, storm.incidents);
  const found = `${incidents.length} incidents, ${slack.filter(({ kind }) => kind === "post").length} posts`;
  const speed = theirs / ours;
  return {
    speed,
    line: `${name}: ${speed.toFixed(2)} times as fast (${ours.toFixed(1)} s against ${theirs.toFixed(1)} s); ${found}`,
  };
}

/** The whole of `triage replay --json` against Alertmanager only taking in the same events. */
export async function measure(setting) {
  const ordinary = await race("ordinary", setting);
  const scattered = await race("scattered", setting);
  return {
    title: `replay ${EVENTS} events, against Alertmanager taking them in`,
    lines: [ordinary.line, scattered.line],
    goal: `the ordinary storm at least ${GOALS.ordinary} times as fast, and the scattered ${GOALS.scattered}`,
    met: ordinary.speed >= GOALS.ordinary && scattered.speed >= GOALS.scattered,
  };
}
