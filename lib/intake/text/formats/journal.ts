// Reads a kubelet's log as the Events that the kubelet reports for the same failures.

import { stripVTControlCharacters } from "node:util";
import { maxOf } from "../../../core/lists.ts";
import { pairsIn, unquoted } from "../../pairs.ts";
import type { EventRow } from "../events/event-row.ts";
import type { Extracted, Output, RawFormat } from "./format.ts";
import { inTextFormat, JSON_ENTRY } from "./json-log.ts";

const KLOG = /(?:^|[\s"*`])[IWEF](\d\d)(\d\d) (\d\d):(\d\d):(\d\d)\.\d+ +\d+ (\w+)\.go:\d+\] (.*)/;
const HOST = /(?:\d\d:\d\d:\d\d\S*) ([a-zA-Z0-9][\w.-]*) [\w.-]+(?:\[\d+\])?: /;
const POD = /\b([a-z0-9][a-z0-9.-]{0,252})_([a-z0-9][a-z0-9-]{0,62})\(/;
const POD_ANYWHERE = /\bpod="(?<namespace>[a-z0-9-]{1,63})\/(?<name>[a-z0-9.-]{1,253})"/g;
const STEP = /failed to "(\w+)" for "([^"]*)" with (\w+): "?(.*?)"?(?=, failed to "|\]?$)/g;
const JOURNAL_PREFIX = /^.{0,200}?[\w.-]\[\d{1,9}\]: /;
const MOST_VALUE_LINES = 40;
const LONGEST_LINE = 8000;
/** The kubelet repeats a complaint about its node every few seconds, so one that stops for this long is over. */
const OVER_AFTER_SECONDS = 60;

type JournalEvent = Pick<EventRow, "kind" | "namespace" | "name" | "container" | "reason" | "message">;

const STEP_REASONS: Partial<Record<string, string>> = {
  CreatePodSandbox: "FailedCreatePodSandBox",
  KillPodSandbox: "FailedKillPod",
  KillContainer: "FailedKillPod",
};

function podIn(text: string): Pick<JournalEvent, "kind" | "namespace" | "name"> | undefined {
  const [namespace, name] = pairsIn(text).pod?.split("/") ?? [];
  if (name && /^[a-z0-9][a-z0-9.-]*$/.test(name)) return { kind: "Pod", namespace, name };
  const old = POD.exec(text);
  return old ? { kind: "Pod", name: old[1], namespace: old[2] } : undefined;
}

function failedSync(text: string): JournalEvent[] {
  const pod = podIn(text);
  const error = pairsIn(text).err ?? text.slice(text.indexOf("skipping: ") + "skipping: ".length);
  if (!pod) return [];
  if (error.startsWith("network is not ready")) return [{ ...pod, reason: "NetworkNotReady", message: error }];
  if (/^(?:unmounted volumes|Unable to (?:attach or )?mount|timeout expired waiting for volumes)/.test(error))
    return [{ ...pod, reason: "FailedMount", message: `Unable to attach or mount volumes: ${error}` }];
  return [...error.matchAll(STEP)].map(([, step = "", name = "", code = "", detail = ""]) => {
    const message = unquoted(detail);
    if (step !== "StartContainer") return { ...pod, reason: STEP_REASONS[step] ?? "FailedSync", message };
    const container = { name, init: false };
    if (code.endsWith("BackOff")) return { ...pod, container, reason: "BackOff", message: message.replace(/^b/, "B") };
    const isPull = code === "ErrImagePull";
    return { ...pod, container, reason: "Failed", message: `${isPull ? "Failed to pull image" : "Error"}: ${message}` };
  });
}

function failedProbe(text: string): JournalEvent[] {
  const old = /^(\w+) probe for "[^"]*:([\w-]+)" failed \(\w+\): (.*)/.exec(text);
  const { probeType = old?.[1], containerName: name = old?.[2], output = old?.[3] } = pairsIn(text);
  const pod = podIn(text);
  // Without its output, a probe would read as a command that printed nothing.
  if (!pod || !probeType || !name || output === "<") return [];
  const message = `${probeType} probe failed: ${output ?? ""}`;
  return [{ ...pod, container: { name, init: false }, reason: "Unhealthy", message }];
}

function failedMount(text: string): JournalEvent[] {
  const found =
    /Error: "?(MountVolume\.\w+ failed for volume \\?"[^"\\]+)\\?".*? pod \\?"([a-z0-9.-]+)\\?" \(UID: [^)]*\) (.*)/.exec(
      text,
    );
  if (!found) return [];
  return [{ kind: "Pod", name: found[2], reason: "FailedMount", message: unquoted(`${found[1]}" ${found[3]}`) }];
}

function reportsIn(file: string, text: string, node?: string): JournalEvent[] {
  if (file === "pod_workers" && text.includes("Error syncing pod")) return failedSync(text);
  if (file === "prober" && /^"Probe failed"|^\w+ probe for /.test(text)) return failedProbe(text);
  if (file === "nestedpendingoperations") return failedMount(text);
  const onNode = (reason: string, message: string): JournalEvent[] => [{ kind: "Node", name: node, reason, message }];
  const refusal = /failed to (?:run [Kk]ubelet|load [Kk]ubelet config file|validate kubelet flags)(?:[^"\\]|\\.)*/.exec(
    text,
  );
  if (refusal) return onNode("KubeletSetupFailed", unquoted(refusal[0]));
  const short = file === "eviction_manager" && /attempting to reclaim(?:" resourceName="| )([\w-]+)/.exec(text)?.[1];
  if (short) return onNode("EvictionThresholdMet", `Attempting to reclaim ${short}`);
  if (file !== "kubelet") return [];
  if (text.includes("Image garbage collection failed multiple"))
    return onNode("ImageGCFailed", pairsIn(text).err ?? text);
  const network = /Container runtime network not ready.*?(NetworkReady=false[^"]*)/.exec(text);
  if (network) return onNode("NetworkNotReady", `network is not ready: ${network[1]}`);
  const stall = /kipping pod synchronization.*?(PLEG is not healthy[^"\]]*|container runtime is down)/.exec(text);
  // Every kubelet says this once as it starts.
  return stall && !text.includes("pleg has yet to be successful") ? onNode("NodeNotReady", stall[1] ?? "") : [];
}

/** A failed mount names only its pod, whose namespace other lines give. */
function namespacesIn(text: string): Map<string | undefined, string | undefined> {
  return new Map([...text.matchAll(POD_ANYWHERE)].map(({ groups: { name, namespace } = {} }) => [name, namespace]));
}

/** klog writes a value that holds a line break below its entry, between `key=<` and ` >`. */
function withValuesJoined(lines: string[]): string[] {
  const joined: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    let line = lines[index] ?? "";
    while (line.endsWith("=<") && KLOG.test(line.slice(0, LONGEST_LINE))) {
      const below = lines.slice(index + 1, index + MOST_VALUE_LINES).map((one) => one.replace(JOURNAL_PREFIX, ""));
      const end = below.findIndex((one) => /^ ?>(?: |$)/.test(one) || KLOG.test(one.slice(0, LONGEST_LINE)));
      if (!/^ ?>/.test(below[end] ?? "")) break;
      const value = JSON.stringify(below.slice(0, end).join(" ").trim());
      line = `${line.slice(0, -1)}${value}${below[end]?.replace(/^ ?>/, "")}`;
      index += end + 1;
    }
    joined.push(line);
  }
  return joined;
}

const age = (seconds: number): string => `${Math.floor(seconds / 3600)}h${seconds % 3600}s`;

/** The failures in a kubelet's log, and the text without their lines. The log has no year, so its end counts as now. */
function read(text: string): Extracted {
  const found = new Map<string, { report: JournalEvent; host?: string; times: number[] }>();
  let start = Number.POSITIVE_INFINITY;
  let end = 0;
  const pasted = withValuesJoined(text.split(/\r{0,2}\n|\r/));
  const lines = pasted.map((raw) => stripVTControlCharacters(inTextFormat(raw).slice(0, LONGEST_LINE)).trimEnd());
  const rest = pasted.filter((_, index) => {
    const line = lines[index] ?? "";
    const parts = KLOG.exec(line);
    if (!parts) return true;
    const [month = 1, day, hour, minute, second] = parts.slice(1, 6).map(Number);
    // A log that runs from December into January goes on in the next year.
    const year = month === 1 && end >= Date.UTC(2000, 11) / 1000 ? 2001 : 2000;
    const time = Date.UTC(year, month - 1, day, hour, minute, second) / 1000;
    start = Math.min(start, time);
    end = Math.max(end, time);
    const host = HOST.exec(line.slice(0, parts.index + 1))?.[1]?.toLowerCase();
    const reports = reportsIn(parts[6] ?? "", parts[7] ?? "", host);
    for (const report of reports) {
      const key = JSON.stringify({ ...report, message: report.message.replace(/\d[\d.hms]*/g, "") });
      const times = found.get(key)?.times ?? [];
      times.push(time);
      found.set(key, { report, host, times });
    }
    return reports.length === 0;
  });
  const showsStartUp = /Started kubelet|Starting kubelet main sync loop/.test(text);
  const namespaces = namespacesIn(lines.join("\n"));
  const output: Output = { isTable: false, sightings: [], events: [], unread: [] };
  // A node's pods are of any namespace, so one with none must not take that of the others.
  const unplaced: Output[] = [];
  for (const { report, host, times } of found.values()) {
    const last = end - maxOf(times, (time) => time);
    const first = maxOf(times, (time) => end - time);
    const repeats = report.kind === "Node" ? report.reason !== "ImageGCFailed" : report.reason === "NetworkNotReady";
    if (last > OVER_AFTER_SECONDS && repeats) continue;
    // A kubelet that refused to run and then started has been put right.
    if (
      report.reason === "KubeletSetupFailed" &&
      text.lastIndexOf('Started kubelet"') > text.lastIndexOf("command failed")
    )
      continue;
    // What an excerpt shows from its first lines began before them, so its count says nothing of how long it has lasted.
    const uncounted = !showsStartUp && report.reason !== "Unhealthy" && end - first - start <= OVER_AFTER_SECONDS;
    const seen = { uncounted: uncounted || undefined, count: times.length, first: age(first), last: age(last) };
    const namespace = report.namespace ?? namespaces.get(report.name);
    const event = { ...report, ...seen, namespace, host, warning: true, component: "kubelet" };
    if (namespace || report.kind === "Node") output.events.push(event);
    else unplaced.push({ isTable: false, sightings: [], events: [event], unread: [] });
  }
  return { outputs: found.size > 0 ? [output, ...unplaced] : [], rest: rest.join("\n") };
}

export const journal: RawFormat = {
  reads: "raw",
  matches: (text) => /\.go:\d+\] /.test(text) || JSON_ENTRY.test(text),
  read,
};
