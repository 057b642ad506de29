import * as z from "zod";
import type { StateObservation } from "../observation.ts";
import { count, deletionAskedAt, flag, list, scalar, text, time } from "./fields.ts";
import type { Kinds } from "./kinds.ts";

const typed = z.object({ kind: z.string(), apiVersion: text });

const named = z.object({
  metadata: z.object({
    name: scalar.pipe(z.string().min(1)),
    namespace: text,
    uid: text,
    resourceVersion: text,
    creationTimestamp: time,
    deletionTimestamp: time,
    deletionGracePeriodSeconds: count,
    finalizers: list(z.string()),
    ownerReferences: list(z.object({ kind: z.string(), name: scalar, controller: flag })),
  }),
});

/** Longhorn's Node is no Node, so a borrowed name carries its group, as kubectl writes it. */
const distinctKind = (kind: string, group: string | undefined, kinds: Kinds): string =>
  group && (kind === "Service" || kinds.kept(kind)) ? `${kind}.${group}` : kind;

/**
 * What diagnosis needs of a Kubernetes object, or undefined for a kind that it does not use.
 * Only fields that a schema names get through, so env values, arguments and annotations never leave a cluster.
 * Throws a ZodError for a malformed object.
 */
export function keptState(
  raw: unknown,
  context: { cluster: string; at: number },
  kinds: Kinds,
): StateObservation | undefined {
  const { fastest } = kinds;
  const { kind, apiVersion } = fastest(typed).parse(raw);
  const { keep: schema, spec } = kinds.kept(kind, apiVersion) ?? {};
  const fields = schema ? fastest(schema).parse(raw) : kinds.customFields(raw, kind, apiVersion);
  if (!fields) return undefined;

  const { name, namespace, uid, finalizers, ownerReferences: owners, ...metadata } = fastest(named).parse(raw).metadata;
  // OLM does not mark a catalog pod's CatalogSource as its controller.
  const owner = owners.find(({ controller }) => controller) ?? (owners.length === 1 ? owners[0] : undefined);
  return {
    type: "state",
    cluster: context.cluster,
    at: context.at,
    object: { kind: distinctKind(kind, fields.resource?.group, kinds), namespace, name, uid },
    owner: owner && { kind: owner.kind, name: owner.name },
    revision: Number(metadata.resourceVersion) || undefined,
    createdAt: metadata.creationTimestamp,
    deleteBy: metadata.deletionTimestamp,
    deletingSince: deletionAskedAt(metadata.deletionTimestamp, metadata.deletionGracePeriodSeconds),
    finalizers: finalizers.length > 0 ? finalizers : undefined,
    conditions: [],
    ...fields,
    ...(kinds.keepsSpecs && spec && { spec: fastest(spec.schema).safeParse(raw).data }),
  };
}
