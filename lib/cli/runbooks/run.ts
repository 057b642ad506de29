import { iso } from "../../core/time.ts";
import { pauseRunbooks, resumeRunbooks, runbookStatuses } from "../../runbooks/control.ts";
import { type Connection, connect } from "../shared/connect.ts";
import type { StackOptions } from "../shared/options.ts";
import { printJson, printLines } from "../shared/terminal.ts";
import { userName } from "../shared/user-name.ts";
import { runbookTable } from "./print.ts";

interface RunbooksOptions extends StackOptions {
  name?: string;
  reason?: string;
}

/** Every command ends with how things now stand, as one pause can outlast the lifting of another. */
async function show(stack: Connection, { json }: RunbooksOptions, ...lead: string[]): Promise<void> {
  const statuses = await runbookStatuses(stack);
  if (!json) return printLines([...lead, ...runbookTable(statuses)]);
  return printJson(
    statuses.map(({ pause, ...status }) => ({ ...status, pause: pause && { ...pause, at: iso(pause.at) } })),
  );
}

export const list = async (options: RunbooksOptions): Promise<void> => show(await connect(options), options);

export async function pause(options: RunbooksOptions): Promise<void> {
  const stack = await connect(options);
  const { name, reason } = options;
  await pauseRunbooks(stack, { name, reason, by: userName() });
  const done = `Paused ${name ?? "every runbook"}. An action that an agent already holds may still finish.`;
  await show(stack, options, done, "");
}

export async function resume(options: RunbooksOptions): Promise<void> {
  const stack = await connect(options);
  await resumeRunbooks(stack, options.name);
  await show(stack, options);
}
