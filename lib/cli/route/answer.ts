import { sameAsStored } from "../../core/json.ts";
import { sortedSet } from "../../core/lists.ts";
import type { Severity } from "../../core/severity.ts";
import { describeMatch, type MatchFacts, mismatch } from "../../diagnosis/match/match.ts";
import { asAffected, placementOf } from "../../notify/policy/owners.ts";
import { channelOfPager, channelsIn, digestsIn, mentionsFor, routesFor } from "../../notify/policy/routes.ts";
import type { Silence } from "../../notify/policy/silence.ts";
import { silenceOnPart } from "../../notify/policy/views.ts";
import type { Config } from "../../runtime/config/schema.ts";
import { type SilenceJson, silenceJson } from "../shared/print-silences.ts";
import { type JudgedProblem, judged, type Supposed, variationsOf } from "./problem.ts";

export interface Destinations {
  channels: {
    channel: string;
    byDefault: boolean;
    affected: boolean;
    mentions: string[];
    silenced: SilenceJson | null;
  }[];
  pagers: string[];
  /** Those of them that a silence holds. */
  silencedPagers: string[];
  /** Its ticket trackers, Teams channels and digests, if it has any. */
  elsewhere?: Elsewhere[];
}

type Elsewhere = { to: "ticket" | "teams" | "digest"; name: string; silenced: boolean };

interface RoutesTried {
  facts: MatchFacts;
  /** `mismatch` is the first key that did not fit. */
  routes: { match: string; verdict: "matched" | "no-match" | "not-tried"; mismatch?: string }[];
}

export interface RouteJson extends Destinations, RoutesTried {
  /** The same for the shared thing that is at fault, if one is. */
  owner?: RoutesTried;
  /** What would give another severity, or send it elsewhere. */
  otherwise: (Destinations & { condition: string; flag: string; severity: Severity })[];
}

function tried(config: Config, facts: MatchFacts): RoutesTried {
  const last = routesFor(config, facts).find(
    ({ route }) => route !== undefined && !config.routes[route]?.continue,
  )?.route;
  return {
    facts,
    routes: config.routes.map(({ match }, index) => {
      if (last !== undefined && index > last) return { match: describeMatch(match), verdict: "not-tried" };
      const key = mismatch(match, facts);
      return { match: describeMatch(match), verdict: key ? "no-match" : "matched", mismatch: key };
    }),
  };
}

function destinationsOf(config: Config, problem: JudgedProblem, silences: Silence[], now: number): Destinations {
  const { facts, owner } = problem;
  const { routed, affected } = placementOf(config, facts, owner);
  const mild = { facts: { ...facts, severity: asAffected(facts.severity) } };
  const whole = { facts, owner, affected: affected.length > 0 ? mild : undefined };
  const pagers = sortedSet(routed.flatMap((one) => one.pagers));
  const silenceIn = (place: string, channel: string | undefined): Silence | undefined =>
    silenceOnPart(silences, affected.includes(place) ? mild : whole, now, channel);
  const sent = (to: Elsewhere["to"], name: string, channel?: string): Elsewhere => ({
    to,
    name,
    silenced: !!silenceIn(name, channel),
  });
  const elsewhere = [
    ...sortedSet(routed.flatMap(({ others = [] }) => others)).map((name) =>
      sent(config.tickets?.some((one) => one.name === name) ? "ticket" : "teams", name, channelOfPager(routed, name)),
    ),
    ...digestsIn(routed).map((name) => sent("digest", name, name)),
  ];
  return {
    channels: channelsIn(routed).map((channel) => {
      const silence = silenceIn(channel, channel);
      return {
        channel,
        byDefault: routed.some((one) => one.route === undefined && one.channel === channel),
        affected: affected.includes(channel),
        mentions: sortedSet(mentionsFor(routed, channel)),
        silenced: silence ? silenceJson(silence, now) : null,
      };
    }),
    pagers,
    silencedPagers: pagers.filter((pager) => silenceIn(pager, channelOfPager(routed, pager))),
    ...(elsewhere.length > 0 && { elsewhere }),
  };
}

export const sameDestinations = (a: Destinations, b: Destinations): boolean =>
  sameAsStored(
    [a.channels, a.pagers, a.silencedPagers, a.elsewhere],
    [b.channels, b.pagers, b.silencedPagers, b.elsewhere],
  );

export function routeJson(config: Config, supposed: Supposed, silences: Silence[], now: number): RouteJson {
  const problem = judged(config, supposed);
  const destinations = destinationsOf(config, problem, silences, now);
  const otherwise = variationsOf(config, supposed).flatMap(({ condition, flag, supposed: varied }) => {
    const other = judged(config, varied);
    const { severity } = other.facts;
    const then = destinationsOf(config, other, silences, now);
    const isSame = severity === problem.facts.severity && sameDestinations(then, destinations);
    return isSame ? [] : { condition, flag, severity, ...then };
  });
  return {
    ...tried(config, problem.facts),
    ...destinations,
    owner: problem.owner && tried(config, problem.owner),
    otherwise,
  };
}
