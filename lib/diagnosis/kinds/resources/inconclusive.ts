// Kinds that leave their main condition unmet for hours while all is well, in just the words of one that is stuck.

import { conditionList, find, part, type ResourceKind, word } from "./verdict.ts";

export const INCONCLUSIVE: ResourceKind[] = [
  {
    // On the host network or behind a NodePort, Cilium may serve a Gateway and never give it an address.
    group: /^gateway\.networking\.k8s\.io$/,
    kind: /^Gateway$/,
    provesNothing: part({
      spec: part({ gatewayClassName: word }),
      status: part({ conditions: conditionList }),
    }).transform(
      ({ spec, status }) =>
        /\bcilium\b/.test(spec.gatewayClassName ?? "") &&
        find(status.conditions, "Programmed", "False")?.reason === "AddressNotAssigned",
    ),
  },
  {
    // Its disks are being imported or cloned.
    group: /^kubevirt\.io$/,
    kind: /^VirtualMachine$/,
    provesNothing: part({ status: part({ printableStatus: word }) }).transform(
      ({ status }) => status.printableStatus === "Provisioning",
    ),
  },
];
