import { expect, test } from "vitest";
import { hours, minutes } from "../../lib/core/time.ts";
import { encodeEnvelopes, encodeResults } from "../../lib/intake/envelope.ts";
import { clusterToken } from "../../lib/intake/trust/issuer.ts";
import { actionStore } from "../../lib/runbooks/rows.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { gatewayWorld, START } from "../support/gateway.ts";

const action = {
  id: "run-1",
  runbook: "mine",
  type: "delete-pod",
  cause: "pod.stranded",
  expiresAt: START + minutes(5),
};

async function withActionForEast() {
  const world = gatewayWorld(configSchema.parse({ runbooks: [{ name: "release-stranded-catalog-pod" }] }));
  const { queued } = actionStore(world.ports.table, "east");
  await queued.claim(action.id, { action, fingerprint: "pod.stranded" }, "worker");
  const send = async (cluster, body) => world.post(await clusterToken(world.ports, cluster), body);
  const beat = (cluster, at = START) =>
    send(cluster, encodeEnvelopes([], { cluster, at, mark: at, facts: {}, dropped: 0, forbidden: [] })[0]);
  return { world, queued, send, beat };
}

test("an action goes once, to its own cluster's heartbeat, with its expiry on that cluster's clock", async () => {
  const { send, beat } = await withActionForEast();
  expect((await beat("west")).actions).toBeUndefined();
  expect((await send("east", [])).actions).toBeUndefined();
  expect((await beat("east", START - hours(1))).actions).toEqual([
    { ...action, expiresAt: action.expiresAt - hours(1) },
  ]);
  expect((await beat("east")).actions).toBeUndefined();
});

test("a result passes through the gateway and ingest, and the first one stands", async () => {
  const { world, queued, send, beat } = await withActionForEast();
  await beat("east");
  const result = { id: action.id, outcome: "refused", reason: "disruption-budget", detail: "429" };
  for (const one of [result, { id: action.id, outcome: "done" }]) {
    expect(await send("east", encodeResults([one])[0])).toMatchObject({ status: 200, rejected: 0 });
    expect(await world.setAside()).toEqual([]);
  }
  expect((await queued.get(action.id)).result).toEqual(result);
  expect(await send("east", encodeResults([{ ...result, reason: "no-idea" }])[0])).toMatchObject({ rejected: 1 });
});

test("a heartbeat is taken even when actions cannot be read", async () => {
  const { world, beat } = await withActionForEast();
  world.ports.table.query = () => Promise.reject(new Error("the table is unreachable"));
  const { status, actions } = await beat("east");
  expect([status, actions, world.queue.length]).toEqual([200, undefined, 1]);
});
