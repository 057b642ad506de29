import type { Command } from "commander";
import { notEmpty, type TriageCommand } from "../shared/options.ts";

const changeOptions = (command: Command): Command =>
  command
    .option("--dry-run", "only show what would change")
    .option("--message <text>", "why, for the list", notEmpty)
    .option("--by <name>", "who, for the list (default: your user name)", notEmpty);

export function addConfig(program: TriageCommand): void {
  const config = program
    .command("config")
    .description("change a stack's config with no deploy, or list, show and roll back what was pushed")
    .groupOptions()
    .examples(
      "triage config push --region eu-west-1 --dry-run",
      'triage config push --region eu-west-1 --message "billing has its own channel"',
      "triage config show --region eu-west-1 > triage.yaml",
      "triage config rollback --region eu-west-1",
    );

  changeOptions(config.command("push"))
    .description("check the config, show what it changes for open incidents, and put it in force")
    .argument("[file]", "the config file (default: ./triage.yaml or ./triage.yml)")
    .option("--config <file>", "the same as the argument")
    .action(async (file, options) => (await import("./run.ts")).push(file, { ...config.opts(), ...options }));

  config
    .command("list")
    .description("list the last 50 pushes, and who made them")
    .action(async () => (await import("./run.ts")).list(config.opts()));

  config
    .command("show")
    .description("print a config")
    .argument("[push]", "a push's number, or `deployed` (default: the config in force)")
    .action(async (which) => (await import("./run.ts")).show(which, config.opts()));

  changeOptions(config.command("rollback"))
    .description("put an earlier config in force again")
    .argument("[push]", "a push's number, or `deployed` (default: what the last push replaced)")
    .action(async (which, options) => (await import("./run.ts")).rollback(which, { ...config.opts(), ...options }));
}
