// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.

import type { ObjectRefV1, SeverityV1 } from "../core/table/format-1.ts";
import { rowKind } from "../core/table/row-kind.ts";

export const FORMAT_1 = {
  failure: rowKind<FailureSignalV1>("cluster#", "failure#"),
  progress: rowKind<ProgressSignalV1>("cluster#", "progress#"),
  finding: rowKind<FindingRecordV1>("cluster#", "finding#"),
  cluster: rowKind<KnownClusterV1>("clusters", "cluster#"),
  expected: rowKind<{ name: string; since: number }>("clusters", "expected#"),
  fleetSize: rowKind<null | number>("clusters", "size#"),
  feed: rowKind<FeedV1>("feeds", "feed#"),
  silent: rowKind<SilentClusterV1>("feeds", "silent#"),
  watchdog: rowKind<WatchdogV1>("feeds", "watchdog#"),
  ingest: rowKind<IngestWatermarkV1>("feeds", "ingest#"),
  lastFacts: rowKind<{ cluster: string; facts: Record<string, string> }>("census", "facts#"),
  census: rowKind<CensusRecordV1>("census", "record#"),
  nodes: rowKind<NodeGroupV1[]>("census", "nodes#"),
  images: rowKind<WorkloadImagesV1>("images#", "cluster#"),
  revision: rowKind<SeenRevisionV1>("cluster#", "revision#"),
  versions: rowKind<ClusterVersionsV1>("census", "versions#"),
  clock: rowKind<LateClockV1>("cluster#", "clock#"),
  namespace: rowKind<LabelledNamespaceV1>("cluster#", "namespace#"),
  sighting: rowKind<SightingV1>("workload#", "sighting#"),
  /** No row: the note on a cluster's work item. */
  changeFilter: rowKind<{ families: number[]; steady: number[] }>("cluster#", "(note)"),
};

export type AlertNoteV1 = {
  name: string;
  severity?: SeverityV1;
  summary?: string;
  runbook?: string;
  truncated?: number;
};

type WatchdogV1 = { cluster: string; heardAt: number; gaps: number[]; ended?: boolean; silentSince?: number };

interface FailureSignalV1 {
  alert?: AlertNoteV1 & { startsAt?: number; undated?: boolean };
  type: "failure";
  source: string;
  container?: ContainerRefV1;
  reason: string;
  message: string;
  count: number;
  uncounted?: boolean;
  firstSeen: number;
  lastSeen: number;
  receivedAt: number;
  lag?: number;
  skew?: number;
  combined?: true;
  wordings?: CombinedVersionV1[];
  totalledTo?: number;
  key: string;
  rank: string;
  signed: boolean;
  object: ObjectRefV1;
  owner?: OwnerV1;
  node?: string;
  cause: string;
  subject?: string;
  details: DetailsV1;
}

type ContainerRefV1 = { name: string; init: boolean };

interface CombinedVersionV1 {
  container?: ContainerRefV1;
  message: string;
  firstSeen: number;
  lastSeen: number;
  counts: number[];
  earlier: number;
  cause: string;
  subject?: string;
  details: DetailsV1;
}

type DetailsV1 = Record<string, string | undefined>;

type OwnerV1 = { kind: string; name: string };

export interface ProgressSignalV1 {
  alert?: { endsAt: number; sentAt: number };
  type: "progress";
  progress: ProgressV1[];
  state?: {
    at: number;
    uid?: string;
    shows: string[];
    claims?: string[];
    replicas?: ReplicasV1;
    rollingOut?: true;
    pod?: { createdAt?: number; images: Record<string, string>; revision?: string };
  };
  key: string;
  rank: string;
  signed: boolean;
  object: ObjectRefV1;
  owner?: OwnerV1;
  node?: string;
}

type ProgressV1 = { step: StepV1; container?: string; at: number; firstAt?: number; image?: string };

type StepV1 =
  | "Scheduled"
  | "Attached"
  | "Pulling"
  | "Pulled"
  | "Started"
  | "Ready"
  | "Completed"
  | "Deleted"
  | "CreatedChild"
  | "Bound"
  | "Resized"
  | "NodeReady"
  | "NodeHasDisk"
  | "NodeHasMemory"
  | "NodeHasPids"
  | "Reconciled"
  | "PartlyReady"
  | "Compared"
  | "AwaitingPod"
  | "Cordoned"
  | "ScalingUp"
  | "FirstPods"
  | "ScaledUp"
  | "ScaledDown";

type ReplicasV1 = { desired: number; ready: number };

interface FindingRecordV1 {
  finding: FindingV1;
  noticedAt?: number;
  runs?: StreakStartsV1;
  countsAfter?: number;
  closingCounts?: SpentCountsV1;
  spent?: SpentV1;
  retired?: ShareV1[];
  retiring?: string[];
  bystanders?: string[];
  unpublished?: boolean;
}

export interface FindingV1 {
  cluster: string;
  fingerprint: string;
  cause: string;
  subject?: string;
  severity: SeverityV1;
  peakSeverity?: SeverityV1;
  status: FindingStatusV1;
  reason: FindingReasonV1;
  firstSeen: number;
  lastSeen: number;
  openedAt?: number;
  activeSince?: number;
  closedAt?: number;
  shares: ShareV1[];
  symptoms: string[];
  targets: TargetV1[];
  namespaceLabels?: Record<string, Record<string, string>>;
  foldedInto?: string;
  absorbed?: string[];
  rollout?: RolloutV1;
  changes?: ChangeV1[];
  releases?: Record<string, ReleaseV1>;
  remedy?: RemedyV1;
  nodes?: string[];
}

type FindingStatusV1 = "settling" | "open" | "resolved" | "quiet" | "folded";

type FindingReasonV1 =
  | "waiting-to-settle"
  | "not-lasting"
  | "harmless"
  | "settled"
  | "recovery-holding"
  | "cleared"
  | "no-longer-reported"
  | "arrived-late"
  | "object-gone"
  | "explained-by-cause";

interface ShareV1 {
  alerts?: string[];
  ownAlerts?: string[];
  ratings?: { fault: SeverityV1; alerts: { name: string; severity: SeverityV1 }[] };
  workload?: string;
  objects: number;
  failing?: number;
  settling?: number;
  severity?: SeverityV1;
  occurrences: number;
  active: boolean;
  example?: string;
  ended?: { status: "resolved" | "quiet"; at: number };
}

export interface TargetV1 {
  alert?: AlertNoteV1;
  alerts?: AlertNoteV1[];
  cluster: string;
  object: ObjectRefV1;
  owner?: OwnerV1;
  workload?: WorkloadV1;
  container?: ContainerRefV1;
  node?: string;
  replicas?: ReplicasV1;
  subject?: string;
  details: DetailsV1;
  message: string;
  symptoms: string[];
  active: boolean;
  proof?: ProofV1;
}

type WorkloadV1 = { namespace: string; name: string; kind?: string };

interface ProofV1 {
  uid?: string;
  signed: boolean;
  since: number;
  lastSeen: number;
  state?: { at: number; agrees: boolean };
}

type RolloutV1 = { replicaSet: string; lead: number; certain: boolean };

type ChangeV1 = { at: number; workload?: string; differences: DifferenceV1[]; revisions?: RevisionPairV1 };

export interface DifferenceV1 {
  what: string;
  container?: string;
  how: "added" | "removed" | "changed";
  from?: string;
  to?: string;
}

interface RevisionPairV1 {
  kind: string;
  from: { name: string; number?: number; healthy: boolean };
  to: { name: string; number?: number };
  generation?: number;
}

export interface ReleaseV1 {
  tool: "argo-cd" | "flux-kustomization" | "flux-helm-release" | "helm" | "argo-rollouts";
  bypassed?: boolean;
  name: string;
  namespace?: string;
}

interface SeenRevisionV1 {
  family: string;
  workload: OwnerV1;
  name?: string;
  number?: number;
  generation?: number;
  createdAt?: number;
  template: string;
  seal: string;
  described?: boolean;
  settings?: Record<string, Record<string, string>>;
  healthy?: boolean;
  release?: ReleaseV1;
  signed: boolean;
  seenAt: number;
  statedAt: number;
}

interface ClusterVersionsV1 {
  signed?: boolean;
  groups: { versions: Record<string, string>; since: number; until?: number; members: Record<string, number> }[];
  upgrades: { id: string; at: number; differences: DifferenceV1[] }[];
}

export type RemedyV1 = "rollout" | "pod-replaced" | "later-run" | "removed" | "in-place";

type StreakStartsV1 = Record<string, StreakStartV1>;

type StreakStartV1 = { at: number; count: number };

type SpentCountsV1 = Record<string, number>;

type SpentV1 = { counts: SpentCountsV1; until: number };

type KnownClusterV1 = { name: string; heardAt: number };

type FeedV1 = { heartbeat: HeartbeatV1; heardAt: number; signed: boolean; backdated?: HeartbeatTimesV1 };

interface HeartbeatV1 {
  cluster: string;
  at: number;
  mark: number;
  every?: number;
  facts: Record<string, string>;
  dropped: number;
  forbidden: string[];
  unread?: { groups: string[]; tooMany: string[] };
  oneWay?: boolean;
  census?: CensusV1;
}

type CensusV1 = { nodes?: NodeGroupV1[]; images?: Record<string, string[]> };

type NodeGroupV1 = { traits: Record<string, string>; ids: string[] };

type HeartbeatTimesV1 = { at: number; sentAt: number };

type SilentClusterV1 = { cluster: string; silence: FeedOutageV1; heardAt: number; unraised?: boolean };

type FeedOutageV1 = "no-heartbeat" | "stale-feed";

type IngestWatermarkV1 = { through: number; currentSince: number };

type CensusRecordV1 = { images: Record<string, string[]>; renewedAt: number; signed: boolean; at: number };

type WorkloadImagesV1 = { cluster: string; images: string[] };

type LateClockV1 = { last: ArrivalV1; behind?: { by: number; shownAt: number } };

type ArrivalV1 = { at: number; heardAt: number };

type LabelledNamespaceV1 = { name: string; labels: Record<string, string> };

type SightingV1 = { cluster: string; at: number };
