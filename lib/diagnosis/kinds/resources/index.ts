import { workloadKey } from "../../../core/names/workload.ts";
import { cleanText, shorten } from "../../../core/text/clean.ts";
import { maskCredentials } from "../../../core/text/mask.ts";
import { LIMITS } from "../../../intake/limits.ts";
import type { KindFields } from "../../../intake/objects/fields.ts";
import { customGroupOf } from "../../../intake/objects/kinds.ts";
import type { ResourceHealth, StateObservation } from "../../../intake/observation.ts";
import { timeOf } from "../../../intake/timestamps.ts";
import { revisionOfObject } from "../../changes/revision.ts";
import type { Details } from "../../signal.ts";
import { conditionOf, fault, type Reader, reconciledIf, step } from "../evidence.ts";
import { notReady } from "../not-ready.ts";
import type { Stall } from "../stalled.ts";
import { acmManagedCluster } from "./acm-managed-cluster.ts";
import { acmPolicy } from "./acm-policy.ts";
import { argoApplication } from "./argo-application.ts";
import { argoRollout } from "./argo-rollout.ts";
import { ATTEMPT, isSwitchedOff } from "./by-design.ts";
import { certManagerIssuer } from "./cert-manager-issuer.ts";
import { clusterApi } from "./cluster-api.ts";
import { judgeByConvention, reasonToWait } from "./conventions.ts";
import { flaggerCanary } from "./flagger-canary.ts";
import { gatekeeper } from "./gatekeeper.ts";
import { gloo } from "./gloo.ts";
import { INCONCLUSIVE } from "./inconclusive.ts";
import { knative } from "./knative.ts";
import { percona } from "./percona.ts";
import { prometheusOperator } from "./prometheus-operator.ts";
import { judgeReadiness } from "./readiness.ts";
import { strimzi } from "./strimzi.ts";
import { UNUSED } from "./unused.ts";
import type { ResourceKind, ResourceVerdict } from "./verdict.ts";
import { namesFailure, namesLack, tellsFailure } from "./words.ts";

const KNOWN = [
  argoApplication,
  argoRollout,
  flaggerCanary,
  certManagerIssuer,
  acmPolicy,
  acmManagedCluster,
  clusterApi,
  gloo,
  gatekeeper,
  percona,
  prometheusOperator,
  strimzi,
  knative,
  ...INCONCLUSIVE,
  ...UNUSED,
];

const onlyLacks = ({ reason, message }: ResourceVerdict): boolean =>
  namesLack(reason) && !namesFailure(reason) && !tellsFailure(message);

function judgeUnknown(raw: unknown, group: string, kind: string, known?: ResourceKind): ResourceVerdict | undefined {
  const verdict = judgeByConvention(raw);
  if (verdict?.health === "failed" && onlyLacks(verdict) && isSwitchedOff(raw))
    return { health: "paused", says: "it is switched off" };
  if ((verdict && verdict.health !== "unclear") || known?.provesNothing?.parse(raw)) return verdict;
  const readiness = judgeReadiness(raw, group, kind);
  return readiness?.ready === "True" ? verdict && { ...verdict, ready: "True" } : (readiness ?? verdict);
}

function judgeResource(raw: unknown, group: string, kind: string): ResourceVerdict | undefined {
  const known = KNOWN.find((one) => one.group.test(group) && one.kind.test(kind));
  if (known?.isUnused?.parse(raw)) return { health: "paused", says: "it is not in use" };
  const own = known?.verdict?.parse(raw);
  const wait = reasonToWait(raw, group);
  if (!wait) {
    const verdict = own ?? judgeUnknown(raw, group, kind, known);
    return verdict && { blames: known?.runsAs?.parse(raw), ...verdict };
  }
  if (wait.health === "paused") return known?.failsWhilePaused && own?.health === "failed" ? own : wait;
  const behind = known?.observesOnSuccess ? (own ?? judgeByConvention(raw)) : undefined;
  return behind?.health === "failed" ? behind : wait;
}

const LONGEST_PHRASE = 200;

const phrase = (text: string): string =>
  cleanText(maskCredentials(shorten(text, LIMITS.messageLength)), LONGEST_PHRASE);

/** Of a custom resource only its verdict is kept, and nothing where its status follows no known convention. */
export function customFields(raw: unknown, kind: string, apiVersion: string | undefined): KindFields | undefined {
  const group = customGroupOf(apiVersion);
  const verdict = group && judgeResource(raw, group, kind);
  if (!group || !verdict) return undefined;
  const { health, says, blames, reason, message, since, ready } = verdict;
  const words = {
    reason: reason && phrase(reason),
    message: message && shorten(message, LIMITS.messageLength),
  };
  const own = group === "argoproj.io" && kind === "Rollout" ? revisionOfObject(raw) : undefined;
  const phaseSince = timeOf(since);
  // Whatever its own name, the main condition is kept as `Ready`.
  const main = ready && { type: "Ready", status: ready, ...(ready !== "True" && { ...words, since: phaseSince }) };
  return {
    own,
    resource: { group, health, says: phrase(says), blames },
    phaseSince,
    ...(health === "failed" && words),
    ...(main && { conditions: [main] }),
  };
}

/** Where the kind's Events have a cause of their own, its state has the same, so that the two are one incident. */
function causeOf({ object: { kind }, resource, reason }: StateObservation): string {
  const group = resource?.group ?? "";
  if (/^(acme\.)?cert-manager\.io$/.test(group)) return "addon.certificate-failed";
  if (group === "external-secrets.io" || kind === "SealedSecret") return "addon.secret-sync-failed";
  if (kind === "Rollout" && reason === "ProgressDeadlineExceeded") return "workload.rollout-stuck";
  if (/^(Rollout|Canary)$/.test(kind) && reason === "RolloutAborted") return "workload.rollout-aborted";
  if (group === "argoproj.io" && /^Application(Set)?$/.test(kind) && reason !== "Degraded")
    return "addon.gitops-failed";
  return "resource.unhealthy";
}

/** A schedule often does not own what it starts, but puts the time in its name. */
const SCHEDULED = /-\d{8,14}(-[a-z\d]+)?$/;

function detailsOf(
  { object, owner }: StateObservation,
  { group, says, blames }: ResourceHealth,
): Details & { says: string } {
  // Naming a namespace makes the engine work out all of them together.
  const workloadNamespace = blames?.namespace === object.namespace ? undefined : blames?.namespace;
  // An owner of the same name that it points to repeats what it says.
  const isEchoed = blames?.name === object.name && owner?.name === object.name;
  const dependency = blames && isEchoed ? workloadKey(blames) : undefined;
  const kind = object.kind.replace(`.${group}`, "");
  // Such as the NodeClaims of a NodePool, which are named after it and need one fix.
  const isPooled = owner && !object.namespace && object.name.startsWith(`${owner.name}-`);
  const ownerPool = isPooled ? `${owner.kind}/${owner.name}/*` : undefined;
  return { kind, group, says, workload: blames?.name, workloadNamespace, dependency, ownerPool };
}

export function resourceStall(state: StateObservation): Stall | undefined {
  const { resource } = state;
  const main = conditionOf(state, "Ready");
  if (resource?.health !== "unclear" || !main || main.status === "True") return undefined;
  const { object, owner } = state;
  // The parts of a whole wait together, so one is told under the trouble of the whole, if that has any.
  const { namespace = object.namespace, name = owner?.name } = resource.blames ?? {};
  const whole = namespace && name && name !== object.name ? { dependency: workloadKey({ namespace, name }) } : {};
  return notReady(state, main, { ...detailsOf(state, resource), ...whole });
}

export const readResource: Reader = (state) => {
  const { resource, reason, message, phaseSince: since, object } = state;
  if (resource?.health === "unclear" && conditionOf(state, "Ready", "True"))
    return { faults: [], progress: [step(state, "PartlyReady")] };
  if (resource?.health !== "failed") return reconciledIf(resource?.health === "healthy", state, [], since);
  const details = detailsOf(state, resource);
  const { kind = "", says } = details;
  const isOneOfMany = ATTEMPT.test(kind) && (state.owner || SCHEDULED.test(object.name));
  const report = {
    reason,
    message: message ? `${says}: ${message}` : says,
    since,
    endedAt: isOneOfMany ? (since ?? state.createdAt ?? state.at) : undefined,
    details,
  };
  return { faults: [fault(state, causeOf(state), report)], progress: [] };
};
