// Frozen: deployed tables hold these. Only optional fields and new rows may be added. See test/stored-format.test.ts.

import type { PhraseV1, SeverityV1 } from "../core/table/format-1.ts";
import { rowKind } from "../core/table/row-kind.ts";
import type { AlertNoteV1, DifferenceV1, FindingV1, ReleaseV1, RemedyV1, TargetV1 } from "../diagnosis/format-1.ts";

export const FORMAT_1 = {
  record: rowKind<IncidentRecordV1>("incident#", "record#"),
  member: rowKind<MemberV1>("incident#", "member#"),
  past: rowKind<IncidentV1>("incident#", "past#"),
  rest: rowKind<number>("incident#", "rest#"),
  incidentId: rowKind<string>("incident-ids", "id#"),
  fingerprint: rowKind<string>("incidents", "fingerprint#"),
  open: rowKind<string>("incidents", "open#"),
  historyEntry: rowKind<HistoryEntryV1>("history#", "entry#"),
  historyFixes: rowKind<RunbookFixV1[]>("history#", "fixes#"),
  historyStart: rowKind<number>("history-start", "start#"),
};

interface HistoryOutcomeV1 {
  title: string;
  severity: SeverityV1;
  status: IncidentStatusV1;
  clusters: string[];
  openedAt: number;
  closedAt?: number;
  acknowledgedAt?: number;
  returns: number;
}

interface TeamOutcomeV1 extends HistoryOutcomeV1 {
  team: string;
  /** In place of its clusters, a 1 or a 0 for each of its entry's. */
  among?: string;
}

export interface HistoryEntryV1 extends HistoryOutcomeV1 {
  id: string;
  fingerprint: string;
  cause: string;
  teams: TeamOutcomeV1[];
}

type RunbookFixV1 = { incident: string; runbook: string; cluster: string; targets: number };

interface IncidentRecordV1 {
  id: string;
  since: number;
  open?: boolean;
  silenced?: SilencedV1;
  reach?: { clusters: number; objects: number; smallerSince?: number };
  raise?: {
    clusters: string[];
    by: "clusters" | "objects";
    threshold: number;
    smallerSince?: number;
    endedAt?: number;
  };
}

type SilencedV1 = { id: string; reason: string; owner?: string; until: number };

interface MemberV1 extends FindingV1 {
  openedAt: number;
}

interface IncidentV1 {
  id: string;
  cause: string;
  subject?: string;
  severity: SeverityV1;
  peakSeverity?: SeverityV1;
  raised?: string;
  status: IncidentStatusV1;
  clusters: string[];
  activeClusters: string[];
  workloads: string[];
  activeWorkloads?: string[];
  objects: number;
  affected?: AffectedV1[];
  occurrences: number;
  alerts?: AlertNoteV1[];
  symptoms: { id: string; label: string }[];
  firstSeen: number;
  lastSeen: number;
  openedAt: number;
  closedAt?: number;
  example: TargetV1;
  hint: HintV1;
  change?: IncidentChangeV1;
  remedy?: RemedyV1;
  silenced?: SilencedV1;
}

interface IncidentChangeV1 {
  at: number;
  workload?: string;
  differences: DifferenceV1[];
  clusters: string[];
  release?: ReleaseV1;
  words: PhraseV1;
}

export type IncidentStatusV1 = "open" | "resolved" | "quiet";

type AffectedV1 = { kind: string; count: number; names: string[] };

type HintV1 = { title: PhraseV1; why: PhraseV1; steps: HintStepV1[]; avoid?: PhraseV1; link?: string };

type HintStepV1 = { text: PhraseV1; command?: string; role: "look" | "fix" | "confirm" };
