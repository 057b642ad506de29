import * as z from "zod";
import { isFields } from "../../../intake/fields.ts";
import type { ResourceHealth } from "../../../intake/observation.ts";

/** What a custom resource's status comes to, and the words of the field that says so. */
export interface ResourceVerdict extends Omit<ResourceHealth, "group"> {
  reason?: string;
  message?: string;
  /** As the object writes it. */
  since?: string;
  /** Of an unclear object: the status of its main condition, where that can be relied on. */
  ready?: string;
}

/** A kind that is known from its own API. Where it gives no verdict, the shared conventions decide. */
export interface ResourceKind {
  group: RegExp;
  kind: RegExp;
  verdict?: z.ZodType<ResourceVerdict | undefined>;
  /** The workload whose pods it reports on, or the whole that it is a part of, where that has another name. */
  runsAs?: z.ZodType<ResourceVerdict["blames"]>;
  /** Nothing depends on it as it is, whatever its conditions say. */
  isUnused?: z.ZodType<boolean>;
  /** One that works may leave its main condition unmet in just this way. */
  provesNothing?: z.ZodType<boolean>;
  /** Its controller raises `status.observedGeneration` only on success, so a failure that is behind still stands. */
  observesOnSuccess?: boolean;
  /** Pausing it does not end what its own verdict calls a failure. */
  failsWhilePaused?: boolean;
}

// Operators give one name to fields of different types, so a field of another type reads as absent.
export const word = z
  .union([z.string().min(1), z.number(), z.boolean()])
  .transform(String)
  .optional()
  .catch(undefined);

export const part = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess((value) => (isFields(value) ? value : {}), z.object(shape));

export const many = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : []), z.array(item));

export const anyMap = z.record(z.string(), z.unknown()).catch({});

export interface StatusCondition {
  type: string;
  /** `True`, `False` or `Unknown`. */
  status: string;
  reason?: string;
  message?: string;
  severity?: string;
  since?: string;
  observedGeneration?: string;
}

export const conditionList: z.ZodType<StatusCondition[]> = many(
  part({
    type: word,
    status: word,
    reason: word,
    message: word,
    severity: word,
    lastTransitionTime: word,
    lastUpdateTime: word,
    observedGeneration: word,
  }),
).transform((all) =>
  all.flatMap(({ type, status = "Unknown", lastTransitionTime, lastUpdateTime, ...rest }) => {
    const spelt = status.charAt(0).toUpperCase() + status.slice(1).toLowerCase();
    return type ? [{ ...rest, type, status: spelt, since: lastTransitionTime ?? lastUpdateTime }] : [];
  }),
);

export const find = (conditions: StatusCondition[], type: string, status: string): StatusCondition | undefined =>
  conditions.find((condition) => condition.type === type && condition.status === status);

export function byCondition(
  health: ResourceVerdict["health"],
  condition: StatusCondition,
  path = "status",
): ResourceVerdict {
  const { type, status, reason, message, since } = condition;
  return { health, says: `${path}.conditions[${type}] is ${status}`, reason, message, since };
}

/** Whether a status was written for an earlier spec. Some controllers write a hash, or a zero that they never raise. */
export const isStale = (observed: string | undefined, generation: string | undefined): boolean =>
  Number(observed) > 0 && Number(observed) < Number(generation);
