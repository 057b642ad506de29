import type { Count } from "./metrics.ts";
import type { Table } from "./table/table.ts";
import { minutes } from "./time.ts";

/** Asks a worker to look at a work item. It carries no data, so it may be repeated or lost. */
export interface WakeUp {
  partition: string;
  /** 0 to 900. */
  delaySeconds: number;
}

export interface Log {
  info(message: string, fields?: Record<string, unknown>): void;
  warn(message: string, fields?: Record<string, unknown>): void;
  error(message: string, fields?: Record<string, unknown>): void;
}

const ignore = (): void => undefined;

export const NO_LOG: Log = { info: ignore, warn: ignore, error: ignore };

export interface BasePorts {
  table: Table;
  /** Throws unless every wake-up was queued. */
  wake(wakeUps: WakeUp[]): Promise<void>;
  now(): number;
  /** A string that no other writer uses. */
  token(): string;
  log: Log;
  count?: Count;
}

export interface WorkerPorts extends BasePorts {
  /** When this worker will be stopped, and so when its leases lapse. */
  deadline(): number;
}

export interface SweepPorts extends BasePorts {
  /** Puts a message on the events queue. */
  sendEvent(body: string): Promise<void>;
}

export const SWEEP_PERIOD = minutes(1);
