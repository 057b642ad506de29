import { clusterLabels } from "../config/labels.ts";
import { picked } from "../core/lists.ts";
import { mayBeProduction } from "../diagnosis/environment.ts";
import { factsOf } from "../diagnosis/match/match.ts";
import type { Matching } from "../diagnosis/ports.ts";
import { type Episode, episodeWith, isOpen, type Member } from "../incidents/episodes.ts";
import { nextHeld, nextRaise, passedBy, reachOf, severityIn } from "../incidents/reach.ts";
import { silenceFor } from "./policy/silences.ts";
import { activeSilences } from "./silences.ts";
import type { ViewPorts } from "./situation.ts";

const asksAboutReach = ({ routes, silences, runbooks = [] }: Matching): boolean =>
  [...routes, ...silences, ...runbooks].some(({ match }) => match?.atLeast);

/** What is silenced does not count, so that planned work in many clusters raises nothing in the others. */
async function countedOf(ports: ViewPorts, open: readonly Member[]): Promise<Member[]> {
  const { config } = ports;
  const silences = await activeSilences(ports);
  return picked(open, (member) => {
    if (!mayBeProduction(member.cluster, clusterLabels(config, member.cluster))) return undefined;
    const shares = member.shares.filter(
      (share) =>
        severityIn(member, share) !== "info" &&
        !(silences.length > 0 && silenceFor(silences, factsOf(member, share, config), ports.now())),
    );
    return shares.length > 0 ? { ...member, shares } : undefined;
  });
}

/** The episode, with its reach as it is now. The record holds a reach only while something depends on it. */
export async function takeReach(ports: ViewPorts, episode: Episode): Promise<Episode> {
  const { config } = ports;
  const { record, unraised } = episode;
  const now = ports.now();
  const open = unraised.filter(isOpen);
  const whole = reachOf(open);
  const reach = asksAboutReach(config) ? nextHeld(record.reach, whole, now) : undefined;
  const isRaised = record.raise !== undefined && record.raise.endedAt === undefined;
  const raise =
    isRaised || passedBy(whole, config.criticalAt)
      ? nextRaise(
          record.raise,
          await countedOf(ports, reach ? open.map((member) => ({ reach, ...member })) : open),
          config.criticalAt,
          now,
        )
      : record.raise;
  return reach || raise || record.reach
    ? episodeWith({ ...record, reach, raise }, unraised, ports.notifyMemory?.members)
    : episode;
}
