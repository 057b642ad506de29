import { compareText, groupBy, joined, sumOf } from "../core/lists.ts";
import type { Phrase } from "../core/text/hint.ts";
import { number } from "../core/text/words.ts";
import { failingIn } from "../diagnosis/finding.ts";
import { isOpen, type Member } from "./episodes.ts";
import type { Affected } from "./incident.ts";

const MOST_NAMES = 8;

/** The newest come first, since they are the news. */
function nodeNames(members: readonly Member[], isOver: boolean): string[] {
  const nodes = members
    .toSorted((a, b) => (b.activeSince ?? 0) - (a.activeSince ?? 0))
    .flatMap((member) => member.targets.filter(({ object, active }) => object.kind === "Node" && (active || isOver)));
  return [...new Set(nodes.map(({ object }) => object.name))].slice(0, MOST_NAMES);
}

/** Everything has stopped failing, and the incident stays open only to see whether that holds. */
export const isRecovering = (members: readonly Member[]): boolean =>
  members.every((member) => isOpen(member) && !member.shares.some(({ active }) => active));

/** What fails now in these members, or all that did once nothing does. Nodes come first. */
export function affectedIn(members: readonly Member[]): Affected[] {
  const isOver = isRecovering(members) || !members.some(isOpen);
  const counts = joined(
    members.map((member) =>
      member.shares.map((share) => ({
        kind: share.example?.split("/", 1)[0] ?? member.targets[0]?.object.kind ?? "",
        count: isOver ? share.objects : failingIn(share),
      })),
    ),
  );
  return [...groupBy(counts, ({ kind }) => kind)]
    .map(([kind, own]) => ({
      kind,
      count: sumOf(own, ({ count }) => count),
      names: kind === "Node" ? nodeNames(members, isOver) : [],
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => Number(b.kind === "Node") - Number(a.kind === "Node") || compareText(a.kind, b.kind));
}

/** A cause's title speaks of one node. */
const OF_SEVERAL: [one: string, several: string][] = [
  ["A node is ", "nodes are "],
  ["A node has ", "nodes have "],
  ["A node reports ", "nodes report "],
  ["A node cannot ", "nodes cannot "],
  ["A node's disk is ", "nodes' disks are "],
];

/** "21 nodes are not ready" */
export function countedTitle(title: Phrase, [first]: readonly Affected[]): Phrase {
  const [start, ...rest] = title;
  if (first?.kind !== "Node" || first.count < 2 || typeof start !== "string") return title;
  const words = OF_SEVERAL.find(([one]) => start.startsWith(one));
  return words
    ? [`${number(first.count)} ${words[1]}${start.slice(words[0].length).replace(" its ", " their ")}`, ...rest]
    : title;
}

const PAST: Record<string, string> = {
  is: "was",
  are: "were",
  has: "had",
  have: "had",
  reports: "reported",
  report: "reported",
  cannot: "could not",
};
const NODES_AND_VERB = /^((?:A|[\d,]+) node(?:s|'s disk|s' disks)? )(\w+)/;

/** "21 nodes were not ready" */
export function pastTitle(title: Phrase): Phrase {
  const [start, ...rest] = title;
  if (typeof start !== "string") return title;
  return [start.replace(NODES_AND_VERB, (_, nodes: string, verb: string) => nodes + (PAST[verb] ?? verb)), ...rest];
}
