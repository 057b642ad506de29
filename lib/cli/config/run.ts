import { formatWarning } from "../../config/yaml.ts";
import { InputError } from "../../core/input-error.ts";
import { configFile, DEFAULT_CONFIG_FILE } from "../../runtime/config/load.ts";
import { previewConfig } from "../../runtime/config/preview.ts";
import { changedSections, type NewPush, storePush } from "../../runtime/config/push.ts";
import { DEPLOYED } from "../../runtime/config/pushes.ts";
import { invalidConfig, parseConfig, readSource } from "../../runtime/config/read.ts";
import type { Config } from "../../runtime/config/schema.ts";
import { verdictOn } from "../check/verdict.ts";
import { type Connection, connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { printJson, printLines, warn } from "../shared/terminal.ts";
import { userName } from "../shared/user-name.ts";
import { described, previewLines, pushJson, pushTable } from "./print.ts";
import { refuseBeyondStack } from "./refusals.ts";
import { pushedSource, sourceOf } from "./source.ts";

export interface ConfigOptions extends StackOptions {
  config?: string;
  dryRun?: boolean;
  message?: string;
  by?: string;
}

function checked(source: string, name: string): Config {
  const reading = parseConfig(source, name);
  const { errors, warnings } = verdictOn(reading);
  for (const warning of warnings) warn(formatWarning(warning));
  if (!reading.config || errors.length > 0) throw invalidConfig(name, errors);
  return reading.config;
}

function numberIn(which: string): number {
  if (which === "deployed") return DEPLOYED;
  if (/^\d{1,9}$/.test(which)) return Number(which);
  throw new InputError(`give a push's number, or "deployed"; "${which}" is neither`);
}

async function putInForce(stack: Connection, wanted: Omit<NewPush, "by">, options: ConfigOptions): Promise<void> {
  const { history } = stack;
  refuseBeyondStack(stack, wanted.config);
  const sections = changedSections(history.config, wanted.config);
  const isRepeat = sections.length === 0 && history.damaged.length === 0 && !history.isLost;
  const { open, changed } = await previewConfig(stack, history.config, wanted.config);
  const say = async (...lines: string[]): Promise<unknown> => options.json || printLines(lines);
  const differences = sections.length > 0 ? `differs in ${sections.join(", ")} from` : "is the same as";
  await say(`This ${differences} ${described(history.push)}.`, ...(isRepeat ? [] : previewLines(open, changed)));

  const { by = userName(), message, dryRun } = options;
  const made = dryRun || isRepeat ? undefined : await storePush(stack, history, { ...wanted, by, message });
  await say(made ? `Push ${made.number} takes effect within a minute.` : "Nothing was pushed.");
  if (!options.json) return;
  const incidents = changed.map(({ incident: { id, cause }, ...changes }) => ({ id, cause, ...changes }));
  const replaces = history.push ? pushJson(history.push, history) : null;
  await printJson({ push: made?.number ?? null, replaces, sections, open, incidents });
}

export async function push(path: string | undefined, options: ConfigOptions): Promise<void> {
  if (path && options.config) throw new InputError("give the config once: as an argument, or with --config");
  const file = configFile(path ?? options.config) ?? DEFAULT_CONFIG_FILE;
  const source = await readSource(file);
  // A failed `triage config show > triage.yaml` leaves one.
  if (!source.trim()) throw new InputError(`${file} is empty; to go back to the defaults, write \`{}\` in it`);
  const config = checked(source, file);
  await putInForce(await connect(options), { config, source }, options);
}

export async function rollback(which: string | undefined, options: ConfigOptions): Promise<void> {
  const stack = await connect(options);
  const { pushes, deployed } = stack.history;
  const last = pushes.find(({ number }) => number > deployed.lastPush);
  const restores = which === undefined ? last?.replaces : numberIn(which);
  if (restores === undefined) {
    throw new InputError("nothing has been pushed since the last deploy; name a push from `triage config list`");
  }
  const source = await pushedSource(stack, restores);
  const config = source === undefined ? deployed.config : checked(source, `push ${restores}`);
  await putInForce(stack, { config, source, restores }, options);
}

export async function list(options: ConfigOptions): Promise<void> {
  const { history } = await connect(options);
  await (options.json
    ? printJson(history.pushes.map((one) => pushJson(one, history)))
    : printLines(pushTable(history)));
}

export async function show(which: string | undefined, options: ConfigOptions): Promise<void> {
  const source = await sourceOf(await connect(options), which === undefined ? undefined : numberIn(which));
  if (!options.json) return printLines([source.replace(/\n$/, "")]);
  const { config, errors } = parseConfig(source, "that config");
  if (!config) throw invalidConfig("that was stored", errors);
  await printJson(config);
}
