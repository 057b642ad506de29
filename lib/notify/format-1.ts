// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.

import type { PhraseV1, SeverityV1 } from "../core/table/format-1.ts";
import { rowKind } from "../core/table/row-kind.ts";
import type { IncidentStatusV1 } from "../incidents/format-1.ts";

export const FORMAT_1 = {
  budget: rowKind<BudgetV1>("channel#", "budget#"),
  listed: rowKind<ListedV1>("channel#", "listed#"),
  rollup: rowKind<RollupV1>("channel#", "rollup#"),
  channelIntent: rowKind<IntentV1>("channel#", "intent#"),
  delivery: rowKind<DeliveryV1>("incident#", "delivery#"),
  handover: rowKind<HandoverV1>("incident#", "handover#"),
  intent: rowKind<IntentV1>("incident#", "intent#"),
  silence: rowKind<SilenceV1>("silences", "silence#"),
  configDigest: rowKind<string>("silences", "config#"),
  hold: rowKind<HoldV1>("incident#", "hold#"),
  page: rowKind<PageV1>("incident#", "page#"),
  waiting: rowKind<WaitingV1>("channel#", "waiting#"),
  waitingList: rowKind<WaitingListV1>("channel#", "waiting-list#"),
  outage: rowKind<OutageV1>("channel#", "outage#"),
  digest: rowKind<DigestStateV1>("digest#daily", "state#"),
  digestIntent: rowKind<IntentV1>("digest#daily", "intent#"),
  closingNote: rowKind<ClosingNoteV1>("incident#", "farewell#"),
};

type BudgetV1 = Record<string, number>;

interface ListedV1 {
  entry: RollupEntryV1;
  addedAt: number;
  closedAt?: number;
  worsened?: number;
  mentions?: string[];
  hushed?: boolean;
}

interface RollupEntryV1 {
  incident: string;
  title: PhraseV1;
  severity: SeverityV1;
  status: IncidentStatusV1;
  clusters: string[];
  clusterCount: number;
  workloads: string[];
  workloadCount: number;
  affected?: string;
  command?: string;
  acknowledgedBy?: string;
  hushedBy?: string;
  run?: { offer: string; label: string; confirmation: string };
  wait?: { runbook: string; targets: number; approvedBy: string[]; why?: string };
}

interface RollupV1 {
  until: number;
  message?: MessageRefV1;
  posts: number;
  shown?: string;
  shownAt?: number;
  announced: string[];
  announcedAt?: number;
  worsened?: Record<string, number>;
  worseReplies?: number;
  worseAt?: number;
  reminders?: number;
}

type MessageRefV1 = { channel: string; ts: string };

export type IntentV1 = { at: number; message?: MessageRefV1 };

interface DeliveryV1 {
  incident: string;
  channel: string;
  postedAt?: number;
  message?: MessageRefV1;
  told?: ToldV1;
  shown?: ShownV1;
  pointing?: boolean;
  insights?: { phrases: PhraseV1[]; basis: string; at: number };
  rolledUp?: RolledUpV1;
  listed?: string;
  seen?: SeenV1;
  emptiedAt?: number;
  logShownIn?: string;
  mentioned?: string[];
  pinged?: string[];
  unreachable?: string;
  blocked?: { error: string; until: number };
}

interface ToldV1 {
  status: IncidentStatusV1;
  severity: SeverityV1;
  clusters: number;
  at: number;
  heard?: HeardV1;
  pace?: PaceV1;
  replies: number;
  returns: number;
  reminders?: number;
  owesEnd?: boolean;
  owesCause?: boolean;
}

type HeardV1 = { sizes: Record<string, SizeV1>; smallerSince?: number; hasShrunk?: boolean };

type SizeV1 = [number, SeverityV1];

type PaceV1 = { at: number; streak: number };

type ShownV1 = { headline: string; extent: string; whole: string; at: number };

type RolledUpV1 = { at: number; severity: SeverityV1; clusters: number; heard?: HeardV1; worsened?: number };

type SeenV1 = { shown?: string[]; muted?: string[] };

interface HandoverV1 {
  ts: string;
  to: string;
  taken?: TakenMessageV1;
  takenPage?: { pager: string; key: string; severity?: SeverityV1; ref?: string };
}

type TakenMessageV1 = { message: MessageRefV1; severity: SeverityV1; channel: string; mentioned?: string[] };

interface SilenceV1 {
  id: string;
  source: "config" | "maintenance" | "command" | "slack";
  match: {
    cause?: GlobsV1;
    cluster?: GlobsV1;
    namespace?: GlobsV1;
    workload?: GlobsV1;
    severity?: GlobsV1;
    alert?: GlobsV1;
    clusterLabels?: Record<string, GlobsV1>;
    namespaceLabels?: Record<string, GlobsV1>;
    atLeast?: { clusters?: number; objects?: number };
  };
  reason: string;
  owner?: string;
  from?: number;
  until: number;
  channel?: string;
}

type GlobsV1 = string | string[];

export type HoldV1 = {
  incident: string;
  channel: string;
  by: string;
  at: number;
  members: Record<string, SeverityV1>;
  objects?: Record<string, number>;
  /** In place of `objects`, in the order of `members`. */
  counts?: number[];
} & ({ kind: "acknowledged"; returns: number } | { kind: "snoozed"; until: number });

export interface PageV1 {
  incident: string;
  pager: string;
  target?: PagerConfigV1;
  key?: string;
  replaces?: string;
  status?: "open" | "quiet" | "acknowledged" | "inherited" | "closed";
  unconfirmed?: PageEventV1;
  triedAt?: number;
  ref?: string;
  shown?: { at: number; title: string; digest: string };
  waiting?: { since: number; severity: SeverityV1 };
  mayBeOpen?: boolean;
  severity?: SeverityV1;
  heard?: HeardV1;
  rangAt?: number;
  streak?: number;
  grewAt?: number;
  newsSince?: number;
  sent: number;
  returns: number;
  seen?: SeenV1;
  blocked?: { error: string; until: number };
  withdrawnAt?: number;
}

type PagerConfigV1 = { name: string; type: string; url?: string } & SinkSettingsV1;

/** The keys of a sink's own, which a page keeps with its target. */
export type SinkSettingsV1 = {
  project?: string;
  issueType?: string;
  labels?: string[];
  fields?: object;
  closeWith?: string;
  reopenWith?: string;
  ticketsPerHour?: number;
  cardsPerHour?: number;
};

type PageEventV1 =
  | "resolved"
  | "quiet"
  | "withdrawn"
  | "expired"
  | "acknowledged"
  | "opened"
  | "reopened"
  | "escalated"
  | "spread"
  | "cause-found"
  | "folded"
  | "replaced";

type WaitingV1 = { at: number; severity: SeverityV1; summary: string };

type WaitingListV1 = { through: number; triedAt: number };

type OutageV1 = { error: string; since: number; noted?: boolean };

type DigestStateV1 = { schedule: string; doneFor: number };

interface ClosingNoteV1 {
  channel: string;
  message?: MessageRefV1;
  tag: MessageTagV1;
  content: SlackMessageV1;
  reply?: { content: SlackMessageV1; tag: MessageTagV1 };
  retryAt?: number;
}

type MessageTagV1 = { incident: string; intent: string };

type SlackMessageV1 = { text: string; blocks: object[] };
