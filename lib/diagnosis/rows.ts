import { type Rows, storedRows, workItemWithNote } from "../core/table/rows.ts";
import type { Table, WorkItem } from "../core/table/table.ts";
import type { ChangeFilter } from "./engine/change-filter.ts";
import type { FindingRecord } from "./engine/findings/lifecycle.ts";
import type { Feed, IngestWatermark, SilentCluster } from "./fleet/feed-outage.ts";
import type { Watchdog } from "./fleet/watchdog.ts";
import { FORMAT_1, type ProgressSignalV1 } from "./format-1.ts";
import type { FailureSignal, ProgressSignal } from "./signal.ts";

export interface ClusterStore {
  failures: Rows<FailureSignal>;
  /** For a signal that needs a row of its own. Batches lie among these, so read them all with `readProgress`. */
  progress: Pick<Rows<ProgressSignal>, "putIfNewer" | "delete">;
  findings: Rows<FindingRecord>;
}

/** The ids of progress start with this, so that only the namespaces with a failure need be read. */
export const namespacePrefix = (namespace = ""): string => `${namespace}#`;

export const progressId = ({ object, key }: ProgressSignal): string => namespacePrefix(object.namespace) + key;

export const clusterStore = (table: Table, cluster: string): ClusterStore => ({
  failures: storedRows(table, FORMAT_1.failure, cluster),
  progress: storedRows<ProgressSignal, ProgressSignalV1>(table, FORMAT_1.progress, cluster),
  findings: storedRows(table, FORMAT_1.finding, cluster),
});

export const clusterWorkItem = (table: Table, cluster: string): Promise<WorkItem<ChangeFilter> | undefined> =>
  workItemWithNote(table, FORMAT_1.changeFilter, cluster);

export interface KnownCluster {
  name: string;
  /** To the day. */
  heardAt: number;
}

export interface ExpectedCluster {
  name: string;
  /** When it was enrolled. */
  since: number;
}

export interface FleetStore {
  expected: Rows<ExpectedCluster>;
  clusters: Rows<KnownCluster>;
  /** How many those are, or null if that has changed since they were counted. */
  size: Rows<number | null>;
  feeds: Rows<Feed>;
  silent: Rows<SilentCluster>;
  watchdogs: Rows<Watchdog>;
  ingest: Rows<IngestWatermark>;
}

export const fleetStore = (table: Table): FleetStore => ({
  expected: storedRows(table, FORMAT_1.expected),
  clusters: storedRows(table, FORMAT_1.cluster),
  size: storedRows(table, FORMAT_1.fleetSize),
  feeds: storedRows(table, FORMAT_1.feed),
  silent: storedRows(table, FORMAT_1.silent),
  watchdogs: storedRows(table, FORMAT_1.watchdog),
  ingest: storedRows(table, FORMAT_1.ingest),
});
