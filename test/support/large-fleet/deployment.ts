// The functions, their queues and their table, with the concurrency of infra/settings.json, counting what has a limit.
import { createHash } from "node:crypto";
import { functions } from "../../../infra/settings.json";
import { meteredTable } from "../../../lib/cli/cost/metered-table.ts";
import type { WakeUp } from "../../../lib/core/ports.ts";
import type { Table } from "../../../lib/core/table/table.ts";
import { minutes, seconds } from "../../../lib/core/time.ts";
import { createCatalogue } from "../../../lib/diagnosis/causes/catalogue.ts";
import { ingest } from "../../../lib/diagnosis/ingest/ingest.ts";
import type { QueueMessage } from "../../../lib/intake/queue-message.ts";
import { obligingPager, recordingPager } from "../../../lib/notify/pages/journal.ts";
import { recording } from "../../../lib/notify/sinks/slack/recording.ts";
import { forEachPartition } from "../../../lib/runtime/aws/batches.ts";
import { encodeWakeUp } from "../../../lib/runtime/aws/wake-ups.ts";
import type { Config } from "../../../lib/runtime/config/schema.ts";
import { ingestParts } from "../../../lib/runtime/ingest.ts";
import { obligingSlack } from "../../../lib/runtime/simulation/simulation.ts";
import { sweep } from "../../../lib/runtime/sweep.ts";
import { work, workerParts } from "../../../lib/runtime/work.ts";
import { REQUEST_MS, steppedClock } from "./clock.ts";

type Lambda = "ingest" | "work" | "sweep";

/** Assumed: a full page's transfer, then a row and a request on a whole processor, which Lambda gives for 1,769 MB. */
const MS_PER = { page: 40, row: 0.06, request: 0.5 };
const WHOLE_PROCESSOR_MB = 1769;
const DUE_SHARDS = 4;

export const processorOf = (lambda: Lambda): number => functions[lambda].memoryMb / WHOLE_PROCESSOR_MB;

/** One piece of work, or the most of each measure among those of one kind. */
export interface Effort {
  requests: number;
  /** In its longest query. */
  pages: number;
  rows: number;
  /** The JSON of those rows. */
  bytesRead: number;
  /** Without `cpuMs`, which is measured on this machine. */
  ms: number;
  cpuMs: number;
}

export interface Counts {
  /** The most in one second, by kind of partition. The due index has shards, which are partitions too. */
  writeUnits: Map<string, number>;
  readUnits: Map<string, number>;
  /** The largest item, by kind of row. */
  itemKb: Map<string, number>;
  /** By kind of work. */
  efforts: Map<string, Effort & { lambda: Lambda }>;
  /** The longest that a wake-up was queued. */
  queuedMs: number;
}

const noCounts = (): Counts => ({
  writeUnits: new Map(),
  readUnits: new Map(),
  itemKb: new Map(),
  efforts: new Map(),
  queuedMs: 0,
});
const kindOf = (key: string): string => (key.startsWith("incident##") ? "shard of an incident" : key.split("#", 1)[0]);
const raise = (peaks: Map<string, number>, key: string, value: number) =>
  peaks.set(key, Math.max(value, peaks.get(key) ?? 0));

export function countedDeployment(config: Config, start: number) {
  const clock = steppedClock(start);
  const { now, wait } = clock;
  const metered = meteredTable(1);
  const rowBytes = new WeakMap<object, number>();
  const thisSecond = new Map<string, number>();
  let second = 0;
  let counts = noCounts();
  let failure: unknown;

  function spend(measure: "writeUnits" | "readUnits", partition: string, units: number): void {
    if (second !== Math.floor(now() / 1000)) thisSecond.clear();
    second = Math.floor(now() / 1000);
    const sum = (thisSecond.get(measure + partition) ?? 0) + units;
    thisSecond.set(measure + partition, sum);
    raise(counts[measure], kindOf(partition), sum);
  }

  function tableFor(lambda: Lambda, effort: Effort, watch?: Effort): Table {
    /** Calls that are made together still share the processor. */
    let busyUntil = 0;
    async function call(method: string, first, ...rest) {
      const partition = method === "due" ? "due index" : (first.partition ?? first);
      let billed = { requests: 1, writeUnits: 0, readUnits: 0 };
      const result = await metered.chargedTo((capacity) => (billed = capacity))[method](first, ...rest);
      const { requests, writeUnits, readUnits } = billed;
      if (method === "enqueue" || method === "release") {
        spend("writeUnits", partition, 1);
        const shard = createHash("sha256").update(partition).digest().readUInt8() % DUE_SHARDS;
        spend("writeUnits", `due index#${shard}`, writeUnits - 1);
      } else if (writeUnits > 0) spend("writeUnits", partition, writeUnits);
      if (method === "put") raise(counts.itemKb, kindOf(first.sort), writeUnits);

      const rows = method === "query" ? result : method === "get" && result ? [result] : [];
      for (const row of rows) {
        if (!rowBytes.has(row)) rowBytes.set(row, JSON.stringify(row.value).length);
        effort.bytesRead += rowBytes.get(row) ?? 0;
      }
      effort.rows += rows.length;
      effort.requests += requests;
      const pages = method === "query" || method === "count" ? requests : 1;
      effort.pages = Math.max(effort.pages, pages);
      const computing = (rows.length * MS_PER.row + requests * MS_PER.request) / processorOf(lambda);
      for (let page = 0; page < pages; page++) {
        if (readUnits > 0) spend("readUnits", partition, readUnits / pages);
        busyUntil = Math.max(busyUntil, now()) + computing / pages;
        await wait(Math.max(REQUEST_MS, ((readUnits / 256) * MS_PER.page) / pages, busyUntil - now()), watch);
      }
      return result;
    }
    const methods = Object.keys(metered.chargedTo(() => undefined));
    return Object.fromEntries(methods.map((method) => [method, (...given) => call(method, ...given)]));
  }

  /** A queue with its function's instances. An idle instance takes a batch at once. */
  function consumed<Message, Instance>(
    lambda: "ingest" | "work",
    newInstance: () => Instance,
    handle: (instance: Instance, batch: Message[]) => Promise<unknown>,
  ): (message: Message) => void {
    const { concurrency, batchSize } = functions[lambda].queue;
    const idle = Array.from({ length: concurrency }, newInstance);
    const queue: { message: Message; at: number }[] = [];
    async function poll(instance: Instance): Promise<void> {
      do {
        await wait(REQUEST_MS);
        const batch = queue.splice(0, batchSize);
        if (lambda === "work") counts.queuedMs = Math.max(counts.queuedMs, now() - (batch[0]?.at ?? now()));
        const messages = batch.map(({ message }) => message);
        if (batch.length > 0) await handle(instance, messages).catch((error) => (failure ??= error));
      } while (queue.length > 0);
      idle.unshift(instance);
    }
    return (message) => {
      queue.push({ message, at: now() });
      // In turn, so that no instance's caches are warmer than another's.
      const instance = idle.pop();
      if (instance) void poll(instance);
    };
  }

  const slack = recording(obligingSlack(now), now);
  const paged = recordingPager(obligingPager);
  let tokens = 0;
  const ignore = (): void => undefined;
  const shared = {
    now,
    config,
    catalogue: createCatalogue(config),
    token: () => String(++tokens),
    log: { info: ignore, warn: ignore, error: (message: string, fields) => (failure ??= fields?.error ?? message) },
    slack: slack.slack,
    pager: paged.pager,
    verify: async () => ({ signed: true }),
    sendEvent: async (body: string) => send({ id: String(++tokens), body, sentAt: now() }),
  };

  async function invoke<T>(lambda: Lambda, kind: string, action: (ports) => Promise<T>, parts = {}): Promise<T> {
    const effort = { requests: 0, pages: 0, rows: 0, bytesRead: 0, ms: 0, cpuMs: 0 };
    // These two are as small in any fleet, and too many to time singly.
    const watch = kind === "ingest" || kind === "cluster" ? undefined : effort;
    const began = now();
    const deadline = () => began + seconds(functions[lambda].timeoutSeconds);
    async function wake(wakeUps: WakeUp[]): Promise<void> {
      // Ten go in a request, and eight requests at once.
      await wait(Math.ceil(wakeUps.length / 80) * REQUEST_MS, watch);
      for (const wakeUp of wakeUps) void wait(seconds(wakeUp.delaySeconds)).then(() => wakeWorker(wakeUp));
    }
    const table = tableFor(lambda, effort, watch);
    const result = await action(Object.assign({ table, wake, deadline }, shared, parts));
    effort.ms = now() - began;
    const most = counts.efforts.get(kind) ?? { ...effort, lambda };
    for (const measure of Object.keys(effort)) most[measure] = Math.max(most[measure], effort[measure]);
    counts.efforts.set(kind, most);
    return result;
  }

  const send = consumed<QueueMessage, object>("ingest", ingestParts, (parts, batch) =>
    invoke("ingest", "ingest", (ports) => ingest(ports, batch), parts),
  );
  const wakeWorker = consumed<WakeUp, object>("work", workerParts, (parts, batch) =>
    forEachPartition(
      { ...shared, deadline: () => Number.POSITIVE_INFINITY },
      batch.map((wakeUp) => ({ messageId: "", body: encodeWakeUp(wakeUp).body })),
      (partition) => invoke("work", kindOf(partition), (ports) => work(ports, partition), parts),
    ),
  );

  async function every(period: number, action: () => unknown): Promise<void> {
    for (;;) {
      await wait(period);
      action();
    }
  }
  void every(minutes(1), () => invoke("sweep", "sweep", (ports) => sweep(ports)).catch((error) => (failure ??= error)));

  async function runWhile(goesOn: () => boolean): Promise<void> {
    await clock.runWhile(() => !failure && goesOn());
    if (failure) throw failure;
  }

  return {
    now,
    slack: slack.entries,
    pages: paged.entries,
    /** Queues each at its `sentAt`. */
    schedule(messages: QueueMessage[]): void {
      for (const message of messages) void wait(message.sentAt - now()).then(() => send(message));
    },
    every: (period: number, action: () => unknown): void => void every(period, action),
    runUntil: (time: number) => runWhile(() => now() < time),
    /** Does something with a new worker's ports, while all else goes on. */
    async ask<T>(kind: string, action: (ports) => Promise<T>): Promise<T> {
      let isDone = false;
      const answer = wait(0).then(() => invoke("work", kind, action, workerParts()));
      answer.catch(ignore).finally(() => (isDone = true));
      await runWhile(() => !isDone);
      return answer;
    },
    /** Since they were last taken. */
    takeCounts(): Counts {
      const taken = counts;
      counts = noCounts();
      return taken;
    },
  };
}
