// What came before a fault: a rollout, or the same fault.
import prettyMs from "pretty-ms";
import { compareText, groupBy, maxOf, picked } from "../../core/lists.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { days, minutes, seconds } from "../../core/time.ts";
import type { Finding, Remedy } from "../../diagnosis/finding.ts";
import type { Incident } from "../incident.ts";

const REMEMBERED_DAYS = 30;

const span = (time: number): string =>
  prettyMs(Math.max(seconds(1), time), { verbose: true, compact: true, secondsDecimalDigits: 0 });

export function afterRollout(members: readonly Finding[]): Phrase[] {
  const rolled = members.flatMap(({ cluster, rollout }) => (rollout ? { cluster, ...rollout } : []));
  const [first] = rolled;
  const count = (all: readonly { cluster: string }[]): number => new Set(all.map(({ cluster }) => cluster)).size;
  // Where most clusters had no rollout, one that did only met a fault that was already there.
  if (!first || count(rolled) * 2 < count(members)) return [];

  const lead = maxOf(rolled, (rollout) => rollout.lead);
  // One that is proven speaks for the others only where they started the same ReplicaSet.
  const proven = new Set(rolled.flatMap(({ certain, replicaSet }) => (certain ? replicaSet : [])));
  const isCertain = rolled.every(({ replicaSet }) => proven.has(replicaSet));
  const what = isCertain ? "a rollout" : "a rollout or a start from zero";
  const isOne = rolled.every(({ replicaSet }) => replicaSet === first.replicaSet);
  const which: Phrase = isOne ? [" (ReplicaSet ", { code: first.replicaSet }, ")"] : [];
  if (count(members) === 1) return [[`Began ${span(lead)} after ${what}`, ...which, "."]];
  const where =
    count(rolled) === count(members) ? "each cluster" : `${count(rolled)} of the ${count(members)} clusters`;
  const unit = lead < minutes(1) ? seconds(1) : minutes(1);
  const atMost = Math.ceil(lead / unit) * unit;
  return [[`Began within ${span(atMost)} of ${what}`, ...which, ` in ${where}.`]];
}

/** How most of an incident's members were resolved. */
export function commonestRemedy(members: readonly Finding[]): Remedy | undefined {
  const remedies = picked(members, ({ remedy }) => remedy).sort(compareText);
  return [...groupBy(remedies, String).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

const ENDINGS: Record<Remedy, string> = {
  rollout: "it ended with a new rollout",
  "pod-replaced": "it ended when the pod was replaced",
  "later-run": "it ended when a later run succeeded",
  removed: "it ended when the object was removed",
  "in-place": "it recovered in place",
};

function endingOf({ status, remedy }: Incident, runbook: string | undefined): Phrase {
  if (runbook) return ["runbook ", { code: runbook }, " fixed it"];
  if (status !== "resolved") return ["it went quiet, with no proof of a fix"];
  return [remedy ? ENDINGS[remedy] : "it was resolved"];
}

/** The same fault's incidents in the month before this one, latest first. */
export const precedentsOf = (incident: Incident, past: readonly Incident[]): Incident[] =>
  past
    .filter(({ id, openedAt }) => id !== incident.id && openedAt < incident.openedAt)
    .filter(({ closedAt = 0 }) => closedAt >= incident.openedAt - days(REMEMBERED_DAYS))
    .sort((a, b) => b.openedAt - a.openedAt);

/** `fixedBy` names the runbook that fixed an incident. Spans run up to this incident, so that the words never age. */
export function seenBefore(
  incident: Incident,
  precedents: readonly Incident[],
  fixedBy: ReadonlyMap<string, string>,
): Phrase[] {
  const [last] = precedents;
  if (!last) return [];
  const gap = ({ closedAt = 0 }: Incident): string => `${span(incident.openedAt - closedAt)} earlier`;
  const seen =
    precedents.length === 1
      ? `Seen before, ${gap(last)}: `
      : `Seen ${precedents.length} times before in ${REMEMBERED_DAYS} days, last ${gap(last)}: `;
  const fixed = precedents.find(({ id, status }) => status === "resolved" || fixedBy.has(id)) ?? last;
  const earlierFix = fixed === last ? [] : [`; ${gap(fixed)} `, ...endingOf(fixed, fixedBy.get(fixed.id))];
  return [[seen, ...endingOf(last, fixedBy.get(last.id)), ...earlierFix, "."]];
}
