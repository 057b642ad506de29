// The real gateway, ingest, work and sweep, wired as functions/ wires them, but to ports that count.

import { randomUUID } from "node:crypto";
import type { Transport } from "../../agent/send/transport.ts";
import type { ConfigPort } from "../../config/port.ts";
import type { BasePorts, WakeUp } from "../../core/ports.ts";
import { SWEEP_PERIOD } from "../../core/ports.ts";
import { SELF_CHECK } from "../../core/self-check/rows.ts";
import { minutes, seconds } from "../../core/time.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { ingest } from "../../diagnosis/ingest/ingest.ts";
import { createGateway } from "../../intake/gateway/gateway.ts";
import { CAUGHT_UP } from "../../intake/heartbeat.ts";
import type { QueueMessage } from "../../intake/queue-message.ts";
import { newSecret } from "../../intake/trust/master-secret.ts";
import { deriveToken } from "../../intake/trust/token.ts";
import { createVerifier, type Verifier } from "../../intake/trust/verifier.ts";
import { digestSchema } from "../../notify/config/calendar.ts";
import { noticeConfig } from "../../notify/notice-config.ts";
import { runSelfCheck } from "../../notify/self-check/self-check.ts";
import { watchDeliveries } from "../../notify/self-check/watch-deliveries.ts";
import type { Slack } from "../../notify/sinks/slack/port.ts";
import { followConfig, PUSH_SEEN_WITHIN } from "../../runtime/config/follow.ts";
import { type Config, defaultConfig } from "../../runtime/config/schema.ts";
import { gatewayParts } from "../../runtime/gateway.ts";
import { ingestParts } from "../../runtime/ingest.ts";
import { obligingSlack } from "../../runtime/simulation/simulation.ts";
import { sweep } from "../../runtime/sweep.ts";
import { work, workerParts } from "../../runtime/work.ts";
import { ASSUMED } from "./assumptions.ts";
import { meteredTable } from "./metered-table.ts";
import { type FunctionName, METERED, meter } from "./meters.ts";
import { noUsage, type Usage } from "./prices.ts";

export interface UsageCounts {
  /** The sweep's includes all that comes no more often in a larger fleet, such as its tick and its self-check. */
  usage: Record<FunctionName, Usage>;
  messages: number;
  posts: number;
  storedBytes: number;
}

export interface MeteredStack {
  now(): number;
  gatewayFor(cluster: string): Transport["send"];
  queueFor(cluster: string): (body: string) => Promise<void>;
  runUntil(time: number): Promise<void>;
  /** Moves the clock with no sweep and no work. What falls due stays so. */
  skipTo(time: number): void;
  startCounting(): void;
  counts(): UsageCounts;
}

const SQS_UNIT = 64 * 1024;
/** A receive and a delete. */
const PER_DELIVERY = 2;

/** `scale` is how many times larger the fleet is than the sample that runs here. */
export function meteredStack(start: number, scale: number): MeteredStack {
  let time = start;
  const tally = { messages: 0, posts: 0 };
  const wakeUps = new Map<number, string[]>();
  const now = (): number => time;
  function deliver(requests: WakeUp[]): void {
    for (const { partition, delaySeconds } of requests) {
      const at = time + seconds(delaySeconds);
      wakeUps.set(at, [...(wakeUps.get(at) ?? []), partition]);
    }
  }

  const table = meteredTable(scale);
  const meters = forEachFunction((name) => meter(name, table, { now, token: randomUUID, deliver }));
  const secret = newSecret();
  const verifierOf = (ports: BasePorts): Verifier => createVerifier({ ...ports, readMasterSecret: async () => secret });
  const config = { digest: digestSchema.parse({}), ...defaultConfig() };
  const catalogue = createCatalogue(config);
  const lookForPush = (name: FunctionName): ConfigPort<Config> =>
    followConfig(meters[name].ports, { config, lastPush: 0 }, 0);

  const quiet = obligingSlack(now);
  const slack: Slack = {
    ...quiet,
    post(...request) {
      tally.posts++;
      meters.work.slackCall();
      return quiet.post(...request);
    },
    edit(...request) {
      meters.work.slackCall();
      return quiet.edit(...request);
    },
  };

  /** A function's instances take turns, and each has its own caches. */
  function instances<T>(start: () => T): () => T {
    const all = Array.from({ length: ASSUMED.instancesPerFunction }, start);
    let turn = 0;
    return () => all[turn++ % all.length] as T;
  }

  const nextIngest = instances(() => {
    const { ports } = meters.ingest;
    return { ...ports, ...ingestParts(), catalogue, verify: verifierOf(ports).verify };
  });
  /** The events queue has no batching window, so each message is taken to be an invocation. */
  async function enqueue(
    messages: Omit<QueueMessage, "id" | "sentAt">[],
    via: "gateway" | "sqs" = "gateway",
  ): Promise<void> {
    for (const message of messages) {
      tally.messages++;
      const size = Math.ceil(Buffer.byteLength(message.body) / SQS_UNIT);
      meters.ingest.usage.queueRequests += size * PER_DELIVERY;
      if (via === "sqs") meters.ingest.usage.queueRequests += size;
      else {
        meters.gateway.queueRequests(size, true);
        meters.ingest.usage.fairRequests += size * PER_DELIVERY;
      }
      const batch = [{ ...message, id: randomUUID(), sentAt: time }];
      const failed = await meters.ingest.invoke((count) => ingest({ ...nextIngest(), count }, batch));
      if (failed.length > 0) throw new Error("the simulated ingest failed");
    }
  }

  const nextGateway = instances(() => {
    const { ports } = meters.gateway;
    return createGateway({
      ...ports,
      ...gatewayParts(ports, async () => config),
      authenticate: verifierOf(ports).authenticate,
      enqueue,
      inTime: (step) => step,
    });
  });

  const worker = workerParts(Number.POSITIVE_INFINITY);
  /** The work queue has no batching window, so each wake-up is taken to be an invocation. */
  async function answer(partition: string): Promise<void> {
    const name = partition === SELF_CHECK ? "sweep" : "work";
    const { invoke, usage, ports: base } = meters[name];
    usage.queueRequests += PER_DELIVERY;
    await invoke(async (count) => {
      await lookForPush(name)();
      const deadline = (): number => time + minutes(1);
      const ports = watchDeliveries({ ...base, config, catalogue, slack, ...worker, count, deadline });
      await noticeConfig(ports);
      await work(ports, partition);
    });
  }

  async function runSweep(): Promise<void> {
    const { invoke, queueRequests, ports: base } = meters.sweep;
    async function sendEvent(body: string): Promise<void> {
      queueRequests(1 + PER_DELIVERY);
      const batch = [{ id: randomUUID(), body, sentAt: time }];
      await invoke((count) => ingest({ ...base, ...ingestParts(), catalogue, count }, batch));
    }
    async function wake(requests: WakeUp[]): Promise<void> {
      queueRequests(Math.ceil((requests.length * scale) / 10));
      deliver(requests);
    }
    await invoke(async (count) => {
      await sweep({ ...base, sendEvent, wake });
      await runSelfCheck({ ...base, sendEvent, count, ping: async () => undefined });
    });
    // The gateway and ingest look by the clock, and so no more often in a larger fleet.
    const looks = (2 * ASSUMED.instancesPerFunction * SWEEP_PERIOD) / PUSH_SEEN_WITHIN;
    for (let look = 0; look < looks; look++) await lookForPush("sweep")();
  }

  async function drain(): Promise<void> {
    for (let due = wakeUps.get(time); due; due = wakeUps.get(time)) {
      wakeUps.delete(time);
      for (const partition of due) await answer(partition);
    }
  }

  return {
    now,
    gatewayFor(cluster) {
      const authorization = `Bearer ${deriveToken(secret, { cluster, generation: 1 })}`;
      return async (body, caughtUp) => {
        const headers = { authorization, ...(caughtUp && { [CAUGHT_UP]: "true" }) };
        const request = { method: "POST", path: "/", headers, body: Buffer.from(body) };
        const response = await meters.gateway.invoke((count) => nextGateway()(request, count));
        if (response.statusCode !== 200) throw new Error(`the simulated gateway answered ${response.body}`);
        return JSON.parse(response.body ?? "");
      };
    },
    queueFor: (cluster) => (body) => enqueue([{ body, cluster }], "sqs"),
    async runUntil(until) {
      await drain();
      while (time < until) {
        time += seconds(1);
        if ((time - start) % SWEEP_PERIOD === 0) await runSweep();
        if (wakeUps.has(time)) await drain();
      }
    },
    skipTo(until) {
      wakeUps.clear();
      time = until;
    },
    startCounting() {
      Object.assign(tally, { messages: 0, posts: 0 });
      for (const { usage } of Object.values(meters)) Object.assign(usage, noUsage());
    },
    counts: () => ({
      ...tally,
      storedBytes: table.storedBytes(),
      usage: forEachFunction((name) => meters[name].usage),
    }),
  };
}

const forEachFunction = <T>(make: (name: FunctionName) => T): Record<FunctionName, T> =>
  Object.fromEntries(METERED.map((name) => [name, make(name)])) as Record<FunctionName, T>;
