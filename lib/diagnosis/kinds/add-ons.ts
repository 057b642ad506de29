import * as z from "zod";
import { conditions, flag, section } from "../../intake/objects/fields.ts";
import type { Condition, StateObservation } from "../../intake/observation.ts";
import type { Reader } from "./evidence.ts";
import { conditionOf, diagnose, reconciledIf } from "./evidence.ts";
import type { KindModule } from "./kind.ts";
import { notReady } from "./not-ready.ts";
import { isStale, many, part, word } from "./resources/verdict.ts";
import type { Stall } from "./stalled.ts";

const dated = part({
  metadata: part({ generation: word }),
  status: part({
    observedGeneration: word,
    syncedResourceVersion: word,
    conditions: many(part({ type: word, observedGeneration: word })),
  }),
});

/** Flux and cert-manager date each condition. Flux raises the status's own date only when an attempt is over. */
function isForEarlierSpec({ type, status: holds }: Condition, raw: unknown): boolean {
  const { metadata, status } = dated.parse(raw);
  const own = status.conditions.find((one) => one.type === type)?.observedGeneration;
  // An ExternalSecret dates only its last success, as the generation and a hash.
  const synced = holds === "True" ? status.syncedResourceVersion?.split("-")[0] : undefined;
  return isStale(own ?? status.observedGeneration ?? synced, metadata.generation);
}

const kept = z.object({ spec: section({ suspend: flag }), status: section({ conditions }) });

function currentConditions(raw: unknown): Condition[] {
  const { spec, status } = kept.parse(raw);
  // A suspended Flux object keeps the conditions of its last attempt.
  if (spec.suspend) return [];
  return status.conditions.filter((one) => /^(Ready|Issuing)$/.test(one.type) && !isForEarlierSpec(one, raw));
}

const keep = z.unknown().transform((raw) => ({ conditions: currentConditions(raw) }));

const issuerRef = part({ spec: part({ issuerRef: part({ kind: word, name: word }) }) });
const issuedBy = z.object({ issuerKind: z.string().max(253), issuerName: z.string().max(253) });

const keepCertificate = z.unknown().transform((raw) => {
  const { kind = "Issuer", name } = issuerRef.parse(raw).spec.issuerRef;
  return { conditions: currentConditions(raw), own: name ? { issuerKind: kind, issuerName: name } : undefined };
});

const UNDER_WAY = /^(Progressing|DependencyNotReady)$/;

function stallOfAddOn(state: StateObservation, group: string): Stall | undefined {
  const ready = conditionOf(state, "Ready");
  if (!ready?.since || ready.status === "True" || !UNDER_WAY.test(ready.reason ?? "")) return undefined;
  const says = `status.conditions[Ready] is ${ready.status}`;
  const stall = notReady(state, ready, { kind: state.object.kind, group, says });
  // Healthy objects progress and wait for each other at every interval, which is not worth a signal.
  return stall && { ...stall, isTimedByCause: /\bnot found\b/.test(ready.message ?? "") };
}

/** For a kind that reports through `Ready`. Its failures are `cause`, unless the message names a better one. */
const readAddOn =
  (cause: string): Reader =>
  (object, catalogue) => {
    const ready = conditionOf(object, "Ready");
    // A Certificate stays Ready on the old certificate while its renewal fails.
    const issuing = conditionOf(object, "Issuing", "False");
    const unready = ready?.status === "False" && !UNDER_WAY.test(ready.reason ?? "") ? ready : undefined;
    const failure = issuing?.reason === "Failed" ? issuing : unready;
    const details = {
      ...issuedBy.safeParse(object.own).data,
      ...(unready?.reason === "Expired" && { expired: "yes" }),
    };
    const faults = failure
      ? diagnose(object, catalogue, { ...failure, details, since: (unready ?? failure).since }, cause)
      : [];
    // Only `Ready` and the absence of a renewal in progress say that the last attempt worked.
    const settled = ready?.status === "True" && !conditionOf(object, "Issuing", "True");
    return reconciledIf(settled, object, faults, object.object.kind === "Certificate" ? undefined : ready?.since);
  };

function addOn(kind: string, group: string, cause: string, version = "v1"): KindModule {
  const resource = `${kind.toLowerCase().replace(/y$/, "ie")}s`;
  const watch = { resource, version, optional: true };
  return { kind, group, watch, keep, read: readAddOn(cause), stall: (state) => stallOfAddOn(state, group) };
}

const flux = (kind: string, controller: string, version?: string): KindModule =>
  addOn(kind, `${controller}.toolkit.fluxcd.io`, "addon.gitops-failed", version);

export const addOns: KindModule[] = [
  {
    ...addOn("Certificate", "cert-manager.io", "addon.certificate-failed"),
    keep: keepCertificate,
    own: issuedBy,
    shortNames: ["cert", "certs"],
    readyHeader: /NAME READY SECRET /,
  },
  {
    ...addOn("ExternalSecret", "external-secrets.io", "addon.secret-sync-failed"),
    shortNames: ["es"],
    readyHeader: / STORE REFRESH INTERVAL /,
  },
  { ...flux("Kustomization", "kustomize"), shortNames: ["ks"] },
  { ...flux("HelmRelease", "helm", "v2"), shortNames: ["hr"] },
  { ...flux("GitRepository", "source"), shortNames: ["gitrepo"] },
  { ...flux("OCIRepository", "source"), shortNames: ["ocirepo"] },
  flux("HelmRepository", "source"),
  flux("HelmChart", "source"),
  { ...flux("Bucket", "source"), hasCommonName: true },
  flux("ImageRepository", "image"),
  { ...flux("ImagePolicy", "image"), hasCommonName: true },
  { ...flux("ImageUpdateAutomation", "image"), hasCommonName: true },
];
