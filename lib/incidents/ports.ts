import type { ClustersConfig } from "../config/clusters.ts";
import type { BasePorts } from "../core/ports.ts";
import type { Phrase } from "../core/text/hint.ts";
import type { Member } from "./episodes.ts";
import type { Incident } from "./incident.ts";

/** An incident as one audience sees it. */
export interface Viewed {
  fingerprint: string;
  incident: Incident;
  members: readonly Member[];
  /** With those that the audience may not see, if they have been read already. */
  everyone?: readonly Member[];
}

export interface InsightSources extends Pick<BasePorts, "table" | "now"> {
  config: ClustersConfig & { runbooks?: readonly unknown[] };
}

export interface InsightPorts extends InsightSources {
  /** What the fleet and the past say about an incident, the most useful first. */
  insightsOn(sources: InsightSources, viewed: Viewed): Promise<Phrase[]>;
}
