import { cleanText, shorten } from "../../../core/text/clean.ts";
import { maskCredentials } from "../../../core/text/mask.ts";
import { LIMITS } from "../../../intake/limits.ts";
import type { KindFields } from "../../../intake/objects/fields.ts";
import { customGroupOf } from "../../../intake/objects/kinds.ts";
import type { StateObservation } from "../../../intake/observation.ts";
import { timeOf } from "../../../intake/timestamps.ts";
import { revisionOfObject } from "../../changes/revision.ts";
import { fault, type Reader, reconciledIf } from "../evidence.ts";
import { acmManagedCluster } from "./acm-managed-cluster.ts";
import { acmPolicy } from "./acm-policy.ts";
import { argoApplication } from "./argo-application.ts";
import { argoRollout } from "./argo-rollout.ts";
import { certManagerIssuer } from "./cert-manager-issuer.ts";
import { clusterApi } from "./cluster-api.ts";
import { judgeByConvention, reasonToWait } from "./conventions.ts";
import { flaggerCanary } from "./flagger-canary.ts";
import { gloo } from "./gloo.ts";
import type { ResourceVerdict } from "./verdict.ts";

const KNOWN = [
  argoApplication,
  argoRollout,
  flaggerCanary,
  certManagerIssuer,
  acmPolicy,
  acmManagedCluster,
  clusterApi,
  gloo,
];

function judgeResource(raw: unknown, group: string, kind: string): ResourceVerdict | undefined {
  const known = KNOWN.find((one) => one.group.test(group) && one.kind.test(kind));
  const own = known?.verdict.parse(raw);
  const wait = reasonToWait(raw);
  if (!wait) return own ?? judgeByConvention(raw);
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
  const { health, says, blames, reason, message, since } = verdict;
  const words = health === "failed" && {
    reason: reason && phrase(reason),
    message: message && shorten(message, LIMITS.messageLength),
  };
  const own = group === "argoproj.io" && kind === "Rollout" ? revisionOfObject(raw) : undefined;
  return { own, resource: { group, health, says: phrase(says), blames }, phaseSince: timeOf(since), ...words };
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

/** One attempt at something, which is kept after a later one has succeeded. */
const ATTEMPT = /(Run|Job|Workflow|Backup|Restore|Request|Revision|Build|Experiment|Order|Challenge)$/;
/** A schedule often does not own what it starts, but puts the time in its name. */
const SCHEDULED = /-\d{8,14}(-[a-z\d]+)?$/;

export const readResource: Reader = (state) => {
  const { resource, reason, message, phaseSince: since, object } = state;
  if (resource?.health !== "failed") return reconciledIf(resource?.health === "healthy", state, [], since);
  const { group, says, blames } = resource;
  const kind = object.kind.replace(`.${group}`, "");
  const isOneOfMany = ATTEMPT.test(kind) && (state.owner || SCHEDULED.test(object.name));
  const report = {
    reason,
    message: message ? `${says}: ${message}` : says,
    since,
    endedAt: isOneOfMany ? (since ?? state.createdAt ?? state.at) : undefined,
    details: { kind, group, says, workload: blames?.name, workloadNamespace: blames?.namespace },
  };
  return { faults: [fault(state, causeOf(state), report)], progress: [] };
};
