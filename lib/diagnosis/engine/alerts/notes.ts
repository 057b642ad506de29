// What a finding keeps of its alerts.

import { compareText, groupBy, maxOf, picked, sortedSet } from "../../../core/lists.ts";
import { workloadName } from "../../../core/names/workload.ts";
import type { Severity } from "../../../core/severity.ts";
import { knownAlert } from "../../alerts/known.ts";
import { type Share, type Target, worseOf } from "../../finding.ts";
import type { AlertNote } from "../../signal.ts";
import type { Problem } from "../problems/problem.ts";
import type { Trouble } from "../problems/trouble.ts";

// A finding is one item in the table.
const MOST_NAMES = 20;
const MOST_NOTES = 12;
const MOST_IN_WORDS = 3;

const namesIn = (troubles: readonly Trouble[]): string[] => picked(troubles, ({ latest }) => latest.alert?.name);
const isTeams = (name: string): boolean => knownAlert(name).role === "other";

function shareOf(alerts: string[], own: string[]): Pick<Share, "alerts" | "ownAlerts"> {
  if (alerts.length === 0) return {};
  const few = (names: string[]): string[] => sortedSet(names).slice(0, MOST_NAMES);
  return { alerts: few(alerts), ...(own.length > 0 && { ownAlerts: few(own) }) };
}

const hasAlert = ({ latest }: Trouble): boolean => latest.alert !== undefined;

export function alertsOfShare({ root, symptoms }: Problem): Pick<Share, "alerts" | "ownAlerts"> {
  if (!hasAlert(root) && !symptoms.some(hasAlert)) return {};
  const onObject = namesIn(symptoms.filter(({ object }) => object === root.object));
  const own = onObject.filter((name) => !["other", "measure"].includes(knownAlert(name).role));
  return shareOf(namesIn([root, ...symptoms]), [...namesIn([root]), ...own]);
}

/** For another workload that suffers from the problem. */
export function alertsOfVictim({ symptoms }: Problem, name: string): Pick<Share, "alerts"> {
  const own = symptoms.filter(
    ({ latest, object: { workload } }) => latest.alert && workload && workloadName(workload) === name,
  );
  return shareOf(namesIn(own), []);
}

export const mergedAlerts = (parts: readonly Share[]): Pick<Share, "alerts" | "ownAlerts"> =>
  shareOf(
    parts.flatMap(({ alerts = [] }) => alerts),
    parts.flatMap(({ ownAlerts = [] }) => ownAlerts),
  );

/** One for each name, a team's own first. Only those say more than the problem's own hint does. */
export function distinctNotes(all: readonly AlertNote[]): AlertNote[] {
  return [...groupBy(all, ({ name }) => name)]
    .sort(([a], [b]) => Number(isTeams(b)) - Number(isTeams(a)) || compareText(a, b))
    .slice(0, MOST_NOTES)
    .map(([name, same], index) => ({
      name,
      ...(isTeams(name) && index < MOST_IN_WORDS && { summary: same[0]?.summary, runbook: same[0]?.runbook }),
      truncated: maxOf(same, ({ truncated = 0 }) => truncated) || undefined,
    }));
}

export function alertsOfTarget({ root, symptoms }: Problem): Pick<Target, "alert" | "alerts"> {
  if (!hasAlert(root) && !symptoms.some(hasAlert)) return {};
  const alerts = distinctNotes(symptoms.flatMap(({ latest }) => latest.alert ?? []));
  const { name, severity, summary, runbook, truncated } = root.latest.alert ?? {};
  return {
    ...(name !== undefined && { alert: { name, severity, summary, runbook, truncated } }),
    ...(alerts.length > 0 && { alerts }),
  };
}

/** Its rule's severity for an alert by itself, and never less than that of a firing alert which is shown with it. */
export const ratedSeverity = (base: Severity, { root, liveSymptoms }: Problem): Severity =>
  liveSymptoms.reduce(
    (worst, { latest }) => worseOf(worst, latest.alert?.severity),
    root.latest.alert?.severity ?? base,
  );
