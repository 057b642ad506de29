import { createServer, type RequestListener } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { pack, unpack } from "../../lib/agent/follow/packed.ts";
import { connect } from "../../lib/agent/kube/api.ts";
import { listAll } from "../../lib/agent/kube/list-watch.ts";
import { stateOf } from "../../lib/diagnosis/kinds/index.ts";
import { listenOn, shutDown } from "../support/kube-fake.ts";
import * as k from "../support/kube-objects.ts";

const PODS = { group: "", version: "v1", resource: "pods", kind: "Pod" };
const items = Array.from({ length: 100 }, (_, n) => ({ metadata: { name: `p${n}` }, note: "né€".repeat(500) }));
const page = JSON.stringify({ kind: "PodList", metadata: { resourceVersion: "7" }, items });

async function listFrom(answer: RequestListener): Promise<{ version: string; taken: unknown[] }> {
  const server = createServer(answer);
  const stopping = new AbortController();
  const api = await connect({ cluster: { server: await listenOn(server) }, user: {} }, stopping.signal);
  onTestFinished(() => shutDown(server));
  onTestFinished(() => stopping.abort());
  const taken: unknown[] = [];
  return { version: await listAll(api, PODS, (object) => taken.push(object)), taken };
}

const zipped = { "Content-Encoding": "gzip" };

test.each<[string, RequestListener]>([
  ["plain", (_, response) => response.end(page)],
  ["gzipped", (_, response) => response.writeHead(200, zipped).end(gzipSync(page))],
])("a %s page gives every item", async (_, answer) => {
  const taken = items.map((item) => ({ ...item, kind: "Pod", apiVersion: "v1" }));
  expect(await listFrom(answer)).toEqual({ version: "7", taken });
});

test.each<[string, RequestListener]>([
  ["ends early", (_, response) => response.end(page.slice(0, page.lastIndexOf(",{") + 1))],
  ["ends early in gzip", (_, response) => response.writeHead(200, zipped).end(gzipSync(page).subarray(0, 300))],
  ["is cut off", (_, response) => response.write(page.slice(0, 9000), () => response.destroy())],
  ["is a proxy's own", (_, response) => response.end("<html>Sign in</html>")],
  ["is empty", (_, response) => response.end()],
])("a page that %s is no whole list", async (_, answer) => {
  await expect(listFrom(answer)).rejects.toThrow();
});

test("a packed state takes under a third of the room, and comes back whole", () => {
  const state = { ...stateOf(k.runningPod("cart-5d8f7c9b6d-x2x4z"), { cluster: "east", at: k.START }), message: "né€" };
  expect(pack(state).length).toBeLessThan(JSON.stringify(state).length / 3);
  expect(unpack(pack(state))).toEqual(state);
});
