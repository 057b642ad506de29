// What the affected clusters or nodes share, and the healthy ones lack.

import { sumOf } from "../../core/lists.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { number } from "../../core/text/words.ts";
import { type NodeGroup, nodeId } from "../../intake/census.ts";
import { contrast, type Factor, type TraitValues, type Units } from "./contrast.ts";
import { labelNames, traitPhrase, traitsOf } from "./traits.ts";

export interface Sides {
  affected: ReadonlySet<string>;
  /** Neither side: not known to be healthy, as when it is silent. */
  leftOut: ReadonlySet<string>;
  /** Those of them that are affected too, but silenced or told in another channel. */
  unseen?: readonly string[];
}

function affectedWords({ affected, affectedWith }: Factor, noun: string, total: number): string {
  const which = `affected ${noun}${affected < total ? " with data" : ""}`;
  if (affectedWith < affected) return `${number(affectedWith)} of the ${number(affected)} ${which}`;
  return affected === 2 ? `Both ${which}` : `All ${number(affected)} ${which}`;
}

function healthyWords({ healthy, healthyWith }: Factor, others: string): string {
  const ofThem = `of the other ${number(healthy)}${others}`;
  const verb = healthyWith > 1 ? "do" : "does";
  if (healthyWith === 0) return `none ${ofThem} does`;
  if (healthyWith <= healthy / 5) return `only ${number(healthyWith)} ${ofThem} ${verb}`;
  return `so ${verb} ${number(healthyWith)} ${ofThem}`;
}

function sentence(factors: Factor[], noun: string, total: number, others = ""): Phrase[] {
  const [best] = factors;
  if (!best) return [];
  const traits = factors.flatMap((factor, index) => [
    ...(index === 0 ? [] : [index === factors.length - 1 ? " and " : ", "]),
    ...traitPhrase(factor),
  ]);
  return [[`${affectedWords(best, noun, total)} have `, ...traits, `; ${healthyWords(best, others)}.`]];
}

function unitsOf(clusters: ReadonlyMap<string, TraitValues>, { affected, leftOut }: Sides): Units[] {
  const units: Units[] = [];
  for (const [name, traits] of clusters) {
    if (affected.has(name)) units.push({ traits, affected: 1, healthy: 0 });
    else if (!leftOut.has(name)) units.push({ traits, affected: 0, healthy: 1 });
  }
  return units;
}

const PEERS = " with this workload";

/** A factor must hold with the unseen too, or a route that takes `env=prod` would find that all its clusters have it. */
function factorsOf(clusters: ReadonlyMap<string, TraitValues>, sides: Sides): Factor[] {
  const { affected, leftOut, unseen = [] } = sides;
  const seen = unitsOf(clusters, sides);
  if (unseen.length === 0) return contrast(seen);
  const inFleet = contrast(unitsOf(clusters, { affected: new Set([...affected, ...unseen]), leftOut }));
  return contrast(seen, ({ name, value }) => inFleet.some((one) => one.name === name && one.value === value));
}

/** `arePeers`: these are only the clusters that run the failing workload. */
export const sharedByClusters = (
  clusters: ReadonlyMap<string, TraitValues>,
  sides: Sides,
  arePeers = false,
): Phrase[] => sentence(factorsOf(clusters, sides), "clusters", sides.affected.size, arePeers ? PEERS : "");

/** `images` holds only the clusters that run the workload. */
export function sharedImage(images: ReadonlyMap<string, string[]>, sides: Sides): Phrase[] {
  const clusters = new Map(
    [...images].map(([cluster, own]): [string, TraitValues] => [cluster, new Map([["image", own]])]),
  );
  return sharedByClusters(clusters, sides, true);
}

export interface ClusterNodes {
  groups: readonly NodeGroup[];
  /** Names. */
  affected: readonly string[];
}

/** Compares within the affected clusters, as nodes elsewhere differ in too many ways. `total` nodes are affected. */
export function sharedByNodes(clusters: readonly ClusterNodes[], total: number): Phrase[] {
  const labels = labelNames(clusters.flatMap(({ groups }) => groups.map(({ traits }) => traits)));
  const population = clusters.flatMap(({ groups, affected: names }) => {
    const failing = new Set(names.map(nodeId));
    return groups.map(({ traits, ids }): Units => {
      const affected = sumOf(ids, (id) => Number(failing.has(id)));
      return { traits: traitsOf(traits, labels), affected, healthy: ids.length - affected };
    });
  });
  return sentence(contrast(population), "nodes", total, clusters.length > 1 ? " in those clusters" : "");
}
