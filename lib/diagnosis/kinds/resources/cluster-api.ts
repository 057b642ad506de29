import { part, type ResourceKind, type ResourceVerdict, word } from "./verdict.ts";

const failure = { failureReason: word, failureMessage: word };

const CLUSTER = "cluster.x-k8s.io/cluster-name";
const DEPLOYMENT = "cluster.x-k8s.io/deployment-name";

/** These fields are set only for a failure that no retry will mend. */
export const clusterApi: ResourceKind = {
  group: /(^|\.)cluster\.x-k8s\.io$|^machine\.openshift\.io$/,
  kind: /./,
  observesOnSuccess: true,
  // Labels reach past an owner that is not watched, or that has no main condition.
  runsAs: part({
    metadata: part({ name: word, namespace: word, labels: part({ [CLUSTER]: word, [DEPLOYMENT]: word }) }),
  }).transform(({ metadata: { name: own, namespace, labels } }) => {
    const name = [labels[DEPLOYMENT], labels[CLUSTER]].find((whole) => whole && whole !== own);
    return namespace && name ? { namespace, name } : undefined;
  }),
  // The set that a rollout has emptied keeps the conditions of its last machine.
  isUnused: part({ kind: word, spec: part({ replicas: word }), status: part({ replicas: word }) }).transform(
    ({ kind, spec, status: { replicas = "0" } }) => kind === "MachineSet" && spec.replicas === "0" && replicas === "0",
  ),
  verdict: part({
    status: part({ ...failure, errorReason: word, errorMessage: word, deprecated: part({ v1beta1: part(failure) }) }),
  }).transform(({ status }): ResourceVerdict | undefined => {
    const { v1beta1: moved } = status.deprecated;
    const places = [
      // The first is Cluster API's v1beta1, the second its v1beta2, and the third OpenShift's Machine API.
      ["status.failure", status.failureReason, status.failureMessage],
      ["status.deprecated.v1beta1.failure", moved.failureReason, moved.failureMessage],
      ["status.error", status.errorReason, status.errorMessage],
    ];
    const [path, reason, message] = places.find(([, reason, message]) => reason ?? message) ?? [];
    return path
      ? { health: "failed", says: `${path}${reason ? "Reason" : "Message"} is set`, reason, message }
      : undefined;
  }),
};
