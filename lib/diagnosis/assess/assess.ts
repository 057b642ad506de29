import { minutes } from "../../core/time.ts";
import type { WorkResult } from "../../core/work/reconcile.ts";
import { ONLY_FAILURES } from "../engine/change-filter.ts";
import type { AssessPorts, FleetIncidents } from "../ports.ts";
import { clusterStore } from "../rows.ts";
import { dropIdle } from "./drop-idle.ts";
import { withChanges } from "./find-changes.ts";
import { assessWithFleet } from "./join-incidents.ts";
import { withNamespaceLabels } from "./namespace-labels.ts";
import { type Interest, readCluster } from "./read-cluster.ts";
import { indexSightings } from "./sightings.ts";
import { storeFindings } from "./store-findings.ts";

const AWAIT_WATERMARK = minutes(2);

/** One cluster: from its signals to its findings, and from those to the members of incidents. */
export async function assess(
  ports: AssessPorts,
  cluster: string,
  incidents: FleetIncidents,
  interest: Interest,
): Promise<WorkResult> {
  const read = await readCluster(ports, cluster, interest);
  if (!read) return { note: ONLY_FAILURES };
  const { state, clock, watermarkMayLeap } = read;
  const store = clusterStore(ports.table, cluster);
  const { findings: unlabelled, idle, dueAt, changeFilter } = await assessWithFleet(ports, incidents, state, clock);
  const labelled = await withNamespaceLabels(ports, cluster, await withChanges(ports, state, unlabelled));
  const findings = labelled.filter(({ before, after }) => before !== after || before?.unpublished);
  await indexSightings(ports, cluster, findings);
  await storeFindings(ports, incidents, store, findings);
  await dropIdle(ports, cluster, read.rows, idle);
  return {
    dueAt: dueAt && watermarkMayLeap ? Math.min(dueAt, clock.wall + AWAIT_WATERMARK) : dueAt,
    note: changeFilter,
  };
}
