import type { Command, Option } from "commander";
import { createProgram } from "../../lib/cli/program.ts";
import { ACTION_TYPES } from "../../lib/runbooks/actions/index.ts";
import { COMMAND_NOTES } from "./command-notes.ts";
import { code, page, refuseStale, sentence, table } from "./markdown.ts";

const STACK_OPTIONS = ["--stage", "--region", "--local"];

const choosesStack = ({ long = "" }: Option): boolean => STACK_OPTIONS.includes(long);

/** In the words of `--help`, with defaults, choices and variables. */
export function optionRows(command: Command, options: readonly Option[]): string[][] {
  const help = command.createHelp();
  return options.map((option) => [code(option.flags), plain(help.optionDescription(option))]);
}

/** Keeps Markdown from reading a glob as emphasis. */
const plain = (text: string): string => text.replace(/[*~]/g, "\\$&");

export function commandNamed(name: string): Command {
  const command = createProgram(ACTION_TYPES).commands.find((one) => one.name() === name);
  if (!command) throw new Error(`There is no command ${name}.`);
  return command;
}

function section(command: Command, parents: string[] = []): string[] {
  const path = [...parents, command.name()];
  const help = command.createHelp();
  const own = command.options.filter((option) => !choosesStack(option));
  const rows = [
    ...command.registeredArguments.map((one) => [code(one.name()), plain(help.argumentDescription(one))]),
    ...optionRows(command, own),
  ];
  const stack = own.length < command.options.length ? " It takes [the stack options](#choosing-a-stack)." : "";
  return [
    `${"#".repeat(path.length + 1)} ${path.join(" ")}`,
    code(`triage ${path.join(" ")} ${command.usage()}`),
    sentence(command.description()) + stack,
    ...(rows.length > 0 ? [table(["Argument or option", "Meaning"], rows)] : []),
    ...(COMMAND_NOTES[path.join(" ")] ?? []),
    ...command.commands.flatMap((inner) => section(inner, path)),
  ];
}

const pathsIn = ({ commands }: Command): string[] =>
  commands.flatMap((one) => [one.name(), ...pathsIn(one).map((inner) => `${one.name()} ${inner}`)]);

export function commandsPage(): string {
  const program = createProgram(ACTION_TYPES);
  refuseStale(pathsIn(program), COMMAND_NOTES, "infra/docs/command-notes.ts");
  const status = commandNamed("status");
  return page(
    "Commands",
    "`triage COMMAND --help` shows the same options, with examples.",
    "A command exits 0 when it read its input, whether or not that shows a problem. It exits 2 for bad usage, a bad config or unreadable input, and 1 for any other failure. `NO_COLOR=1` turns colour off, and `TRIAGE_DEBUG=1` adds a stack trace to an error.",
    "## Choosing a stack",
    "With none of these options, a command uses the `triage local` that is running. `route` then reads only the config file, and `enroll` needs no stack if you give it an address and a token or Secret.",
    table(["Option", "Meaning"], optionRows(status, status.options.filter(choosesStack))),
    "Using a deployed stack needs `ssm:GetParameter` on `/fleet-triage/STAGE/*` and `dynamodb:GetItem` on the table, besides what the command itself reads or writes.",
    ...program.commands.flatMap((command) => section(command)),
  );
}
