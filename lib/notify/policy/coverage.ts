// What the names that a person typed come to, among the problems that are open.

import { fits } from "../../config/globs.ts";
import type { Match } from "../../config/match-schema.ts";
import { didYouMean } from "../../config/nearest.ts";
import { asPod } from "../../config/pod-names.ts";
import { sortedSet } from "../../core/lists.ts";
import { andMore, counted, sentence } from "../../core/text/words.ts";
import { bareGlobs } from "../../diagnosis/match/faults.ts";
import { matches, namespaceOf } from "../../diagnosis/match/match.ts";
import type { Part } from "./views.ts";

const MOST_NAMED = 3;

export interface Coverage {
  incidents: number;
  clusters: string[];
  workloads: string[];
}

export const coverageOf = (parts: readonly Part[]): Coverage => ({
  incidents: new Set(parts.map(({ member }) => member.fingerprint)).size,
  clusters: sortedSet(parts.map(({ facts }) => facts.cluster)),
  workloads: sortedSet(parts.flatMap(({ facts }) => facts.workload ?? [])),
});

function named(names: string[], noun: string): string {
  if (names.length <= 1) return names.join("");
  return `${counted(names.length, noun)} (${names.slice(0, MOST_NAMED).join(", ")}${andMore(names.length - MOST_NAMED)})`;
}

/** Such as "shop/cart in 2 clusters (east, west)". */
export const placesOf = ({ workloads, clusters }: Coverage): string =>
  sentence([named(workloads, "workload"), named(clusters, "cluster")], " in ");

export const describeCoverage = (coverage: Coverage): string =>
  coverage.incidents > 0
    ? `${counted(coverage.incidents, "open incident")}, for ${placesOf(coverage)}`
    : "nothing that is open";

/** The globs that stand for one that may be a pod's name. */
function workloadsFor(glob: string, open: readonly Part[]): string[] {
  const typed = glob.replace(/^!/, "");
  const sign = glob === typed ? "" : "!";
  const having = (workload: string): Part[] => open.filter(({ facts }) => matches({ workload }, facts));
  if (having(typed).length > 0) return [glob];

  // A failing object's own record beats any guess from its name.
  const owners = open.flatMap(({ member }) =>
    member.targets.flatMap((target) => {
      const { object, workload } = target;
      const isNamed = [object.name, `${namespaceOf(member, target)}/${object.name}`].includes(typed);
      return isNamed && workload ? `${sign}${workload.namespace}/${workload.name}` : [];
    }),
  );
  if (owners.length > 0) return owners;

  const guess = asPod(glob);
  if (!guess) return [glob];
  if (guess.certain) return [guess.glob];
  // `api-2` is no pod of the Deployment `api`, so it must be a workload of its own.
  const isOtherKind = having(guess.glob.replace(/^!/, "")).some(({ member, facts }) =>
    member.targets.some(
      ({ workload }) => workload?.kind === "Deployment" && `${workload.namespace}/${workload.name}` === facts.workload,
    ),
  );
  return isOtherKind ? [glob] : [glob, guess.glob];
}

/** The match with workloads in place of pods, and a sentence for each name that it changed. */
export function withWorkloads(match: Match, open: readonly Part[]): { match: Match; notes: string[] } {
  const typed = [match.workload ?? []].flat().map((glob) => ({ glob, meant: sortedSet(workloadsFor(glob, open)) }));
  const notes = typed.flatMap(({ glob, meant }) => {
    const added = meant.filter((one) => one !== glob).join(", ");
    if (!added) return [];
    return meant.includes(glob)
      ? `"${glob}" may be a pod, so ${added} is matched too.`
      : `"${glob}" was taken as its workload, ${added}.`;
  });
  if (notes.length === 0) return { match, notes };
  return { match: { ...match, workload: [...new Set(typed.flatMap(({ meant }) => meant))] }, notes };
}

const ended = (words: string): string => (words.endsWith("?") ? words : `${words}.`);

export const unknownClusters = (globs: Match["cluster"], known: readonly string[]): string[] =>
  bareGlobs(globs)
    .filter((glob) => !known.some((name) => fits(glob, name)))
    .map((glob) => ended(`No cluster named "${glob}" has been heard from${didYouMean(glob, known)}`));

/** Healthy workloads are not on record, so a name is doubted only when a failing one's is close to it. */
export function nearMisses(match: Match, open: readonly Part[]): string[] {
  return (["namespace", "workload"] as const).flatMap((key) => {
    const names = sortedSet(open.flatMap(({ facts }) => facts[key] ?? []));
    return bareGlobs(match[key]).flatMap((glob) => {
      if (open.some(({ facts }) => matches({ [key]: glob }, facts))) return [];
      const comparable = glob.includes("/") ? names : names.map((name) => name.slice(name.indexOf("/") + 1));
      const guess = didYouMean(glob, comparable);
      return guess ? `No open incident has the ${key} "${glob}"${guess}` : [];
    });
  });
}
