// Flags and help that several commands share.
import { isatty } from "node:tty";
import { Command, InvalidArgumentError, Option } from "commander";
import { UNNAMED_CLUSTER } from "../../intake/observation.ts";

export function notEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It cannot be empty.");
  return value;
}

export const configOption = (): Option =>
  new Option("--config <file>", "the config file (default: ./triage.yaml or ./triage.yml, if there is one)");

export const clusterOption = (): Option =>
  new Option("--cluster <name>", "the cluster of input that names none").argParser(notEmpty).default(UNNAMED_CLUSTER);

export const kubeconfigOption = (): Option =>
  new Option("--kubeconfig <file>", "the kubeconfig (default: the files of $KUBECONFIG, or ~/.kube/config)");

export const contextsOption = (description: string): Option =>
  new Option("--context <name>", `${description}; may be repeated`).argParser((name, names: string[] = []) => [
    ...names,
    name,
  ]);

export const listOption = (flags: string, description: string): Option =>
  new Option(flags, `${description}; repeat it, or join with commas`).argParser((given, items: string[] = []) => [
    ...items,
    ...given.split(",").map((item) => item.trim()),
  ]);

export const allowActionOption = (actionTypes: string[]): Option =>
  listOption("--allow-action <type>", `let runbooks ${actionTypes.join(", ")} (default: none)`);

export const allowNamespaceOption = (): Option =>
  listOption("--allow-namespace <name>", "let them act only here (default: in any namespace)");

export function label(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = value.indexOf("=");
  if (split < 1) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  return { ...earlier, [value.slice(0, split)]: value.slice(split + 1) };
}

export const channelOption = (): Option => new Option("--channel <name>", "answer as /triage would in this channel");

/** Which stack a command works on. With none of these, the one `triage local` that is running. */
export interface StackOptions {
  stage?: string;
  region?: string;
  local?: string;
  json?: boolean;
}

/** Commander's command, with the groups of flags and the help that several commands have. */
export class TriageCommand extends Command {
  override createCommand(name?: string): TriageCommand {
    return new TriageCommand(name);
  }

  examples(...lines: string[]): this {
    return this.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
  }

  /** For a command that reads events and objects from files. */
  readsInput(): this {
    return this.argument("[files...]", 'files or directories, read as one picture; none, or "-", is standard input')
      .addOption(clusterOption())
      .addOption(configOption())
      .option("--json", "print JSON")
      .hook("preAction", (command) => {
        const { context, allContexts, kubeconfig } = command.opts();
        if (command.args.length === 0 && !(context || allContexts || kubeconfig) && isatty(0))
          command.help({ error: true });
      });
  }

  /** For a command that does what a button does. */
  actsOnIncident(): this {
    return this.option("--channel <name>", "in which channel, if it is shown in several").stackOptions();
  }

  /** For a command whose subcommands share its flags. */
  groupOptions(): this {
    return this.option("--json", "print JSON").configureHelp({ showGlobalOptions: true }).stackOptions();
  }

  stackOptions(): this {
    const local = new Option(
      "--local <url>",
      "choose among several running triage local, by any address that it printed",
    );
    return this.option("--stage <name>", "use the deployed stack of this stage (default with --region: prod)")
      .option(
        "--region <name>",
        "use the deployed stack in this region (default with --stage: $AWS_REGION, else us-east-1)",
      )
      .addOption(local.conflicts(["stage", "region"]));
  }
}
