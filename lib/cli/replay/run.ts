import { writeFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { DURATION_HELP, isDuration, millisecondsOf } from "../../config/duration.ts";
import { InputError } from "../../core/input-error.ts";
import { plain } from "../../core/text/hint.ts";
import { days } from "../../core/time.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { incidentJson } from "../../incidents/incident-json.ts";
import { sentTo } from "../../notify/pages/journal.ts";
import { loadConfig } from "../../runtime/config/load.ts";
import type { Config } from "../../runtime/config/schema.ts";
import { type ThreadPool, threadPool } from "../../runtime/simulation/clusters/threads.ts";
import { type Replay, replay } from "../../runtime/simulation/offline.ts";
import type { PlayOptions } from "../../runtime/simulation/playback.ts";
import { createRecorder, type Recording } from "../../runtime/simulation/recording/recorder.ts";
import { type EvidenceOptions, type InputCounts, readEvidence } from "../shared/evidence.ts";
import { type NotLookedAt, notLookedAtPhrases } from "../shared/not-looked-at.ts";
import { notLookedAtLines } from "../shared/tally.ts";
import { oneLine, printLines } from "../shared/terminal.ts";
import { checkOutputFile } from "./output-file.ts";
import { jsonInPieces } from "./print-json.ts";
import { withProgress } from "./progress.ts";
import { type Comparison, compare } from "./report/changes.ts";

const LONGEST_TAIL_DAYS = 30;
/** Left to itself, V8 lets its heap grow to four times what is in use. Past this size, that costs gigabytes. */
const LARGE_RECORDING = 250_000;

interface ReplayFlags extends EvidenceOptions {
  tail: string;
  edits?: boolean;
  html?: string;
  against?: string;
  threads?: number;
}

interface ReplayInput {
  config: Config;
  other?: { file: string; config: Config };
  recording: Recording;
  pool: ThreadPool;
  input: InputCounts;
  notLookedAt: NotLookedAt[];
}

interface Result {
  played: Replay;
  against?: Comparison;
}

function tailOf(text: string): number {
  if (!isDuration(text)) throw new InputError(`--tail must be ${DURATION_HELP}, not "${text}"`);
  const tail = millisecondsOf(text);
  if (tail > days(LONGEST_TAIL_DAYS)) throw new InputError(`--tail must be at most ${LONGEST_TAIL_DAYS}d`);
  return tail;
}

async function record(files: string[], options: ReplayFlags): Promise<ReplayInput> {
  const file = options.against;
  const other = file === undefined ? undefined : { file, config: await loadConfig(file) };
  const config = await loadConfig(options.config);
  const { hold, finish } = createRecorder();
  const pool = threadPool(options.threads);
  let held = 0;
  const {
    observations,
    heartbeats = [],
    input,
    notLookedAt,
  } = await readEvidence<number>(files, options, (event) => {
    pool.expect(++held);
    return hold(event);
  });
  pool.expect(observations.length + heartbeats.length);
  return { config, other, recording: finish(observations, heartbeats), pool, input, notLookedAt };
}

function play({ recording, config, other, pool }: ReplayInput, tail: number, withCourses: boolean): Promise<Result> {
  return withProgress(recording.size, async (advance) => {
    const onProgress = (share: number): void => advance(other ? share / 2 : share);
    const options = (): PlayOptions => ({ tail, threads: pool.take(recording.size), onProgress });
    const played = await replay(recording, config, { ...options(), withCourses });
    if (!other) return { played };
    const theirs = { replay: await replay(recording, other.config, options()), config: other.config };
    return { played, against: compare({ replay: played, config }, theirs, other.file) };
  });
}

async function pageWriter(
  file: string,
  { config, recording, input, notLookedAt }: ReplayInput,
): Promise<(result: Result) => Promise<void>> {
  const { countFaults } = await import("./report/funnel.ts");
  const { reportHtml } = await import("./report/page.ts");
  const { outcome } = await import("./print.ts");
  const faults = countFaults(recording, createCatalogue(config));
  return async ({ played, against }) => {
    const summary = outcome(played);
    const page = reportHtml({
      input,
      faults,
      fleet: recording.tracks.map(({ cluster }) => cluster),
      replay: played,
      summary,
      against,
      notLookedAt: notLookedAtPhrases(notLookedAt),
    });
    await writeFile(file, page).catch((error: Error) => {
      throw new InputError(`--html cannot write ${file}: ${error.message}`);
    });
  };
}

function asJson(
  { input, notLookedAt }: ReplayInput,
  { played: { incidents, insights, slack, pages, runs }, against }: Result,
): Record<string, unknown> {
  const withInsights = incidents.map((incident) => ({
    ...incidentJson(incident),
    insights: (insights.get(incident.id) ?? []).map(plain),
  }));
  const [tickets, cards] = [sentTo("ticket", pages), sentTo("teams", pages)];
  const sent = {
    slack,
    pages: sentTo("pager", pages),
    ...(tickets.length > 0 && { tickets }),
    ...(cards.length > 0 && { cards }),
  };
  return { incidents: withInsights, input, notLookedAt, ...sent, runs, against };
}

export async function run(files: string[], options: ReplayFlags): Promise<void> {
  const { html } = options;
  const tail = tailOf(options.tail);
  if (html !== undefined) await checkOutputFile(html);
  const evidence = await record(files, options);
  const writePage = html === undefined ? undefined : await pageWriter(html, evidence);
  if (evidence.recording.size > LARGE_RECORDING) setFlagsFromString("--heap-growing-percent=30");
  const result = await play(evidence, tail, html !== undefined);
  const { played, against } = result;

  await writePage?.(result);
  if (options.json) return printLines(jsonInPieces(asJson(evidence, result)));
  const { outcome, timeline } = await import("./print.ts");
  const changes = against && (await import("./print-changes.ts")).changeLines(against);
  const rest = notLookedAtLines(evidence.notLookedAt);
  if (html !== undefined) return printLines([...(changes ?? [outcome(played)]), ...rest, `Wrote ${oneLine(html)}`]);
  return printLines([...(changes ?? timeline(played, evidence.input, evidence.recording, options.edits)), ...rest]);
}
