import { withoutPodName } from "../../config/pod-names.ts";
import { doubtsAbout, openParts } from "../../notify/coverage.ts";
import type { QuestionPorts } from "./ports.ts";
import { explainNamed, isEmpty, type Question, type WhyExplained } from "./why/explain.ts";

/** "Nothing was seen" of a mistyped name would pass for good news. */
export async function askWhy(ports: QuestionPorts, question: Question): Promise<WhyExplained> {
  const explanation = await explainNamed(ports, question);
  const { subject, reporting } = explanation;
  if (!isEmpty(explanation) || reporting) return explanation;
  // A bare name that is no node's may have been meant for a cluster or a workload.
  const isBare = !question.workload.includes("/");
  const mayBeCluster = subject.kind === "cluster" || (isBare && !question.cluster);
  const named = {
    cluster: mayBeCluster ? subject.name : question.cluster,
    workload: subject.kind === "workload" ? withoutPodName(question.workload) : undefined,
  };
  const doubts = await doubtsAbout(ports, named, await openParts(ports, question.channel));
  const hint = isBare ? ["For a workload, give its namespace too, as in shop/cart."] : [];
  return { ...explanation, doubts: [...doubts, ...hint] };
}
