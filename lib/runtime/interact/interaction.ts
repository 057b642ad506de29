import type { Match } from "../../config/match-schema.ts";
import { jsonIn, queueJson } from "../../core/json.ts";
import type { Click } from "../../notify/sinks/slack/controls.ts";

/** What `/triage` asks for. */
export type SlashCommand =
  | { kind: "status" }
  /** `workload` may also name a node or a cluster. */
  | { kind: "why"; workload: string; cluster?: string }
  /** `name` is an incident's id, a workload or a node. */
  | { kind: "ack" | "show" | "show-details"; name: string }
  | { kind: "snooze-named"; name: string; length: number }
  | { kind: "approve"; name: string; code?: string }
  | { kind: "silence"; match: Match; length: number; reason: string }
  | { kind: "end-silence"; id: string }
  | { kind: "silences" };

/** One request from a person in Slack, once its signature has been checked. */
export interface Interaction {
  /** Slack's clock, to the second. */
  at: number;
  /** The same for each copy of one request. */
  trigger: string;
  user: { id: string; name?: string };
  channel: { id: string; name?: string };
  responseUrl: string;
  /** It came from a private answer, which the next one may replace. */
  fromPrivate?: boolean;
  ask: Click | SlashCommand;
}

export const nameOf = ({ id, name }: Interaction["user"]): string => `@${name ?? id}`;

const VERSION = 1;

/** As it travels on the work queue, to which only this stack's own functions can send. */
export const encodeInteraction = (interaction: Interaction): string => queueJson({ v: VERSION, interaction });

/** Undefined for anything but an interaction of this version. */
export function decodeInteraction(body: string): Interaction | undefined {
  const { v, interaction } = (jsonIn(body) ?? {}) as { v?: number; interaction?: Interaction };
  return v === VERSION && interaction?.ask ? interaction : undefined;
}
