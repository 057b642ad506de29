import { type Fields, fieldsOf, listOf, textOf } from "../fields.ts";
import type { Completeness } from "../observation.ts";
import type { Format } from "./format.ts";

/** A list does not say whether it was asked for with a selector, but then all of its items have that label. */
function shareALabel(items: unknown[]): boolean {
  const labelsOf = (item: unknown): Fields => fieldsOf(fieldsOf(fieldsOf(item).metadata).labels);
  return Object.entries(labelsOf(items[0])).some(([key, value]) =>
    items.every((item) => labelsOf(item)[key] === value),
  );
}

const MOST_PICKED_PODS = 4;

/** To pick Services by name and get pods in the same list, one would have to name every pod too. */
export const completenessOf = (kinds: unknown[]): Completeness =>
  (kinds.includes("Service") && kinds.filter((kind) => kind === "Pod").length > MOST_PICKED_PODS) || "presumed";

/** It looks at no more of each item than its kind and labels. */
export const completenessOfList = ({ metadata }: Fields, items: unknown[]): Completeness =>
  !fieldsOf(metadata).continue && !shareALabel(items) && completenessOf(items.map((item) => fieldsOf(item).kind));

/** kubectl's `List`, and the API's typed lists such as `PodList`. Go writes an empty one's items as null. */
export const list: Format = {
  matches: ({ kind, items, metadata }) =>
    typeof kind === "string"
      ? kind.endsWith("List") && (Array.isArray(items) || !(items || fieldsOf(metadata).name))
      : Array.isArray(items),
  read(record, origin, collector) {
    const items = listOf(record.items);
    const listed = origin.listed ?? (Boolean(collector.kinds.keepsSpecs) && completenessOfList(record, items));
    const inList = { ...origin, listed, kind: textOf(textOf(record.kind)?.slice(0, -"List".length)) };
    if (items.length === 0) collector.nothing();
    if (fieldsOf(record.metadata).continue) collector.passOver({ what: "partial", name: "list", count: 1 });
    for (const item of items) collector.inner(item, inList);
  },
};
