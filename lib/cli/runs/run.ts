import { DURATION_HELP, isDuration, millisecondsOf } from "../../config/duration.ts";
import { didYouMean } from "../../config/nearest.ts";
import { InputError } from "../../core/input-error.ts";
import { doubtsAbout } from "../../notify/coverage.ts";
import { runJson } from "../../runbooks/run.ts";
import { type RunFilter, runsOf, trailOf } from "../../runbooks/runs-of.ts";
import { type Connection, connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { runTable } from "../shared/print-runs.ts";
import { oneLine, printJson, printLines } from "../shared/terminal.ts";

interface RunsOptions extends StackOptions, Omit<RunFilter, "since"> {
  since: string;
  history?: boolean;
}

/** "No such run" of a mistyped name would pass for an answer. */
async function doubts(stack: Connection, { runbook, cluster }: RunsOptions): Promise<string[]> {
  const names = stack.config.runbooks.map(({ name }) => name);
  const isKnown = runbook === undefined || names.includes(runbook);
  const aboutRunbook = isKnown ? [] : [`The config has no runbook "${runbook}"${didYouMean(runbook, names) || "."}`];
  return [...aboutRunbook, ...(await doubtsAbout(stack, { cluster }, []))].map((doubt) => oneLine(doubt));
}

export async function run(options: RunsOptions): Promise<void> {
  const { since } = options;
  if (!isDuration(since)) throw new InputError(`--since must be ${DURATION_HELP}, not "${since}"`);
  const stack = await connect(options);
  const runs = await runsOf(stack.table, { ...options, since: stack.now() - millisecondsOf(since) });
  const entries = options.history ? trailOf(runs) : runs.map((one) => runJson(one));
  if (options.json) return printJson(entries);
  if (entries.length > 0) return printLines(runTable(entries));
  return printLines([`No such run has changed in the last ${since}.`, ...(await doubts(stack, options))]);
}
