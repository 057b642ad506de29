import { concurrently } from "../../core/concurrently.ts";
import { sameAsStored } from "../../core/json.ts";
import { compareText, groupBy, joined, minOf } from "../../core/lists.ts";
import { observedAt } from "../../intake/observation.ts";
import { withVersion } from "../engine/combined.ts";
import { signalsOf } from "../engine/signals.ts";
import { HORIZON } from "../engine/windows.ts";
import { register } from "../fleet/register.ts";
import { storeWatchdogs } from "../fleet/watchdogs.ts";
import type { ClusterInput, IngestPorts } from "../ports.ts";
import { appendProgress } from "../progress/append.ts";
import { clusterStore } from "../rows.ts";
import type { FailureSignal, Signal } from "../signal.ts";
import { withSkews } from "./late-clocks.ts";
import { noteUpgrades } from "./note-upgrades.ts";
import { storeNamespaces } from "./store-namespaces.ts";
import { storeRevisions } from "./store-revisions.ts";
import { enqueueIfNews } from "./wake-for-news.ts";

const isCombined = (signal: Signal): signal is FailureSignal => signal.type === "failure" && signal.combined === true;

async function storeVersions(
  ports: IngestPorts,
  cluster: string,
  key: string,
  versions: FailureSignal[],
): Promise<void> {
  const { failures } = clusterStore(ports.table, cluster);
  const inOrder = versions.toSorted((a, b) => compareText(a.rank, b.rank));
  await failures.update(key, `${inOrder.at(-1)?.rank}${ports.token()}`, (stored) => {
    const merged = inOrder.reduce((known, version) => withVersion(known, version, ports.catalogue), stored);
    return sameAsStored(merged, stored) ? undefined : merged;
  });
}

export function newestSignals({ catalogue }: IngestPorts, reports: readonly ClusterInput[], now: number): Signal[] {
  const all: Signal[] = [];
  for (const { observations, signed } of reports) {
    for (const observation of observations) {
      if (observedAt(observation) < now - HORIZON) continue;
      for (const signal of signalsOf(observation, catalogue, { receivedAt: now, signed })) {
        const isHistory = signal.type === "failure" && signal.lastSeen < now - HORIZON;
        if (!isHistory) all.push(signal);
      }
    }
  }
  if (all.length < 2) return all;
  const newest = new Map<string, Signal>();
  for (const signal of all) {
    // Each version of a combined Event may name another cause.
    const slot = signal.type + (isCombined(signal) ? signal.key + signal.rank : signal.key);
    if (signal.rank > (newest.get(slot)?.rank ?? "")) newest.set(slot, signal);
  }
  return [...newest.values()];
}

/** Stores what is no signal: namespaces' labels, Watchdogs, revisions and versions. No Event holds any. */
export async function storeContext(
  ports: IngestPorts,
  cluster: string,
  reports: readonly ClusterInput[],
): Promise<void> {
  await storeNamespaces(ports, cluster, reports);
  await storeWatchdogs(ports, cluster, reports);
  await storeRevisions(ports, cluster, reports);
  for (const report of reports) await noteUpgrades(ports, cluster, report);
}

export async function writeSignals(ports: IngestPorts, cluster: string, signals: readonly Signal[]): Promise<void> {
  // Progress goes first, so that no assessment sees a failure without what cleared it in the same batch.
  await appendProgress(
    ports,
    cluster,
    signals.filter((signal) => signal.type === "progress"),
  );
  const { failures } = clusterStore(ports.table, cluster);
  const combined = groupBy(signals.filter(isCombined), ({ key }) => key);
  await concurrently([...combined], ([key, versions]) => storeVersions(ports, cluster, key, versions));
  await concurrently(
    signals.filter((signal): signal is FailureSignal => signal.type === "failure" && !signal.combined),
    (signal) => failures.putIfNewer(signal.key, signal, signal.rank),
  );
}

/** Writes the data, then enqueues its cluster. So does a duplicate, in case the first crashed. */
export async function storeSignals(
  ports: IngestPorts,
  cluster: string,
  reports: readonly ClusterInput[],
): Promise<void> {
  const now = ports.now();
  await register(ports, cluster, now);
  await storeContext(ports, cluster, reports);
  const observations = joined(reports.map((report) => report.observations));
  const sentAt = minOf(reports, (report) => report.sentAt ?? now);
  const signals = await withSkews(ports, cluster, {
    observations,
    signals: newestSignals(ports, reports, now),
    sentAt,
    now,
  });
  if (signals.length === 0) return;
  await writeSignals(ports, cluster, signals);
  await enqueueIfNews(ports, cluster, signals);
}
