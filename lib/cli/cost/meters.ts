// Ports that count what each function would be billed for.
import { functions } from "../../../infra/settings.json";
import type { Count } from "../../core/metrics.ts";
import type { BasePorts, Log, WakeUp } from "../../core/ports.ts";
import { ASSUMED } from "./assumptions.ts";
import type { MeteredTable } from "./metered-table.ts";
import { noUsage, type Usage } from "./prices.ts";

export const METERED = ["gateway", "ingest", "work", "sweep"] as const;
export type FunctionName = (typeof METERED)[number];

export interface Meter {
  usage: Usage;
  ports: BasePorts;
  /** An invocation that counts anything writes a line of metrics. */
  invoke<T>(handler: (count: Count) => Promise<T>): Promise<T>;
  queueRequests(count: number, fair?: boolean): void;
  slackCall(): void;
}

const SQS_BATCH = 10;
const { millisecondsPer, logBytesPer } = ASSUMED;

export function meter(
  name: FunctionName,
  table: MeteredTable,
  world: Pick<BasePorts, "now" | "token"> & { deliver(wakeUps: WakeUp[]): void },
): Meter {
  const usage = noUsage();
  function spend(milliseconds: number): void {
    usage.gbSeconds += (functions[name].memoryMb / 1024) * (milliseconds / 1000);
  }
  function queueRequests(count: number, fair = false): void {
    usage.queueRequests += count;
    if (fair) usage.fairRequests += count;
    spend(count * millisecondsPer.awsRequest);
  }
  const write: Log["info"] = (message, fields) => {
    usage.logBytes += logBytesPer.message + JSON.stringify([message, fields]).length;
  };
  const ports: BasePorts = {
    now: world.now,
    token: world.token,
    table: table.chargedTo(({ requests, writeUnits, readUnits }) => {
      usage.writeUnits += writeUnits;
      usage.readUnits += readUnits;
      spend(requests * millisecondsPer.awsRequest);
    }),
    async wake(wakeUps) {
      queueRequests(Math.ceil(wakeUps.length / SQS_BATCH));
      world.deliver(wakeUps);
    },
    log: { info: write, warn: write, error: write },
  };
  return {
    usage,
    ports,
    queueRequests,
    slackCall: () => spend(millisecondsPer.slackCall),
    async invoke(handler) {
      usage.invocations++;
      spend(millisecondsPer.invocation);
      let hasCounted = false;
      const result = await handler(() => {
        hasCounted = true;
      });
      if (hasCounted) usage.logBytes += logBytesPer.metricsLine;
      return result;
    },
  };
}
