import type { BasePorts } from "../core/ports.ts";
import type { Catalogue } from "../diagnosis/causes/catalogue.ts";
import type { Member } from "../incidents/episodes.ts";
import type { InsightPorts } from "../incidents/ports.ts";
import type { NotifyConfig } from "./config/schema.ts";
import type { NotifyMemory } from "./memory.ts";
import type { Offer, RunbookWait } from "./notice.ts";
import type { Pager } from "./sinks/pager.ts";
import type { Slack } from "./sinks/slack/port.ts";

export interface NotifyPorts extends BasePorts {
  config: NotifyConfig;
  catalogue: Catalogue;
  notifyMemory: NotifyMemory;
  slack: Slack;
  /** Absent where nobody may be paged. */
  pager?: Pager;
}

/** One channel's view of an incident. */
export interface ShownIncident {
  fingerprint: string;
  members: readonly Member[];
  delivery: { incident: string; channel: string };
}

/** What can be done about an incident, which the runbooks know. */
export interface Remedies {
  /** The buttons of one channel's message. */
  offersFor(shown: ShownIncident): Promise<Offer[] | undefined>;
  /** What it says in place of buttons that have gone. */
  waitsOn(shown: ShownIncident): Promise<RunbookWait[] | undefined>;
  /** Has them look at an incident whose channels have been told. */
  wake(fingerprint: string, members: readonly Member[]): Promise<void>;
}

export interface RespondPorts extends NotifyPorts, Pick<InsightPorts, "insightsOn"> {
  remedies: Remedies;
}
