import { earliest } from "../core/lists.ts";
import { parsePartition } from "../core/work/partition.ts";
import { type Reconciler, reconcile } from "../core/work/reconcile.ts";
import { assess } from "../diagnosis/assess/assess.ts";
import { createTracker } from "../diagnosis/assess/tracker.ts";
import { createInsights } from "../incidents/insight/insights.ts";
import { fleetIncidents } from "../incidents/members.ts";
import { armDigest, dailyDigest } from "../notify/channels/daily-digest.ts";
import { rollUp } from "../notify/channels/roll-up.ts";
import { weeklySummary } from "../notify/channels/weekly-summary.ts";
import { startHistory } from "../notify/keep-history.ts";
import { notifyMemory } from "../notify/memory.ts";
import type { Remedies } from "../notify/ports.ts";
import { respond } from "../notify/respond.ts";
import { answerSelfCheck } from "../notify/self-check/self-check.ts";
import { wakeIncidents } from "../notify/silences.ts";
import { agents } from "../runbooks/follow/in-cluster.ts";
import { runRunbooks } from "../runbooks/run-runbooks.ts";
import { runsOf } from "../runbooks/runs-of.ts";
import { offersFor } from "../runbooks/tell/offers.ts";
import { waitsOn } from "../runbooks/tell/waits.ts";
import { wakeRunbooks } from "../runbooks/wake.ts";
import { interestIn } from "./interest.ts";
import type { WorkPorts } from "./ports.ts";

const remediesOf = (ports: WorkPorts): Remedies => ({
  offersFor: (shown) => offersFor(ports, shown),
  waitsOn: (shown) => waitsOn(ports, shown),
  wake: (fingerprint, members) => wakeRunbooks(ports, fingerprint, members),
});

const RECONCILERS = new Map<string, Reconciler<WorkPorts>>([
  ["pulse", answerSelfCheck],
  ["cluster", (ports, cluster) => assess(ports, cluster, fleetIncidents(ports), interestIn(ports.config))],
  ["incident", (ports, fingerprint) => respond({ remedies: remediesOf(ports), ...ports }, fingerprint)],
  ["channel", rollUp],
  ["runs", runRunbooks],
  ["digest", async (ports) => earliest([await dailyDigest(ports), await weeklySummary(ports)])],
  ["silences", wakeIncidents],
]);

/** An assessment's working holds all its cluster's signals, and a function has little memory. */
const CLUSTERS_REMEMBERED = 4;

/** The part of a worker's ports that is the same wherever it runs. Call it once for each process. */
export const workerParts = (
  mostClusters = CLUSTERS_REMEMBERED,
): Pick<WorkPorts, "agents" | "track" | "insightsOn" | "notifyMemory"> => ({
  agents,
  track: createTracker(mostClusters),
  notifyMemory: notifyMemory(),
  insightsOn: createInsights((table, fingerprint) => runsOf(table, { fingerprint, outcome: "fixed" })),
});

/** Starts what no input would. */
export async function startChores(ports: WorkPorts): Promise<void> {
  await startHistory(ports);
  await armDigest(ports);
}

/** Answers one wake-up. */
export async function work(ports: WorkPorts, partition: string): Promise<void> {
  await startChores(ports);
  const { kind, name } = parsePartition(partition);
  const reconciler = RECONCILERS.get(kind);
  if (reconciler) await reconcile(ports, partition, () => reconciler(ports, name));
  else ports.log.warn("dropped a wake-up for an unknown kind of work item", { partition });
}
