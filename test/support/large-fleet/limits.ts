// Counts against the limits of DynamoDB and Lambda.
import { functions } from "../../../infra/settings.json";
import { type Counts, processorOf } from "./deployment.ts";

export interface Use {
  measure: string;
  /** The kind of partition, row or work that used most. */
  where: string;
  used: number;
  limit: number;
}

/** Parsed rows and what is worked out from them take about this many times their JSON, beside the runtime itself. */
const MEMORY = { perByte: 6, baseMb: 100 };

/** Every measure's uses, the nearest to its limit first. */
export function usesIn({ writeUnits, readUnits, itemKb, efforts }: Counts): Use[][] {
  const peaks = (measure: string, counted: Map<string, number>, limit: number): Use[] =>
    [...counted].map(([where, used]) => ({ measure, where, used, limit }));
  const invocations = [...efforts].map(([where, effort]) => ({ where, ...effort, ...functions[effort.lambda] }));
  return [
    peaks("write units a second", writeUnits, 1000),
    peaks("read units a second", readUnits, 3000),
    peaks("KB in an item", itemKb, 400),
    invocations.map(({ where, ms, cpuMs, lambda, timeoutSeconds, pages, requests }) => ({
      measure: "seconds",
      where: `${where}, ${requests} requests, ${pages} pages in a query`,
      used: (ms + cpuMs / processorOf(lambda)) / 1000,
      limit: timeoutSeconds,
    })),
    invocations.map(({ where, bytesRead, memoryMb }) => ({
      measure: "MB of memory",
      where,
      used: MEMORY.baseMb + (MEMORY.perByte * bytesRead) / 2 ** 20,
      limit: memoryMb,
    })),
  ].map((uses) => uses.sort((a, b) => b.used / b.limit - a.used / a.limit));
}
