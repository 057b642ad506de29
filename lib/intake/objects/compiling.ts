import * as z from "zod";
import type { Kinds } from "./kinds.ts";

/** Compiling a schema costs about as much as reading so many objects with it. */
const USES_BEFORE_COMPILING = 100;

/** The same kinds, for a reader of whole clusters. A compiled schema gives the same results several times as fast. */
export function compiling<Given extends Kinds>(kinds: Given): Given {
  const known = new Map<z.ZodType, { uses: number; fastest: z.ZodType }>();
  return {
    ...kinds,
    fastest(schema: z.ZodType) {
      const entry = known.get(schema) ?? { uses: 0, fastest: schema };
      known.set(schema, entry);
      if (entry.uses++ === USES_BEFORE_COMPILING) entry.fastest = z.compile(schema);
      return entry.fastest;
    },
  };
}
