import { withoutPodName } from "../../config/pod-names.ts";
import { InputError } from "../../core/input-error.ts";
import { isOpen } from "../../incidents/episodes.ts";
import { isLive, type Part } from "../../notify/policy/views.ts";
import {
  type ChannelView,
  channelsConcerned,
  channelView,
  findIncident,
  openSituations,
  readSituation,
  type Situation,
  type ViewPorts,
} from "../../notify/situation.ts";

/** An incident as one channel sees it. */
export interface InChannel {
  situation: Situation;
  view: ChannelView;
}

const MOST_NAMED = 8;

export const isAboutNode = ({ member }: Part, node: string): boolean =>
  member.targets.some(({ object }) => object.kind === "Node" && object.name === node);

const isNamed = (part: Part, name: string): boolean =>
  [name, withoutPodName(name)].includes(part.facts.workload ?? "") || isAboutNode(part, name.replace(/^node\//, ""));

const viewsOf = (situation: Situation, channel?: string): InChannel[] =>
  (channel ? [channel] : channelsConcerned(situation))
    .map((name) => ({ situation, view: channelView(situation, name) }))
    .filter(({ view }) => view.members.some(isOpen));

async function byId(ports: ViewPorts, fingerprint: string, id: string, channel?: string): Promise<InChannel[]> {
  const situation = await readSituation(ports, fingerprint);
  if (situation?.incident !== id || !situation.parts.some(isLive)) throw new InputError(`${id} has ended`);
  const views = viewsOf(situation, channel);
  if (views.length > 0) return views;
  throw new InputError(`nothing of ${id} is shown in ${channel ?? "any channel"}; it is silenced, or goes elsewhere`);
}

async function byName(ports: ViewPorts, name: string, channel?: string): Promise<InChannel[]> {
  const views = (await openSituations(ports)).map((situation) => viewsOf(situation, channel));
  return views.flat().filter(({ view }) => view.parts.some((part) => isLive(part) && isNamed(part, name)));
}

/** The one open incident that an id, a workload or a node stands for. It never guesses among several. */
export async function namedIncident(ports: ViewPorts, name: string, channel?: string): Promise<InChannel> {
  const fingerprint = await findIncident(ports.table, name);
  const found = await (fingerprint ? byId(ports, fingerprint, name, channel) : byName(ports, name, channel));
  const [first] = found;
  if (!first) {
    const where = channel ? ` in ${channel}` : "";
    throw new InputError(`no open incident${where} has the id, workload or node "${name}"; status lists them`);
  }
  const ids = new Set(found.map(({ situation, view }) => `${situation.incident} (${view.members[0]?.cause})`));
  if (ids.size > 1)
    throw new InputError(
      `${name} is in ${ids.size} incidents; give an id: ${[...ids].slice(0, MOST_NAMED).join(", ")}`,
    );
  if (found.length > 1) {
    const channels = found.map(({ view }) => view.delivery.channel).join(", ");
    throw new InputError(`${name} is shown in ${channels}; choose one with --channel`);
  }
  return first;
}
