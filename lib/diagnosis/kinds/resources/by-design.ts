// `Ready` is also False for what nobody wants running, and for what takes hours by its nature.

import { anyMap, conditionList, part, type StatusCondition, word } from "./verdict.ts";
import { namesRest, spaced, withoutNames } from "./words.ts";

/** One attempt at something, which is kept after a later one has succeeded. */
export const ATTEMPT = /(Run|Job|Workflow|Backup|Restore|Request|Revision|Build|Experiment|Order|Challenge)$/;
const LONG_WORK = /(Migration|Snapshot|Import|Export|Clone|Rebalance|Upgrade|Task|Test|Scan|DataVolume)$/;

const IDLE =
  /\b(halted|inactive|idle|sleeping|standby|unused|not in use|no traffic|(powered|turned) off|shut ?down|scaled (down|to 0)|zero replicas)\b|^(off|archived|detached|ignored|no replicas)$/;
const OVER = /^((pod|job|run|task) )?(completed?|succeeded|finished|done|deleting|terminating)$|^deleted\b/;
const AWAITS_SOMEONE =
  /\b(first consumer|pending population|approval|to approve|not approved|unapproved|user action|manual (action|promotion)|queued|waiting for receiver)\b/;
const PACED = /\b(gradual rollout|(upgrade|update|rollout|restart) (delayed|deferred|postponed)|maintenance window)\b/;
const MOVES_DATA = /\b(backing up|restoring|importing|cloning|migrating|rebalancing|(backup|restore) in progress)\b/;

const namesIdle = (text: string | undefined): boolean =>
  namesRest(text) || (IDLE.test(spaced(text)) && !/\bnot (?!in use)/.test(spaced(text)));

const isExcuse = (text: string | undefined): boolean =>
  namesIdle(text) || [AWAITS_SOMEONE, PACED, MOVES_DATA, OVER].some((one) => one.test(spaced(text)));

const SIZE = /^(replicas|instances|size)$/;
const ON_SWITCH = /^(running|enabled?|active|online)$/;
const WANTED_STATE = /(^| )(state|status|run strategy)$/;
const OWN_STATE = /^(phase|state|status|printableStatus)$/;
const END_TIME = /^(completionTime(stamp)?|finishedAt)$/;
/** As a cloud words it, such as in `dbInstanceStatus`. */
const CLOUD_STATE = /^((\w+ )?(instance|cluster|power) )?(state|status)$/;
const STOPPED_IN_CLOUD = /^(stopping|stopped|paused|deallocated)$/i;
/** CloudNativePG stops the instances that this lists. */
const FENCED = "cnpg.io/fencedInstances";
/** Cluster API's providers leave such an object, and its conditions, alone. */
const MANAGED_ELSEWHERE = "cluster.x-k8s.io/managed-by";

function turnsOff([key, value]: [string, unknown]): boolean {
  const text = word.parse(value);
  if (SIZE.test(key)) return text === "0";
  if (ON_SWITCH.test(key)) return text === "false";
  if (key === "disabled") return text === "true";
  return WANTED_STATE.test(spaced(key)) && isExcuse(text);
}

const hasCloudState = (fields: Record<string, unknown>, state: RegExp): boolean =>
  Object.entries(fields).some(([key, value]) => CLOUD_STATE.test(spaced(key)) && state.test(word.parse(value) ?? ""));

const saysIdle = ({ type, status }: StatusCondition): boolean => status === "True" && IDLE.test(spaced(type));

const resource = part({ metadata: part({ annotations: anyMap }), spec: anyMap, status: anyMap });

/** Whether nobody wants it running, so that whatever it lacks is not missed. */
export function isSwitchedOff(raw: unknown): boolean {
  const { spec, status } = resource.parse(raw);
  const atProvider = anyMap.parse(status.atProvider);
  return (
    Object.entries(spec).some(turnsOff) ||
    [status, atProvider].some((fields) => hasCloudState(fields, STOPPED_IN_CLOUD)) ||
    // Crossplane calls it `Unavailable` until the cloud has started it again.
    hasCloudState(atProvider, /^starting$/i) ||
    conditionList.parse(status.conditions).some(saysIdle)
  );
}

const saysWhy = ([key, value]: [string, unknown]): boolean =>
  END_TIME.test(key) ? Boolean(value) : OWN_STATE.test(key) && isExcuse(word.parse(value));

function isExcusedBy({ type, status, reason }: StatusCondition): boolean {
  // Only work that comes to an end has these.
  if (/^(Succeeded|Completed?|Finished)$/.test(type)) return true;
  if (type === "Approved") return status !== "True";
  if (/^(Installed|ReconciliationActive)$/.test(type)) return status === "False" && namesIdle(reason);
  // A step that is over, such as `SetupCompleted`, says nothing of the whole.
  return status === "True" && [AWAITS_SOMEONE, MOVES_DATA].some((one) => one.test(spaced(type)));
}

/** Whether anything in an object says that it is meant to be as `unmet` has it. */
export function isUnreadyByDesign(raw: unknown, group: string, kind: string, unmet: StatusCondition): boolean {
  // An operator's inner workings: Knative's are not ready whenever a Service has scaled to zero.
  if (ATTEMPT.test(kind) || LONG_WORK.test(kind) || group.includes(".internal.")) return true;
  const { metadata, status } = resource.parse(raw);
  const message = spaced(withoutNames(unmet.message));
  return (
    isExcuse(unmet.reason) ||
    [AWAITS_SOMEONE, PACED].some((one) => one.test(message)) ||
    /\b(is|was|been) (paused|suspended|hibernated)\b|\bscaled (down )?to (0|zero)\b/.test(message) ||
    isSwitchedOff(raw) ||
    Object.entries(status).some(saysWhy) ||
    conditionList.parse(status.conditions).some(isExcusedBy) ||
    /"/.test(word.parse(metadata.annotations[FENCED]) ?? "") ||
    MANAGED_ELSEWHERE in metadata.annotations
  );
}
