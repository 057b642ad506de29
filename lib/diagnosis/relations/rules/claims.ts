// A claim that no volume on offer fits, and that nothing will make one for.
import { groupBy } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import type { ClaimSpec } from "../../../intake/spec.ts";
import { amountOf, meets, pairsOf, quoted } from "../compare.ts";
import type { Entry } from "../entry.ts";
import { type ClusterView, indexBy, type Mismatch, remembered } from "../view.ts";
import { isWaiting, refusalOf } from "./scheduling.ts";

const NO_PROVISIONER = "kubernetes.io/no-provisioner";
/** The controller looks for a volume every fifteen seconds. */
const BINDING = minutes(1);

/** How a provisioner names the volume that it makes for one claim. */
const PROVISIONED = /^pvc-[\da-f]{8}-/;

/** Completes "Volume x ...". Undefined if nothing that is known of the claim rules the volume out. */
function objection(claim: ClaimSpec, key: string, volume: Entry): string | undefined {
  const { phase } = volume;
  const { claim: holder, storageClass } = volume.spec.volume ?? {};
  if (phase === "Released" || phase === "Failed")
    return misfit(claim, volume) ?? `is ${phase}, and still reserved for an earlier claim`;
  if (holder && holder !== key) return `belongs to claim ${quoted([holder])}`;
  if (claim.volumeName && !holder && storageClass !== claim.storageClass)
    return `has ${classNamed(storageClass)}, and the claim has ${classNamed(claim.storageClass)}`;
  return misfit(claim, volume);
}

const classNamed = (name?: string): string => (name ? `class ${quoted([name])}` : "no class");

function misfit(claim: ClaimSpec, { spec }: Entry): string | undefined {
  const { size = "", modes = [], volumeMode = "Filesystem" } = spec.volume ?? {};
  if (claim.size && amountOf(size) < amountOf(claim.size)) return `holds ${size}, and the claim asks for ${claim.size}`;
  if (claim.modes?.some((mode) => !modes.includes(mode)))
    return `offers ${modes}, and the claim asks for ${claim.modes}`;
  if ((claim.volumeMode ?? volumeMode) !== volumeMode)
    return `is in ${volumeMode} mode, and the claim asks for ${claim.volumeMode}`;
  const unmet = spec.labels && claim.selector?.find((one) => !meets(one, spec.labels ?? {}));
  return unmet && `does not meet the claim's selector on ${quoted([unmet.key])}`;
}

function comparison(
  claim: ClaimSpec,
  key: string,
  volumes: Entry[],
  isRefused: boolean,
): Mismatch["details"] | undefined {
  const open = volumes.find((volume) => !objection(claim, key, volume));
  // Where the claim's request is not shown, only the controller's refusal proves that a free volume does not fit.
  if (open && (claim.size || !isRefused)) return undefined;
  const volume = open ?? volumes.find(({ phase }) => phase === "Available") ?? volumes[0];
  if (!volume) return undefined;
  const { size, modes } = volume.spec.volume ?? {};
  const offer = [size, modes, ...pairsOf(volume.spec.labels ?? {}).slice(0, 2)].join(", ");
  const why =
    objection(claim, key, volume) ??
    `is free (${offer}), so the claim asks for more room, another access mode or other labels`;
  const others = volumes.length > 1 ? ` No other of the ${volumes.length} volumes of its class fits either.` : "";
  const isReleased = volume.phase === "Released" && !misfit(claim, volume);
  return {
    compared: `Volume ${quoted([volume.name])} ${why}.${others}`,
    volume: volume.name,
    released: isReleased ? "true" : undefined,
  };
}

/** The pods that wait for a node and use a claim, by its namespace and name. */
type WaitingFor = (key: string) => Entry[];

/** These are no faults. The mark keeps a claim whose class waits for a pod from counting as stalled. */
function* unusedClaims(
  pending: Entry[],
  view: ClusterView,
  waiting: Entry[],
  waitingFor: WaitingFor,
): Generator<Mismatch> {
  if (view.all("Pod").length === 0) return;
  // A table's row does not say which claims its pod uses.
  const mayWaitIn = new Set(waiting.filter(({ spec }) => !spec.pod).map(({ namespace }) => namespace));
  for (const entry of pending) {
    const { namespace, name, spec } = entry;
    const waitsForPod =
      spec.claim && view.get("StorageClass", "", spec.claim.storageClass)?.spec.storageClass?.waitsForPod;
    if (waitsForPod && waitingFor(`${namespace}/${name}`).length === 0 && !mayWaitIn.has(namespace))
      yield { on: entry, cause: "volume.claim-pending", details: { unused: "true" } };
  }
}

function* unfitClaims(pending: Entry[], view: ClusterView, waitingFor: WaitingFor): Generator<Mismatch> {
  const volumes = view
    .all("PersistentVolume")
    .filter(({ spec, isLive, phase }) => spec.volume && (isLive || phase === "Failed"));
  // Those that a provisioner made show that their class once existed, not that volumes are made by hand.
  const onOffer = volumes.filter(({ name, phase }) => phase !== "Bound" || !PROVISIONED.test(name));
  const ofClass = groupBy(onOffer, ({ spec }) => spec.volume?.storageClass ?? "");
  const reservedFor = indexBy(volumes, ({ spec }) => [spec.volume?.claim ?? ""]);
  // Where a class would make a volume, those that are in use elsewhere are not what a claim with no class lacks.
  const needsOnlyAClass =
    ofClass.get("")?.every(({ phase }) => phase === "Bound") &&
    view.all("StorageClass").some(({ spec }) => spec.storageClass && spec.storageClass.provisioner !== NO_PROVISIONER);
  const againstClass = remembered((asked: string) => {
    const [claim, isRefused]: [ClaimSpec, boolean] = JSON.parse(asked);
    return comparison(claim, "", ofClass.get(claim.storageClass) ?? [], isRefused);
  });

  for (const entry of pending) {
    const { claim } = entry.spec;
    if (!claim) continue;
    const key = `${entry.namespace}/${entry.name}`;
    const className = claim.storageClass;
    const storageClass = view.get("StorageClass", "", className)?.spec.storageClass;
    const isClassAbsent = className !== "" && !storageClass && view.isListed("StorageClass", "");
    const isStatic =
      className === "" || isClassAbsent || storageClass?.provisioner === NO_PROVISIONER || claim.volumeName;
    const pods = waitingFor(key).filter((pod) => /persistent volumes to bind/.test(refusalOf(pod) ?? ""));
    const isRefused = entry.reports.length > 0;
    const hasWaited = view.now - (entry.createdAt ?? view.now) >= BINDING;
    if (!isStatic || (storageClass?.waitsForPod ? pods.length === 0 : !isRefused && !hasWaited)) continue;

    const named = claim.volumeName ? view.get("PersistentVolume", "", claim.volumeName) : undefined;
    const own = named ? [named] : reservedFor(key).filter(({ phase }) => phase !== "Released");
    const takesAny = own.length === 0 && className === "" && !claim.selector?.length && !claim.volumeName;
    if (takesAny && needsOnlyAClass) continue;
    const knowsOffer = claim.volumeName ? named : isRefused || view.isListed("PersistentVolume", "");
    const details =
      own.length > 0 ? comparison(claim, key, own, isRefused) : againstClass(JSON.stringify([claim, isRefused]));
    if (knowsOffer && details) {
      yield { on: entry, cause: "volume.claim-mismatch", details };
      for (const pod of pods)
        yield { on: pod, cause: "schedule.volume-topology", details: { dependency: entry.family } };
    } else if (claim.volumeName && !named && view.isListed("PersistentVolume", "")) {
      const compared = `The claim names volume ${quoted([claim.volumeName])}, which is not among the volumes listed.`;
      yield { on: entry, cause: "volume.claim-mismatch", details: { compared } };
    } else if (isClassAbsent && !ofClass.has(className) && !claim.volumeName) {
      const classes = quoted(view.all("StorageClass").map(({ name }) => name)) || "none";
      const compared = `The claim asks for class ${quoted([className])}; the cluster has ${classes}.`;
      yield { on: entry, cause: "volume.class-missing", subject: className, details: { compared, name: className } };
    }
  }
}

export function* claimMismatches(view: ClusterView): Generator<Mismatch> {
  const pending = view.all("PersistentVolumeClaim").filter(({ isLive, phase }) => isLive && phase === "Pending");
  if (pending.length === 0) return;
  const waiting = view.all("Pod").filter(isWaiting);
  const waitingFor = indexBy(waiting, ({ namespace, claims = [] }) => claims.map((name) => `${namespace}/${name}`));
  yield* unusedClaims(pending, view, waiting, waitingFor);
  yield* unfitClaims(pending, view, waitingFor);
}
