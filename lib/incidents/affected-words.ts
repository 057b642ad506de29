import { andMore, counted, sentence } from "../core/text/words.ts";
import type { Affected, Incident } from "./incident.ts";

const NOUNS: Record<string, string> = { Node: "node", Pod: "pod", PersistentVolumeClaim: "claim", Job: "Job" };
const LONGEST_NAMES = 100;

function wordsFor({ kind, count, names }: Affected, mostNames: number): string {
  const few = names.slice(0, Math.min(count, mostNames)).map((name) => name.slice(0, LONGEST_NAMES));
  while (few.length > 1 && few.join(", ").length > LONGEST_NAMES) few.pop();
  return sentence(
    [counted(count, NOUNS[kind] ?? "object"), few.length > 0 ? few.join(", ") + andMore(count - few.length) : ""],
    ": ",
  );
}

/** "21 nodes: a, b, c and 18 more", or "40 pods". Nothing where it would only count the clusters again. */
export function affectedWords({ affected = [], status, clusters, activeClusters }: Incident, mostNames = 3): string {
  const fewest = (status === "open" ? activeClusters : clusters).length + 1;
  const worthSaying = affected.filter(({ kind, count }) => kind === "Node" || count >= fewest).slice(0, 2);
  return sentence(worthSaying.map((one) => wordsFor(one, mostNames)));
}
