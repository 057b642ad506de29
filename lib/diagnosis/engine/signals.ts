import { digest } from "../../core/digest.ts";
import type { ObjectRef } from "../../core/names/objects.ts";
import { cleanText } from "../../core/text/clean.ts";
import type { AlertObservation, EventObservation, Observation, StateObservation } from "../../intake/observation.ts";
import { classifyAlert, noteOf } from "../alerts/classify.ts";
import type { Catalogue } from "../causes/catalogue.ts";
import { clueIn } from "../causes/event-clue.ts";
import { isRollingOut, reportedStep } from "../causes/progress.ts";
import { imagePulledIn, podOriginOf } from "../changes/pods.ts";
import { readState } from "../kinds/index.ts";
import type { FailureSignal, ProgressSignal, Signal } from "../signal.ts";

export const STATE_SOURCE = "state";
export const ALERT_SOURCE = "alertmanager";
const COMBINED = "(combined from similar events)";
const MESSAGE_LENGTH = 600;

export const objectId = ({ kind, namespace = "", name }: ObjectRef): string => `${kind}/${namespace}/${name}`;

const SIX_DIGITS = 36 ** 6;

/** In parts, as only small integers are turned into text quickly. */
function sortable(number: number): string {
  const whole = Math.max(0, Math.round(number));
  if (whole >= SIX_DIGITS * 36 ** 5) return whole.toString(36);
  const three = (part: number): string => part.toString(36).padStart(3, "0");
  const low = whole % SIX_DIGITS;
  return (
    ((whole - low) / SIX_DIGITS).toString(36).padStart(5, "0") + three(Math.floor(low / 36 ** 3)) + three(low % 36 ** 3)
  );
}

/** Numbers as text that sorts the way they do. */
export const rankOf = (...numbers: number[]): string => numbers.map(sortable).join("");

/** Leads a rank, so that unsigned input never replaces signed input. */
export const trustRank = (signed: boolean): string => (signed ? "1" : "0");

function wordsOf(raw: string, { cleaned }: Catalogue): { message: string; tieBreak: string } {
  const known = cleaned.get(raw);
  if (known) return known;
  const message = cleanText(raw, MESSAGE_LENGTH);
  const words = { message, tieBreak: digest(message, 6) };
  if (raw.length <= MESSAGE_LENGTH) cleaned.set(raw, words);
  return words;
}

export interface Receipt {
  receivedAt: number;
  signed: boolean;
}

function progressOf(event: EventObservation, signed: boolean): ProgressSignal[] {
  const reported = reportedStep(event);
  if (!reported) return [];
  const { step, object, container } = reported;
  const own = object === event.object;
  const image = imagePulledIn(event);
  // A StatefulSet's next pod has the same name, and must not erase what the last one ran.
  const version = image && step === "Pulled" ? `/${digest(image, 6)}` : "";
  return [
    {
      type: "progress",
      key: `${objectId(object)}/${step}/${container ?? ""}${version}`,
      rank: trustRank(signed) + rankOf(event.lastSeen, event.firstSeen),
      signed,
      object,
      owner: own ? event.owner : undefined,
      node: own ? (event.node ?? reported.node) : undefined,
      progress: [{ step, container, at: event.lastSeen, firstAt: event.firstSeen, image }],
    },
  ];
}

function fromEvent(event: EventObservation, catalogue: Catalogue, { receivedAt, signed }: Receipt): Signal[] {
  const { object, owner, node, container, reason, component, count, firstSeen, lastSeen } = event;
  const { cause, subject, details } = catalogue.classify(clueIn(event));
  if (cause === "noise") return progressOf(event, signed);
  const { message, tieBreak } = wordsOf(event.message, catalogue);
  const catalog = event.labels?.["olm.catalogSource"];
  return [
    {
      type: "failure",
      key: `event/${event.id}`,
      rank: trustRank(signed) + rankOf(count, lastSeen) + tieBreak,
      signed,
      object,
      owner,
      node,
      container,
      cause,
      subject,
      details: catalog ? { ...details, catalog } : details,
      source: wordsOf(component, catalogue).message,
      reason: wordsOf(reason, catalogue).message,
      message,
      count,
      uncounted: event.uncounted,
      combined: event.message.startsWith(COMBINED) || undefined,
      firstSeen,
      lastSeen,
      receivedAt,
    },
  ];
}

/** Each fault is a signal of its own, so that it is remembered once the state no longer shows it. */
function fromState(state: StateObservation, catalogue: Catalogue, { receivedAt, signed }: Receipt): Signal[] {
  const { object, owner, node, at, claims, replicas } = state;
  // It has no health of its own, and is stored with the other revisions.
  if (object.kind === "ControllerRevision") return [];
  const { faults, progress } = readState(state, catalogue);
  const rank =
    rankOf(at, state.revision ?? 0, Number(state.deleted ?? false)) +
    digest(JSON.stringify({ ...state, own: undefined }), 6);
  const shows: string[] = [];
  const failures = faults.map(({ endedAt, message, ...fault }): FailureSignal => {
    const key = `state/${objectId(object)}/${digest(`${fault.cause}/${fault.subject}/${fault.container?.name}`)}`;
    if (endedAt === undefined) shows.push(key);
    const lastSeen = Math.min(endedAt ?? at, at);
    return {
      ...fault,
      type: "failure",
      key,
      rank: trustRank(signed) + rankOf(lastSeen) + rank,
      signed,
      object,
      owner,
      node,
      source: STATE_SOURCE,
      message: cleanText(message, MESSAGE_LENGTH),
      count: 0,
      firstSeen: Math.min(fault.firstSeen, lastSeen),
      lastSeen,
      receivedAt,
    };
  });
  const key = `${objectId(object)}/state`;
  return [
    ...failures,
    {
      type: "progress",
      key,
      rank: trustRank(signed) + rank,
      signed,
      object,
      owner,
      node,
      progress,
      state: {
        at,
        uid: object.uid,
        shows,
        claims,
        replicas,
        rollingOut: isRollingOut(state) || undefined,
        pod: podOriginOf(state),
      },
    },
  ];
}

/** An alert and its end are kept apart under one key, so that they may arrive in either order. */
function fromAlert(alert: AlertObservation, { receivedAt, signed }: Receipt): Signal[] {
  const { object, node, container, at, startsAt, endsAt, undated } = alert;
  const diagnosis = classifyAlert(alert);
  if (diagnosis.cause === "noise") return [];
  const about = { key: `alert/${alert.id}`, signed, object, node };
  if (endsAt !== undefined) {
    const rank = trustRank(signed) + rankOf(endsAt, at);
    return [{ ...about, type: "progress", rank, progress: [], alert: { endsAt, sentAt: at } }];
  }
  const note = noteOf(alert, diagnosis.cause);
  const message = cleanText(alert.description ?? alert.summary ?? "", MESSAGE_LENGTH);
  return [
    {
      ...about,
      ...diagnosis,
      type: "failure",
      rank: trustRank(signed) + rankOf(at, startsAt ?? 0) + digest(message, 6),
      alert: { ...note, startsAt, undated },
      container,
      source: ALERT_SOURCE,
      reason: note.name,
      message,
      // A repeat is no new occurrence.
      count: 0,
      firstSeen: Math.min(startsAt ?? at, at),
      lastSeen: at,
      receivedAt,
    },
  ];
}

/** What is worth storing of an observation. Routine Events that prove nothing give none. */
export function signalsOf(observation: Observation, catalogue: Catalogue, receipt: Receipt): Signal[] {
  if (observation.type === "alert") return fromAlert(observation, receipt);
  return observation.type === "event"
    ? fromEvent(observation, catalogue, receipt)
    : fromState(observation, catalogue, receipt);
}
