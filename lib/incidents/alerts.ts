import { maxOf } from "../core/lists.ts";
import { counted } from "../core/text/words.ts";
import { distinctNotes } from "../diagnosis/engine/alerts/notes.ts";
import type { AlertNote } from "../diagnosis/signal.ts";
import type { Member } from "./episodes.ts";
import type { Incident } from "./incident.ts";

/** A target's note has the words, and a share knows the names of those that no target kept. */
export function alertsIn(members: readonly Member[]): AlertNote[] | undefined {
  const hasAny = ({ targets, shares }: Member): boolean =>
    targets.some(({ alert, alerts }) => alert ?? alerts) || shares.some(({ alerts }) => alerts);
  if (!members.some(hasAny)) return undefined;
  const notes = members.flatMap(({ targets }) =>
    targets.flatMap(({ alert, alerts = [] }) => (alert ? [alert, ...alerts] : alerts)),
  );
  const names = members.flatMap(({ shares }) => shares.flatMap(({ alerts = [] }) => alerts.map((name) => ({ name }))));
  return notes.length + names.length > 0 ? distinctNotes([...notes, ...names]) : undefined;
}

/** Those that its title does not name. */
export const alertsBeside = ({ alerts = [], subject }: Incident): AlertNote[] =>
  alerts.filter(({ name }) => name !== subject);

export function truncationWords({ alerts = [] }: Incident): string {
  const count = maxOf(alerts, ({ truncated = 0 }) => truncated);
  return count > 0
    ? `Alertmanager truncated its notification, and left out at least ${counted(count, "more alert")}.`
    : "";
}
