import { hours, minutes, seconds } from "../../core/time.ts";
import type { Catalogue } from "../../diagnosis/causes/catalogue.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import { KINDS, readState, stallOf } from "../../diagnosis/kinds/index.ts";
import { hasEnded } from "../../diagnosis/kinds/pod/stranded.ts";
import type { StateFault, StateReading } from "../../diagnosis/signal.ts";
import type { StateObservation } from "../../intake/observation.ts";
import { type Followed, type Following, NEVER } from "./following.ts";
import {
  chooseSuccessors,
  faultSummaryOf,
  faultsThatCount,
  hasOwnLabels,
  isWell,
  MEMORY,
  mayHaveRecovered,
  type Relatives,
  withSighting,
} from "./interest.ts";
import { type Inventory, type Summary, stateAt, summaryOf } from "./inventory.ts";

/** The cloud lets a failing state go quiet after two hours. */
const REFRESH_FAULT = minutes(25);
/** As often as a message's counts are edited, and well within the age at which a runbook refuses a state. */
const RETELL = minutes(15);
const REFRESH_LABELS = hours(24);
/** How long an object is followed once it is well, or after it last mattered to another. */
const FOLLOW_UP = minutes(30);

export interface StatePorts {
  cluster: string;
  catalogue: Catalogue;
  inventory: Inventory;
  following: Following;
  grace: number;
  /** How far the changes of a kind, or of one object of it, are known: 0 while its watch is down, undefined if it cannot be had at all. */
  currentAt(kind: string, id?: string): number | undefined;
}

export interface ReviewPorts extends StatePorts {
  /** Worked out once for a round of reviews. */
  relativesOf(family: string | undefined): Relatives;
}

export interface DueState {
  state: StateObservation;
  /** False when it only says again what the cloud knows, and so can wait. */
  isNews: boolean;
}

/** Takes a listed or watched state into the inventory, and notes whether it needs a look. */
export function noteState(ports: StatePorts, state: StateObservation, atStart: boolean): void {
  const { inventory, following } = ports;
  const reading = readState(state, ports.catalogue);
  const summary = summaryOf(state, reading);
  const before = inventory.get(summary.id);
  if (state.deleted) inventory.delete(summary.id);
  else inventory.set(summary);
  if (before?.packed === summary.packed) return;

  const known = following.get(summary.id);
  const isGoing = state.object.kind === "Pod" && state.deleteBy !== undefined;
  const suspect = reading.faults.length > 0 || isGoing || stallOf(state) !== undefined;
  const wanted = hasOwnLabels(state) || (atStart && mayHaveRecovered(state));
  if (known || (!state.deleted && (suspect || wanted))) {
    const followed = following.touch(state.object, summary.family, state.at);
    followed.lastState = state.deleted ? summary : undefined;
    if (wanted) followed.until = Math.max(followed.until, state.at + FOLLOW_UP);
  }
  if (summary.succeededAt > (before?.succeededAt ?? 0)) following.touchFailures(summary.family, state.at);
}

/** Follows an object for the sake of another. */
export function followAlong({ inventory, following }: StatePorts, id: string, now: number): void {
  const summary = inventory.get(id);
  if (!summary) return;
  const known = following.get(id);
  const followed = known?.sent ? known : following.touch(stateAt(summary, now).object, summary.family, now);
  if (!followed.sent) followed.reviewAt = now;
  followed.until = Math.max(followed.until, now + FOLLOW_UP);
}

function followRelated(ports: ReviewPorts, followed: Followed, state: StateObservation | undefined, now: number): void {
  const { failure, object } = followed;
  if (!failure) return;
  const relatives = ports.relativesOf(followed.family);
  const isOver = !state || state.deleted || state.deleteBy !== undefined || hasEnded(state);
  chooseSuccessors(failure, object.kind === "Pod" && isOver, relatives);
  const controllers = relatives.controllers.map(({ id }) => id);
  const needed = (state && KINDS.get(object.kind)?.dependsOn?.(state)) ?? [];
  for (const id of [...controllers, ...failure.successors, ...needed.map(objectId)]) {
    followAlong(ports, id, now);
  }
}

function hasLasted(followed: Followed, faults: StateFault[], { at }: StateObservation, grace: number): boolean {
  followed.suspectSince = faults.length > 0 ? (followed.suspectSince ?? followed.changedAt ?? at) : undefined;
  return at >= (followed.suspectSince ?? NEVER) + grace;
}

/** When the passing of time alone may make a fault of it. Nothing writes to a pod when its deadline passes. */
function nextLook({ suspectSince }: Followed, state: StateObservation, grace: number): number {
  const { object, at, deleteBy, deleted } = state;
  if (suspectSince !== undefined) return suspectSince + grace;
  const faultAt = stallOf(state)?.faultAt ?? 0;
  if (faultAt > at) return faultAt;
  if (deleteBy === undefined || deleted || object.kind !== "Pod") return NEVER;
  return deleteBy >= at ? deleteBy + seconds(1) : at + minutes(1);
}

/** A state that only says what those of the last while have said can wait until this time. */
function retellAt(followed: Followed, state: StateObservation, reading: StateReading): number {
  const text = faultSummaryOf(state, reading, followed.awaited);
  if (text !== followed.faultSummary?.text)
    followed.faultSummary = text === undefined ? undefined : { text, since: state.at };
  const { faultSummary, sent } = followed;
  return faultSummary && sent && sent.at >= faultSummary.since + RETELL && sent.at <= state.at ? sent.at + RETELL : 0;
}

function reviewState(ports: ReviewPorts, followed: Followed, summary: Summary, now: number): DueState | undefined {
  const state = stateAt(summary, now);
  const reading = readState(state, ports.catalogue);
  const faults = faultsThatCount(reading, state);
  const isWanted = followed.sent || followed.failure || followed.until > now;
  if (!isWanted && !hasLasted(followed, faults, state, ports.grace)) {
    followed.reviewAt = nextLook(followed, state, ports.grace);
    return undefined;
  }
  followed.suspectSince = undefined;

  const { sent, lastEventAt } = followed;
  const ongoing = faults.some(({ endedAt }) => endedAt === undefined);
  const refresh = ongoing ? REFRESH_FAULT : hasOwnLabels(state) && !state.deleted ? REFRESH_LABELS : NEVER;
  const outdated = sent && !state.deleted && (sent.at <= lastEventAt || now - sent.at >= refresh);
  const differs = sent?.packed !== summary.packed || outdated || (ongoing && !sent.ongoing);
  const notBefore = retellAt(followed, state, reading);
  const send = differs && now >= notBefore;
  if (send) followed.sent = { packed: summary.packed, at: now, ongoing };

  for (const { firstSeen, endedAt = now } of faults)
    followed.failure = withSighting(followed.failure, firstSeen, endedAt);
  if (isWell(reading)) followed.until = Math.min(followed.until || NEVER, now + FOLLOW_UP);
  else if (followed.failure) followed.until = Math.max(followed.until, followed.failure.lastSeen + MEMORY);
  followRelated(ports, followed, state, now);

  // A node whose clock runs ahead dates its Events later than our state.
  const afterEvent = lastEventAt >= now && !state.deleted ? lastEventAt + seconds(1) : NEVER;
  const deadline = ongoing ? NEVER : nextLook(followed, state, ports.grace);
  const again = differs && !send ? notBefore : (followed.sent?.at ?? now) + refresh;
  followed.reviewAt = Math.min(deadline, afterEvent, again);
  const isNews = !sent || sent.ongoing !== ongoing || (!ongoing && sent.packed !== summary.packed);
  return send ? { state, isNews } : undefined;
}

/** Decides what to do about one followed object now. Returns its state if that is to be sent. */
export function review(ports: ReviewPorts, followed: Followed, now: number): DueState | undefined {
  const { object, listable, changedAt = 0 } = followed;
  const summary = ports.inventory.get(objectId(object)) ?? followed.lastState;
  const currentAt = ports.currentAt(object.kind, objectId(object));
  if (currentAt === undefined || !listable) {
    followed.changedAt = followed.suspectSince = undefined;
    followed.reviewAt = listable && followed.until > now ? now + minutes(1) : NEVER;
    followRelated(ports, followed, undefined, now);
    return undefined;
  }
  // An old state must not pass for a fresh one, and an Event may arrive before its object does.
  if (currentAt === 0 || (!summary && currentAt < changedAt)) return undefined;

  const release = reviewState(ports, followed, summary ?? noteGone(ports, followed, now), now);
  followed.changedAt = undefined;
  return release;
}

/** An Event names an object that no list or watch has shown. */
function noteGone(ports: StatePorts, followed: Followed, now: number): Summary {
  const { object } = followed;
  const gone: StateObservation = {
    type: "state",
    cluster: ports.cluster,
    at: now,
    object,
    deleted: true,
    conditions: [],
  };
  followed.lastState = summaryOf(gone, { faults: [], progress: [] });
  return followed.lastState;
}
