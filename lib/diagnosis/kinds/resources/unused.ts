// Kinds whose objects wait, maybe for ever, for a use, and meanwhile look like those that are stuck or have failed.

import { conditionList, find, part, type ResourceKind, word } from "./verdict.ts";

const status = part({ conditions: conditionList });
const readyWith = (reason: string): ResourceKind["isUnused"] =>
  part({ status }).transform(({ status }) => find(status.conditions, "Ready", "False")?.reason === reason);

export const UNUSED: ResourceKind[] = [
  {
    // A spare host, or one that was only discovered. One that is being worked on says `Progressing`.
    group: /^metal3\.io$/,
    kind: /^BareMetalHost$/,
    isUnused: part({ status }).transform(
      ({ status: { conditions } }) =>
        find(conditions, "Ready", "False")?.reason === "NotProvisioned" &&
        !find(conditions, "Progressing", "True") &&
        !find(conditions, "Healthy", "False") &&
        !/Fail/.test(find(conditions, "Manageable", "False")?.reason ?? ""),
    ),
  },
  {
    // Every installation has one, whether or not it makes backups.
    group: /^longhorn\.io$/,
    kind: /^BackupTarget$/,
    isUnused: part({ status }).transform(({ status }) =>
      /\bURL is empty\b/.test(find(status.conditions, "Unavailable", "True")?.message ?? ""),
    ),
  },
  // One is installed for each operating system, with or without an image. A machine that needs it fails by itself.
  { group: /^cdi\.kubevirt\.io$/, kind: /^DataSource$/, isUnused: readyWith("NotFound") },
  // Nothing has been promoted to it yet.
  { group: /^kargo\.akuity\.io$/, kind: /^Stage$/, isUnused: readyWith("NoFreight") },
  {
    // That of a revision which gets no traffic keeps the end of its last attempt.
    group: /^autoscaling\.internal\.knative\.dev$/,
    kind: /^PodAutoscaler$/,
    isUnused: part({ spec: part({ reachability: word }) }).transform(({ spec }) => spec.reachability === "Unreachable"),
  },
];
