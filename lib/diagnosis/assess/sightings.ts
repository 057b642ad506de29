import { concurrently } from "../../core/concurrently.ts";
import type { BasePorts } from "../../core/ports.ts";
import { days } from "../../core/time.ts";
import type { FindingChange } from "../engine/assessment.ts";
import type { FindingRecord } from "../engine/findings/lifecycle.ts";
import { ANY_NODE, sightingRows } from "../sighting-rows.ts";

/** An entry is renewed each day that its fault is reported, and outlives the signals. */
export const SIGHTING_KEPT = days(3);

function workloadsIn(record: FindingRecord | undefined): string[] {
  if (!record) return [];
  const { shares, targets } = record.finding;
  const nodes = targets.some(({ object }) => object.kind === "Node") ? [ANY_NODE] : [];
  return [...shares.flatMap(({ workload }) => workload ?? []), ...(record.bystanders ?? []), ...nodes];
}

const dayOf = (record: FindingRecord | undefined): number => Math.floor((record?.finding.lastSeen ?? 0) / days(1));

function dueIn({ before, after }: FindingChange): string[] {
  const known = new Set(dayOf(before) === dayOf(after) ? workloadsIn(before) : []);
  return workloadsIn(after).filter((workload) => !known.has(workload));
}

export async function storeSightings({ table, now }: BasePorts, cluster: string, workloads: string[]): Promise<void> {
  const at = now();
  await concurrently([...new Set(workloads)], (workload) =>
    sightingRows(table, workload).put(cluster, { cluster, at }, at + SIGHTING_KEPT),
  );
}

/** Keeps the index from a workload to its clusters. Call it before the changes are stored, or a crash would skip one. */
export const indexSightings = (ports: BasePorts, cluster: string, changes: FindingChange[]): Promise<void> =>
  storeSightings(ports, cluster, changes.flatMap(dueIn));
