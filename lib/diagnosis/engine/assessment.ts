import type { FailureSignal, ProgressSignal, Signal } from "../signal.ts";
import type { ChangeFilter } from "./change-filter.ts";
import type { FindingRecord } from "./findings/lifecycle.ts";
import type { AudienceOf } from "./findings/targets.ts";

/** What the config says of a cluster. */
export interface ClusterSetting {
  cluster: string;
  labels: Record<string, string>;
  /** Whether a runbook covers a cause. It acts only on fresh evidence. */
  isActedOn(cause: string): boolean;
  audienceOf?: AudienceOf;
}

export interface ClusterState extends ClusterSetting {
  failures: FailureSignal[];
  progress: ProgressSignal[];
  records: FindingRecord[];
}

export interface FindingChange {
  fingerprint: string;
  before?: FindingRecord;
  after?: FindingRecord;
}

export interface Assessment {
  /** Those that have changed. */
  findings: FindingChange[];
  /** Signals to delete once the findings are stored. */
  idle: Signal[];
  changeFilter?: ChangeFilter;
  dueAt?: number;
}
