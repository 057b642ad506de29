import type { WorkResult } from "../../core/work/reconcile.ts";
import { ONLY_FAILURES } from "../engine/change-filter.ts";
import type { AssessPorts, FleetIncidents } from "../ports.ts";
import { clusterStore } from "../rows.ts";
import { nextLook } from "./clock.ts";
import { decide } from "./decide.ts";
import { dropIdle } from "./drop-idle.ts";
import { type Interest, readCluster } from "./read-cluster.ts";
import { indexSightings } from "./sightings.ts";
import { storeFindings } from "./store-findings.ts";

/** One cluster: from its signals to its findings, and from those to the members of incidents. */
export async function assess(
  ports: AssessPorts,
  cluster: string,
  incidents: FleetIncidents,
  interest: Interest,
): Promise<WorkResult> {
  const read = await readCluster(ports, cluster, interest);
  if (!read) return { note: ONLY_FAILURES };
  const { state, clock, feed } = read;
  const store = clusterStore(ports.table, cluster);
  const tracked = ports.track(state, ports.catalogue);
  const { findings, idle, dueAt, changeFilter } = await decide(ports, incidents, tracked, clock);
  await indexSightings(ports, cluster, findings);
  await storeFindings(ports, incidents, store, findings);
  await dropIdle(ports, cluster, read.rows, idle);
  return { dueAt: nextLook(dueAt, feed, tracked.records(), clock.wall), note: changeFilter };
}
