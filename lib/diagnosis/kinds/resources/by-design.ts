// `Ready` is also False for what nobody wants running, and for what takes hours by its nature.

import { anyMap, conditionList, part, type StatusCondition, word } from "./verdict.ts";
import { namesRest, spaced, withoutNames } from "./words.ts";

/** One attempt at something, which is kept after a later one has succeeded. */
export const ATTEMPT = /(Run|Job|Workflow|Backup|Restore|Request|Revision|Build|Experiment|Order|Challenge)$/;
const LONG_WORK = /(Migration|Snapshot|Import|Export|Clone|Rebalance|Upgrade|Task|Test|Scan|DataVolume)$/;

const IDLE =
  /\b(halted|inactive|idle|sleeping|standby|unused|not in use|no traffic|(powered|turned) off|shut ?down|scaled (down|to 0)|zero replicas)\b|^(off|no replicas)$/;
const OVER = /^((pod|job|run|task) )?(completed?|succeeded|finished|done|deleting|terminating)$/;
const AWAITS_SOMEONE =
  /\b(first consumer|pending population|approval|not approved|unapproved|user action|manual (action|promotion)|queued)\b/;
const MOVES_DATA = /\b(backing up|restoring|importing|cloning|migrating|rebalancing|(backup|restore) in progress)\b/;
/** What it waits for is told by itself. */
const AWAITS_DEPENDENCY = /^dependenc(y|ies) not ready$/;

function isExcuse(text: string | undefined): boolean {
  const words = spaced(text);
  if (namesRest(text) || [AWAITS_SOMEONE, MOVES_DATA, AWAITS_DEPENDENCY].some((one) => one.test(words))) return true;
  return (IDLE.test(words) && !/\bnot (?!in use)/.test(words)) || OVER.test(words);
}

const SIZE = /^(replicas|instances|size)$/;
const ON_SWITCH = /^(running|enabled?|active|online)$/;
const WANTED_STATE = /(^| )(state|status|run strategy)$/;
const OWN_STATE = /^(phase|state|status|printableStatus)$/;
const END_TIME = /^(completionTime(stamp)?|finishedAt)$/;
/** CloudNativePG stops the instances that this lists. */
const FENCED = "cnpg.io/fencedInstances";

function isSwitchedOff([key, value]: [string, unknown]): boolean {
  const text = word.parse(value);
  if (SIZE.test(key)) return text === "0";
  if (ON_SWITCH.test(key)) return text === "false";
  if (key === "disabled") return text === "true";
  return WANTED_STATE.test(spaced(key)) && isExcuse(text);
}

const saysWhy = ([key, value]: [string, unknown]): boolean =>
  END_TIME.test(key) ? Boolean(value) : OWN_STATE.test(key) && isExcuse(word.parse(value));

function isExcusedBy({ type, status }: StatusCondition): boolean {
  // Only work that comes to an end has these.
  if (/^(Succeeded|Completed?|Finished)$/.test(type)) return true;
  if (type === "Approved") return status !== "True";
  // A step that is over, such as `SetupCompleted`, says nothing of the whole.
  return status === "True" && [IDLE, AWAITS_SOMEONE, MOVES_DATA].some((one) => one.test(spaced(type)));
}

const resource = part({ metadata: part({ annotations: anyMap }), spec: anyMap, status: anyMap });

/** Whether anything in an object says that it is meant to be as `unmet` has it. */
export function isUnreadyByDesign(raw: unknown, group: string, kind: string, unmet: StatusCondition): boolean {
  // An operator's inner workings: Knative's are not ready whenever a Service has scaled to zero.
  if (ATTEMPT.test(kind) || LONG_WORK.test(kind) || group.includes(".internal.")) return true;
  const { metadata, spec, status } = resource.parse(raw);
  const message = spaced(withoutNames(unmet.message));
  return (
    isExcuse(unmet.reason) ||
    AWAITS_SOMEONE.test(message) ||
    /\b(is|was|been) (paused|suspended|hibernated)\b|\bscaled (down )?to (0|zero)\b/.test(message) ||
    Object.entries(spec).some(isSwitchedOff) ||
    Object.entries(status).some(saysWhy) ||
    conditionList.parse(status.conditions).some(isExcusedBy) ||
    /"/.test(word.parse(metadata.annotations[FENCED]) ?? "")
  );
}
