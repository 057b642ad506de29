import * as z from "zod";
import { InputError } from "../core/input-error.ts";
import { cleanText } from "../core/text/clean.ts";
import { number } from "../core/text/words.ts";
import { clusterNamedIn, type Fields, isFields, textOf } from "./fields.ts";
import type { Collector, Origin } from "./formats/format.ts";
import { FORMATS } from "./formats/index.ts";
import { checkNames, checkNesting, LIMITS, NAME_BYTES, shorten } from "./limits.ts";
import { keptState } from "./objects/index.ts";
import type { Kinds } from "./objects/kinds.ts";
import { customGroupOf } from "./objects/kinds.ts";
import type { Completeness, Observation, StateObservation } from "./observation.ts";
import { type PassedOver, passedOverTally } from "./passed-over.ts";
import type { EventHolder, InputContext, Reading } from "./reading.ts";

export const UNKNOWN_FORMAT = "not a Kubernetes Event or object, nor a known exporter's message";
const MAX_REASON_LENGTH = 300;
/** Not a constant, as formatting a number loads the locale's data, which a cold start should not wait for. */
const tooMuchUnreadable = (): string =>
  `over ${number(LIMITS.unreadableParts)} parts cannot be read, so the rest was not looked at`;

/** Hears of everything decoded, to work out when each state was observed. */
export interface TimeListener {
  dated(observation: Observation): void;
  undated(state: StateObservation, object: Fields, origin: Origin): void;
}

export interface Decoder {
  kinds: Kinds;
  /** Whether anything was read, even an empty list. */
  understood(): boolean;
  /**
   * Reads a parsed value. False, with nothing recorded, when no part of it is in a known format.
   * For a list that is offered item by item, `listed` says whether it is whole.
   */
  offer(value: unknown, line?: number, listed?: Completeness): boolean;
  /** Reads a parsed value, or rejects it. */
  read(value: unknown, line?: number): void;
  reject(reason: string, line?: number): void;
  passOver(part: PassedOver): void;
  passedOver(): PassedOver[];
  /** Nearly all of the input was unreadable, which has been said. It now ignores what it is given. */
  hasGivenUp(): boolean;
  /** Takes in what another reader found, under the same limits. */
  adopt(found: Reading): void;
}

/** Turns parsed values of any format into one Reading. It never throws. */
export function createDecoder<Held = never>(
  context: InputContext,
  source?: string,
  listener?: TimeListener,
  hold?: EventHolder<Held>,
): Decoder & { reading: Reading<Held> } {
  const { kinds } = context;
  const reading: Reading<Held> = { observations: [], rejected: [] };
  const outermost: Origin = { cluster: context.cluster, now: context.now, isLive: context.isLive, depth: 0 };
  let currentLine: number | undefined;
  let accepted = 0;
  let malformed = 0;
  let unreadable = 0;
  let hasGivenUp = false;
  const passedOver = passedOverTally();

  const collector: Collector = {
    kinds,
    observation(observation) {
      accepted++;
      reading.observations.push(hold && observation.type === "event" ? hold(observation) : observation);
      listener?.dated(observation);
    },
    heartbeat(heartbeat) {
      reading.heartbeats ??= [];
      reading.heartbeats.push(heartbeat);
    },
    results(results) {
      reading.results ??= [];
      reading.results.push(...results);
    },
    object(object, origin) {
      checkNesting(object);
      const state = keptState(object, { cluster: origin.cluster, at: origin.now }, kinds);
      if (state) {
        checkNames(state);
        if (origin.change === "DELETED") state.deleted = true;
        if (origin.listed && state.spec) state.listed = origin.listed;
        reading.observations.push(state);
        listener?.undated(state, object, origin);
        if (state.resource?.health === "unclear" && state.conditions.length === 0)
          passedOver.add({ what: "status", name: state.object.kind, count: 1 });
      } else if (!kinds.kept(String(object.kind), textOf(object.apiVersion))) {
        const what = customGroupOf(textOf(object.apiVersion)) && object.status ? "status" : "kind";
        passedOver.add({ what, name: String(object.kind).slice(0, NAME_BYTES.kind), count: 1 });
      }
      accepted++;
    },
    inner: (value, origin) =>
      collector.alone(() => {
        if (origin.depth >= LIMITS.envelopes)
          throw new InputError(`lists and envelopes are nested more than ${LIMITS.envelopes} deep`);
        visit(typeof value === "string" ? parseInner(value) : value, { ...origin, depth: origin.depth + 1 });
      }),
    alone(step) {
      if (hasGivenUp) return;
      try {
        step();
      } catch (error) {
        malformed++;
        reject(reasonOf(error), currentLine);
      }
    },
    nothing() {
      accepted++;
    },
    passOver: passedOver.add,
  };

  function visit(value: unknown, origin: Origin): void {
    if (Array.isArray(value)) {
      if (value.length === 0 && origin.depth === 0) collector.nothing();
      for (const item of value) if (!hasGivenUp) collector.inner(item, origin);
      return;
    }
    if (isFields(value)) {
      for (const format of FORMATS) {
        if (!format.matches(value, origin)) continue;
        const cluster = clusterNamedIn(value);
        format.read(value, cluster ? { ...origin, cluster } : origin, collector);
        return;
      }
    }
    reject(UNKNOWN_FORMAT, currentLine);
  }

  function offer(value: unknown, line?: number, listed?: Completeness): boolean {
    const known = accepted + malformed;
    const rejections = reading.rejected.length;
    currentLine = line;
    collector.alone(() => visit(value, listed === undefined ? outermost : { ...outermost, listed }));
    if (accepted + malformed > known || hasGivenUp) return true;
    reading.rejected.length = rejections;
    return false;
  }

  function reject(reason: string, line?: number): void {
    if (hasGivenUp) return;
    hasGivenUp = ++unreadable > LIMITS.unreadableParts && unreadable > accepted * LIMITS.unreadableShare;
    // First, since it matters more than any other. A reason may quote the input, and ends up in terminals and logs.
    if (hasGivenUp) reading.rejected.unshift({ source, reason: tooMuchUnreadable() });
    else
      reading.rejected.push({
        source,
        line,
        reason: reason === UNKNOWN_FORMAT ? reason : cleanText(reason, MAX_REASON_LENGTH),
      });
  }

  return {
    kinds,
    reading,
    understood: () => accepted > 0,
    offer,
    read(value, line) {
      if (!offer(value, line)) reject(UNKNOWN_FORMAT, line);
    },
    reject,
    passOver: passedOver.add,
    passedOver: passedOver.all,
    hasGivenUp: () => hasGivenUp,
    adopt(found) {
      currentLine = undefined;
      collector.nothing();
      for (const part of found.passedOver ?? []) passedOver.add(part);
      for (const { reason, line } of found.rejected) reject(reason, line);
      for (const observation of found.observations) {
        collector.alone(() => {
          checkNames(observation);
          if (observation.type === "event") observation.message = shorten(observation.message, LIMITS.messageLength);
          reading.observations.push(observation);
        });
      }
    },
  };
}

function parseInner(text: string): unknown {
  if (!/^\s*[{[]/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("the message inside the envelope is not valid JSON");
  }
}

function reasonOf(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  const message = error instanceof Error ? error.message : String(error);
  return issue ? `malformed ${issue.path.join(".") || "object"}: ${issue.message}` : message;
}
