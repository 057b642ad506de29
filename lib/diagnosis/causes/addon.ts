import type { Target } from "../finding.ts";
import type { Cause, HintDraft } from "./cause.ts";
import { certificateFailed } from "./certificate.ts";
import { clusterKubectl, describe, fix, look } from "./hint-kit.ts";
import { REFUSED_CHANGE } from "./nameless.ts";
import { toolSteps } from "./resource-tools.ts";
import { timings } from "./timing.ts";
import { isOwnWarning } from "./wording.ts";

const reconciler = { scope: "workload", severity: "warning", timing: timings.controller } as const;

const storeHint = (target: Target): HintDraft => ({
  title: "A secret store is not usable",
  why: "The operator cannot reach the store or log in to it, so no Secret that comes from it is refreshed.",
  steps: [look("Read the error", describe(target)), fix("Correct the store's address or credentials.")],
});

const pushHint = (target: Target): HintDraft => ({
  title: "A Secret cannot be pushed to its store",
  why: "The Secret is absent, or the store does not take it. Those who read it from the store get an old value or none.",
  steps: [look("Read the error", describe(target)), fix("Create the Secret, or let the operator write to the store.")],
});

const secretSyncFailed: Cause = {
  ...reconciler,
  id: "addon.secret-sync-failed",
  label: "a Secret that cannot be synced",
  meaning: "External Secrets, Sealed Secrets or the Vault operator could not write a Secret.",
  match: [
    {
      kind: [
        "ExternalSecret",
        "ClusterExternalSecret",
        "PushSecret",
        "ClusterPushSecret",
        "SecretStore",
        "ClusterSecretStore",
        "SealedSecret",
        "VaultStaticSecret",
        "VaultDynamicSecret",
        "VaultPKISecret",
      ],
      when: ({ warning, reason }) => warning && !/Deprecated|Unmaintained/.test(reason),
    },
  ],
  hint: (target) => {
    const { kind } = target.object;
    if (kind.endsWith("Store")) return storeHint(target);
    if (kind.endsWith("PushSecret")) return pushHint(target);
    const sealed = kind === "SealedSecret";
    return {
      title: sealed ? "A SealedSecret cannot be unsealed" : "A Secret cannot be synced from its store",
      why: sealed
        ? "It was sealed for another cluster's key, name or namespace, or a Secret of that name belongs to something else."
        : "The store refuses the operator, cannot be reached, or lacks the key. The Secret is absent or keeps its old value.",
      steps: [
        look("Read the error", describe(target)),
        fix(
          sealed
            ? "Seal it again with this cluster's certificate and its final name and namespace, or restore the old sealing key."
            : "Correct the remote key, or the store's credentials and access policy. The operator retries by itself.",
        ),
      ],
      avoid: "Do not delete the Secret: nothing can make it again until this is fixed.",
    };
  },
  examples: [
    {
      kind: "ExternalSecret",
      reason: "UpdateFailed",
      message: "error retrieving secret at .data[0], key: shop/db, err: AccessDeniedException",
    },
    {
      kind: "SealedSecret",
      reason: "ErrUnsealFailed",
      message: "Failed to unseal: no key could decrypt secret (password)",
    },
  ],
};

const SOURCE_KINDS = ["GitRepository", "OCIRepository", "HelmRepository", "HelmChart", "Bucket", "ImageRepository"];
const GITOPS_KINDS = [
  ...SOURCE_KINDS,
  "Kustomization",
  "HelmRelease",
  "ImagePolicy",
  "ImageUpdateAutomation",
  "Application",
  "ApplicationSet",
];

const pendingReleaseHint = (): HintDraft => ({
  title: "Helm cannot change a release: its last operation has not finished",
  why: "The release's newest revision is pending. Another Helm is still at work, or one was stopped halfway and left it so.",
  steps: [
    look(
      "Find the pending revision, and see how old it is",
      clusterKubectl(
        "get",
        "secrets",
        "-A",
        "-l",
        "owner=helm,status in (pending-install,pending-upgrade,pending-rollback)",
      ),
    ),
    fix(
      "Wait for a Helm that is still running. If none is, helm rollback to the last deployed revision, then repeat your command. A first install has none, so uninstall it.",
    ),
  ],
  avoid: "Do not uninstall a release that has been deployed: that deletes everything it manages.",
});

const gitopsFailed: Cause = {
  ...reconciler,
  id: "addon.gitops-failed",
  label: "a failed GitOps sync",
  meaning: "Flux, Argo CD or a Helm controller could not fetch or apply what is declared.",
  match: [
    { kind: GITOPS_KINDS, when: isOwnWarning },
    // Early Flux controllers put the severity in the reason, and call every Event Normal.
    { kind: GITOPS_KINDS, reason: "error" },
    { kind: "Application", reason: "OperationCompleted", message: /operation (?:to \S{0,100} )?failed/ },
    { kind: REFUSED_CHANGE, message: /another operation \(install\/upgrade\/rollback\) is in progress/ },
  ],
  hint: (target) => {
    if (target.object.kind === REFUSED_CHANGE) return pendingReleaseHint();
    const source = SOURCE_KINDS.includes(target.object.kind);
    return {
      title: source ? "GitOps cannot fetch its source" : "GitOps cannot apply a change",
      why: "The cluster no longer follows what is declared, and later changes wait behind this one.",
      steps: [
        look("Read the failed step and its revision", describe(target)),
        ...toolSteps(target),
        fix(
          source
            ? "Correct the source's address, reference or credentials."
            : "Fix or revert the change in Git. After a timeout or failed health check, look at the workload that it names.",
        ),
      ],
      avoid: "Do not delete it to start afresh: that can uninstall everything it manages.",
    };
  },
  examples: [
    {
      kind: "HelmRelease",
      reason: "UpgradeFailed",
      message: "Helm upgrade failed for release shop/cart: context deadline exceeded",
    },
    {
      kind: "GitRepository",
      reason: "GitOperationFailed",
      message: "failed to checkout and determine revision: authentication required",
    },
    {
      kind: "Application",
      reason: "OperationCompleted",
      message: "Sync operation to 4be1c07 failed: one or more objects failed to apply",
    },
  ],
};

export const addonCauses: Cause[] = [certificateFailed, secretSyncFailed, gitopsFailed];
