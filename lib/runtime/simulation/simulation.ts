import { groupBy, minOf } from "../../core/lists.ts";
import { NO_LOG, SWEEP_PERIOD, type SweepPorts, type WakeUp } from "../../core/ports.ts";
import { memoryTable } from "../../core/table/memory.ts";
import { minutes } from "../../core/time.ts";
import { partitionOf } from "../../core/work/partition.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { ingest } from "../../diagnosis/ingest/ingest.ts";
import { storeSignals } from "../../diagnosis/ingest/store-signals.ts";
import type { IngestPorts } from "../../diagnosis/ports.ts";
import { clusterWorkItem, fleetStore } from "../../diagnosis/rows.ts";
import type { Observation } from "../../intake/observation.ts";
import { obligingPager, type PageEntry, recordingPager } from "../../notify/pages/journal.ts";
import type { MessageRef, Slack, SlackEntry, SlackResult } from "../../notify/sinks/slack/port.ts";
import { recording } from "../../notify/sinks/slack/recording.ts";
import type { Config } from "../config/schema.ts";
import { ingestParts } from "../ingest.ts";
import type { WorkPorts } from "../ports.ts";
import { sweep as wholeSweep } from "../sweep.ts";
import { work, workerParts } from "../work.ts";

/** What all the functions need, for where one process stands for them all. */
export type FleetPorts = IngestPorts & WorkPorts & SweepPorts;

/** The real pipeline over a memory store, on a clock that moves in whole seconds and only when told. */
export interface Simulation {
  ports: FleetPorts;
  slack(): SlackEntry[];
  pages(): PageEntry[];
  ingest(observations: readonly Observation[]): Promise<void>;
  /** Runs every wake-up and sweep up to and including this time. */
  runUntil(time: number): Promise<void>;
  /** Runs all that comes before this second, and stops the clock at its start. */
  reach(time: number): Promise<void>;
  /** Does at once whatever is due by now, and counts the repeats that were left for later. */
  catchUp(): Promise<void>;
}

/** Takes every message, and loses no answer, so there is never one to find. */
export function obligingSlack(now: () => number): Slack {
  let serial = 0;
  const ok = async <T>(value: T): Promise<SlackResult<T>> => ({ ok: true, value });
  const ts = (): string => `${Math.floor(now() / 1000)}.${String(++serial % 1e6).padStart(6, "0")}`;
  return {
    post: ({ channel }) => ok<MessageRef>({ channel, ts: ts() }),
    edit: (message) => ok(message),
    find: () => ok(undefined),
  };
}

export const wholeSecond = (time: number): number => Math.ceil(time / 1000) * 1000;

export function simulation(
  config: Config,
  start: number,
  overrides: Partial<FleetPorts> = {},
  sweep: (ports: FleetPorts, period: number) => Promise<void> = wholeSweep,
): Simulation {
  let time = wholeSecond(start);
  let nextSweep = time + SWEEP_PERIOD;
  let tokens = 0;
  const wakeUps = new Map<number, Set<string>>();
  const now = (): number => time;
  const heard = recording(obligingSlack(now), now);
  const paged = recordingPager(overrides.pager ?? obligingPager);

  async function wake(requests: WakeUp[]): Promise<void> {
    for (const { partition, delaySeconds } of requests) {
      const at = time + delaySeconds * 1000;
      wakeUps.set(at, (wakeUps.get(at) ?? new Set<string>()).add(partition));
    }
  }

  const ports: FleetPorts = {
    sendEvent: async (body) => void (await ingest(ports, [{ id: ports.token(), body, sentAt: time }])),
    table: memoryTable(),
    catalogue: createCatalogue(config),
    config,
    slack: heard.slack,
    wake,
    ...ingestParts(),
    ...workerParts(Number.POSITIVE_INFINITY),
    now,
    deadline: () => time + minutes(1),
    token: () => String(++tokens),
    log: NO_LOG,
    ...overrides,
    pager: paged.pager,
  };

  async function drain(): Promise<void> {
    const partitions = wakeUps.get(time);
    // A set's iterator also visits what the work adds, so clusters are assessed before their incidents respond.
    for (const partition of partitions ?? []) {
      partitions?.delete(partition);
      await work(ports, partition);
    }
    wakeUps.delete(time);
  }

  /** Sweeps that would find nothing are skipped, so a recording may have gaps of years. */
  async function skipIdleSweeps(until: number): Promise<void> {
    if (wakeUps.size > 0 || until - nextSweep < 2 * SWEEP_PERIOD) return;
    const { feeds, watchdogs } = fleetStore(ports.table);
    if ((await feeds.count()) + (await watchdogs.count()) > 0) return;
    const busyAt = Math.min(
      until,
      minOf(await ports.table.due(until), ({ dueAt }) => dueAt),
    );
    nextSweep += Math.max(0, Math.floor((busyAt - nextSweep) / SWEEP_PERIOD)) * SWEEP_PERIOD;
  }

  async function runUntil(end: number): Promise<void> {
    const until = wholeSecond(end);
    for (;;) {
      await skipIdleSweeps(until);
      const next = Math.min(nextSweep, ...wakeUps.keys());
      if (next > until) break;
      time = next;
      if (time === nextSweep) {
        nextSweep += SWEEP_PERIOD;
        await sweep(ports, SWEEP_PERIOD);
      }
      await drain();
    }
    time = Math.max(time, until);
  }

  return {
    ports,
    slack: heard.entries,
    pages: paged.entries,
    runUntil,
    async reach(second) {
      await runUntil(second - 1000);
      time = Math.max(time, second);
    },
    async ingest(observations) {
      for (const [cluster, own] of groupBy(observations, (observation) => observation.cluster)) {
        await storeSignals(ports, cluster, [{ observations: own, signed: false }]);
      }
    },
    async catchUp() {
      for (const { name } of await fleetStore(ports.table).clusters.all()) {
        const partition = partitionOf("cluster", name);
        const workItem = await clusterWorkItem(ports.table, name);
        if (workItem?.note?.steady.length) await ports.table.enqueue(partition, ports.token(), time);
      }
      await sweep(ports, 0);
      await drain();
    },
  };
}
