import { concurrently } from "../../core/concurrently.ts";
import { groupBy, sortedSet, sumOf } from "../../core/lists.ts";
import { workloadKey } from "../../core/names/workload.ts";
import type { Table } from "../../core/table/table.ts";
import type { Phrase } from "../../core/text/hint.ts";
import type { Member } from "../episodes.ts";
import type { InsightPorts, InsightSources, Viewed } from "../ports.ts";
import { readIncident } from "../read-incident.ts";
import { incidentStore } from "../rows.ts";
import { afterRollout, precedentsOf, seenBefore } from "./history.ts";
import { createPopulation, type Population } from "./population.ts";
import { sharedByClusters, sharedByNodes, sharedImage } from "./shared.ts";
import { byVersion } from "./versions.ts";

/** The runs that fixed a fingerprint's incidents. */
type FixesOf = (table: Table, fingerprint: string) => Promise<{ incident: string; runbook: string }[]>;

/** Each costs a read. */
const MOST_CENSUSES = 50;
/** So does each cluster, while a post waits. A sample would make the counts untrue. */
const MOST_ASKED_FOR_PULLS = 2000;

async function amongClusters(
  ports: InsightSources,
  population: Population,
  { fingerprint, incident, members, everyone: known }: Viewed,
): Promise<Phrase[]> {
  const { change } = incident;
  if (incident.clusters.length < 2 && !change?.workload) return [];
  const fleet = await population.fleet(ports);
  if (!fleet.hasTraits && !change?.workload) return [];
  // A cluster that this audience may not see is no healthier for that.
  const everyone = known ?? (await readIncident(ports.table, fingerprint)).members;
  const lately = everyone.filter(({ closedAt = Number.POSITIVE_INFINITY }) => closedAt >= incident.openedAt);
  const affected = new Set(incident.clusters);
  const leftOut = new Set([...fleet.silent, ...[...members, ...lately].map(({ cluster }) => cluster)]);
  const unseen = lately.flatMap(({ cluster, status }) => (affected.has(cluster) || status === "folded" ? [] : cluster));
  const sides = { affected, leftOut, unseen };

  const { workload } = incident.example;
  const isOneWorkload = workload && incident.workloads.length === 1;
  const images = isOneWorkload ? await population.images(ports, workloadKey(workload)) : [];
  const inFleet = new Map([...images].filter(([cluster]) => fleet.traits.has(cluster)));
  // Where it is known who runs the workload, a cluster that does not is no evidence of health.
  const isComplete = incident.clusters.every((cluster) => inFleet.has(cluster));
  const peers = isComplete ? new Map([...fleet.traits].filter(([cluster]) => inFleet.has(cluster))) : undefined;
  const hasOnlyEvents =
    isOneWorkload &&
    inFleet.size === 0 &&
    fleet.traits.size <= MOST_ASKED_FOR_PULLS &&
    change?.differences.some(({ what }) => what === "image");
  const versions = hasOnlyEvents ? await population.pulls(ports, workloadKey(workload)) : inFleet;
  const ofVersion = change ? byVersion(change, versions, sides, hasOnlyEvents) : [];
  return [
    ...(ofVersion.length > 0 ? ofVersion : sharedImage(inFleet, sides)),
    ...sharedByClusters(peers ?? fleet.traits, sides, peers !== undefined),
  ];
}

async function amongNodes(
  ports: InsightSources,
  population: Population,
  members: readonly Member[],
): Promise<Phrase[]> {
  if (sumOf(members, ({ nodes }) => nodes?.length ?? 0) < 2) return [];
  const byCluster = [...groupBy(members, ({ cluster }) => cluster)]
    .map(([cluster, own]) => ({ cluster, affected: sortedSet(own.flatMap(({ nodes = [] }) => nodes)) }))
    .filter(({ affected }) => affected.length > 0);
  const total = sumOf(byCluster, ({ affected }) => affected.length);
  if (total < 2) return [];
  const largest = byCluster.sort((a, b) => b.affected.length - a.affected.length || (a.cluster < b.cluster ? -1 : 1));
  const clusters = await concurrently(largest.slice(0, MOST_CENSUSES), async ({ cluster, affected }) => ({
    affected,
    groups: await population.nodes(ports, cluster),
  }));
  return sharedByNodes(clusters, total);
}

async function history(
  { table, config }: InsightSources,
  fixesOf: FixesOf,
  { fingerprint, incident }: Viewed,
): Promise<Phrase[]> {
  const precedents = precedentsOf(incident, await incidentStore(table, fingerprint).past.all());
  const mayHaveRun = precedents.length > 0 && config.runbooks?.length;
  const fixes = mayHaveRun ? await fixesOf(table, fingerprint) : [];
  return seenBefore(incident, precedents, new Map(fixes.map((run) => [run.incident, run.runbook])));
}

export function createInsights(fixesOf: FixesOf): InsightPorts["insightsOn"] {
  const population = createPopulation();
  return async (ports, viewed) => {
    const members = viewed.members.filter(({ status }) => status !== "folded");
    const found = await Promise.all([
      amongClusters(ports, population, viewed),
      amongNodes(ports, population, members),
      history(ports, fixesOf, viewed),
    ]);
    return [...afterRollout(members), ...found.flat()];
  };
}
