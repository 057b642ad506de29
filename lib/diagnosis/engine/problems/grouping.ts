import { compareText, groupBy } from "../../../core/lists.ts";
import type { Finding } from "../../finding.ts";
import { copiesAmong } from "./copies.ts";
import { fingerprintOf, plainFingerprint, variantOf } from "./fingerprint.ts";
import { membershipIn } from "./membership.ts";
import type { Problem } from "./problem.ts";
import { runsAmong } from "./runs.ts";
import type { Trouble } from "./trouble.ts";
import { sameContainer } from "./troubles.ts";

export interface Known {
  records?: readonly { finding: Finding }[];
  /** Fingerprints of open incidents that name no variant. The same workload in another cluster joins them. */
  openInFleet?: ReadonlySet<string>;
}

/** The pods of a workload may word one fault in several ways, so the first to name a variant speaks for them. */
function variantsOf(problems: readonly Problem[]): Map<Problem, string> {
  const variants = new Map<Problem, string>();
  const varying = problems
    .filter(({ root }) => root.cause.variant)
    .sort((a, b) => a.firstSeen - b.firstSeen || compareText(a.root.key, b.root.key));
  for (const siblings of groupBy(varying, ({ root }) => plainFingerprint(root)).values()) {
    const named = siblings.filter(({ root }) => variantOf(root));
    const firsts = [...groupBy(named, ({ root }) => root.container?.name ?? "").values()].flatMap(([one]) => one ?? []);
    for (const problem of siblings) {
      const first = firsts.find(({ root }) => sameContainer(root.container?.name, problem.root.container?.name));
      const variant = first && variantOf(first.root);
      if (variant) variants.set(problem, variant);
    }
  }
  return variants;
}

const under = (trouble: Trouble, fingerprint = trouble.fingerprint): Trouble =>
  fingerprint === trouble.fingerprint ? trouble : { ...trouble, fingerprint };

/** Gives each problem the fingerprint of the finding that it belongs in, which one object cannot always tell alone. */
export function grouped(problems: Problem[], { records = [], openInFleet }: Known): Problem[] {
  const toldIn = membershipIn(records.map(({ finding }) => finding));
  const told = new Map(problems.map((problem) => [problem, toldIn(problem.root, problem)]));
  const isNew = (problem: Problem): boolean => problem.state === "failing" && !told.get(problem);
  const fresh = problems.filter(isNew);
  const variants = variantsOf(fresh);
  const copies = copiesAmong(fresh.length > 0 ? problems.filter(({ state }) => state === "failing") : [], variants);
  const runs = runsAmong(fresh.length > 0 ? problems : [], variants);

  function fingerprintFor(problem: Problem): string | undefined {
    if (!isNew(problem)) return told.get(problem);
    const plain = plainFingerprint(problem.root);
    if (openInFleet?.has(plain)) return plain;
    return (
      copies.get(problem) ??
      runs.get(problem) ??
      (variants.has(problem) ? fingerprintOf(problem.root, variants.get(problem)) : undefined)
    );
  }

  return problems.map((problem) => {
    const root = under(problem.root, fingerprintFor(problem));
    const symptoms = problem.symptoms.map((symptom) => under(symptom, toldIn(symptom, problem)));
    const isSame = root === problem.root && symptoms.every((symptom, index) => symptom === problem.symptoms[index]);
    return isSame ? problem : { ...problem, root, symptoms };
  });
}
