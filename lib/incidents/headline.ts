// A hint speaks of one object. An incident's title must hold for all that is in it.

import { groupBy, joined, picked, sortedSet } from "../core/lists.ts";
import { cleanText } from "../core/text/clean.ts";
import type { Hint, Phrase } from "../core/text/hint.ts";
import { counted } from "../core/text/words.ts";
import { type Cause, code } from "../diagnosis/causes/cause.ts";
import type { Target } from "../diagnosis/finding.ts";
import type { Member } from "./episodes.ts";

const MOST_VARIANTS = 3;

const replacing = (title: Phrase, name: string | undefined, words: Phrase): Phrase | undefined => {
  const at = title.findIndex((part) => typeof part !== "string" && part.code === name);
  return at < 0 ? undefined : title.toSpliced(at, 1, ...words);
};

const literal = (text: string): { code: string } => code(cleanText(text, 120).replace(/\s/g, " "));

/** "`cpu` (bank) or `memory` (games)", where its objects need different fixes. */
function withVariants(title: Phrase, cause: Cause, members: readonly Member[], example: Target): Phrase {
  if (!cause.variant) return title;
  const failing = joined(members.map(({ targets }) => targets)).filter(({ active }) => active === example.active);
  const byVariant = groupBy([example, ...failing], (target) => cause.variant?.(target) ?? "");
  byVariant.delete("");
  if (byVariant.size < 2) return title;

  const everywhere = new Set(failing.map(({ cluster }) => cluster)).size;
  const few = [...byVariant].slice(0, MOST_VARIANTS).flatMap(([variant, targets], index): Phrase => {
    const clusters = sortedSet(targets.map(({ cluster }) => cluster));
    const where = clusters.length > 1 ? counted(clusters.length, "cluster") : literal(clusters.join("")).code;
    return [...(index > 0 ? [" or "] : []), literal(variant), ...(everywhere > 1 ? [` (${where})`] : [])];
  });
  const list = byVariant.size > MOST_VARIANTS ? [...few, ` or ${byVariant.size - MOST_VARIANTS} more`] : few;
  return replacing(title, cause.variant(example), list) ?? [...title, ": ", ...list];
}

/** "12 workloads" for the example's own name, and how many namespaces they are in. */
function withReach(title: Phrase, cause: Cause, members: readonly Member[], example: Target): Phrase {
  if (cause.scope !== "workload" && cause.scope !== "namespace") return title;
  const named = ({ status, shares }: Member): string[] =>
    picked(shares, ({ workload, objects, ended }) =>
      objects > 0 && !(ended && status === "open") ? workload : undefined,
    );
  const workloads = sortedSet(joined(members.map(named)));
  if (workloads.length < 2) return title;
  const distinct = (part: number): number => new Set(workloads.map((workload) => workload.split("/")[part])).size;
  const [namespaces, names] = [distinct(0), distinct(1)];
  const isOwnName = names > 1 && example.workload?.name !== example.subject;
  const many = isOwnName && replacing(title, example.workload?.name, [counted(workloads.length, "workload")]);
  return namespaces > 1 ? [...(many || title), `, in ${counted(namespaces, "namespace")}`] : many || title;
}

export function withHeadline(hint: Hint, cause: Cause, members: readonly Member[], example: Target): Hint {
  const title = withReach(withVariants(hint.title, cause, members, example), cause, members, example);
  return title === hint.title ? hint : { ...hint, title };
}
