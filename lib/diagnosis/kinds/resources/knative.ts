import { many, part, type ResourceKind, word } from "./verdict.ts";

/** A Service repeats what its Route and Configuration say. Each revision runs as a Deployment that is named after it. */
export const knative: ResourceKind = {
  group: /^serving\.knative\.dev$/,
  kind: /^(Service|Configuration|Route)$/,
  runsAs: part({
    metadata: part({ namespace: word, ownerReferences: many(part({ kind: word, name: word })) }),
    status: part({ latestCreatedRevisionName: word, latestReadyRevisionName: word }),
  }).transform(({ metadata: { namespace, ownerReferences }, status }) => {
    const { latestCreatedRevisionName: newest, latestReadyRevisionName: working } = status;
    const service = ownerReferences.find(({ kind }) => kind === "Service")?.name;
    const name = service ?? (newest && newest !== working ? `${newest}-deployment` : undefined);
    return namespace && name ? { namespace, name } : undefined;
  }),
};
