// When the gateway stores a request itself, and when it leaves it to the queue.
import { beforeEach, expect, test } from "vitest";
import { CONDITIONS } from "../../../infra/functions.cjs";
import settings from "../../../infra/settings.json";
import { pacingFor } from "../../../lib/agent/pacing.ts";
import { createOutbox } from "../../../lib/agent/send/outbox.ts";
import { createEnvelopeSender } from "../../../lib/agent/send/sender.ts";
import { days, hours, iso, minutes, seconds } from "../../../lib/core/time.ts";
import { storeTick } from "../../../lib/diagnosis/fleet/feeds.ts";
import { KINDS } from "../../../lib/diagnosis/kinds/index.ts";
import { clusterStore, clusterWorkItem, fleetStore } from "../../../lib/diagnosis/rows.ts";
import { encodeEnvelopes } from "../../../lib/intake/envelope.ts";
import { QUEUE_AFTER_FAILURE, STORED_AT_ONCE } from "../../../lib/intake/gateway/handover.ts";
import { CAUGHT_UP } from "../../../lib/intake/heartbeat.ts";
import { decodeMessage } from "../../../lib/intake/message.ts";
import { clusterToken } from "../../../lib/intake/trust/issuer.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { gatewayWorld, missingSecret, START } from "../../support/gateway.ts";

let world = gatewayWorld();
let token = "";
beforeEach(async () => {
  world = gatewayWorld(defaultConfig(), { stores: true });
  token = await clusterToken(world.ports, "east");
});

const event = missingSecret("cart-0");
const many = (count) => Array.from({ length: count }, (_, index) => missingSecret(`cart-${index}`));
const failures = (cluster = "east") => clusterStore(world.ports.table, cluster).failures.all();
const watermark = async () => (await fleetStore(world.ports.table).feeds.get("east"))?.heartbeat.mark;

const observed = (events) =>
  decodeMessage(JSON.stringify(events), { cluster: "east", now: world.time, kinds: KINDS }).observations;

function beat(events = [], more = {}) {
  const heartbeat = { cluster: "east", at: world.time, mark: world.time, facts: {}, dropped: 0, forbidden: [] };
  return encodeEnvelopes(observed(events), { ...heartbeat, ...more })[0];
}

test("a small request is stored as signed, and its cluster is due, with nothing queued", async () => {
  expect(await world.post(token, beat([event]))).toMatchObject({ status: 200, accepted: 1 });
  expect(world.queue).toEqual([]);
  expect(await failures()).toMatchObject([{ cause: "volume.secret-missing", signed: true }]);
  expect(await watermark()).toBe(START);
  expect(await clusterWorkItem(world.ports.table, "east")).toMatchObject({ dueAt: START });
  expect(world.counted).toEqual(["Observations"]);
});

test.each([
  ["is large", () => many(STORED_AT_ONCE.perRequest + 1)],
  ["has a part that cannot be read", () => [event, { kind: "Event" }]],
  ["has a part that ingest sets aside", () => [event, missingSecret("cart-1", START + days(2))]],
  ["has a census", () => beat([event], { census: { images: {} } })],
])("a request that %s goes whole by the queue", async (_, body) => {
  expect(await world.post(token, body())).toMatchObject({ status: 200 });
  expect([await failures(), world.counted]).toEqual([[], []]);
  await world.ingest();
  expect(await failures()).toContainEqual(expect.objectContaining({ key: "event/shop/cart-0.18a0c3" }));
});

test.each([
  ["fails", () => Promise.reject(new Error("throttled"))],
  ["hangs", () => new Promise(() => {})],
])("when the table %s, requests go by the queue for a while", async (_, broken) => {
  const { table } = world.ports;
  const { put } = table;
  table.put = broken;
  expect(await world.post(token, event)).toMatchObject({ status: 200 });
  table.put = put;
  await world.post(token, missingSecret("cart-1"));
  expect([world.queue.length, await failures()]).toEqual([2, []]);

  world.time += QUEUE_AFTER_FAILURE;
  await world.post(token, missingSecret("cart-2"));
  expect(world.queue).toHaveLength(2);
  await world.ingest();
  expect(await failures()).toHaveLength(3);
});

test("a request that is stored but wakes nobody is queued too, and is refused if that fails", async () => {
  world.ports.table.enqueue = () => Promise.reject(new Error("throttled"));
  world.room = 0;
  expect(await world.post(token, event)).toMatchObject({ status: 503 });
});

test("a heartbeat does not pass what waits on the queue, and is stored at once when that is through", async () => {
  await world.post(token, many(STORED_AT_ONCE.perRequest + 1));
  const ahead = world.queue.length;
  for (const minute of [1, 2]) {
    world.time = START + minutes(minute);
    await world.post(token, beat());
  }
  await world.ingest(ahead + 1);
  world.time = START + minutes(3);
  await world.post(token, beat());
  expect([await watermark(), world.queue.length]).toEqual([START + minutes(1), 2]);

  await world.ingest();
  world.time = START + minutes(4);
  await world.post(token, beat());
  expect([await watermark(), world.queue.length]).toEqual([START + minutes(4), 0]);
});

test("nor does a heartbeat pass what was queued while the table was down", async () => {
  const { table } = world.ports;
  const { put } = table;
  await world.post(token, beat());
  await storeTick(world.ports, START);
  table.put = () => Promise.reject(new Error("unavailable"));
  world.time = START + minutes(1);
  expect(await world.post(token, event)).toMatchObject({ status: 200 });

  table.put = put;
  world.time = START + minutes(30);
  await world.post(token, beat());
  expect([await watermark(), await failures()]).toEqual([START, []]);

  await world.ingest();
  await storeTick(world.ports, world.time);
  world.time = START + minutes(31);
  await world.post(token, beat());
  expect([await watermark(), (await failures()).length, world.queue]).toEqual([START + minutes(31), 1, []]);
});

test("an agent that has caught up spares the look for a backlog, until a request is queued or gets no answer", async () => {
  const outbox = createOutbox();
  const claims = [];
  let isAnswered = true;
  async function send(body, caughtUp) {
    claims.push(caughtUp);
    const answer = await world.post(token, body, { headers: caughtUp ? { [CAUGHT_UP]: "true" } : {} });
    if (!isAnswered) throw new Error("the answer was lost");
    return answer;
  }
  const sender = createEnvelopeSender({
    outbox,
    transport: { send },
    pacing: pacingFor(minutes(1)),
    elapsed: () => world.time,
    heartbeat: () => JSON.parse(beat()).heartbeat,
    isCalm: () => false,
    log() {},
  });
  async function nextMinute() {
    world.time += minutes(1);
    await sender.deliver();
    return [claims.splice(0).at(-1), ((await watermark()) - START) / minutes(1)];
  }
  expect([await nextMinute(), await nextMinute()]).toEqual([
    [false, 1],
    [true, 2],
  ]);

  for (const observation of observed(many(400))) outbox.put(observation, 0);
  expect([await nextMinute(), await nextMinute()]).toEqual([
    [false, 2],
    [false, 2],
  ]);
  await world.ingest();
  expect([await nextMinute(), await nextMinute()]).toEqual([
    [false, 5],
    [true, 6],
  ]);

  isAnswered = false;
  expect([await nextMinute(), await nextMinute()]).toEqual([
    [true, 7],
    [false, 8],
  ]);
});

test("a burst of small requests overflows to the queue, and other clusters' do not", async () => {
  for (const one of many(300)) await world.post(token, one);
  expect((await failures()).length).toBeLessThan(STORED_AT_ONCE.burst);
  expect((await failures()).length + world.queue.length).toBe(300);
  await world.post(await clusterToken(world.ports, "west"), event);
  expect(await failures("west")).toHaveLength(1);

  world.queue.length = 0;
  world.time += seconds(5);
  await world.post(token, event);
  expect(world.queue).toEqual([]);
});

// `triage local` tells a role's actions apart, but not its rows.
test("its role covers every row that storing touches", async () => {
  const ACTIONS = { get: "GetItem", workItem: "GetItem", put: "PutItem", query: "Query" };
  const asked = new Set<string>();
  const { table } = world.ports;
  for (const [method, call] of Object.entries(table)) {
    table[method] = (first, ...rest) => {
      asked.add(`dynamodb:${ACTIONS[method] ?? "UpdateItem"} ${first.partition ?? first}`);
      return call(first, ...rest);
    };
  }
  const metadata = { name: "cart", namespace: "shop", uid: "1", generation: 1, creationTimestamp: iso(START) };
  const template = { spec: { containers: [{ name: "app", image: "shop/cart:1" }] } };
  const probe = { reason: "Unhealthy", message: "Readiness probe failed: HTTP probe failed with statuscode: 503" };
  const watchdog = { status: "firing", labels: { alertname: "Watchdog" }, startsAt: iso(START) };
  for (const body of [
    missingSecret("till-0", START, { ...probe, count: 1, firstTimestamp: iso(START) }),
    beat([event], { facts: { kubernetes: "v1.31.0" } }),
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { replicas: 1, template }, status: {} },
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { team: "shop" } } },
    { version: "4", receiver: "triage", status: "firing", alerts: [watchdog] },
  ])
    await world.post(token, body);
  // A late clock shows itself in its second report, and then stored failures are read.
  for (const minute of [0, 2, 4, 6]) {
    world.time = START + minutes(minute);
    await world.post(token, missingSecret("late-0", world.time - hours(1), { count: 20 + minute }));
  }
  expect(world.queue).toEqual([]);
  await world.post(token, many(200));

  const allows = (request: string) =>
    Object.entries(settings.functions.gateway.allow).some(([target, actions]) => {
      const [action, partition] = request.split(" ");
      const keys = Object.values(CONDITIONS[target] ?? {}).flatMap((keys) => keys["dynamodb:LeadingKeys"]);
      return actions.includes(action) && keys.includes(partition.replace(/#.*/, "#*"));
    });
  expect([...asked].filter((request) => !allows(request))).toEqual([]);
  const written = [...asked].flatMap((request) => /PutItem ([a-z]+#?)/.exec(request)?.[1].replace("#", "#*") ?? []);
  expect(written).toEqual(
    expect.arrayContaining(CONDITIONS.fleetRows["ForAllValues:StringLike"]["dynamodb:LeadingKeys"]),
  );
});
