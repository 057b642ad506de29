// Keeps a watch on each custom resource that has objects, within limits that no kind can raise.
import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { sortedSet } from "../../core/lists.ts";
import { MOST_UNREAD, type UnreadKinds } from "../../intake/heartbeat.ts";
import { hasStatus } from "../http.ts";
import { resourceName, type WatchedKind } from "../kinds.ts";
import type { Api } from "../kube/api.ts";
import { type FeedPorts, type KindFeed, newFeed, type Receiver, runFeed } from "../kube/feed.ts";
import {
  type ApiVersions,
  type CustomKind,
  customKinds,
  customVersions,
  isWorthReading,
  MOST_OBJECTS,
} from "./kinds.ts";

const MOST_WATCHED = 100;
/** Crossplane's providers define a thousand kinds, nearly all empty. They take turns. */
const LOOKS_PER_ROUND = 100;
/** A kind that changes more often in one round is listed now and then instead. */
const MOST_CHANGES = 2000;
/** In rounds. Each refusal is a line in the cluster's audit log. */
const WAITS = { empty: 1, chatty: 2, forbidden: 15, "too-many": 15 };
const REDISCOVER = 5;

export interface SurveyPorts extends Pick<FeedPorts, "api" | "scope" | "pacing" | "signal" | "log"> {
  receiverFor(kind: WatchedKind): Receiver;
}

export interface Survey {
  /** Finds new kinds, and lets go of those that are gone. It is called every `recheck`. */
  round(): Promise<void>;
  feeds(): KindFeed[];
  /** Whether what is known of this resource's objects is up to date. */
  isCurrent(resource: string): boolean;
  unread(): UnreadKinds | undefined;
}

interface Surveyed {
  kind: CustomKind;
  dueRound: number;
  wasAllowed?: boolean;
  leftBecause?: keyof typeof WAITS;
  running?: { feed: KindFeed; stop(): void; changes: number };
}

export function createSurvey(ports: SurveyPorts): Survey {
  const { pacing, log } = ports;
  // After an outage every kind is listed again at once.
  const twoAtOnce = pLimit(2);
  const api: Api = { ...ports.api, json: (...args) => twoAtOnce(() => ports.api.json(...args)) };
  const all = new Map<string, Surveyed>();
  let discovered: { versions: ApiVersions; inRound: number } | undefined;
  let rounds = 0;

  const feeds = (): KindFeed[] => [...all.values()].flatMap(({ running }) => running?.feed ?? []);
  const scopeOf = async ({ namespaced }: CustomKind): Promise<string | undefined> =>
    namespaced ? ports.scope() : undefined;

  function leave(one: Surveyed, why: keyof typeof WAITS): void {
    one.running?.stop();
    Object.assign(one, { running: undefined, leftBecause: why, dueRound: rounds + WAITS[why] });
  }

  /** Throwing ends the list or watch that is under way. */
  function limited(one: Surveyed, receiver: Receiver): Receiver {
    let listed: number | undefined;
    function giveUp(why: "chatty" | "too-many"): never {
      if (why === "too-many") log(`not watching ${resourceName(one.kind)}: it has more than ${MOST_OBJECTS} objects`);
      leave(one, why);
      throw new Error(why);
    }
    return {
      listing(kind) {
        listed = 0;
        const finish = receiver.listing(kind);
        return () => {
          listed = undefined;
          finish();
        };
      },
      take(object, deleted) {
        if (!one.running) throw new Error("stopped");
        if (listed !== undefined && ++listed > MOST_OBJECTS) giveUp("too-many");
        if (listed === undefined && ++one.running.changes > MOST_CHANGES) giveUp("chatty");
        receiver.take(object, deleted);
      },
    };
  }

  function start(one: Surveyed): void {
    const stopping = new AbortController();
    const signal = AbortSignal.any([ports.signal, stopping.signal]);
    setMaxListeners(0, signal);
    const feed = newFeed(one.kind);
    one.running = { feed, stop: () => stopping.abort(), changes: 0 };
    one.leftBecause = undefined;
    void runFeed(feed, {
      ...{ api, signal, log },
      discover: async (kind) => kind,
      scope: () => scopeOf(one.kind),
      receiver: limited(one, ports.receiverFor(one.kind)),
      // The watermark does not wait for these, so they need not prove as often that they are current.
      pacing: { ...pacing, watchSeconds: pacing.watchSeconds * 3 },
    });
  }

  async function look(one: Surveyed): Promise<void> {
    try {
      if (!(await isWorthReading(api, one.kind, await scopeOf(one.kind)))) leave(one, "empty");
      else if (feeds().length >= MOST_WATCHED) leave(one, "too-many");
      else start(one);
      one.wasAllowed = true;
    } catch (error) {
      // An API server that has just started refuses everything for a moment, so one refusal takes nothing away.
      leave(one, hasStatus(error, 403) && !one.wasAllowed ? "forbidden" : "empty");
      one.wasAllowed &&= !hasStatus(error, 403);
    }
  }

  async function discover(): Promise<void> {
    const versions = await customVersions(api);
    if (discovered && rounds < discovered.inRound + REDISCOVER && isDeepStrictEqual(versions, discovered.versions))
      return;
    const down = new Set<string>();
    const kinds = await customKinds(api, versions, (group) => down.add(group));
    discovered = { versions, inRound: rounds };
    const names = new Set(kinds.map(resourceName));
    for (const [name, { kind, running }] of all) {
      if (names.has(name) || down.has(kind.group)) continue;
      running?.stop();
      all.delete(name);
    }
    for (const kind of kinds) {
      const known = all.get(resourceName(kind));
      if (known) known.kind = kind;
      else all.set(resourceName(kind), { kind, dueRound: 0 });
    }
  }

  function review(one: Surveyed): void {
    if (!one.running) return;
    one.running.changes = 0;
    const { status } = one.running.feed;
    if (status === "forbidden") leave(one, "forbidden");
    if (status === "absent") leave(one, "empty");
  }

  function leftOut(why: Surveyed["leftBecause"]): CustomKind[] {
    return [...all.values()].filter(({ leftBecause }) => leftBecause === why).map(({ kind }) => kind);
  }

  return {
    async round() {
      rounds++;
      // The feeds of the built-in kinds report an API server that cannot be reached.
      const hasFailed = await discover().catch(() => true);
      if (hasFailed) return;
      for (const one of all.values()) review(one);
      const due = [...all.values()].filter(({ running, dueRound }) => !running && dueRound <= rounds);
      const inTurn = due.sort((a, b) => a.dueRound - b.dueRound);
      let looks = 0;
      for (const one of inTurn) {
        if (ports.signal.aborted) return;
        // A kind's first look does not wait for its turn.
        if (one.dueRound === 0 || ++looks <= LOOKS_PER_ROUND) await look(one);
      }
    },
    feeds,
    isCurrent(resource) {
      const one = all.get(resource);
      return one?.running?.feed.status === "watching" || one?.leftBecause === "chatty";
    },
    unread() {
      const refused = leftOut("forbidden").filter((kind) => kind.hasStatus);
      const groups = sortedSet(refused.map(({ group }) => group)).slice(0, MOST_UNREAD);
      const tooMany = sortedSet(leftOut("too-many").map(resourceName)).slice(0, MOST_UNREAD);
      return groups.length + tooMany.length > 0 ? { groups, tooMany } : undefined;
    },
  };
}
