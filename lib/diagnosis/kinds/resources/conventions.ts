import { isReady, judgeConditions, restIn } from "./conditions.ts";
import { judgeErrorText, judgeMembers, judgePhases } from "./phases.ts";
import { anyMap, byCondition, conditionList, isStale, many, part, type ResourceVerdict, word } from "./verdict.ts";

const resource = part({
  metadata: part({ generation: word, annotations: anyMap }),
  spec: anyMap,
  status: anyMap,
});

const PAUSE_FIELD = /^(paused?|suspend(ed)?|hibernated?|stopped|shutdown|pauseReconciliation|pausedUntil)$/;
const PAUSE_ANNOTATION = /\/(paused|suspended|pause-reconciliation|reconcile-paused|skip-reconcile|hibernation)$/;
const RECONCILE_ANNOTATION = /^(?<domain>[^/]+)\/(reconcile|reconciliationLoop)$/;
/** Its value is a number of replicas. */
const HELD_BY_KEDA = "autoscaling.keda.sh/paused-replicas";
const WANTED_STATE = /^(management|desired|lifecycle)State$/;
const RETIRED = /^(Removed|Unmanaged|Inactive|Archived)$/;
/** Gateway API reports for each parent, ancestor and listener, and an OpenShift Route for each router. */
const PARTS = ["parents", "ancestors", "listeners", "ingress"];
const parts = many(part({ conditions: conditionList }));

const isOn = (value: unknown): boolean => value === true || value === "true" || value === "on";

function pauses([key, value]: [string, unknown], group: string): boolean {
  // Flux puts its own on the objects of other operators, which go on working.
  const domain = RECONCILE_ANNOTATION.exec(key)?.groups?.domain;
  if (domain) return value === "disabled" && `.${group}`.endsWith(`.${domain}`);
  return key === HELD_BY_KEDA || (PAUSE_ANNOTATION.test(key) && (isOn(value) || value === ""));
}

/** What was paused keeps the status of its last attempt, and a status for an earlier spec says nothing of this one. */
export function reasonToWait(raw: unknown, group: string): ResourceVerdict | undefined {
  const { metadata, spec, status } = resource.parse(raw);
  const field = Object.keys(spec).find((key) => PAUSE_FIELD.test(key) && isOn(spec[key]));
  if (field) return { health: "paused", says: `spec.${field} is true` };
  const wanted = Object.keys(spec).find((key) => WANTED_STATE.test(key) && RETIRED.test(word.parse(spec[key]) ?? ""));
  if (wanted) return { health: "paused", says: `spec.${wanted} is ${spec[wanted]}` };
  if (Object.entries(metadata.annotations).some((one) => pauses(one, group)))
    return { health: "paused", says: "an annotation pauses it" };
  if (!isStale(word.parse(status.observedGeneration), metadata.generation)) return undefined;
  // Some controllers raise it only on success, and date each condition instead.
  const dated = conditionList.parse(status.conditions).some((one) => one.observedGeneration === metadata.generation);
  return dated ? undefined : { health: "unclear", says: "status.observedGeneration is behind" };
}

/** Whether a verdict only says that the controller has yet to see the newest spec. */
export const isBehind = ({ says }: Pick<ResourceVerdict, "says">): boolean => / (is|are) behind$/.test(says);

/** The verdict of the conventions that operators share, or none for a status that follows none of them. */
export function judgeByConvention(raw: unknown): ResourceVerdict | undefined {
  const { metadata, status } = resource.parse(raw);
  const lists = [
    { path: "status", conditions: conditionList.parse(status.conditions) },
    ...PARTS.flatMap((key) =>
      parts.parse(status[key]).map(({ conditions }, index) => ({ path: `status.${key}[${index}]`, conditions })),
    ),
  ];
  const rest = restIn(lists[0]?.conditions ?? []);
  if (rest) return byCondition("paused", rest);

  const fromConditions = lists.flatMap(({ path, conditions }): ResourceVerdict | [] => {
    const fresh = conditions.filter(({ observedGeneration }) => !isStale(observedGeneration, metadata.generation));
    const verdict = judgeConditions(fresh, path);
    const behind = fresh.length < conditions.length && !verdict;
    return behind ? { health: "unclear", says: `${path}.conditions are behind` } : (verdict ?? []);
  });
  // Beside `Ready`, a phase may be about something else, such as the commit that the object reports on.
  const ready = isReady(lists[0]?.conditions ?? []);
  const fromPhases = judgePhases(status).map(
    (one): ResourceVerdict =>
      ready && one.health === "failed" && !/degraded|unhealthy|\.health is/i.test(one.says)
        ? { ...one, health: "unclear" }
        : one,
  );
  const verdicts = [...fromConditions, ...fromPhases];
  const first = (health: ResourceVerdict["health"]): ResourceVerdict | undefined =>
    verdicts.find((one) => one.health === health);
  const settled = first("paused") ?? first("failed");
  if (settled) return settled;
  // One member that is down is no failure of a whole that says it is well.
  const member = first("healthy") ? undefined : judgeMembers(status);
  return member ?? first("unclear") ?? first("healthy") ?? judgeErrorText(status);
}
