// A shared cause goes to whoever owns the thing. Those whose workloads it holds up are told, and never paged.

import { fits } from "../../config/globs.ts";
import type { Match } from "../../config/match-schema.ts";
import type { Severity } from "../../core/severity.ts";
import { type SharedThing, sharedThingOf } from "../../diagnosis/causes/shared-things.ts";
import type { Finding } from "../../diagnosis/finding.ts";
import type { MatchFacts } from "../../diagnosis/match/match.ts";
import type { NotifyConfig } from "../config/schema.ts";
import { channelsIn, placesOf, type Routed, routesFor } from "./routes.ts";

/** Where one workload's part of a problem goes. */
export interface Placement {
  routed: Routed[];
  /** What routes are asked about the shared thing itself, and its channels. */
  owner?: { facts: MatchFacts; channels: string[] };
  /** The places that are told only that they are affected. */
  affected: string[];
}

/** Those who run what is in these run the cluster. */
const SYSTEM_NAMESPACES = ["kube-system", "openshift-*", "calico-system", "tigera-operator", "cilium", "kube-flannel"];

export const asAffected = (severity: Severity): Severity => (severity === "critical" ? "warning" : severity);

export function ownerFacts(
  { service }: SharedThing,
  facts: MatchFacts,
  labelsByNamespace: Record<string, Record<string, string>> = {},
): MatchFacts {
  const isLabelled = service && Object.hasOwn(labelsByNamespace, service.namespace);
  // Symptoms are the workload's.
  const { cause, alerts, ownAlerts, ratings, cluster, severity, clusterLabels, reach } = facts;
  return {
    cause,
    alerts,
    ownAlerts,
    ratings,
    cluster,
    severity,
    clusterLabels,
    reach,
    namespace: service?.namespace,
    workload: service && `${service.namespace}/${service.name}`,
    namespaceLabels: (isLabelled && labelsByNamespace[service.namespace]) || {},
  };
}

/** For a part of a finding whose cause is a shared thing. */
export function ownerOf(finding: Finding, facts: MatchFacts): MatchFacts | undefined {
  const thing = sharedThingOf(finding);
  return (
    thing &&
    ownerFacts(
      thing,
      facts.severity === finding.severity ? facts : { ...facts, severity: finding.severity },
      finding.namespaceLabels,
    )
  );
}

const namesTeam = ({ namespace, workload, namespaceLabels }: Match): boolean =>
  Boolean(namespace ?? workload ?? namespaceLabels);

const namesCause = ({ cause = [] }: Match, facts: MatchFacts): boolean =>
  [cause].flat().some((glob) => glob !== "*" && !glob.startsWith("!") && fits(glob, facts.cause));

const rings = (routed: Routed[]): boolean => routed.some(({ pagers }) => pagers.length > 0);

/** `isBystander` is for a workload that only shows symptoms, as the owner hears of the thing from another part. */
export function placementOf(
  config: NotifyConfig,
  facts: MatchFacts,
  owner: MatchFacts | undefined,
  isBystander = false,
): Placement {
  const own = routesFor(config, facts);
  if (!owner) return { routed: own, affected: [] };
  const owners = routesFor(config, owner);
  const channels = channelsIn(owners);
  const placed = { facts: owner, channels: channels.length > 0 ? channels : owners.flatMap(placesOf) };
  const areAlike = own.length === owners.length && own.every(({ route }, index) => route === owners[index]?.route);
  // With no team's route and no mention to tell them apart, all that follows comes to the owner's routes.
  if (areAlike && !config.routes.some(({ match, mention }) => namesTeam(match) || mention) && !config.slack.mention)
    return { routed: owners, owner: placed, affected: [] };
  const matchOf = ({ route = -1 }: Routed): Match => config.routes[route]?.match ?? {};
  const teams = (routed: Routed[]): Routed[] => routed.filter((one) => namesTeam(matchOf(one)));

  // A team whose own route names this cause has asked to handle it.
  const hasAsked = teams(own).some((one) => namesCause(matchOf(one), facts));
  const runsCluster = owner.namespace === undefined && fits(SYSTEM_NAMESPACES, facts.namespace);
  // A page that the team's route would have sent is never lost, so it rings if the owner's routes wake nobody.
  const mustRing = rings(own) && !rings(owners);
  if (hasAsked || runsCluster || mustRing) {
    const others = isBystander ? [] : owners.filter(({ route }) => !own.some((one) => one.route === route));
    return { routed: [...own, ...others], owner: placed, affected: [] };
  }

  // Without what rings, files a ticket, or reaches the owner anyway.
  const closed = new Set([...owners.flatMap(placesOf), ...(config.tickets ?? []).map(({ name }) => name)]);
  const unlessClosed = (place: string | undefined): string | undefined =>
    place && closed.has(place) ? undefined : place;
  const elsewhere = (routed: Routed[]): Routed[] =>
    routed
      .map(({ channel, digest, others, ...rest }) => ({
        ...rest,
        channel: unlessClosed(channel),
        digest: unlessClosed(digest),
        others: others?.filter(unlessClosed),
        pagers: [],
        affected: true,
      }))
      .filter((one) => placesOf(one).length > 0);
  const mild = elsewhere(teams(routesFor(config, { ...facts, severity: asAffected(facts.severity) })));
  const affected = mild.length > 0 ? mild : elsewhere(own).map((one) => ({ ...one, mentions: [] }));
  return {
    routed: isBystander && affected.length > 0 ? affected : [...owners, ...affected],
    owner: placed,
    affected: affected.flatMap(placesOf),
  };
}
