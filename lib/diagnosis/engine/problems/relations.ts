import { groupBy } from "../../../core/lists.ts";
import { workloadKey } from "../../../core/names/workload.ts";
import { once } from "../../../core/once.ts";
import { minutes } from "../../../core/time.ts";
import type { Step } from "../../signal.ts";
import { claimFinder } from "./claims.ts";
import { issuerFinder } from "./issuers.ts";
import { blamesNodePlugin, mayBeNodePlugin, runsPluginOf } from "./node-plugins.ts";
import { type KnownObject, lastTime } from "./objects.ts";
import type { Trouble } from "./trouble.ts";
import type { TroubleIndex } from "./trouble-index.ts";
import { isPassing, sameContainer } from "./troubles.ts";

/** A node is declared not ready some time after its pods begin to suffer. */
const NODE_NOTICE = minutes(5);

/** Of thousands of troubles that could explain a symptom, only the likeliest are tried. */
const MOST_TRIED = 200;

const KEPT_OFF_DEAD_NODE = /node\.kubernetes\.io\/(?:not-ready|unreachable)|not ready|NodeNotReady/;

/** The exit codes of SIGKILL and SIGTERM. */
const KILLED = /^(?:137|143)$/;

function explains({ cause, details, count: known, uncounted }: Trouble, symptom: Trouble): boolean {
  // A refused probe may only have met a container that was crashing anyway. In any other failure it was alive.
  const wasAlive = cause.id !== "probe.refused" || KILLED.test(symptom.details.exitCode ?? "");
  const count = uncounted && wasAlive ? Number.POSITIVE_INFINITY : known;
  const ids = typeof cause.explains === "function" ? cause.explains(details, count) : cause.explains;
  return ids?.includes(symptom.cause.id) ?? false;
}

const beganWith = (node: Trouble, symptom: Trouble): boolean => symptom.firstSeen >= node.firstSeen - NODE_NOTICE;

/** A pod is told when its node dies, which accounts for nothing that the pod suffered before. */
const predatesDeath = (root: Trouble, symptom: Trouble): boolean =>
  root.cause.id === "node.not-ready" && root.object.ref.kind === "Pod" && !beganWith(root, symptom);

const explainsContainer = (root: Trouble, symptom: Trouble): boolean =>
  explains(root, symptom) &&
  sameContainer(root.container?.name, symptom.container?.name) &&
  !predatesDeath(root, symptom);

/** Gives each of two linked objects the evidence that only the other reports. */
export function shareEvidence(root: Trouble, symptom: Trouble): void {
  const lend = (from: KnownObject, step: Step, to: KnownObject, as: Step): void => {
    const at = lastTime(from, step);
    if (at > lastTime(to, as)) to.evidence.push({ step: as, at, fromState: false });
  };
  const { kind } = root.object.ref;
  if (symptom.object.ref.kind !== "Pod") return;
  // Binding to a volume that already exists writes no Event, but no pod is scheduled without it.
  if (kind === "PersistentVolumeClaim") lend(symptom.object, "Scheduled", root.object, "Bound");
  // The pods of a removed node go with it, and no kubelet is left to say so.
  const wasThere = symptom.cause === root.cause || symptom.node === root.node;
  if (kind === "Node" && wasThere) lend(root.object, "Deleted", symptom.object, "Deleted");
}

/** Whether a trouble leaves an object as this one is: not started, running but not ready, or with no pod ready. */
function atSameStage({ timing, cause }: Trouble, stalled: Trouble): boolean {
  if (stalled.cause.id === "pod.not-starting") return timing.clearedBy.includes("Started");
  if (stalled.cause.id === "pod.not-ready")
    return !cause.lastResort && (timing.proves?.includes("Started") || timing.loops === true);
  return stalled.cause.id === "workload.unavailable";
}

type Fits = (root: Trouble) => boolean;
type Order = (a: Trouble, b: Trouble) => number;

/** Finds the trouble that explains another: in the nearest group that has one, the likeliest that fits. */
export function explainersAmong(
  troubles: readonly Trouble[],
  index: TroubleIndex,
  likeliestFirst: Order,
): (symptom: Trouble, fits: Fits) => Trouble | undefined {
  const ofKind = (kind: string): Trouble[] => troubles.filter(({ object }) => object.ref.kind === kind);
  const byFamily = groupBy(troubles, ({ object }) => object.family);
  const claims = ofKind("PersistentVolumeClaim");
  const claimsOf = claimFinder(claims.filter(({ cause }) => !cause.lastResort));
  const stalledClaimsOf = claimFinder(claims.filter(({ cause }) => cause.lastResort));
  const ofIssuer = issuerFinder(troubles);
  const waitingFor = new Map<Trouble, Trouble>();
  const claimsOfUnscheduled = troubles
    .filter(({ timing }) => timing.stage === "schedule")
    .sort(likeliestFirst)
    .map((pod) => ({ pod, own: stalledClaimsOf(pod) }));
  // Pods that are matched to claims by a name share one list, and the likeliest of them speaks for all.
  for (const [own, pod] of new Map(claimsOfUnscheduled.toReversed().map(({ pod, own }) => [own, pod]))) {
    for (const claim of own) waitingFor.set(claim, pod);
  }
  const nodes = ofKind("Node");
  const byNode = groupBy(nodes, ({ node = "" }) => node);

  const shortlists = new Map<string, Trouble[]>();
  /** Candidates that many symptoms share, so `key` must hold all that they depend on. */
  function shortlist(key: string, candidates: () => Trouble[]): Trouble[] {
    const list = shortlists.get(key) ?? candidates().toSorted(likeliestFirst).slice(0, MOST_TRIED);
    shortlists.set(key, list);
    return list;
  }

  const podsOf = (family: string, symptom: Trouble): Trouble[] =>
    shortlist(`pods ${family} ${symptom.cause.id}`, () =>
      (byFamily.get(family) ?? []).filter(
        (root) =>
          !root.harmless &&
          (root.uncounted || !isPassing(root.timing, root)) &&
          root.cause !== symptom.cause &&
          (root.object.ref.kind === "Pod" || root.cause.id.startsWith("admission.")),
      ),
    );

  const sortedClaims = once((claims: Trouble[]) => claims.toSorted(likeliestFirst).slice(0, MOST_TRIED));

  const isPolicy = ({ details }: Trouble): boolean => details.group === "policy.open-cluster-management.io";

  /** On an ACM hub, the policy that this one is a cluster's copy of. */
  function originalPolicyOf({ details: { workload: name, workloadNamespace: namespace } }: Trouble): Trouble[] {
    if (!name || !namespace) return [];
    const family = byFamily.get(workloadKey({ namespace, name })) ?? [];
    return family.filter((root) => isPolicy(root) && !root.details.workload);
  }

  function followed(symptom: Trouble): Trouble[] {
    const { details, object } = symptom;
    const namespace = object.ref.namespace ?? "";
    switch (symptom.cause.follows) {
      case "own-pods":
        if (isPolicy(symptom)) return originalPolicyOf(symptom);
        // What a whole cluster shares is not the fault of one workload's pods.
        if (symptom.cause.scope === "subject" && symptom.subject && object.ref.kind === "HorizontalPodAutoscaler")
          return [];
        return podsOf(
          details.workload
            ? workloadKey({ namespace: details.workloadNamespace ?? namespace, name: details.workload })
            : object.family,
          symptom,
        );
      case "catalog-pod": {
        const catalog = { namespace: details.catalogNamespace ?? namespace, name: details.catalog ?? "" };
        return podsOf(workloadKey({ ...catalog, kind: "CatalogSource" }), symptom);
      }
      case "claim":
        return sortedClaims(claimsOf(symptom)).filter(
          ({ cause }) => cause.id !== "volume.claim-stuck-terminating" || /being deleted/.test(symptom.latest.message),
        );
      default:
        return [];
    }
  }

  /** The trouble of what a comparison has shown it to depend on, such as the pods behind a Service that it calls. */
  function inDependency({ details: { dependency } }: Trouble): Trouble[] {
    if (!dependency) return [];
    return shortlist(`dependency ${dependency}`, () =>
      (byFamily.get(dependency) ?? []).filter((root) => !root.harmless && !isPassing(root.timing, root)),
    );
  }

  function onNodes(symptom: Trouble): Trouble[] {
    const { cause, object, node } = symptom;
    if (object.ref.kind !== "Pod" || nodes.length === 0) return [];
    const explaining: Fits = (root) => root.cause !== cause && explains(root, symptom);
    let elsewhere: Trouble[] = [];
    if (symptom.timing.stage === "schedule" && KEPT_OFF_DEAD_NODE.test(symptom.latest.message)) {
      elsewhere = shortlist(`any node ${cause.id}`, () => nodes.filter(explaining));
    } else if (cause.id === "volume.multi-attach") {
      // A replacement cannot have a disk that its predecessor still holds on the dead node.
      elsewhere = shortlist(`earlier nodes ${object.family}`, () =>
        [...new Set(object.relatives.map(({ node = "" }) => node))]
          .flatMap((name) => byNode.get(name) ?? [])
          .filter(explaining),
      );
    }
    const own = byNode.get(node ?? "") ?? [];
    // A node's own fault is also reported on its pods, by Events that do not name the node.
    const alike: Fits = (root) => root.cause === cause;
    const same = node === undefined ? shortlist(`same ${cause.id}`, () => nodes.filter(alike)) : own.filter(alike);
    const others = [...elsewhere, ...own.filter(explaining)].filter((root) => beganWith(root, symptom));
    return [...same, ...others].sort(likeliestFirst);
  }

  const pluginsOn = groupBy(troubles.filter(mayBeNodePlugin), ({ node = "" }) => node);

  function inNodePlugin(symptom: Trouble): Trouble[] {
    if (!symptom.node || !blamesNodePlugin(symptom.cause.id)) return [];
    return (pluginsOn.get(symptom.node) ?? [])
      .filter((root) => !root.harmless && !isPassing(root.timing, root) && root.object !== symptom.object)
      .filter((root) => runsPluginOf(root, symptom))
      .sort(likeliestFirst);
  }

  /** The Event that names the cause may have been kept for only one of a workload's pods. */
  function onSiblings(symptom: Trouble): Trouble[] {
    const { cause, timing, object, container } = symptom;
    if (!cause.symptom || timing.opens === "lasting") return [];
    return shortlist(`siblings ${object.family} ${cause.id} ${container?.name}`, () =>
      (byFamily.get(object.family) ?? []).filter(
        (root) =>
          !root.cause.symptom &&
          (root.timing.opens === "definite" || root.timing.stage === "run") &&
          explains(root, symptom) &&
          sameContainer(root.container?.name, container?.name),
      ),
    );
  }

  /** What an object that is merely stuck may be stuck on, the nearest first. */
  function* obstaclesOf(stalled: Trouble): Generator<Trouble> {
    const { object, cause, details, node = "" } = stalled;
    const own = index.on(object).filter((root) => !root.cause.lastResort && !root.harmless);
    yield* own.filter((root) => atSameStage(root, stalled) || !isPassing(root.timing, root)).sort(likeliestFirst);
    const pod = waitingFor.get(stalled);
    if (pod) yield pod;
    if (cause.id === "pod.not-starting" && (details.stalledAt === "Pending" || object.state?.claims)) {
      yield* sortedClaims(claimsOf(stalled));
      yield* sortedClaims(stalledClaimsOf(stalled));
    }
    yield* (byNode.get(node) ?? []).filter((root) => root.cause.id === "node.not-ready" && beganWith(root, stalled));
    yield* shortlist(`stalled ${object.family} ${cause.id}`, () =>
      (byFamily.get(object.family) ?? []).filter(
        (root) => root.cause !== cause && !root.harmless && !isPassing(root.timing, root) && atSameStage(root, stalled),
      ),
    );
  }

  function obstacleOf(stalled: Trouble, fits: Fits): Trouble | undefined {
    for (const root of obstaclesOf(stalled)) if (fits(root)) return root;
    return undefined;
  }

  return (symptom, fits) =>
    symptom.cause.lastResort
      ? obstacleOf(symptom, fits)
      : (index
          .on(symptom.object)
          .filter((root) => explainsContainer(root, symptom))
          .sort(likeliestFirst)
          .find(fits) ??
        inDependency(symptom).find(fits) ??
        followed(symptom).find(fits) ??
        ofIssuer(symptom).find(fits) ??
        inNodePlugin(symptom).find(fits) ??
        onNodes(symptom).find(fits) ??
        onSiblings(symptom).find((root) => !predatesDeath(root, symptom) && fits(root)));
}
