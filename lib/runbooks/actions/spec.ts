// What an action is. The functions, the agent and the command all load the specs, so a spec imports no client:
// it reaches Kubernetes through `LiveCluster`, and anything else through `Clients`.

import type * as z from "zod";
import type { ConfigProblem } from "../../config/problems.ts";
import type { Finding, Target } from "../../diagnosis/finding.ts";
import type { Action } from "../../intake/action.ts";
import type { RunFields } from "../decisions/fields.ts";
import type { RunRefusal } from "../refusals.ts";
import type { Aim } from "../run.ts";
import type { Live, LiveCluster, Plan } from "./cluster/live.ts";
import type { Clients } from "./outside/clients.ts";
import type { IamGrant } from "./outside/iam.ts";
import type { CallResult, Execution } from "./outside/results.ts";

type SettingsSchema = z.ZodObject<{ type: z.ZodLiteral<string> }, z.core.$strict>;

interface CommonSpec<Schema extends SettingsSchema> {
  /** A runbook's `action` in the config. Its `type` names the action. */
  settings: Schema;
  /** "delete pod", or with a count "delete 2 pods". */
  describe(settings: z.output<Schema>, count?: number, aim?: Aim): string;
  /** What the schema cannot see. `causes` are the globs of the runbook's match, and paths start at the action. */
  problems?(settings: z.output<Schema>, causes: string[]): ConfigProblem[];
  /** Refuses an object for what it is, from what has been reported, before a run starts. */
  guard?(settings: z.output<Schema>, target: Target, cause: string): RunRefusal | undefined;
}

/** Why an action has nothing to aim at. */
export interface NoAim {
  refusal: RunRefusal;
  detail?: string;
}

export type RbacRule = [group: string, resources: string[], verb: string];

/** The cluster's agent carries it out. Its settings travel with it, and the agent checks them again. */
export interface InClusterSpec<Schema extends SettingsSchema = SettingsSchema> extends CommonSpec<Schema> {
  runsIn: "cluster";
  /** Of the failing object. */
  kinds: string[];
  /** One run covers every pod of the workload. */
  wholeWorkload?: boolean;
  /** It cannot take effect twice, so it may be sent again when its effect is unknown. */
  repeatable?: boolean;
  /**
   * For an action that takes a workload from one state to another. There is one run for each workload and aim,
   * so an approval holds for that aim alone, and the agent is given it.
   */
  aim?(target: Target, finding: Finding): Aim | NoAim;
  /** Other defaults, for a runbook whose mode is `approve`. */
  whenApproved?: { perHour: number; approvalLasts: string };
  /** Its change, and what its plan reads beyond the watched kinds. */
  rbac: RbacRule[];
  /** For an object that is in no namespace: the end of the name of a role that is bound in the whole cluster. */
  clusterRole?: string;
  /** Only reads. It gives the one request that carries out the action, or throws ActionRefused. */
  plan(cluster: LiveCluster, action: Action & z.output<Schema>, object: Live): Promise<Plan>;
}

/** The work function carries it out. It never throws, retries or sleeps. */
export interface OutsideSpec<Schema extends SettingsSchema = SettingsSchema> extends CommonSpec<Schema> {
  runsIn: "cloud";
  /** Whether a second call with the same key does nothing new. */
  isIdempotent(settings: z.output<Schema>): boolean;
  iam(settings: z.output<Schema>): IamGrant[];
  /** `fields.run` is the idempotency key. */
  start(clients: Clients, settings: z.output<Schema>, fields: RunFields): Promise<CallResult>;
  /** For a start that gives an `execution`. One that cannot be read counts as running. */
  status?(clients: Clients, execution: string): Promise<Execution>;
}

export type ActionSpec = InClusterSpec | OutsideSpec;

/** "pod", or with a count "2 pods". */
export const some = (noun: string, count?: number): string =>
  count === undefined ? noun : `${count} ${noun}${count === 1 ? "" : "s"}`;

export const forEach = (count?: number): string => (count === undefined ? "" : ` for ${some("target", count)}`);
