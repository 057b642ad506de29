import { hours } from "../../core/time.ts";

export const WAYS_IN = ["agent", "exporter", "sqs"] as const;
export type WayIn = (typeof WAYS_IN)[number];

export interface FleetSize {
  clusters: number;
  /** Writes of Events in one cluster in an hour, repeats included. */
  eventsPerHour: number;
  /** The percentage of workloads that have a lasting fault at any time. */
  failingPercent: number;
}

export const DEFAULT_FLEET: FleetSize = { clusters: 1000, eventsPerHour: 600, failingPercent: 2 };

/** What cannot be counted, and so is assumed. docs/7-internals/cost.md gives the reasons. */
export const ASSUMED = {
  workloadsPerCluster: 100,
  namespacesPerCluster: 20,
  podsPerWorkload: 2,
  faultHours: 12,
  /** In these namespaces, each rollout has a pod that fails a readiness probe as it starts. */
  slowNamespaces: 4,
  exporterFlushSeconds: 5,
  /** Lambda time, as if a function made its calls one after the other. */
  millisecondsPer: { invocation: 5, awsRequest: 8, slackCall: 250 },
  /** A line of metrics, and what the logger adds to a message. The stack turns off Lambda's own lines. */
  logBytesPer: { metricsLine: 300, message: 350 },
  pollersPerQueue: 5,
  /** Each reads its secret once a minute, and knows nothing of what the others have done. */
  instancesPerFunction: 4,
  hoursPerMonth: 730,
};

/** Signals stay for up to 26 hours, and each assessment reads them, so a shorter start would look too cheap. */
export const WARM_UP = hours(27);
/** One whole life of each fault. */
export const MEASURED = hours(ASSUMED.faultHours);
