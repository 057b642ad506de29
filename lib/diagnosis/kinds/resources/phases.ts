import { isFields } from "../../../intake/fields.ts";
import { part, type ResourceVerdict, word } from "./verdict.ts";
import { namesFailure, namesLack, namesRest, namesWork, spaced, tellsFailure } from "./words.ts";

/** `phase`, `state`, `status` and `health`, alone or after a word for the whole object. */
const STATE_FIELD =
  /^((overall|current|cluster|job|app|application|resource|sync|health|lifecycle|deployment|install|reconcile|reconciliation|provisioning|operator) )?(phase|state|status|health|robustness)$/;
const GOOD =
  /^(ready|running|healthy|available|active|succeeded|success|successful|completed?|deployed|installed|established|bound|online|green|ok|synced|reconciled|provisioned|stable|valid|cluster in healthy state)$/;
const BAD = /^(red|critical|down|lost|dead)$/;
const BLUNT = /\b(failed|err|error|errored|crash loop)\b/;
/** A job that is trying again, or a failover that is doing its work. */
const TOLERATED = /\b(fail ?over|failing over|partially(?! failed$)|retry(ing)?)\b/;

const explanation = part({
  reason: word,
  failureReason: word,
  message: word,
  errorMessage: word,
  failureMessage: word,
  error: word,
  phaseReason: word,
  description: word,
  lastTransitionTime: word,
  completionTimestamp: word,
  stoppedAt: word,
});

function healthOf(value: string): ResourceVerdict["health"] | undefined {
  const name = spaced(value);
  if (TOLERATED.test(name)) return "unclear";
  if (BAD.test(name) || namesFailure(value)) return "failed";
  if (namesRest(value)) return "paused";
  if (GOOD.test(name)) return "healthy";
  if (namesWork(value)) return "unclear";
  // A backup or a lease is meant to expire.
  return namesLack(value) && !name.includes("expired") ? "failed" : undefined;
}

/** A field for one part or stage, such as `jobManagerDeploymentStatus`, counts only where it is blunt. */
function healthOfField(key: string, value: unknown, message: unknown): ResourceVerdict["health"] | undefined {
  const name = spaced(key);
  if (name === "healthy" && typeof value === "boolean") return value ? "healthy" : "failed";
  const isUnmet = value === false && /^(ready|applied|synced|valid)$/.test(name);
  if (isUnmet && typeof message === "string" && tellsFailure(message) && !namesWork(message.split(" ", 1)[0]))
    return "failed";
  if (name === "ready" && typeof value === "boolean") return value ? "healthy" : "unclear";
  if (typeof value !== "string" || value.length > 100) return undefined;
  if (STATE_FIELD.test(name)) return healthOf(value);
  const isOfPart = / (phase|state|status)$/.test(name) && !/\b(last|previous|desired|target|backup)\b/.test(name);
  const isBlunt = !value.includes(" ") && BLUNT.test(spaced(value)) && healthOf(value) === "failed";
  return isOfPart && isBlunt ? "failed" : undefined;
}

/** Where a status holds another: `health`, Gardener's `lastOperation`, Rook's `ceph`, or one for each controller. */
const NESTED = /^(statuses|lastOperation|ceph|runStatus)$/;

/** What each field of a status that names a state says, down to such as `status.health.status`. */
export function judgePhases(status: Record<string, unknown>, path = "status"): ResourceVerdict[] {
  return Object.entries(status).flatMap(([key, value]): ResourceVerdict[] => {
    if (isFields(value)) {
      const holdsOne =
        path === "status" ? STATE_FIELD.test(spaced(key)) || NESTED.test(key) : path === "status.statuses";
      return holdsOne ? judgePhases(value, `${path}.${key}`) : [];
    }
    const health = healthOfField(key, value, status.message);
    if (!health) return [];
    const words = explanation.parse(status);
    const reason = words.failureReason ?? words.reason;
    const message =
      words.failureMessage ??
      words.errorMessage ??
      words.error ??
      words.message ??
      words.phaseReason ??
      words.description;
    // Some operators write a sentence as the reason.
    const told = reason?.includes(" ") ? { message: message ?? reason } : { reason, message };
    const since = words.lastTransitionTime ?? words.completionTimestamp ?? words.stoppedAt;
    return [{ health, says: `${path}.${key} is ${value}`, ...told, since }];
  });
}

/** Lists of what is over, or of things that the object only reports on. */
const RECORDS = /\b(conditions|history|previous|last|past|recent|events|results|steps|stages|runs|attempts|checks)\b/;
const MEMBER_FIELD = /^(phase|state|status|health)$/;
const MEMBER_FAILED = /^(failed|error|unhealthy|degraded)\b/;

/** A status that lists its members, such as clusters or domains, each with a state of its own. */
export function judgeMembers(status: Record<string, unknown>): ResourceVerdict | undefined {
  for (const [key, members] of Object.entries(status)) {
    if (!Array.isArray(members) || RECORDS.test(spaced(key))) continue;
    for (const [index, member] of members.entries()) {
      const [field, value] =
        Object.entries(isFields(member) ? member : {}).find(
          ([name, value]) => MEMBER_FIELD.test(name) && typeof value === "string" && MEMBER_FAILED.test(spaced(value)),
        ) ?? [];
      if (!field) continue;
      const { message } = explanation.parse(member);
      return { health: "failed", says: `status.${key}[${index}].${field} is ${value}`, message };
    }
  }
  return undefined;
}

const ERROR_FIELDS = [
  ...["error", "errors", "errorMessage", "errorMsg", "errMsg", "errorDescription", "validationErrors"],
  ...["failureMessage", "message"],
];

/** For a status that has only words, which may be left over where it also has a state. */
export function judgeErrorText(status: Record<string, unknown>): ResourceVerdict | undefined {
  for (const key of ERROR_FIELDS) {
    const [value] = [status[key]].flat();
    const message = isFields(value) ? value.message : value;
    if (typeof message !== "string" || !message.trim()) continue;
    if (key !== "message" || /^(failed|error|unable)\b/i.test(message)) {
      return { health: "failed", says: `status.${key} holds an error`, message };
    }
  }
  return undefined;
}
