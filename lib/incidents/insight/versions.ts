// How the image that changed fares in the rest of the fleet.

import { groupBy } from "../../core/lists.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { number } from "../../core/text/words.ts";
import { code } from "../../diagnosis/causes/cause.ts";
import { splitImage } from "../../diagnosis/changes/images.ts";
import type { IncidentChange } from "../change.ts";
import { tagsOf } from "../change-words.ts";
import type { Sides } from "./shared.ts";

/** "Failing in all 40 clusters that have `2.14.0`; 260 on `2.13.4` are healthy." `images` are the workload's, by cluster. */
export function byVersion(
  change: IncidentChange,
  images: ReadonlyMap<string, string[]>,
  sides: Sides,
  arePulls = false,
): Phrase[] {
  const { image, from, to } = change.differences.map(tagsOf).find((tags) => tags.image) ?? {};
  if (!image || !to) return [];
  const versionsOf = (own: string[]): string[] =>
    own.map(splitImage).flatMap(({ repository, version }) => (repository.split("/").at(-1) === image ? version : []));
  const changed = new Set(change.clusters);
  const others = [...images].filter(([cluster]) => !changed.has(cluster));
  const having = others.filter(([, own]) => versionsOf(own).includes(to)).map(([cluster]) => cluster);
  const hasIt = new Set(having);
  const failing = change.clusters.length + having.filter((cluster) => sides.affected.has(cluster)).length;
  // A fault that other versions have too is not this one's.
  if (failing < sides.affected.size) return [];
  const { affected, leftOut, unseen = [] } = sides;
  if (unseen.some((cluster) => !hasIt.has(cluster))) return [];

  const healthy = others.flatMap(([cluster, own]) =>
    affected.has(cluster) || leftOut.has(cluster) || hasIt.has(cluster) ? [] : versionsOf(own).slice(0, 1),
  );
  const groups = [...groupBy(healthy, String)].sort(([, a], [, b]) => b.length - a.length);
  const [version, alike] = groups.find(([one]) => one === from) ?? groups[0] ?? [];
  if (!version || !alike) return [];
  const total = change.clusters.length + having.length;
  const failingAnywhere = failing + new Set(unseen).size;
  const share = failingAnywhere < total ? `${number(failingAnywhere)} of the ${number(total)}` : `all ${number(total)}`;
  const clusters = total === 1 ? "the only cluster" : `${share.replace(/^all 2$/, "both")} clusters`;
  // Events say nothing of a cluster whose pods are old.
  const which = `${clusters} that ${arePulls ? "lately pulled" : total === 1 ? "has" : "have"}`;
  const are = alike.length === 1 ? "is" : "are";
  return [[`Failing in ${which} `, code(to), `; ${number(alike.length)} on `, code(version), ` ${are} healthy.`]];
}
