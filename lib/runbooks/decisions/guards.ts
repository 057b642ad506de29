import { millisecondsOf } from "../../config/duration.ts";
import { fits } from "../../config/globs.ts";
import { type Feed, outageOf } from "../../diagnosis/fleet/feed-outage.ts";
import type { MatchFacts } from "../../diagnosis/match/match.ts";
import { routesFor, silencePlaces } from "../../notify/policy/routes.ts";
import type { Silence } from "../../notify/policy/silence.ts";
import { silenceFor } from "../../notify/policy/silences.ts";
import { fitsOwner } from "../actions/cluster/owners.ts";
import { isInCluster, specOf } from "../actions/index.ts";
import type { RunbooksConfig } from "../config/schema.ts";
import type { RunRefusal } from "../refusals.ts";
import type { RunCandidate } from "./candidates.ts";
import { hasPlainNames } from "./fields.ts";
import type { Runbook } from "./runbook.ts";

export interface AgentTrust {
  /** Whether the cluster has an agent that would fetch an action. */
  collects(feed: Feed | undefined): boolean;
  /** Whether the evidence came from the cluster's own agent. */
  signed(proof: { signed?: boolean }): boolean;
}

/** What the guards need to know beyond the candidate itself. */
export interface Conditions {
  config: RunbooksConfig;
  now: number;
  isPaused(runbook: string): boolean;
  silences: readonly Silence[];
  feeds: ReadonlyMap<string, Feed>;
  agents: AgentTrust;
}

type Guard = (candidate: RunCandidate, conditions: Conditions) => RunRefusal | undefined;

/** The control plane, the cluster's network and the agent itself. */
const PROTECTED = [
  "kube-*",
  "fleet-triage",
  "openshift-*apiserver*",
  "openshift-authentication*",
  "openshift-dns*",
  "openshift-etcd*",
  "openshift-ingress*",
  "openshift-kube-*",
  "openshift-machine-*",
  "openshift-ovn-kubernetes",
  "openshift-sdn",
];

export const isProtected = ({ protectedNamespaces }: Runbook, { namespace }: MatchFacts): boolean =>
  fits([...PROTECTED, ...protectedNamespaces], namespace);

const killSwitch: Guard = ({ runbook }, { isPaused }) => (isPaused(runbook.name) ? "paused" : undefined);

const fitsKind = ({ runbook: { action }, subject }: RunCandidate): boolean =>
  !isInCluster(action) || specOf(action).kinds.includes(subject.object.kind);

/** An action's kind of object and `ownerKind` narrow what its runbook is for, as its `match` does. */
export function isMeantFor(candidate: RunCandidate): boolean {
  const { action } = candidate.runbook;
  const hasItsOwner = !("ownerKind" in action) || fitsOwner(action, candidate.target);
  return fitsKind(candidate) && candidate.noAim?.refusal !== "wrong-kind" && hasItsOwner;
}

const object = (candidate: RunCandidate): RunRefusal | undefined => {
  const { runbook, subject, facts } = candidate;
  if (!subject.object.uid) return "no-uid";
  if (!fitsKind(candidate)) return "wrong-kind";
  if (!hasPlainNames(subject)) return "unsafe-name";
  return isProtected(runbook, facts) ? "protected-namespace" : undefined;
};

const ownGuard = ({ runbook: { action }, target, facts, noAim }: RunCandidate): RunRefusal | undefined =>
  noAim?.refusal ?? specOf(action).guard?.(action, target, facts.cause);

/** A guard refuses it for what it is, so waiting will not help. */
export const isUnfit = (candidate: RunCandidate): boolean => (object(candidate) ?? ownGuard(candidate)) !== undefined;

/** A silence made in any channel that the target, or the owner of its cause, is routed to counts. */
export function isSilenced(
  facts: MatchFacts,
  { silences, config, now }: Pick<Conditions, "silences" | "config" | "now">,
  owner?: MatchFacts,
): boolean {
  if (silences.length === 0) return false;
  const asked = owner ? [facts, owner] : [facts];
  const channels = asked.flatMap((one) => silencePlaces(routesFor(config, one)));
  return channels.some((channel) => asked.some((one) => silenceFor(silences, one, now, channel)));
}

const silence: Guard = ({ facts, owner }, conditions) =>
  isSilenced(facts, conditions, owner) ? "silenced" : undefined;

const cluster: Guard = ({ runbook, subject }, { feeds, now, agents }) => {
  const feed = feeds.get(subject.cluster);
  // Alerts excuse a gap that our own lag may have caused. A run does not.
  if (feed && outageOf(feed, { through: now, currentSince: 0 })) return "cluster-silent";
  return isInCluster(runbook.action) && !agents.collects(feed) ? "no-agent" : undefined;
};

const evidence: Guard = ({ runbook, target: { proof }, subject }, { feeds, now, agents }) => {
  if (!proof) return "stale-evidence";
  if (!agents.signed(proof) && !runbook.trustEvents) return "unsigned-evidence";
  const freshSince = (feeds.get(subject.cluster)?.heartbeat.mark ?? now) - millisecondsOf(runbook.freshFor);
  if (proof.lastSeen < freshSince) return "stale-evidence";
  // Any workload can write an Event. With nobody to approve it, only the object's own state will do.
  if (runbook.trustEvents || runbook.mode === "approve") return undefined;
  if (!proof.state) return "no-object-state";
  if (proof.state.at < freshSince) return "stale-evidence";
  return proof.state.agrees ? undefined : "state-disagrees";
};

const GUARDS: Guard[] = [killSwitch, object, ownGuard, silence, cluster, evidence];

/** The first guard that refuses, of those that need no ledger. A dry run is judged as an automatic one. */
export function guardOn(candidate: RunCandidate, conditions: Conditions): RunRefusal | undefined {
  for (const guard of GUARDS) {
    const refusal = guard(candidate, conditions);
    if (refusal) return refusal;
  }
  return undefined;
}
