// Reads the tables of `flux get`, and of `kubectl get` for custom resources.
import type { Kinds } from "../../objects/kinds.ts";
import type { Facts, PastedState } from "../sighting.ts";
import { AGE, type TextClock, timeOf } from "../times.ts";

const TRUTH = /^(?:True|False|Unknown|true|false)$/;
const TRUTH_COLUMN = /^(?:READY|SUSPENDED|APPROVED|DENIED|SYNCED|ACTIVE|FALLBACK|PAUSED|INSTALLED|HEALTHY|AVAILABLE)$/;
const FAILED_STATUS = /^(?:(?!No)\w*(?:Failed|Failure|Error)|Errored|Degraded|Unhealthy|Invalid|Unavailable|red)$/i;
/** Unlike a plain word, a constant is not the end of a message in the column before. */
const FAILED_CONSTANT = /^(?!NO_)(?:[A-Z]+_){1,5}(?:ERR|ERROR|FAILED)$/;
const AT_REST = /^(?:Stopped|Paused|Suspended|Hibernat(?:ed|ing))$/i;
const IN_PROGRESS =
  /in progress|^(?:Running|Fulfilling|Building|Issuing)\b|^(?:Progressing|Creating|Pending|Deploying|Provisioning|Starting|Stopping|Terminating)$/i;
const AN_AGE = new RegExp(`^${AGE}$`);
const FLUX_ROW =
  /^([a-z0-9-]+ )?(?:kustomization|helm(?:release|chart|repository)|(?:git|oci|image)repository|bucket)\/[a-z0-9.-]+ (?:\S+ )?(?:True|False) (?:True|False|Unknown) /;

/** The header that `grep` dropped from above a row of `flux get all`. */
export function fluxHeaderOf(line: string): string | undefined {
  const found = FLUX_ROW.exec(line);
  return found ? `${found[1] ? "NAMESPACE " : ""}NAME REVISION SUSPENDED READY MESSAGE` : undefined;
}

interface ReadyCells {
  ready: string;
  isPaused: boolean;
  says: string;
  message?: string;
}

/** ReadyCells may be empty or hold spaces, so READY is found among the run of True and False that it stands in. */
function readyCells(columns: string[], words: string[]): ReadyCells | undefined {
  const at = columns.indexOf("READY");
  const start = words.findIndex((word) => TRUTH.test(word));
  if (at < 0 || start < 0) return undefined;
  const from = columns.findLastIndex((column, index) => index < at && !TRUTH_COLUMN.test(column)) + 1;
  const to = [...columns, ""].findIndex((column, index) => index > at && !TRUTH_COLUMN.test(column));
  const truths = words.slice(start, start + to - from);
  const run = truths.slice(
    0,
    [...truths, ""].findIndex((word) => !TRUTH.test(word)),
  );
  const isWhole = run.length === to - from;
  // Only DENIED is empty in the ordinary course of things.
  const titles = columns.slice(from, to).filter((column) => isWhole || column !== "DENIED");
  if (titles.length !== run.length || columns.slice(0, from).some((column) => TRUTH_COLUMN.test(column)))
    return undefined;
  const cell = (title: string): string => run[titles.indexOf(title)]?.replace(/^./, (c) => c.toUpperCase()) ?? "";
  const said = columns.slice(to).findIndex((column) => /^(?:STATUS|MESSAGE|REASON)$/.test(column));
  const after = words.slice(start + run.length + said);
  if (columns.at(-1) === "AGE" && AN_AGE.test(after.at(-1) ?? "")) after.pop();
  const before = columns[from - 1] === "STATUS" ? words[start - 1] : undefined;
  const message = said < 0 ? before : after.join(" ") || undefined;
  return {
    ready: cell("READY"),
    says: `Ready is ${cell("READY")}`,
    isPaused: cell("SUSPENDED") === "True" || cell("PAUSED") === "True" || AT_REST.test(message ?? ""),
    message,
  };
}

/** With no READY, only a word of failure can be judged, and only where it can be placed in a column of states. */
function statusCells(columns: string[], words: string[]): ReadyCells | undefined {
  const cellAt = (index: number): string | undefined => {
    if (words.length > columns.length) return undefined;
    if (words.length === columns.length || index === 0) return words[index];
    return index === columns.length - 1 ? words.at(-1) : undefined;
  };
  function failureAt(index: number): string | undefined {
    const cell = cellAt(index);
    if (cell && FAILED_STATUS.test(cell)) return cell;
    // Counted from the right, an empty cell can only bring it nearer to the end.
    return words.slice(index - columns.length).find((word) => FAILED_CONSTANT.test(word));
  }
  const [status] = columns.flatMap(
    (column, index) => (/^(?:STATUS|PHASE|STATE|HEALTH)$/.test(column) && failureAt(index)) || [],
  );
  return status ? { ready: "False", isPaused: false, says: `its status is ${status}` } : undefined;
}

function factsOf(
  { ready, isPaused, message, says }: ReadyCells,
  kind: string,
  group: string,
  kinds: Kinds,
): Facts | undefined {
  const isBusy = IN_PROGRESS.test(message ?? "");
  if (ready !== "True" && !isPaused && (isBusy || ready === "Unknown")) return undefined;
  if (kinds.kept(kind)) return { conditions: isPaused ? [] : [{ type: "Ready", status: ready, message }] };
  const health = isPaused ? "paused" : ready === "True" ? "healthy" : "failed";
  return { conditions: [], resource: { group, health, says }, message: health === "failed" ? message : undefined };
}

/** `listed` is the resource that the command above asked for. A row of no known kind is not read. */
export function resourceRowOf(
  line: string,
  header: string,
  clock: TextClock,
  kinds: Kinds,
  listed?: string,
): PastedState | undefined {
  const titles = (fluxHeaderOf(line) && !header.includes("READY") ? fluxHeaderOf(line) : header) ?? "";
  const words = line.split(" ");
  const namespace = titles.startsWith("NAMESPACE ") ? words.shift() : undefined;
  const [name = "", prefix] = (words.shift() ?? "").split("/").reverse();
  const columns = titles.replace(/^(?:NAMESPACE )?NAME /, "").split(" ");
  const resource = prefix ?? kinds.all.find(({ readyHeader }) => readyHeader?.test(titles))?.kind ?? listed;
  if (!resource || !/^[a-z0-9][a-z0-9.-]*$/.test(name)) return undefined;
  const isBuiltIn = /^(?:Pod|Node|Namespace|Job|Service|Deployment|\w+Set|PersistentVolume\w*)$/;
  if (isBuiltIn.test(kinds.spelt(resource) ?? "")) return undefined;
  const kind = kinds.named(resource);
  const group = /\.(.+)/.exec(resource)?.[1] ?? kinds.get(kind)?.group ?? "";
  const cells = readyCells(columns, words) ?? statusCells(columns, words);
  const facts = cells && factsOf(cells, kind, group, kinds);
  const age = columns.includes("AGE") ? words.find((word) => AN_AGE.test(word)) : undefined;
  const created = columns.at(-1) === "AGE" ? words.at(-1) : age;
  return facts && { kind, namespace, name, facts: { ...facts, createdAt: timeOf(created, clock) } };
}
