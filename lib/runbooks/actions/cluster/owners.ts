import * as z from "zod";
import type { Target } from "../../../diagnosis/finding.ts";
import type { Action } from "../../../intake/action.ts";
import { conditions, count, flag, section } from "../../../intake/objects/fields.ts";
import type { RunRefusal } from "../../refusals.ts";
import { type Live, type LiveCluster, missingAccountOf, nameOf, readLive } from "./live.ts";
import { ActionRefused } from "./refused.ts";

/** Any other owner may or may not make a new pod. A static pod's is its Node. */
const RECREATES = /^(ReplicaSet|ReplicationController|Deployment|StatefulSet|DaemonSet|Job|CatalogSource)$/;
const DEFAULT_BACKOFF_LIMIT = 6;

/** The object's controller, alive and of a kind that is known to replace what it loses. Otherwise throws ActionRefused. */
async function controllerOf(cluster: LiveCluster, object: Live): Promise<Live> {
  const { ownerReferences: owners, namespace } = object;
  // OLM does not mark a catalog pod's CatalogSource as its controller.
  const named = owners.find(({ controller }) => controller) ?? owners.find(({ kind }) => kind === "CatalogSource");
  if (!named) throw new ActionRefused("no-owner", `${nameOf(object)} has no controller`);
  if (!RECREATES.test(named.kind)) throw new ActionRefused("no-owner", `${nameOf(named)} is not known to recreate it`);
  const owner = await readLive(cluster, { ...named, namespace });
  if (!owner || owner.uid !== named.uid) throw new ActionRefused("no-owner", `${nameOf(named)} is gone`);
  if (owner.deletionTimestamp) throw new ActionRefused("no-owner", `${nameOf(named)} is being deleted`);
  return owner;
}

/** The Deployment, StatefulSet or DaemonSet that the object is, or that controls it. */
export async function rolloutOf(cluster: LiveCluster, object: Live): Promise<Live> {
  if (/^(Deployment|StatefulSet|DaemonSet)$/.test(object.kind)) return object;
  if (/^(Pod|ReplicaSet)$/.test(object.kind)) return rolloutOf(cluster, await controllerOf(cluster, object));
  throw new ActionRefused("no-owner", `${nameOf(object)} has no rollout`);
}

const controllerSchema = z.object({
  spec: section({
    replicas: count,
    suspend: flag,
    backoffLimit: count,
    backoffLimitPerIndex: count,
    podFailurePolicy: z.unknown().optional(),
    ordinals: section({ start: count }),
  }),
  status: section({ failed: count, conditions }),
});

function whyNotWanted(pod: Live, owner: Live): string | undefined {
  if (owner.kind === "CatalogSource") return undefined;
  const { spec, status } = controllerSchema.parse(owner.raw);
  if (spec.replicas === 0) return "is scaled to zero";
  if (owner.kind === "StatefulSet") {
    const place = Number(pod.name.split("-").at(-1)) - (spec.ordinals.start ?? 0);
    return place >= 0 && place < (spec.replicas ?? 1) ? undefined : "is scaling this pod away";
  }
  if (owner.kind !== "Job") return undefined;
  const ended = status.conditions.some(
    ({ type, status }) => status === "True" && /^(Complete|Fail|Success)/.test(type),
  );
  if (ended || spec.suspend) return "has ended or is suspended";
  // A deleted pod counts as a failure.
  if (spec.podFailurePolicy || spec.backoffLimitPerIndex !== undefined) return "has its own rules for a failed pod";
  return (status.failed ?? 0) < (spec.backoffLimit ?? DEFAULT_BACKOFF_LIMIT) ? undefined : "has no retry left";
}

/** Admission refuses a new pod whose ServiceAccount is missing. */
export async function confirmAccount(cluster: LiveCluster, holder: Live): Promise<void> {
  const missing = await missingAccountOf(cluster, holder);
  if (missing) throw new ActionRefused("would-not-return", `the ServiceAccount ${missing} is missing`);
}

export const ownerKind = z.string().min(1).max(63).optional();

export const fitsOwner = ({ ownerKind }: { ownerKind?: string }, { owner }: Target): boolean =>
  !owner || owner.kind === (ownerKind ?? owner.kind);

/** Events name no owner, so with those alone this is left to `recreatorOf`, which always checks it. */
export function podReturns(settings: { ownerKind?: string }, target: Target, cause: string): RunRefusal | undefined {
  const owner = target.owner?.kind;
  if (owner === undefined) return target.proof?.state ? "no-owner" : undefined;
  if (owner === "Node") return "no-owner";
  if (!fitsOwner(settings, target)) return "wrong-owner";
  // Only OLM recreates the account. For any other controller, admission would refuse the new pod.
  return cause === "volume.service-account-missing" && owner !== "CatalogSource" ? "would-not-return" : undefined;
}

/** The owner that will replace the pod. Throws ActionRefused if nothing would. */
export async function recreatorOf(cluster: LiveCluster, pod: Live, { ownerKind }: Action): Promise<Live> {
  if ("kubernetes.io/config.mirror" in pod.annotations) throw new ActionRefused("no-owner", "it is a static pod");
  const owner = await controllerOf(cluster, pod);
  if (owner.kind !== (ownerKind ?? owner.kind)) throw new ActionRefused("wrong-owner", `its owner is ${nameOf(owner)}`);
  const unwanted = whyNotWanted(pod, owner);
  if (unwanted) throw new ActionRefused("no-owner", `${nameOf(owner)} ${unwanted}`);
  // Only OLM restores the account first. A StatefulSet may make the new pod from its template or like the old one.
  if (owner.kind !== "CatalogSource") for (const holder of [pod, owner]) await confirmAccount(cluster, holder);
  return owner;
}
