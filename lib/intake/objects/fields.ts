import * as z from "zod";
import { seconds } from "../../core/time.ts";
import type { Condition, StateObservation } from "../observation.ts";
import { timeOf } from "../timestamps.ts";

/** What one kind adds to the parts that every object has. */
export type KindFields<Own = unknown> = Partial<Omit<StateObservation<Own>, "type" | "cluster" | "object" | "at">>;

/** Go writes `null` for what is unset, and so do people who trim an object before they paste it. */
export const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

export const list = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(item.nullable())
    .nullish()
    .transform((items) => items?.filter((value) => value !== null) ?? []);

/** A nested object that reads as an empty one when it is absent. */
export const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z
    .unknown()
    .optional()
    .transform((value): unknown => value ?? {})
    .pipe(z.object(shape));

/** YAML turns an unquoted `5` or `True` into a number or a boolean. */
const plain = z.union([z.string(), z.number(), z.boolean()]);
export const scalar = plain.transform(String);
export const text = plain.nullish().transform((value) => String(value ?? "") || undefined);
export const count = optional(z.number());
export const flag = optional(z.boolean());

export const time = z.unknown().optional().transform(timeOf);

/** `deletionTimestamp` is a deadline, which may lie ahead. */
export const deletionAskedAt = (deadline: number | undefined, graceSeconds = 0): number | undefined =>
  deadline && deadline - seconds(graceSeconds);

export const conditions: z.ZodType<Condition[]> = list(
  z.object({ type: text, status: text, reason: text, message: text, lastTransitionTime: time }),
).transform((all) =>
  all.flatMap(({ type, status = "Unknown", lastTransitionTime: since, ...words }) =>
    type ? [{ type, status: status.charAt(0).toUpperCase() + status.slice(1), ...words, since }] : [],
  ),
);

export const labelled = section({
  labels: optional(
    z.record(
      z.string(),
      text.transform((value) => value ?? ""),
    ),
  ),
});

/** All that is kept of most kinds. */
export const phaseAndConditions = z
  .object({ status: section({ phase: text, conditions }) })
  .transform(({ status }) => status);
