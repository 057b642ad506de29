import { earliest } from "../../core/lists.ts";
import { type Severity, severityRank } from "../../core/severity.ts";
import { minutes } from "../../core/time.ts";
import { REOPEN_WINDOW } from "../../diagnosis/engine/windows.ts";
import { worseOf } from "../../diagnosis/finding.ts";
import type { Incident, IncidentStatus } from "../../incidents/incident.ts";
import type { Growth, News, Nudge } from "../notice.ts";
import { afterNews, afterShrinking, growthSince, type Heard, hearing, nextNewsAt, type Pace } from "./extent.ts";
import { heardBefore, isAffectedOnly, type View } from "./views.ts";

/** What a channel has been told of an incident. */
export interface Told {
  status: IncidentStatus;
  /** The highest so far. */
  severity: Severity;
  /** How many clusters were affected at the last word. */
  clusters: number;
  /** When the last word was said: the post, or a reply. */
  at: number;
  /** Version 1 stored neither. */
  heard?: Heard;
  pace?: Pace;
  replies: number;
  returns: number;
  reminders?: number;
  /** It is closed, and that has not been said because it is flapping. */
  owesEnd?: boolean;
  /** The message was a symptom's, and its readers have yet to hear the cause. */
  owesCause?: boolean;
}

export interface Reply {
  news: News | Nudge;
  broadcast: boolean;
}

export interface Telling {
  told: Told;
  reply?: Reply;
  dueAt?: number;
}

/** Clusters that fail together arrive over some seconds. Those that reach a new post are part of it. */
const SAME_WAVE = minutes(1);
const BETWEEN_REPLIES = minutes(2);
/** A spread is shown in the channel when it passes one of these. */
const LARGE_SPREADS = [10, 100];

export const firstTold = ({ status, severity, activeClusters }: Incident, view: View, now: number): Told => ({
  status,
  severity,
  clusters: activeClusters.length,
  at: now,
  heard: hearing(undefined, view.audible, view.members),
  pace: { at: now, streak: 0 },
  replies: 0,
  returns: 0,
});

export const isFlapping = ({ returns }: Told): boolean => returns >= 2;

export const growthIn = (view: View, { heard = heardBefore(view) }: Told): Growth | undefined =>
  growthSince(heard, view.audible);

const paceOf = ({ pace, at }: Told): Pace => pace ?? { at, streak: 0 };

/** It now knows how far the incident reaches. */
export const caughtUp = (told: Told, incident: Incident, view: View): Told => ({
  ...told,
  clusters: Math.max(told.clusters, incident.activeClusters.length),
  heard: hearing(told.heard, view.audible, view.members),
});

export function say(told: Told, incident: Incident, now: number, news: News | Nudge, broadcast: boolean): Telling {
  const severity = worseOf(told.severity, incident.status === "open" ? incident.severity : undefined);
  return {
    told: { ...told, status: incident.status, severity, at: now, replies: told.replies + 1, owesEnd: false },
    reply: { news, broadcast },
  };
}

function ofEnd(told: Told, incident: Incident, now: number): Telling {
  const { status, closedAt = now } = incident;
  const silent = { ...told, status, clusters: 0 };
  if (status === "open" || (told.status !== "open" && !told.owesEnd)) return { told: silent };
  const stayedAwayAt = closedAt + REOPEN_WINDOW;
  if (isFlapping(told) && now <= stayedAwayAt) return { told: { ...silent, owesEnd: true }, dueAt: stayedAwayAt + 1 };
  return say(silent, incident, now, { kind: status }, false);
}

function ofReturn(before: Told, incident: Incident, view: View, now: number): Telling {
  // Another cluster's node is no flapping to a team that is only affected, which must hear when it is clear again.
  const isAnother = isAffectedOnly(view) && Boolean(growthIn(view, before)?.added.length);
  const told = { ...before, returns: isAnother ? 1 : before.returns + 1 };
  if (told.returns > 2) return whatToSay({ ...told, status: "open", owesEnd: false }, incident, view, now);
  const known = caughtUp(told, incident, view);
  // The channel last saw it end, so the first return is shown there.
  if (told.returns === 1) return say(known, incident, now, { kind: "returned" }, true);
  const isNews = isWorse(told, incident) || growthIn(view, told) !== undefined;
  return say(known, incident, now, { kind: "flapping" }, isNews);
}

const isWorse = (told: Told, { severity }: Incident): boolean => severityRank(severity) > severityRank(told.severity);

export function saySpread(
  told: Told,
  incident: Incident,
  view: View,
  now: number,
  growth: Growth,
  broadcast: boolean,
): Telling {
  const known = { ...caughtUp(told, incident, view), pace: afterNews(paceOf(told), now) };
  return say(known, incident, now, { kind: "spread", ...growth }, broadcast);
}

function ofSpread(before: Told, incident: Incident, view: View, now: number): Telling {
  const { heard, dueAt } = afterShrinking(before.heard ?? heardBefore(view), view.audible, now);
  const told = { ...before, heard };
  const growth = growthIn(view, told);
  if (!growth) return { told, dueAt };

  const clusters = incident.activeClusters.length;
  const passed = LARGE_SPREADS.some((size) => told.clusters > 0 && told.clusters < size && clusters >= size);
  const large = passed || growth.grown.length > 0 || growth.worsened.length > 0;
  const pace = paceOf(told);
  if (!passed && told.replies === 0 && now - told.at <= SAME_WAVE)
    return { told: caughtUp(told, incident, view), dueAt };

  const isSteep = passed || clusters >= 2 * told.clusters;
  const sayAt = isSteep ? pace.at + BETWEEN_REPLIES : nextNewsAt(pace, BETWEEN_REPLIES);
  if (now < sayAt) return { told, dueAt: earliest([dueAt, sayAt]) };
  // A thread that nobody has written in has no followers.
  return saySpread(told, incident, view, now, growth, large || incident.severity === "critical");
}

/** All of it ended and came back while the channel could not be told, which is no spread. */
const hasEndedUnheard = (told: Told, view: View): boolean =>
  view.audible.length === view.members.length &&
  view.audible.every(({ openedAt, activeSince = openedAt }) => openedAt <= told.at && activeSince > told.at) &&
  Boolean(growthIn(view, told)?.added.length);

/** Whether there is news for the thread. Edits notify nobody, so what people must hear is a reply. */
export function whatToSay(told: Told, incident: Incident, view: View, now: number): Telling {
  if (incident.status !== "open") return ofEnd(told, incident, now);
  if (told.status !== "open" || hasEndedUnheard(told, view)) return ofReturn(told, incident, view, now);
  const worse = isWorse(told, incident);
  if (!told.owesCause && !worse) return ofSpread(told, incident, view, now);
  const news: News = told.owesCause ? { kind: "cause-found" } : { kind: "escalated", from: told.severity };
  return say({ ...caughtUp(told, incident, view), owesCause: false }, incident, now, news, worse);
}
