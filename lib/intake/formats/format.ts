import type { ActionResult } from "../action.ts";
import type { Fields } from "../fields.ts";
import type { Heartbeat } from "../heartbeat.ts";
import type { Kinds } from "../objects/kinds.ts";
import type { Completeness, Observation } from "../observation.ts";
import type { PassedOver } from "../passed-over.ts";
import type { ReadContext } from "../reading.ts";

/** What the envelopes around a value say about it. */
export interface Origin extends ReadContext {
  /** How many envelopes and lists hold it. */
  depth: number;
  /** When an envelope says that it was sent. */
  sentAt?: number;
  /** The kind of a typed list's items, which do not repeat it. */
  kind?: string;
  /** It is in a list that nothing shows to be filtered or cut short. */
  listed?: Completeness;
  /** The type of the watch notice that carries it. */
  change?: "ADDED" | "MODIFIED" | "DELETED";
}

/** Where a format hands what it finds. */
export interface Collector {
  kinds: Kinds;
  observation(observation: Observation): void;
  heartbeat(heartbeat: Heartbeat): void;
  results(results: ActionResult[]): void;
  /** A Kubernetes object other than an Event. */
  object(object: Fields, origin: Origin): void;
  /** The content of an envelope, in any format, parsed or as JSON text. It fails alone. */
  inner(value: unknown, origin: Origin): void;
  /** Runs a step whose failure rejects one item, not the whole record. */
  alone(step: () => void): void;
  /** The input is understood, and has nothing to tell. */
  nothing(): void;
  passOver(part: PassedOver): void;
}

export interface Format {
  matches(record: Fields, origin: Origin): boolean;
  /** Throws InputError or ZodError for a record that matches but is malformed. */
  read(record: Fields, origin: Origin, collector: Collector): void;
}
