import type { ObjectRef } from "../core/names/objects.ts";
import type { Severity } from "../core/severity.ts";
import { iso } from "../core/time.ts";
import type { AgentFailure, AgentRefusal } from "../intake/action.ts";
import type { RunRefusal } from "./refusals.ts";

/** A refusal that comes from another run or runbook, which `detail` names. */
export interface RunHold {
  reason: "already-run" | "outranked" | "turn-taken";
  detail?: string;
}

/** Why a run that may start has not yet. */
export type Wait = "awaiting-canary" | "awaiting-wave";

export type RunStanding =
  | { outcome: "dry-run"; reason: "would-start" | RunRefusal }
  | { outcome: "awaiting-approval"; reason: "needs-approval" | "approval-expired" }
  | { outcome: "waiting"; reason: Wait }
  | { outcome: "withdrawn"; reason: "no-longer-needed" }
  | { outcome: "refused"; reason: RunRefusal | AgentRefusal | "not-collected" | "no-longer-covered" }
  | { outcome: "started"; reason: "canary" | "wave" }
  | { outcome: "fixed"; reason: "cleared" }
  | {
      outcome: "no-effect";
      reason: "still-failing" | "failed-again" | "did-not-hold" | "unproven" | "pod-blocks" | "revision-fails";
    }
  | { outcome: "failed"; reason: AgentFailure | "target-refused" | "execution-failed" | "runbook-changed" };

export const isHeld = ({ reason }: RunStanding): boolean =>
  reason === "already-run" || reason === "outranked" || reason === "turn-taken";

export type RunOutcome = RunStanding["outcome"];
export const RUN_OUTCOMES: RunOutcome[] = [
  "dry-run",
  "awaiting-approval",
  "waiting",
  "withdrawn",
  "refused",
  "started",
  "fixed",
  "no-effect",
  "failed",
];
export type RunReason = RunStanding["reason"];

/** A change of a run's outcome. `pass` orders the changes of one incident's runs, as several can share a time. */
export type RunChange = RunStanding & { at: number; pass: number };

/** What is stored of a run from the moment that it starts. It never starts again. */
export interface RunStart {
  at: number;
  /** The last report of the fault by then, on the cluster's clock. What begins later is a return. */
  asOf: number;
  /** A digest of the runbook's action, so that a retry cannot do something else. */
  definition: string;
  /** The action cannot take effect twice, so it may be sent again when its effect is unknown. */
  repeatable?: boolean;
  /** Calls that may have reached an outside target, and when the last was made. */
  calls?: number;
  calledAt?: number;
  /** The execution that an outside target began. */
  execution?: string;
  /** When the action was carried out. From then on it waits for evidence. */
  doneAt?: number;
  /** When the fault ended, on the cluster's clock. */
  clearedAt?: number;
}

/** What an action takes a workload from and to, such as two revisions, and that in a person's words. */
export interface Aim {
  from: string;
  to: string;
  words: string;
}

/** One runbook on one object. */
export interface RunSubject {
  /** From the runbook, the cluster and the object's UID or the aim, or for a new try from the run before it. */
  id: string;
  /** From 2, for a new try on the same object. */
  attempt?: number;
  runbook: string;
  /** What it does, such as "delete pod". */
  action: string;
  incident: string;
  fingerprint: string;
  cause: string;
  subject?: string;
  severity: Severity;
  cluster: string;
  object: ObjectRef;
  /** `namespace/name`. */
  workload?: string;
  node?: string;
  aim?: Aim;
}

/** What has its turn: the object, or the state that a workload is to leave, whichever pod shows it. */
export const turnKey = ({ object, workload, aim }: RunSubject): string =>
  aim ? `${workload}@${aim.from}` : (object.uid ?? object.name);

export type Run = RunSubject &
  RunStanding & {
    /** When its outcome or reason last changed. */
    at: number;
    /** A Slack user's id. */
    approvedBy?: string;
    /** A target's own words on a failure, or the runbook that had the object instead. */
    detail?: string;
    start?: RunStart;
    /** Waiting and being withdrawn are left out, and so are repeats. */
    history: RunChange[];
  };

/** It has no button, and has not started: it is approved and held back, or a stop has taken its button away. */
export const isKeptWaiting = ({ start, outcome, reason, approvedBy }: Run): boolean =>
  !start &&
  (outcome === "waiting" || outcome === "refused") &&
  (approvedBy !== undefined || reason === "rollout-stopped" || reason === "breaker-open" || reason === "paused");

export const lastPassOf = (runs: readonly Run[]): number =>
  runs.reduce((last, { history }) => Math.max(last, history.at(-1)?.pass ?? 0), 0);

export const targetName = ({ namespace, name }: ObjectRef): string => (namespace ? `${namespace}/${name}` : name);

/** A run as `--json` gives it. Fields may be added; none is changed or removed. */
export interface RunJson {
  at: string;
  runbook: string;
  incident: string;
  cluster: string;
  target: string;
  outcome: RunOutcome;
  reason: RunReason;
  id: string;
  action: string;
  cause: string;
  attempt: number;
  uid?: string;
  approvedBy?: string;
  detail?: string;
}

/** The run as it stands, or as it stood after one of its changes. */
export function runJson(run: Run, { at, outcome, reason }: RunStanding & { at: number } = run): RunJson {
  const { runbook, incident, cluster, object, id, action, approvedBy } = run;
  const detail = outcome === run.outcome && reason === run.reason ? run.detail : undefined;
  const target = targetName(object);
  return {
    at: iso(at),
    runbook,
    incident,
    cluster,
    target,
    outcome,
    reason,
    id,
    action,
    cause: run.cause,
    attempt: run.attempt ?? 1,
    uid: object.uid,
    approvedBy: outcome === "awaiting-approval" ? undefined : approvedBy,
    detail,
  };
}

export interface RunStep {
  standing?: RunStanding;
  start?: Partial<RunStart>;
  detail?: string;
}

export const refusedFor = (reason: (RunStanding & { outcome: "refused" })["reason"]): RunStep => ({
  standing: { outcome: "refused", reason },
});

export const effectUnknown = (detail?: string): RunStep => ({
  standing: { outcome: "failed", reason: "effect-unknown" },
  detail,
});

export type CancelReason = RunRefusal | "no-longer-covered";

/** Asks why an action that has not gone out yet must not go. */
export type CancelCheck = () => Promise<CancelReason | undefined>;
