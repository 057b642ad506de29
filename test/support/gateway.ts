import { memoryTable } from "../../lib/core/table/memory.ts";
import { within } from "../../lib/core/within.ts";
import { createCatalogue } from "../../lib/diagnosis/causes/catalogue.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { readMessage } from "../../lib/diagnosis/ingest/read-message.ts";
import { createGateway } from "../../lib/intake/gateway/gateway.ts";
import { rejectedStore } from "../../lib/intake/rejected-rows.ts";
import { MASTER_SECRET } from "../../lib/intake/trust/master-secret.ts";
import { createVerifier } from "../../lib/intake/trust/verifier.ts";
import { defaultConfig } from "../../lib/runtime/config/schema.ts";
import { gatewayParts } from "../../lib/runtime/gateway.ts";
import { ingestParts } from "../../lib/runtime/ingest.ts";

export const START = Date.parse("2026-06-01T12:00:00Z");

/** A table, parameters, a clock that a test moves, and a verifier over them that counts its reads. */
export function trustWorld() {
  const stored = new Map();
  const table = memoryTable();
  const world = { time: START, down: false, reads: { secret: 0, table: 0 }, logs: [], stored };
  const record = (message, fields) => world.logs.push({ message, ...fields });
  let writers = 0;
  const parameters = {
    get: async (name) => stored.get(name),
    require: async (name) => stored.get(name),
    put: async (name, value) => void stored.set(name, value),
    create: async (name, value) => !stored.has(name) && Boolean(stored.set(name, value)),
  };
  const now = () => world.time;
  const log = { info: record, warn: record, error: record };
  const ports = { table, parameters, now, log, token: () => `writer-${writers++}`, wake: async () => {} };
  function read(what, value) {
    world.reads[what]++;
    if (world.down === what) throw new Error(`the ${what} is unreachable`);
    return value;
  }
  const verifier = createVerifier({
    now,
    table: { get: async (key) => read("table", table.get(key)) },
    readMasterSecret: async () => read("secret", stored.get(MASTER_SECRET)),
  });
  return Object.assign(world, { ports, ...verifier });
}

/** The gateway in front of a queue that takes `room` more messages, and ingest behind it. It queues everything unless it `stores`. */
export function gatewayWorld(config = defaultConfig(), { stores = false } = {}) {
  const world = Object.assign(trustWorld(), { queue: [], counted: [], room: Number.POSITIVE_INFINITY });
  async function enqueue(messages) {
    for (const message of messages) {
      if (world.room-- <= 0) throw new Error("SQS is unreachable");
      world.queue.push({ ...message, id: `message-${world.queue.length}`, sentAt: world.time });
    }
  }
  const gateway = createGateway({
    ...world.ports,
    ...gatewayParts(world.ports, async () => config),
    ...(!stores && { store: async () => false }),
    authenticate: world.authenticate,
    enqueue,
    inTime: (step) => within(50, step),
  });
  const count = (metric) => world.counted.push(metric);
  const ingestPorts = { ...world.ports, ...ingestParts(), verify: world.verify, catalogue: createCatalogue(config) };
  return Object.assign(world, {
    async post(token, content, { method = "POST", path = "/", headers = {} } = {}) {
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      const body = Buffer.from(isRaw ? content : JSON.stringify(content));
      const authorization = token && `Bearer ${token}`;
      const response = await gateway({ method, path, body, headers: { authorization, ...headers } }, count);
      return { status: response.statusCode, headers: response.headers, ...JSON.parse(response.body) };
    },
    /** What ingest believes of each queued message. */
    received: () => Promise.all(world.queue.map((message) => readMessage(ingestPorts, message))),
    /** Ingest takes these messages off the queue. */
    ingest: (count = world.queue.length) => ingest(ingestPorts, world.queue.splice(0, count)),
    async setAside() {
      await ingest(ingestPorts, world.queue);
      return rejectedStore(world.ports.table).records.all();
    },
  });
}

/** A core/v1 Event about a pod whose Secret has been missing for ten minutes. */
export function missingSecret(pod, at = START, more = {}) {
  const time = (before) => new Date(at - before).toISOString().replace(/\.\d+/, "");
  return {
    kind: "Event",
    apiVersion: "v1",
    metadata: { name: `${pod}.18a0c3`, namespace: "shop", creationTimestamp: time(600_000) },
    involvedObject: { kind: "Pod", namespace: "shop", name: pod },
    type: "Warning",
    reason: "FailedMount",
    message: 'MountVolume.SetUp failed for volume "tls" : secret "cart-tls" not found',
    source: { component: "kubelet", host: "node-1" },
    firstTimestamp: time(600_000),
    lastTimestamp: time(0),
    count: 12,
    ...more,
  };
}
