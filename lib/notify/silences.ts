import { matchSchema } from "../config/match-schema.ts";
import { concurrently } from "../core/concurrently.ts";
import { digest } from "../core/digest.ts";
import { InputError } from "../core/input-error.ts";
import { compareText } from "../core/lists.ts";
import type { BasePorts } from "../core/ports.ts";
import { cleanText } from "../core/text/clean.ts";
import { days } from "../core/time.ts";
import { partitionOf } from "../core/work/partition.ts";
import { notify } from "../core/work/reconcile.ts";
import { labelsInUse } from "../diagnosis/assess/namespace-labels.ts";
import type { Catalogue } from "../diagnosis/causes/catalogue.ts";
import { matchFaults } from "../diagnosis/match/faults.ts";
import { incidentIndex } from "../incidents/rows.ts";
import type { NotifyConfig } from "./config/schema.ts";
import type { NotifyMemory } from "./memory.ts";
import { sameChannel } from "./policy/routes.ts";
import type { Silence } from "./policy/silence.ts";
import { configuredSilences, isActive } from "./policy/silences.ts";
import { silenceRows } from "./routing-rows.ts";

export type SilencePorts = BasePorts & { config: NotifyConfig };
type SilenceReader = Pick<SilencePorts, "table" | "config" | "now"> & { notifyMemory?: NotifyMemory };

export interface NewSilence extends Pick<Silence, "match" | "reason" | "from" | "until" | "channel"> {
  owner: string;
}

/** What should last longer belongs in the config, where it is reviewed. */
const LONGEST = days(90);
const MOST_STORED = 500;

/** Those in force and those still to come, from the config and the table, the first to end first. */
export async function listSilences({ table, config, now, notifyMemory }: SilenceReader): Promise<Silence[]> {
  const stored = (await silenceRows(table).all()).filter(({ until }) => until > now());
  const configured = configuredSilences(config, now(), notifyMemory?.silences);
  if (stored.length + configured.length === 0) return [];
  return [...configured, ...stored].sort((a, b) => a.until - b.until || compareText(a.id, b.id));
}

export async function activeSilences(ports: SilenceReader): Promise<Silence[]> {
  return (await listSilences(ports)).filter((silence) => isActive(silence, ports.now()));
}

export const SILENCES_CHANGED = partitionOf("silences", "changed");

/** Has every open incident look at the silences again. It is a worker's job, as Slack waits only three seconds. */
export async function wakeIncidents(ports: BasePorts): Promise<undefined> {
  const open = await incidentIndex(ports.table).open.all();
  await concurrently(open, (fingerprint) => notify(ports, partitionOf("incident", fingerprint)));
}

function refusal({ match, reason, from, until }: NewSilence, now: number): string | undefined {
  if (!matchSchema.safeParse(match).success) return "a silence's match takes globs that are not empty";
  if (!reason.trim()) return "a silence needs a reason";
  if (!(until > Math.max(now, from ?? 0))) return "a silence must end in the future, and after it starts";
  if (until - Math.max(now, from ?? 0) > LONGEST)
    return "a silence lasts at most 90 days; put a longer one in the config";
  return undefined;
}

/** Throws an InputError that says why one is refused. With a `channel`, it holds only for what is routed there. */
export async function addSilence(ports: SilencePorts & { catalogue: Catalogue }, wanted: NewSilence): Promise<Silence> {
  const now = ports.now();
  const causeIds = ports.catalogue.causes.map(({ id }) => id);
  // Whoever made a silence that can match nothing would believe that it holds.
  const refused = refusal(wanted, now) ?? matchFaults(wanted.match, ports.config, causeIds)[0]?.message;
  if (refused) throw new InputError(cleanText(refused, 300));
  const unread = Object.keys(wanted.match.namespaceLabels ?? {}).find(
    (key) => !labelsInUse(ports.config).includes(key),
  );
  if (unread) throw new InputError(`the namespace label "${unread}" is not read, as no match in the config uses it`);
  const rows = silenceRows(ports.table);
  if ((await listSilences(ports)).length >= MOST_STORED) {
    throw new InputError(`there are ${MOST_STORED} silences already; end some first`);
  }
  const silence: Silence = {
    ...wanted,
    id: digest(ports.token(), 8),
    source: wanted.channel ? "slack" : "command",
    reason: cleanText(wanted.reason.trim(), 300),
    owner: cleanText(wanted.owner, 100),
    from: wanted.from ?? now,
  };
  await rows.put(silence.id, silence, silence.until);
  await notify(ports, SILENCES_CHANGED);
  return silence;
}

/** Throws an InputError if there is none to end. Given a `channel`, it ends only one that was made there. */
export async function endSilence(ports: SilencePorts, id: string, channel?: string): Promise<Silence> {
  const silence = (await listSilences(ports)).find((one) => one.id === id);
  if (!silence) throw new InputError(`no silence has the id "${cleanText(id, 40)}"`);
  if (silence.source === "config" || silence.source === "maintenance") {
    throw new InputError(`${id} is in the config; remove it there, and push or deploy it`);
  }
  if (channel !== undefined && !sameChannel(silence.channel ?? "", channel)) {
    throw new InputError(`the silence ${id} was not made in this channel`);
  }
  await silenceRows(ports.table).delete(id);
  await notify(ports, SILENCES_CHANGED);
  return silence;
}
