import { joined, minOf } from "../../core/lists.ts";
import { workloadName, workloadOf } from "../../core/names/workload.ts";
import { SWEEP_PERIOD } from "../../core/ports.ts";
import type { WorkItem } from "../../core/table/table.ts";
import { seconds } from "../../core/time.ts";
import { partitionOf } from "../../core/work/partition.ts";
import { type ChangeFilter, isNews, ONLY_FAILURES } from "../engine/change-filter.ts";
import { isSymptom, timingOf } from "../engine/problems/troubles.ts";
import { BATCH_WAIT } from "../engine/windows.ts";
import type { IngestPorts } from "../ports.ts";
import { clusterWorkItem } from "../rows.ts";
import { storeSightings } from "../sighting-rows.ts";
import type { FailureSignal, Signal } from "../signal.ts";
import { canWaitUntil } from "./can-wait.ts";

/** In a storm, repeats would otherwise have their cluster assessed every second. */
const BETWEEN_REPEATS = seconds(50);
/** Failures that settle this close together share a wake-up. */
const SETTLING_STEP = seconds(5);
const NO_WORK_ITEM: WorkItem<ChangeFilter> = { held: false, note: ONLY_FAILURES };

/** Wakes an enqueued cluster for a new failure, and now and then for repeats. The sweep finds the rest, and progress. */
async function wakeForNews(ports: IngestPorts, partition: string, signals: readonly Signal[]): Promise<void> {
  const { wokenAt } = ports.recent;
  const now = ports.now();
  const rested = now - (wokenAt.get(partition) ?? 0) >= BETWEEN_REPEATS;
  const nameOf = ({ key }: Signal): string => `${partition} ${key}`;
  const news = signals.filter(
    (signal): signal is FailureSignal => signal.type === "failure" && (rested || !wokenAt.has(nameOf(signal))),
  );
  // An alert's end needs no time to hold, so it does not wait for the sweep.
  if (signals.some(({ type, alert }) => type === "progress" && alert))
    await ports.wake([{ partition, delaySeconds: 1 }]);
  if (news.length === 0) return;

  const waits = news.map(({ cause: id, details, firstSeen }) => {
    const cause = ports.catalogue.get(id);
    const wait = isSymptom(cause) ? BATCH_WAIT.symptom : BATCH_WAIT.cause;
    // The last sweep did not know of what settles before the next, and a roll-up may need that one to show it.
    const settlesIn = Math.ceil((firstSeen + timingOf(cause, details).settle - now) / SETTLING_STEP) * SETTLING_STEP;
    return settlesIn > wait && settlesIn <= SWEEP_PERIOD + SETTLING_STEP ? [wait, settlesIn] : [wait];
  });
  await ports.wake([...new Set(joined(waits))].map((wait) => ({ partition, delaySeconds: wait / 1000 + 1 })));
  for (const name of [partition, ...news.map(nameOf)]) wokenAt.set(name, now);
}

/**
 * Asks for an assessment if these signals, already stored, could change the last one. The work item is read after they were
 * written, so a worker that takes it later will see them, and one that holds it now may not have.
 */
export async function enqueueIfNews(ports: IngestPorts, cluster: string, signals: readonly Signal[]): Promise<void> {
  const { table, now } = ports;
  const partition = partitionOf("cluster", cluster);
  const { dueAt = Number.POSITIVE_INFINITY, held, note } = (await clusterWorkItem(table, cluster)) ?? NO_WORK_ITEM;
  const news = note && !held ? signals.filter((signal) => isNews(signal, note)) : signals;
  if (news.length === 0) return;
  const neededAt = note && !held ? minOf(news, (signal) => canWaitUntil(signal, note, ports.catalogue, now())) : now();
  // The sweep wakes it on time, if it has a turn before then.
  if (neededAt > now() + 2 * SWEEP_PERIOD) {
    if (dueAt > neededAt) await table.enqueueBy(partition, ports.token(), neededAt);
    // Meanwhile `why` must find it.
    const workloads = news.flatMap(({ object, owner, node }) => workloadOf(object, owner, node) ?? []);
    await storeSightings(ports, cluster, workloads.map(workloadName));
    return;
  }
  if (held || dueAt > now()) await table.enqueue(partition, ports.token(), now());
  await wakeForNews(ports, partition, news);
}
