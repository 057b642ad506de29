// What makes two failures one problem: the same fix. Never the cluster, a pod's suffix, a node or the message.
import { digest } from "../../../core/digest.ts";
import { seriesName } from "../../../core/names/generated.ts";
import { workloadKey } from "../../../core/names/workload.ts";
import type { Trouble } from "./trouble.ts";

type Fingerprinted = Pick<Trouble, "cause" | "subject" | "object" | "details" | "container">;

/** A fingerprint is part of a key in the table. */
const LONGEST_VARIANT = 120;

function scoped({ cause, subject, object }: Fingerprinted, family: string): string {
  if (cause.scope === "fleet") return cause.id;
  if (cause.scope === "namespace") return `${cause.id}|${object.ref.namespace ?? ""}|${subject ?? ""}`;
  // A shared thing with no name cannot be told from another, so its victims stay apart.
  if (cause.scope === "subject" && subject) return `${cause.id}||${subject}`;
  return `${cause.id}|${family}|${subject ?? ""}`;
}

/** The variant, where it sets one problem apart from another. */
export function variantOf(trouble: Fingerprinted): string | undefined {
  const variant = trouble.cause.variantScope === "title" ? undefined : trouble.cause.variant?.(trouble);
  return variant && variant.length > LONGEST_VARIANT ? digest(variant, 16) : variant;
}

const withVariant = (fingerprint: string, variant: string | undefined): string =>
  variant ? `${fingerprint}|=${variant}` : fingerprint;

/** What stands for an object that is one of many alike, and has no workload to group it. */
const poolOf = ({ object, details }: Fingerprinted): string | undefined =>
  object.ref.kind === "Node" ? "Node" : details.ownerPool;

function seriesOf(trouble: Fingerprinted): string {
  const { workload, family } = trouble.object;
  const pool = poolOf(trouble);
  if (pool || !workload) return pool ?? family;
  const name = seriesName(workload);
  return !name || name === workload.name ? family : workloadKey({ ...workload, name });
}

/** The cause and its scope alone, for this very workload. */
export const plainFingerprint = (trouble: Fingerprinted): string =>
  scoped(trouble, poolOf(trouble) ?? trouble.object.family);

/** Whether it says more than a cause and its scope. */
export const isRefined = (fingerprint: string): boolean => /\|[=*]/.test(fingerprint);

export function fingerprintOf(trouble: Fingerprinted, variant = variantOf(trouble)): string {
  const everywhere = variant && trouble.cause.variantScope === "fleet";
  return withVariant(scoped(trouble, everywhere ? "*" : seriesOf(trouble)), variant);
}

/** For one app that is installed in many namespaces. Absent where the fingerprint names no workload anyway. */
export function copiesFingerprint(trouble: Fingerprinted, variant = variantOf(trouble)): string | undefined {
  const { cause, subject, object } = trouble;
  const isShared = (cause.scope === "subject" && subject) || (cause.variantScope === "fleet" && variant);
  if (!object.workload || cause.scope === "fleet" || cause.scope === "namespace" || isShared) return undefined;
  return withVariant(scoped(trouble, `*${seriesOf(trouble).slice(object.workload.namespace.length)}`), variant);
}
