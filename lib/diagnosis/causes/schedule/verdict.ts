import type { Rule } from "../cause.ts";

const SICK_NODE_TAINT =
  /taint \{node\.(?:kubernetes\.io\/(?:not-ready|unreachable|unschedulable|network-unavailable|out-of-service)|cloudprovider\.kubernetes\.io\/shutdown)\b/g;

/**
 * The scheduler's filters, last first. A node that failed a late filter passed all the earlier ones,
 * so the latest complaint in a message is what keeps the pod off the nodes it could otherwise use.
 * Releases before 1.10 print the bare names of their predicates.
 */
const FILTERS = [
  // A claim is checked before any node is, so this complaint overrides the rest.
  [
    "claim-unbound",
    /unbound (?:immediate )?(?:PersistentVolumeClaims|pvc)|persistentvolume(?:claim)?s? (?:"[^"]{1,253}" )?(?:not found|is being deleted|bound to non-existent)|pvc is considered unbound|PersistentVolumeClaim is not bound|bound to non-existent pv|waiting for ephemeral volume controller|binding volumes: (?!failed to get node|pv "[^"]{1,253}" node affinity)|failed to bind volumes|provisioning failed for PVC|error getting PVC|was not created for pod|failed to validate pvc|could not find v1\.PersistentVolume/i,
  ],
  [
    "spread-constraints",
    /pod (?:anti-)?affinity(?: rules|\/anti-affinity)|pods anti-affinity|topology spread constraints|MatchInterPodAffinity|Pod(?:Anti)?AffinityRulesNotMatch|ExistingPodsAntiAffinity|match service affinity/,
  ],
  [
    "volume-topology",
    /volume node affinity conflict|" node affinity doesn't match|PersistentVolume's node affinity|no available (?:volume zone|disk)|max volume count|available persistent volumes to bind|enough free storage|ReadWriteOncePod|NoVolumeZoneConflict|(?:No)?VolumeNode(?:Affinity)?Conflict|Max\w{0,9}VolumeCount|VolumeBindingNoMatch|NoDiskConflict|Insufficient attachable-volumes/,
  ],
  [
    "insufficient-devices",
    /Insufficient (?:hugepages-|[\w.-]{1,253}\/\w|[Nn]vidia ?G)|cannot allocate all claims|resource ?claims? (?:"[^"]{1,253}" )?not (?:available|found|created)|device ?class \S{1,253} does not exist|NodeUnfitPod|CardInsufficient|insufficient (?:v?gpu|GPU)/,
  ],
  [
    "insufficient-resources",
    /[Ii]nsufficient (?:cpu|CPU|[Mm]emory|[Pp]ods|ephemeral-storage|storage)|Too many pods|PodFitsResources|PodExceeds(?:Free|Max)|didn't have enough resource/,
  ],
  ["host-port", /free ports|PodFits(?:Host)?Ports/],
  [
    "node-affinity",
    /node affinity|node selector|MatchNodeSelector|satisfy plugin\(s\) \[NodeAffinity|match the requested (?:hostname|node name)|pod affinity terms conflict|filtered out by the prefilter|\bHostName\b/,
  ],
  ["untolerated-taint", /untolerated taint|had taints? (?:\{|that)|PodToleratesNodeTaints/],
  [
    "no-nodes",
    /no nodes available to schedule|were (?:unschedulable|not ready|out of disk)|had (?:unavailable network|unknown conditions?|(?:disk|memory|pid) pressure)|Node(?:Unschedulable|NotReady|NetworkUnavailable|OutOfDisk|Under\w{1,9}Pressure)|0\/0 nodes are|node is down/,
  ],
] as const;

export type Obstacle = (typeof FILTERS)[number][0];

/** What follows `preemption:` is about evicting other pods, and repeats complaints that do not count. */
function complaintsIn(message: string): string {
  const end = message.indexOf("preemption:");
  return end < 0 ? message : message.slice(0, end);
}

const filterOf = (complaints: string): Obstacle | undefined =>
  FILTERS.find(([, pattern]) => pattern.test(complaints))?.[0];

/** Most clusters have some nodes that these rule out for any pod. */
const EARLY_FILTERS: (Obstacle | undefined)[] = ["no-nodes", "untolerated-taint", "node-affinity"];

/** A whole sentence in the list that no filter above wrote. It comes from a later plugin or an extender. */
const hasStrangeComplaint = (complaints: string): boolean =>
  [...complaints.matchAll(/(?:are available:|,) \d{1,6} ([\w()]{1,40} [^,]{1,200}?)(?=, \d|\. |\.$)/g)].some(
    ([, complaint = ""]) => !complaint.endsWith(".") && !filterOf(complaint),
  );

export function obstacleIn(message: string): Obstacle | undefined {
  // Kubernetes puts these taints on a node that is down, so they are no fault of the pod's tolerations.
  const complaints = complaintsIn(message).replace(SICK_NODE_TAINT, "node is down");
  const obstacle = filterOf(complaints);
  return EARLY_FILTERS.includes(obstacle) && hasStrangeComplaint(complaints) ? undefined : obstacle;
}

export const SCHEDULING_REASONS = [
  "FailedScheduling",
  "failedScheduling",
  "Unschedulable",
  "FailedPlacement",
  "FilteringFailed",
  "BindingFailed",
];

export const stoppedBy = (obstacle: Obstacle): Rule[] => [
  { reason: SCHEDULING_REASONS, when: ({ read }) => read(obstacleIn) === obstacle },
];

const distinct = (names: string[]): string[] => [...new Set(names)].sort();

export function lackingResources(message: string): string[] {
  const found = complaintsIn(message).matchAll(/Insufficient ([\w./-]{0,252}\w)|Too many pods/g);
  return distinct([...found].map(([, name]) => name ?? "pods"));
}

export function taintKeys(message: string): string[] {
  const found = complaintsIn(message).matchAll(/taint \{([\w./-]{1,317})/g);
  return distinct([...found].flatMap(([, key]) => key ?? []));
}
