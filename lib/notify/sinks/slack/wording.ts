import type { Severity } from "../../../core/severity.ts";
import type { Phrase } from "../../../core/text/hint.ts";
import { andMore, counted, number, sentence } from "../../../core/text/words.ts";
import type { IncidentStatus } from "../../../incidents/incident.ts";
import { UNNAMED_CLUSTER } from "../../../intake/observation.ts";
import type { IncidentNotice } from "../../notice.ts";
import type { RichText } from "./blocks.ts";
import { clip, code, type Inline, joined, phrase, wordsOf } from "./blocks.ts";

const MARKS: Record<Severity | "resolved" | "quiet", string> = {
  critical: "🔴",
  warning: "🟠",
  info: "🔵",
  resolved: "✅",
  quiet: "💤",
};

export const markOf = (status: IncidentStatus, severity: Severity): string =>
  MARKS[status === "open" ? severity : status];

export const boldTitle = (title: Phrase): Inline[] => phrase(title, 300, { bold: true });
export const titleWords = (title: Phrase): string => wordsOf(phrase(title, 240));

const LONGEST_NAME = 100;

/** As many names as fit about two lines of a phone, and never none. */
function firstFew(names: string[], atMost: number): string[] {
  const few = names.slice(0, atMost).map((name) => clip(name, LONGEST_NAME));
  while (few.length > 1 && few.join(", ").length > LONGEST_NAME) few.pop();
  return few;
}

/** "a, b and 3 more", or nothing when no cluster has a name. */
export function clusterNames(clusters: string[], total = clusters.length, atMost = 5): string {
  const named = clusters.filter((cluster) => cluster !== UNNAMED_CLUSTER);
  const few = firstFew(named, atMost);
  return few.length > 0 ? few.join(", ") + andMore(total - few.length) : "";
}

export function workloadNames(workloads: string[], total = workloads.length, atMost = 3): RichText {
  const few = firstFew(workloads, atMost).map(code);
  return few.length > 0 && [joined(few, ", "), andMore(total - few.length)];
}

/** A list's line for where an incident is: its first workload, and then these words. */
export const whereLine = (workloads: string[], ...rest: RichText[]): RichText =>
  joined([workloadNames(workloads, workloads.length, 1), ...rest], " · ");

/** "2 of 100 clusters: a, b": those still affected, or all that were once the incident has closed. */
export function reach({ incident, fleetSize }: IncidentNotice): string {
  const clusters = incident.status === "open" ? incident.activeClusters : incident.clusters;
  const known = Math.max(fleetSize, incident.clusters.length);
  const names = clusterNames(clusters);
  if (known <= 1) return names;
  return sentence([`${number(clusters.length)} of ${counted(known, "cluster")}`, names], ": ");
}

export const NO_PROOF = "The reports stopped, but nothing proved a recovery.";
export const FLAPPING = "It keeps coming back, so its next returns only update the message.";
