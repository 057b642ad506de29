import { byCondition, type ResourceVerdict, type StatusCondition } from "./verdict.ts";
import { namesFailure, namesLack, namesRest, namesWork, spaced, tellsFailure } from "./words.ts";

/** These speak for the whole object. */
const SUMMARY = /^(ready|available|healthy|succeeded|successful|success|complete|completed|established|programmed)$/;
/** These say whether the spec was taken up, which can fail while the old one still serves. */
const APPLIED =
  /^(synced|reconciled|accepted|admitted|resolved refs|valid|validated|applied|reconcile (success|succeeded|complete)|\w+ resource synced)$/;
const GOOD_WHEN_TRUE =
  /\b(ready|available|healthy|succeeded|successful|success|synced|reconciled|accepted|admitted|valid|validated|installed|deployed|established|provisioned|configured|connected|resolved|applied|created|initialized|running)$|^ready\b/;
const BAD_WHEN_TRUE =
  /\b(degraded|failed|failing|failure|errors?|errored|error occurred|stalled|unhealthy|terminal|irreconcilable|conflicted|rejected|denied|misconfigured|unsupported|abnormal|timed out|deadline exceeded)$|^(invalid|failed|error)\b|^(fallback|unavailable|unreachable)$/;
/** The record of one attempt, or a part that the object works without. */
const ASIDE = /^(last|previous|recent)\b|\b(warning|deprecat\w+|upgradeable|optional)\b/;

const nameOf = ({ type }: StatusCondition): string => spaced(type.split("/").at(-1));
const isNegated = (condition: StatusCondition): boolean => /\b(no|not)\b/.test(nameOf(condition));

const isGood = (condition: StatusCondition): boolean =>
  condition.status === "True" && SUMMARY.test(nameOf(condition)) && !namesFailure(condition.reason);

function isAlarm(condition: StatusCondition): boolean {
  const { status, reason } = condition;
  const underWay = namesWork(reason) && !namesFailure(reason);
  return status === "True" && BAD_WHEN_TRUE.test(nameOf(condition)) && !isNegated(condition) && !underWay;
}

/** Unlike `Failed`, `Failing` is not left over from an attempt that a success has followed. */
const isStillFailing = ({ status, reason }: StatusCondition): boolean =>
  status === "False" && /\bfailing$/.test(spaced(reason)) && namesFailure(reason);

/** `Ready` is False on the way up too, so it takes words of failure. */
function isFailing(condition: StatusCondition): boolean {
  const { status, reason, message, severity } = condition;
  const name = nameOf(condition);
  if (severity === "Info") return false;
  if (isStillFailing(condition)) return true;
  if (name === "progressing") return status === "False" && namesFailure(reason);
  if (/^completed?$/.test(name) && /^(failed|error)\b/i.test(message ?? "")) return true;
  // A finished run is `Complete` however it ended, and a controller that cannot tell says `Unknown`.
  if (/^completed?$/.test(name) || (status === "Unknown" && SUMMARY.test(name))) return namesFailure(reason);
  // Any step that was not taken, such as `Advertised`, where the reason is an error.
  const isStep =
    /(ed|up to date)$/.test(name) && !BAD_WHEN_TRUE.test(name) && !namesRest(name) && !isNegated(condition);
  if (isStep && status !== "True" && namesFailure(reason)) return true;
  const unmet = isNegated(condition) ? status === "True" : status === "False";
  if (!unmet || !(GOOD_WHEN_TRUE.test(name) || SUMMARY.test(name) || APPLIED.test(name))) return false;
  if (severity === "Error" || namesFailure(reason)) return true;
  if (namesWork(reason) || namesRest(reason)) return false;
  // Nothing is invalid on the way up.
  if (name === "valid" && message && !namesWork(message)) return true;
  const whole = SUMMARY.test(name) || APPLIED.test(name);
  if (whole && namesLack(reason) && !/replicas/i.test(reason ?? "")) return true;
  return tellsFailure(message) && !namesWork(message?.slice(0, 20));
}

/** A list that repeats a type is a history, in which the last word on each type stands. */
export function current(conditions: StatusCondition[]): StatusCondition[] {
  const inOrder = conditions.toSorted((a, b) => timeOf(a) - timeOf(b));
  return [...new Map(inOrder.map((condition) => [condition.type, condition])).values()];
}

const timeOf = ({ since = "" }: StatusCondition): number => Date.parse(since) || 0;

export const restIn = (conditions: StatusCondition[]): StatusCondition | undefined =>
  current(conditions).find((condition) =>
    condition.status === "True"
      ? /^(reconcil\w+ )?(paused|suspended|hibernat\w+|stopped)$/.test(nameOf(condition))
      : (SUMMARY.test(nameOf(condition)) || APPLIED.test(nameOf(condition))) &&
        namesRest(condition.reason) &&
        !namesFailure(condition.reason),
  );

export const isReady = (conditions: StatusCondition[]): boolean =>
  current(conditions).some(({ type, status }) => type === "Ready" && status === "True");

export function judgeConditions(all: StatusCondition[], path = "status"): ResourceVerdict | undefined {
  const conditions = current(all).filter((condition) => !ASIDE.test(nameOf(condition)));
  const good = conditions.findLast(isGood);
  const unready = conditions.find((one) => one.status !== "True" && SUMMARY.test(nameOf(one)));
  const working = conditions.some((one) => one.status === "True" && /^(progressing|reconciling)$/.test(nameOf(one)));

  function stands(condition: StatusCondition): boolean {
    const name = nameOf(condition);
    // Too few replicas is what a rollout looks like.
    if (working && name === "degraded") return namesFailure(condition.reason) || tellsFailure(condition.message);
    if (!good || unready || /^(degraded|stalled)$/.test(name) || APPLIED.test(name) || isStillFailing(condition))
      return true;
    // Some operators never take back a failure, and only add the success that followed it.
    return isAlarm(condition) && timeOf(condition) >= timeOf(good);
  }

  const failures = conditions.filter((one) => (isAlarm(one) || isFailing(one)) && stands(one));
  const failure = failures.find(({ message }) => message) ?? failures[0];
  if (failure) return byCondition("failed", failure, path);
  const unapplied = conditions.find((one) => one.status !== "True" && APPLIED.test(nameOf(one)));
  const open = unready ?? unapplied;
  if (open) return byCondition("unclear", open, path);
  const applied = good ?? conditions.find((one) => one.status === "True" && APPLIED.test(nameOf(one)));
  return applied && byCondition("healthy", applied, path);
}
