import { writeFile } from "node:fs/promises";
import { checkOutputFile } from "../replay/output-file.ts";
import { connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { printJson, printLines } from "../shared/terminal.ts";
import { historyCsv, historyJson } from "./export.ts";
import { historyHtml } from "./page.ts";
import { type HistoryQuestion, reviewFor } from "./question.ts";
import { historyLines } from "./tables.ts";

type HistoryOptions = StackOptions & HistoryQuestion & { csv?: boolean; html?: string };

export async function run(options: HistoryOptions): Promise<void> {
  if (options.html !== undefined) await checkOutputFile(options.html);
  const review = await reviewFor(await connect(options), options);
  if (options.html !== undefined) await writeFile(options.html, historyHtml(review));
  if (options.json) return printJson(historyJson(review));
  return printLines(options.csv ? [historyCsv(review)] : historyLines(review));
}
