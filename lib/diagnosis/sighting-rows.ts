import { concurrently } from "../core/concurrently.ts";
import { workloadKey } from "../core/names/workload.ts";
import type { BasePorts } from "../core/ports.ts";
import { type Rows, storedRows } from "../core/table/rows.ts";
import type { Table } from "../core/table/table.ts";
import { days } from "../core/time.ts";
import { FORMAT_1 } from "./format-1.ts";

/** A cluster in which something failed for a workload, whether or not anyone was told. */
export interface Sighting {
  cluster: string;
  /** Our clock, to within a day. */
  at: number;
}

/** A long name is the same here whether it was read whole or cut from a pod's. */
export function sightingKey(workload: string): string {
  const [namespace = "", name = ""] = workload.split("/");
  return workloadKey({ namespace, name });
}

/** Stands in for a workload, for the clusters in which any node has had trouble. No namespace has a capital. */
export const ANY_NODE = "Node/any";

/** By cluster. `workload` is `namespace/name`. */
export const sightingRows = (table: Table, workload: string): Rows<Sighting> =>
  storedRows(table, FORMAT_1.sighting, sightingKey(workload));

/** An entry is renewed each day that its fault is reported, and outlives the signals. */
export const SIGHTING_KEPT = days(3);

export async function storeSightings({ table, now }: BasePorts, cluster: string, workloads: string[]): Promise<void> {
  const at = now();
  await concurrently([...new Set(workloads)], (workload) =>
    sightingRows(table, workload).put(cluster, { cluster, at }, at + SIGHTING_KEPT),
  );
}
