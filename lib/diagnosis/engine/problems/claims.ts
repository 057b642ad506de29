import { groupBy } from "../../../core/lists.ts";
import type { Trouble } from "./trouble.ts";

const MOST_WORDS = 24;

/** Every run of whole words in a name: `a-b` gives `a`, `a-b` and `b`. */
function* partsOf(name: string): Generator<{ part: string; atEdge: boolean }> {
  const words = name.split("-", MOST_WORDS);
  for (let from = 0; from < words.length; from++) {
    for (let to = from + 1; to <= words.length; to++) {
      yield { part: words.slice(from, to).join("-"), atEdge: (from === 0) !== (to === words.length) };
    }
  }
}

/**
 * Finds the failing claims that a pod waits for. The scheduler rarely says which. The pod's state knows; failing that,
 * names and elimination tell.
 */
export function claimFinder(failing: Trouble[]): (pod: Trouble) => Trouble[] {
  if (failing.length === 0) return () => failing;
  const byName = groupBy(failing, ({ object: { ref } }) => `${ref.namespace}/${ref.name}`);
  const byNamespace = groupBy(failing, ({ object: { ref } }) => `${ref.namespace}`);
  const alone = new Set(
    [...byNamespace.values()].filter((all) => all.every(({ object }) => object === all[0]?.object)),
  );
  const byEdge = new Map<string, Trouble[]>();
  const byPart = new Map<string, Trouble[]>();
  for (const claim of failing) {
    const { namespace, name } = claim.object.ref;
    for (const { part, atEdge } of partsOf(name)) {
      for (const lookup of atEdge ? [byEdge, byPart] : [byPart]) {
        const claims = lookup.get(`${namespace}/${part}`);
        if (claims) claims.push(claim);
        else lookup.set(`${namespace}/${part}`, [claim]);
      }
    }
  }

  return ({ object: { ref, state, workload }, details }) => {
    const named = details.claim ? [details.claim] : state?.claims;
    if (named?.length) return named.flatMap((name) => byName.get(`${ref.namespace}/${name}`) ?? []);
    const all = byNamespace.get(`${ref.namespace}`) ?? [];
    return (
      byEdge.get(`${ref.namespace}/${ref.name}`) ??
      byPart.get(`${ref.namespace}/${workload?.name ?? ref.name}`) ??
      (alone.has(all) ? all : [])
    );
  };
}
