// The healthy side of each comparison. A worker reads each part at most once a minute, however many incidents ask.

import { clusterLabels } from "../../config/labels.ts";
import { concurrently } from "../../core/concurrently.ts";
import { compareText } from "../../core/lists.ts";
import { minutes } from "../../core/time.ts";
import { splitImage } from "../../diagnosis/changes/images.ts";
import { oldestFirst } from "../../diagnosis/engine/problems/objects.ts";
import { imageRows, lastFactRows, nodeRows } from "../../diagnosis/fleet/census-rows.ts";
import { readPulls } from "../../diagnosis/progress/read.ts";
import { fleetStore } from "../../diagnosis/rows.ts";
import type { NodeGroup } from "../../intake/census.ts";
import type { InsightSources } from "../ports.ts";
import type { TraitValues } from "./contrast.ts";
import { LABEL, labelNames, traitsOf } from "./traits.ts";

export interface FleetTraits {
  traits: Map<string, TraitValues>;
  silent: string[];
  /** False with no labels and no agents, when nothing is known that could set clusters apart. */
  hasTraits: boolean;
}

const REREAD_AFTER = minutes(1);

type CachedRead<T> = (ports: InsightSources, key?: string) => Promise<T>;

function recently<T>(read: (ports: InsightSources, key: string) => Promise<T>): CachedRead<T> {
  let latest = { since: Number.NEGATIVE_INFINITY, values: new Map<string, Promise<T>>() };
  return (ports, key = "") => {
    if (ports.now() >= latest.since + REREAD_AFTER) latest = { since: ports.now(), values: new Map() };
    const { values } = latest;
    const value =
      values.get(key) ??
      read(ports, key).catch((error: unknown) => {
        values.delete(key);
        throw error;
      });
    values.set(key, value);
    return value;
  };
}

async function readFleet({ table, config }: InsightSources): Promise<FleetTraits> {
  const fleet = fleetStore(table);
  const [known, feeds, silent, ended] = await Promise.all([
    fleet.clusters.all(),
    fleet.feeds.all(),
    fleet.silent.all(),
    lastFactRows(table).all(),
  ]);
  const reported = new Map([
    ...known.map(({ name }) => [name, {}] as const),
    ...[...ended, ...feeds.map(({ heartbeat }) => heartbeat)].map(({ cluster, facts }) => [cluster, facts] as const),
  ]);
  const clusters = [...reported.keys()].sort(compareText).map((name) => {
    const labels = Object.entries(clusterLabels(config, name)).map(([key, value]) => [LABEL + key, value]);
    return { name, facts: { ...reported.get(name), ...Object.fromEntries(labels) } };
  });
  const labels = labelNames(clusters.map(({ facts }) => facts));
  const traits = new Map(clusters.map(({ name, facts }) => [name, traitsOf(facts, labels)]));
  return {
    traits,
    silent: silent.map(({ cluster }) => cluster),
    hasTraits: labels.size + feeds.length + ended.length > 0,
  };
}

async function readImages({ table }: InsightSources, workload: string): Promise<Map<string, string[]>> {
  const all = await imageRows(table, workload).all();
  return new Map(all.flatMap(({ cluster, images }) => (images.length > 0 ? [[cluster, images]] : [])));
}

/** One query for each cluster, so it is asked only about a workload whose image has just changed. */
async function readLastImages({ table }: InsightSources, workload: string): Promise<Map<string, string[]>> {
  const pulls = await concurrently(await fleetStore(table).clusters.all(), async ({ name }) => {
    const images = (await readPulls(table, name, workload))
      .sort(oldestFirst)
      .flatMap(({ progress }) => progress.flatMap(({ step, image }) => (step === "Pulled" && image) || []));
    const latest = new Map(images.map((image) => [splitImage(image).repository, image]));
    return [name, [...latest.values()]] as [string, string[]];
  });
  return new Map(pulls.filter(([, images]) => images.length > 0));
}

export interface Population {
  fleet: CachedRead<FleetTraits>;
  /** Of a workload, by cluster. */
  images: CachedRead<Map<string, string[]>>;
  /** The same, as the last pulls that Events tell of. */
  pulls: CachedRead<Map<string, string[]>>;
  /** Of a cluster. */
  nodes: CachedRead<NodeGroup[]>;
}

export const createPopulation = (): Population => ({
  fleet: recently(readFleet),
  images: recently(readImages),
  pulls: recently(readLastImages),
  nodes: recently(async ({ table }, cluster) => (await nodeRows(table).get(cluster)) ?? []),
});
