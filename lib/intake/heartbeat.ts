import type { Census } from "./census.ts";

export const MOST_UNREAD = 25;
/** The header with which an agent repeats that the gateway's last answer said `caughtUp`. */
export const CAUGHT_UP = "x-triage-caught-up";

/** Custom resources that a cluster has and its agent does not read. Each list stops at `MOST_UNREAD`. */
export interface UnreadKinds {
  /** API groups that its role does not allow. */
  groups: string[];
  /** Resources that are past its limits. */
  tooMany: string[];
}

/** An agent's sign of life, sent every minute or two. */
export interface Heartbeat {
  cluster: string;
  /** The cluster's clock, when it was made. */
  at: number;
  /** Everything that happened up to this time, on the cluster's clock, has been sent. */
  mark: number;
  /** The time between heartbeats, when it is not a minute. A calm agent may take up to two minutes. */
  every?: number;
  /** What the cluster is: `kubernetes`, `openshift`, `platform`, `region`, `runtime`, `os`, `kernel`, `arch`, `agent`. */
  facts: Record<string, string>;
  /** Observations dropped from a full buffer since the agent started. */
  dropped: number;
  /** Kinds that the agent may not read. */
  forbidden: string[];
  unread?: UnreadKinds;
  /** The agent sends straight to the queue, so no answer can bring it an action. */
  oneWay?: boolean;
  /** Sent when it has changed, and every few hours. */
  census?: Census;
}
