import { concurrently } from "../../core/concurrently.ts";
import { groupBy, maxOf } from "../../core/lists.ts";
import { type Rows, storedRows } from "../../core/table/rows.ts";
import type { Table } from "../../core/table/table.ts";
import { partitionOf } from "../../core/work/partition.ts";
import { notify } from "../../core/work/reconcile.ts";
import type { Observation } from "../../intake/observation.ts";
import { STATE_SOURCE } from "../engine/signals.ts";
import {
  accountsFor,
  afterArrival,
  behindBy,
  type LateClock,
  PACE,
  SKEW_KEPT,
  USUAL_LAG,
  withSkew,
} from "../engine/skew.ts";
import { FORMAT_1 } from "../format-1.ts";
import type { IngestPorts } from "../ports.ts";
import { clusterStore } from "../rows.ts";
import type { FailureSignal, Signal } from "../signal.ts";

/** By `node/NAME`, or `cluster` for all its Events together. */
const lateClocks = (table: Table, cluster: string): Rows<LateClock> => storedRows(table, FORMAT_1.clock, cluster);

export const isEventFailure = (signal: Signal): signal is FailureSignal =>
  signal.type === "failure" && signal.source !== STATE_SOURCE && !signal.alert;

/** What was taken for history before the clock was known may never be reported again, as a dead node is not. */
async function redate(ports: IngestPorts, cluster: string, behind: number): Promise<void> {
  const { failures } = clusterStore(ports.table, cluster);
  const missed = (await failures.all()).filter(
    (signal) => signal.lag && !signal.wordings && accountsFor(behind, signal),
  );
  if (missed.length === 0) return;
  // The rank is just above the signal's own, and below that of its next version.
  await concurrently(missed, (signal) => failures.putIfNewer(signal.key, withSkew(signal, behind), `${signal.rank}+`));
  await notify(ports, partitionOf("cluster", cluster));
}

/** Notes the newest of some late Events, and answers with how far behind their clock is known to be. */
async function learn(
  ports: IngestPorts,
  cluster: string,
  whose: string,
  at: number,
  now: number,
): Promise<number | undefined> {
  const clocks = lateClocks(ports.table, cluster);
  const stored = await clocks.get(whose);
  const next = afterArrival(stored, { at, heardAt: now });
  const [before, behind] = [behindBy(stored, now), behindBy(next ?? stored, now)];
  if (behind !== undefined && Math.abs(behind - (before ?? 0)) > USUAL_LAG) await redate(ports, cluster, behind);
  // Of two writers, either one's sample will do.
  if (next) await clocks.put(whose, next, now + SKEW_KEPT);
  return behind;
}

interface SignalBatch {
  observations: readonly Observation[];
  signals: readonly Signal[];
  /** When its oldest message was queued. */
  sentAt: number;
  now: number;
}

/** Marks the failures of a clock that is off. A batch that is on time costs no read. */
export async function withSkews(
  ports: IngestPorts,
  cluster: string,
  { observations, signals, sentAt, now }: SignalBatch,
): Promise<Signal[]> {
  const isLate = (at: number): boolean => now - at > USUAL_LAG;
  const newest = maxOf(observations, (seen) => (seen.type === "event" ? seen.lastSeen : 0));
  const ofCluster = newest > 0 && isLate(newest) ? await learn(ports, cluster, "cluster", newest, now) : undefined;

  const unexplained = signals
    .filter(isEventFailure)
    .filter((signal) => signal.node && isLate(signal.lastSeen) && !accountsFor(ofCluster, signal));
  const ofNodes = new Map<string | undefined, number | undefined>();
  await concurrently([...groupBy(unexplained, ({ node = "" }) => node)], async ([node, own]) => {
    const at = maxOf(own, ({ lastSeen }) => lastSeen);
    const whose = `node/${node}`;
    // What our own queue held up says nothing about a node's clock.
    const behind =
      now - sentAt > PACE
        ? behindBy(await lateClocks(ports.table, cluster).get(whose), now)
        : await learn(ports, cluster, whose, at, now);
    ofNodes.set(node, behind);
  });
  return signals.map((signal) =>
    isEventFailure(signal) ? withSkew(signal, ofNodes.get(signal.node) ?? ofCluster) : signal,
  );
}
