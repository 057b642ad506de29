import type { Phrase } from "../../../core/text/hint.ts";

/** The steps that a chain may have, each with its label. */
export const STEPS = {
  seen: "Seen",
  classified: "Classified as",
  folded: "Folded into",
  settling: "Waiting",
  "not-settling": "Not told",
  opened: "Open",
  ended: "Ended",
  silenced: "Silenced by",
  routed: "Routed to",
  paged: "Pager",
  ticket: "Ticket",
  teams: "Teams",
  held: "Held",
  runbook: "Runbook",
};

/** One decision on the way from a cluster's report to a person. */
export interface Link {
  step: keyof typeof STEPS;
  /** Its name, for a script: an Event's reason, a cause, a finding's or a run's reason, a silence's id, a standing. */
  reason: string;
  /** They lead up to `time`, if there is one. */
  words: Phrase;
  time?: number;
  /** Set if this decision could be the whole answer. */
  answer?: Verdict;
}

/** A clause, which may have a time in the middle. */
export interface Verdict {
  words: string;
  time?: number;
  after?: string;
}

export interface WhySubject {
  kind: "workload" | "node" | "cluster";
  name: string;
}

/** All the decisions about one root cause in one cluster. */
export interface Chain {
  cluster: string;
  cause: string;
  /** The workload, or else the object. */
  about: string;
  incident?: string;
  links: Link[];
}
