import { concurrently } from "../../../core/concurrently.ts";
import { compareText, sortedSet } from "../../../core/lists.ts";
import { workloadName, workloadOf } from "../../../core/names/workload.ts";
import { type ClusterSummary, listClusters } from "../../../diagnosis/fleet/clusters.ts";
import { ANY_NODE, SIGHTING_KEPT, sightingRows } from "../../../diagnosis/sighting-rows.ts";
import { openParts } from "../../../notify/coverage.ts";
import { isAboutNode } from "../named-incident.ts";
import type { QuestionPorts } from "../ports.ts";
import { assessedIn } from "./in-cluster.ts";
import { follower } from "./in-fleet.ts";
import type { Chain, WhySubject } from "./link.ts";
import { mostPressingFirst } from "./verdict.ts";

export interface Question {
  /** `namespace/name` or one of its pods, `node/name`, `cluster/name`, or the bare name of a cluster or a node. */
  workload: string;
  cluster?: string;
  /** Only what belongs to this channel, as the config spells it. */
  channel?: string;
  /** How many clusters to answer for. */
  atMost: number;
}

export interface WhyExplained {
  subject: WhySubject;
  cluster?: string;
  /** How a cluster that was asked about reports, if it is known. */
  reporting?: ClusterSummary;
  /** The most pressing first. */
  chains: Chain[];
  /** The channels that get what the asking one may not see. */
  elsewhere: string[];
  /** Clusters that have reported on it lately, and were not looked at. */
  unread: number;
  /** The names that look mistyped, when nothing was found. */
  doubts: string[];
}

/** For each cluster that is answered for, how many may turn out to have nothing for the one who asks. */
const PATIENCE = 10;

async function sightedIn({ table, now }: QuestionPorts, workload: string): Promise<string[]> {
  return (await sightingRows(table, workload).all())
    .filter(({ at }) => at + SIGHTING_KEPT > now())
    .sort((a, b) => b.at - a.at || compareText(a.cluster, b.cluster))
    .map((sighting) => sighting.cluster);
}

async function clustersOf(ports: QuestionPorts, { kind, name }: WhySubject, cluster?: string): Promise<string[]> {
  if (kind === "cluster") return [name];
  if (cluster) return [cluster];
  if (kind === "workload") return sightedIn(ports, name);
  const open = (await openParts(ports)).filter((part) => isAboutNode(part, name));
  return [...new Set([...open.map(({ member }) => member.cluster), ...(await sightedIn(ports, ANY_NODE))])];
}

async function explainExactly(ports: QuestionPorts, question: Question, subject: WhySubject): Promise<WhyExplained> {
  const { channel, atMost } = question;
  const [unread, follow] = await Promise.all([clustersOf(ports, subject, question.cluster), follower(ports, channel)]);
  const chains: Chain[] = [];
  const elsewhere: string[] = [];

  async function chainsIn(cluster: string): Promise<Chain[]> {
    const own: Chain[] = [];
    for (const { finding, workload, about, links } of await assessedIn(ports, cluster, subject)) {
      const { incident, channels, links: later } = await follow(finding, workload);
      if (channel !== undefined && channels.length > 0 && !channels.includes(channel)) elsewhere.push(...channels);
      else own.push({ cluster, cause: finding.cause, about, incident, links: [...links, ...later] });
    }
    return own;
  }

  for (let answered = 0, read = 0; unread.length > 0 && answered < atMost && read < atMost * PATIENCE; ) {
    const found = await concurrently(unread.splice(0, atMost - answered), chainsIn);
    read += found.length;
    answered += found.filter((own) => own.length > 0).length;
    chains.push(...found.flat());
  }
  chains.sort(mostPressingFirst);
  return {
    subject,
    cluster: question.cluster,
    chains,
    elsewhere: sortedSet(elsewhere),
    unread: unread.length,
    doubts: [],
  };
}

export const isEmpty = ({ chains, elsewhere }: WhyExplained): boolean => chains.length + elsewhere.length === 0;

/** Why a workload, a node or a cluster was or was not told about. It reads only clusters that have reported trouble. */
export async function explainNamed(ports: QuestionPorts, question: Question): Promise<WhyExplained> {
  const { workload } = question;
  const [, namespace, name = workload] = /^([^/]+)\/(.+)$/.exec(workload) ?? [];
  const explain = (kind: WhySubject["kind"], named: string): Promise<WhyExplained> =>
    explainExactly(ports, question, { kind, name: named });
  // A workload comes first, as a namespace may be called "node" or "cluster", and a cluster's name may hold a slash.
  const explanation = namespace === undefined ? undefined : await explain("workload", workload);
  if (explanation && !isEmpty(explanation)) return explanation;
  const known = question.cluster ? [] : await listClusters(ports.table);
  const isKnown = known.some((one) => one.name === workload);
  if (isKnown || (namespace === "cluster" && !question.cluster)) {
    const cluster = isKnown ? workload : name;
    return { ...(await explain("cluster", cluster)), reporting: known.find((one) => one.name === cluster) };
  }
  if (!explanation || namespace === "node") return explain("node", name);
  const owner = workloadOf({ kind: "Pod", namespace, name });
  if (!owner || owner.name === name) return explanation;
  const asPod = await explain("workload", workloadName(owner));
  return isEmpty(asPod) ? explanation : asPod;
}
