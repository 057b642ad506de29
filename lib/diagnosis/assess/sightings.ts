import type { BasePorts } from "../../core/ports.ts";
import { days } from "../../core/time.ts";
import type { FindingChange } from "../engine/assessment.ts";
import type { FindingRecord } from "../engine/findings/lifecycle.ts";
import { ANY_NODE, storeSightings } from "../sighting-rows.ts";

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

/** Keeps the index from a workload to its clusters. Call it before the changes are stored, or a crash would skip one. */
export const indexSightings = (ports: BasePorts, cluster: string, changes: FindingChange[]): Promise<void> =>
  storeSightings(ports, cluster, changes.flatMap(dueIn));
