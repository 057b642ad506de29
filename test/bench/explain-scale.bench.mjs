import assert from "node:assert/strict";
import { createWriteStream, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { load } from "./load.mjs";
import { PODS_EACH, SERVICES_EACH, serviceCluster } from "./service-cluster.mjs";
import { timeNode } from "./timing.mjs";

const [SMALL, LARGE] = [1000, 10_000];
const ONE_BROKEN_IN = 100;
const GOAL = 12;

const k = await load("objects", "test/support/kube-objects.ts");

/** One List, as `kubectl get -o json` prints it. The larger is too large to be held whole. */
function* listOf(workloads) {
  const cluster = serviceCluster(k, workloads, 0);
  const keyOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;
  const broken = Array.from({ length: workloads / ONE_BROKEN_IN }, (_, n) => cluster.mistyped(n * ONE_BROKEN_IN));
  const changed = new Map(broken.flat().map((object) => [keyOf(object), object]));
  let before = '{\n    "apiVersion": "v1",\n    "items": [';
  for (const object of cluster.objects(k.START)) {
    // kubectl leaves these out.
    object.metadata.managedFields = undefined;
    const item = JSON.stringify(changed.get(keyOf(object)) ?? object, null, 4);
    yield before + `\n${item}`.replaceAll("\n", "\n        ");
    before = ",";
  }
  yield '\n    ],\n    "kind": "List"\n}\n';
}

async function explainCluster(workloads, { folder, triage }) {
  const [input, output] = [join(folder, "cluster.json"), join(folder, "explain.json")];
  await pipeline(listOf(workloads), createWriteStream(input));
  const usage = timeNode([triage, "explain", "--json", input], { folder, output });
  const { incidents } = JSON.parse(readFileSync(output, "utf8"));
  const causes = incidents.map(({ cause }) => cause);
  assert.deepEqual(causes, Array(workloads / ONE_BROKEN_IN).fill("service.selector-mismatch"));
  return { ...usage, bytes: statSync(input).size };
}

const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

export async function measure(setting) {
  const small = await explainCluster(SMALL, setting);
  const large = await explainCluster(LARGE, setting);
  const ratio = large.cpu / small.cpu;
  return {
    title: `explain ${LARGE * PODS_EACH} pods and ${LARGE * SERVICES_EACH} Services (${megabytes(large.bytes)}), against a tenth`,
    lines: [
      `cpu: ${ratio.toFixed(1)} times (${large.cpu.toFixed(1)} s against ${small.cpu.toFixed(1)} s)`,
      `peak resident memory: ${megabytes(large.peak)} against ${megabytes(small.peak)}`,
    ],
    goal: `at most ${GOAL} times the CPU time`,
    met: ratio <= GOAL,
  };
}
