// What changed, as far as it is true of every cluster that is named.
import { compareText, groupBy, minOf, sortedSet } from "../core/lists.ts";
import type { Phrase } from "../core/text/hint.ts";
import type { Change, Release, SettingChange } from "../diagnosis/changes/change.ts";
import { splitImage } from "../diagnosis/changes/images.ts";
import type { Finding } from "../diagnosis/finding.ts";
import { changeWords } from "./change-words.ts";

export interface IncidentChange {
  /** The earliest, by its cluster's clock. */
  at: number;
  workload?: string;
  /** The likeliest to matter first. `from` is absent where the clusters came from different values. */
  differences: SettingChange[];
  /** Those that changed in this way. */
  clusters: string[];
  release?: Release;
  words: Phrase;
}

/** Each cluster may pull the same image from a mirror of its own, so its path is kept only where that is what changed. */
function shortened(difference: SettingChange): SettingChange {
  const { what, from, to } = difference;
  if (what !== "image" || !from || !to || splitImage(from).repository !== splitImage(to).repository) return difference;
  const end = (image: string): string => image.slice(image.lastIndexOf("/") + 1);
  return { ...difference, from: end(from), to: end(to) };
}

const keyOf = ({ what, how, to }: SettingChange): string => JSON.stringify([what, how, to]);

type Changed = Change & { member: Finding };

/** A channel sees only some of a finding's workloads. */
const changesOf = (member: Finding): Changed[] =>
  (member.changes ?? [])
    .filter(({ workload }) => !workload || member.shares.some((share) => share.workload === workload))
    .map((change) => ({ ...change, member, differences: change.differences.map(shortened) }));

/** The clusters that share the commonest difference. */
function largestGroup(changed: Changed[]): Changed[] {
  const pairs = changed.flatMap((change) =>
    [...new Set(change.differences.map(keyOf))].map((key) => ({ key: `${change.workload} ${key}`, change })),
  );
  const [largest = []] = [...groupBy(pairs, ({ key }) => key).values()].sort((a, b) => b.length - a.length);
  return largest.map(({ change }) => change);
}

function sharedBy([first, ...others]: Changed[]): SettingChange[] {
  const listed = first?.differences ?? [];
  return listed.flatMap((difference) => {
    const twins = others.map(({ differences }) => {
      const alike = differences.filter((one) => keyOf(one) === keyOf(difference));
      return alike.find(({ container }) => container === difference.container) ?? alike[0];
    });
    if (twins.includes(undefined)) return [];
    const ifShared = (key: "from" | "container"): string | undefined =>
      twins.every((twin) => twin?.[key] === difference[key]) ? difference[key] : undefined;
    return { ...difference, from: ifShared("from"), container: ifShared("container") };
  });
}

export function changeAmong(members: readonly Finding[]): IncidentChange | undefined {
  const changed = members.filter(({ changes }) => changes).sort((a, b) => compareText(a.cluster, b.cluster));
  if (changed.length === 0) return undefined;
  const group = largestGroup(changed.flatMap(changesOf));
  const [first] = group;
  if (!first) return undefined;
  const clusters = sortedSet(group.map(({ member }) => member.cluster));
  const all = new Set(members.map(({ cluster }) => cluster)).size;
  // Where most clusters had no change, one that did only met a fault that was already there.
  if (new Set(changed.map(({ cluster }) => cluster)).size * 2 < all) return undefined;

  const { workload } = first;
  const releases = group.map(({ member }) => (workload ? member.releases?.[workload] : undefined));
  const [release] = releases;
  const change = {
    at: minOf(group, ({ at }) => at),
    workload,
    differences: sharedBy(group),
    clusters,
    release: releases.every(
      (one) => one?.tool === release?.tool && one?.name === release?.name && one?.bypassed === release?.bypassed,
    )
      ? release
      : undefined,
  };
  const isOneOfSeveral = members.some(({ shares }) => shares.some((share) => share.workload !== workload));
  return { ...change, words: changeWords(change, all, isOneOfSeveral) };
}
