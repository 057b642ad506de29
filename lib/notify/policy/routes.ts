import type { Match } from "../../config/match-schema.ts";
import { listOf, picked } from "../../core/lists.ts";
import { bareName } from "../../core/names/channel.ts";
import { type MatchFacts, matches } from "../../diagnosis/match/match.ts";
import { areDisjoint, covers } from "../../diagnosis/match/relations.ts";
import { type Route, replacesSlack } from "../config/routes.ts";
import type { NotifyConfig } from "../config/schema.ts";

/** Where one route sends what it matches. */
export interface Routed {
  /** Its place in the config's `routes`; absent when no route gave a channel. */
  route?: number;
  /** Absent for a route that posts nothing in Slack. */
  channel?: string;
  mentions: string[];
  pagers: string[];
  /** Its ticket trackers and Teams channels, which ring nobody. */
  others?: string[];
  /** The channel whose digest alone tells of it. */
  digest?: string;
  /** It is told only that somebody else's fault affects it. */
  affected?: boolean;
}

export const sameChannel = (a: string, b: string): boolean => bareName(a) === bareName(b);

/** Every channel of the config, the default one first, each as it is first spelt. */
export function channelsOf({ slack, routes }: NotifyConfig): string[] {
  const all = [slack.channel, ...routes.flatMap(({ channel }) => channel ?? [])];
  return all.filter((channel, index) => all.findIndex((other) => sameChannel(channel, other)) === index);
}

/** A channel as the config first spells it, which is how records name it. */
export function spelling({ slack, routes }: NotifyConfig, channel: string): string {
  const bare = bareName(channel);
  return [slack, ...routes].find((one) => one.channel && bareName(one.channel) === bare)?.channel ?? channel;
}

const mentionsIn = (mention: Route["mention"], { severity }: MatchFacts): string[] => listOf(mention?.[severity]);

function destinationsOf(config: NotifyConfig, route: Route): Omit<Routed, "mentions"> {
  const { channel, pager, ticket, teamsChannel } = route;
  if (route.digestOnly) return { digest: spelling(config, channel ?? config.slack.channel), pagers: [] };
  const others = [...listOf(ticket), ...listOf(teamsChannel)];
  return {
    channel: channel && spelling(config, channel),
    pagers: listOf(pager),
    ...(others.length > 0 && { others }),
  };
}

export const defaultRoute = ({ slack }: NotifyConfig, facts: MatchFacts): Routed => ({
  channel: slack.channel,
  mentions: mentionsIn(slack.mention, facts),
  pagers: [],
});

/** The routes that match, up to the first that does not say `continue`, and the default channel if it needs one. */
export function routesFor(config: NotifyConfig, facts: MatchFacts): Routed[] {
  const routed: Routed[] = [];
  for (const [index, route] of config.routes.entries()) {
    if (!matches(route.match, facts)) continue;
    routed.push({ route: index, ...destinationsOf(config, route), mentions: mentionsIn(route.mention, facts) });
    if (replacesSlack(route)) return routed;
    if (!route.continue) break;
  }
  if (routed.some(({ channel }) => channel)) return routed;
  return [...routed, defaultRoute(config, facts)];
}

/** False only when nothing that fits `match` can be routed to the channel. */
export function mayReach(config: NotifyConfig, match: Match, channel: string): boolean {
  let mayFallToDefault = sameChannel(config.slack.channel, channel);
  for (const route of config.routes) {
    if (areDisjoint(route.match, match, config)) continue;
    if (
      route.channel
        ? sameChannel(route.channel, channel)
        : mayFallToDefault && !route.continue && (route.digestOnly || !replacesSlack(route))
    )
      return true;
    if (!covers(route.match, match, config)) continue;
    if (!route.continue) return false;
    if (route.channel) mayFallToDefault = false;
  }
  return mayFallToDefault;
}

/** Whom to ping in a channel. The mentions of a route that has no channel go wherever the problem does. */
export const mentionsFor = (routed: readonly Routed[], channel: string): string[] =>
  routed.flatMap((one) =>
    one.channel === channel || (!one.channel && !isOnlyAffected(routed, channel)) ? one.mentions : [],
  );

/** The names of all that a route tells. */
export const placesOf = (one: Routed): string[] => listOf(one.channel ?? one.digest).concat(receiversIn(one));

export const isOnlyAffected = (routed: readonly Routed[], place: string): boolean =>
  routed.some((one) => one.affected && placesOf(one).includes(place));

export const channelsIn = (routed: readonly Routed[]): string[] =>
  picked(routed, ({ channel }) => channel).filter((channel, index, all) => all.indexOf(channel) === index);

export const digestsIn = (routed: readonly Routed[]): string[] => picked(routed, ({ digest }) => digest);

export const receiversIn = ({ pagers, others = [] }: Routed): string[] => [...pagers, ...others];

/** The channels in which it can be silenced. With none, the fleet's silences still hold, which `undefined` stands for. */
export function silencePlaces(routed: readonly Routed[]): (string | undefined)[] {
  const channels = [...channelsIn(routed), ...digestsIn(routed)];
  return channels.length > 0 ? channels : [undefined];
}

/** The channel whose own silences hold a pager too: that of the pager's route, or else the problem's first. */
export const channelOfPager = (routed: readonly Routed[], pager: string): string | undefined =>
  routed.find((one) => receiversIn(one).includes(pager))?.channel ?? channelsIn(routed)[0];
