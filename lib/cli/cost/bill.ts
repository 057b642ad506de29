import { queues } from "../../../infra/settings.json";
import { sumOf } from "../../core/lists.ts";
import { METRICS } from "../../core/metrics.ts";
import { hours, seconds } from "../../core/time.ts";
import { SECRETS_KEPT } from "../../intake/trust/verifier.ts";
import { ASSUMED, type FleetSize } from "./assumptions.ts";
import type { Measurement } from "./measure.ts";
import { METERED } from "./meters.ts";
import { GB, noUsage, PRICES, type Usage } from "./prices.ts";

/** Dollars a month. */
export type Dollars = Record<"lambda" | "sqs" | "tableWrites" | "tableReads" | "other", number>;

export interface Line {
  /** A function, or `standing` for storage, idle pollers, secrets, metrics and alarms. */
  part: string;
  usage: Usage;
  dollars: Dollars;
  total: number;
}

/** A month of the whole fleet. */
export interface Bill {
  events: number;
  messages: number;
  storedBytes: number;
  lines: Line[];
  total: number;
  /** Null for a fleet with no events. */
  perMillionEvents: number | null;
}

/** As many as infra/monitoring.cjs defines. */
export const ALARMS = 17;
const MONTH = hours(ASSUMED.hoursPerMonth);
const LONGEST_POLL = seconds(20);

function line(part: string, usage: Usage, fixed = 0): Line {
  const cost = (...keys: (keyof Usage)[]): number => sumOf(keys, (key) => usage[key] * PRICES[key]);
  const dollars = {
    lambda: cost("invocations", "gbSeconds"),
    sqs: cost("queueRequests", "fairRequests"),
    tableWrites: cost("writeUnits"),
    tableReads: cost("readUnits"),
    other: cost("logBytes") + fixed,
  };
  return { part, usage, dollars, total: sumOf(Object.values(dollars), Number) };
}

function times(usage: Usage, factor: number): Usage {
  const scaled = noUsage();
  for (const key of Object.keys(usage) as (keyof Usage)[]) scaled[key] = Math.round(usage[key] * factor);
  return scaled;
}

function standing(storedBytes: number): Line {
  const queueRequests = (Object.keys(queues).length * ASSUMED.pollersPerQueue * MONTH) / LONGEST_POLL;
  const watching = Object.keys(METRICS).length * PRICES.metricMonth + ALARMS * PRICES.alarmMonth;
  const secrets = (METERED.length * ASSUMED.instancesPerFunction * MONTH * PRICES.secretRead) / SECRETS_KEPT;
  return line(
    "standing",
    { ...noUsage(), queueRequests },
    watching + secrets + (storedBytes / GB) * PRICES.storedGbMonth,
  );
}

export function billFor(fleet: FleetSize, sample: Measurement): Bill {
  const spans = MONTH / sample.span;
  const scale = fleet.clusters / sample.clusters;
  const storedBytes = Math.round(sample.storedBytes * scale);
  const lines = [
    // One sweep serves the fleet, and what it reads was counted at the fleet's size.
    ...METERED.map((name) => line(name, times(sample.usage[name], spans * (name === "sweep" ? 1 : scale)))),
    standing(storedBytes),
  ];
  const total = sumOf(lines, (each) => each.total);
  const events = Math.round(sample.events * spans * scale);
  const messages = Math.round(sample.messages * spans * scale);
  return { events, messages, storedBytes, lines, total, perMillionEvents: events > 0 ? (total / events) * 1e6 : null };
}
