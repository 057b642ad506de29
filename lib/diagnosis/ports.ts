import type { ClustersConfig } from "../config/clusters.ts";
import type { Match } from "./../config/match-schema.ts";
import type { BasePorts } from "../core/ports.ts";
import type { ActionResult } from "../intake/action.ts";
import type { Heartbeat } from "../intake/heartbeat.ts";
import type { Observation } from "../intake/observation.ts";
import type { QueueMessage, Verification } from "../intake/queue-message.ts";
import type { ClusterTracker } from "./assess/tracker.ts";
import type { Catalogue } from "./causes/catalogue.ts";
import type { Finding } from "./finding.ts";
import type { RecentInput } from "./ingest/recent.ts";

export interface IngestPorts extends BasePorts {
  catalogue: Catalogue;
  /** Asked only about messages that carry a signature. Throws when the keys cannot be read. */
  verify?(message: QueueMessage): Promise<Verification>;
  recent: RecentInput;
  /** Takes what an agent says of an action that it was given. */
  storeResult(ports: BasePorts, cluster: string, result: ActionResult): Promise<void>;
}

type Entries = readonly { match?: Match }[];
/** The sections whose entries have a `match`. They belong to capabilities that build on this one. */
export type Matching = { routes: Entries; silences: Entries; runbooks?: Entries };

export interface AssessPorts extends BasePorts {
  config: ClustersConfig & Matching;
  catalogue: Catalogue;
  track: ClusterTracker;
}

/** The incidents that a cluster's findings are members of. */
export interface FleetIncidents {
  /** Which of these fingerprints of one cause have an open incident. */
  openAmong(cause: string, fingerprints: string[]): Promise<string[]>;
  /** Stores a finding in its incident, if it has ever been open. News wakes the incident. */
  storeMember(finding: Finding, isNews: boolean): Promise<void>;
}

export interface ClusterInput {
  observations: readonly Observation[];
  heartbeat?: Heartbeat;
  signed: boolean;
  /** When it was queued, if it was. */
  sentAt?: number;
}
