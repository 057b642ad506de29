import { clusterLabels } from "../../config/labels.ts";
import type { ClusterState } from "../engine/assessment.ts";
import type { Clock } from "../engine/findings/lifecycle.ts";
import { againstFeed } from "../engine/skew.ts";
import type { Feed } from "../fleet/feed-outage.ts";
import type { AssessPorts } from "../ports.ts";
import { type ProgressRows, readProgress } from "../progress/read.ts";
import { clusterStore, fleetStore } from "../rows.ts";
import type { FailureSignal } from "../signal.ts";
import { clockOf } from "./clock.ts";

/** The progress of the namespaces that have a failure. No other could change a finding. */
export const progressNear = (
  { table, now }: Pick<AssessPorts, "table" | "now">,
  cluster: string,
  failures: FailureSignal[],
): ReturnType<typeof readProgress> =>
  readProgress(
    table,
    cluster,
    failures.map(({ object }) => object.namespace ?? ""),
    now(),
  );

/** Failures as they are judged against a cluster's watermark, if it has one. */
export const onFeedClock = (failures: FailureSignal[], feed: Feed | undefined): FailureSignal[] =>
  feed ? failures.map((signal) => againstFeed(signal, { at: feed.heartbeat.at, heardAt: feed.heardAt })) : failures;

/** What the routes and runbooks want of a cluster's findings. */
export type Interest = Pick<ClusterState, "isActedOn" | "audienceOf">;

/** What an assessment goes on. Nothing for a cluster with no trouble on record. */
export async function readCluster(
  ports: Pick<AssessPorts, "table" | "config" | "now">,
  cluster: string,
  interest: Interest,
): Promise<{ state: ClusterState; clock: Clock; feed: Feed | undefined; rows: ProgressRows } | undefined> {
  const store = clusterStore(ports.table, cluster);
  // A watermark is written after the signals that it covers, so it is read before them.
  const feed = await fleetStore(ports.table).feeds.get(cluster);
  const [failures, records] = await Promise.all([store.failures.all(), store.findings.all()]);
  if (failures.length === 0 && records.length === 0) return undefined;
  const { progress, rows } = await progressNear(ports, cluster, failures);

  const state = {
    cluster,
    labels: clusterLabels(ports.config, cluster),
    failures: onFeedClock(failures, feed),
    progress,
    records,
    ...interest,
  };
  return { state, rows, clock: clockOf(feed, ports.now()), feed };
}
