import { InvalidArgumentError, Option } from "commander";
import { allowActionOption, allowNamespaceOption, kubeconfigOption, type TriageCommand } from "../shared/options.ts";

const wholeNumberUpTo =
  (most: number) =>
  (value: string): number => {
    if (!/^\d+$/.test(value) || Number(value) > most) throw new InvalidArgumentError(`It must be from 0 to ${most}.`);
    return Number(value);
  };

export function addAgent(program: TriageCommand, actionTypes: string[]): void {
  const setting = (flags: string, description: string, variable: string): Option =>
    new Option(flags, description).env(`TRIAGE_${variable}`);

  program
    .command("agent")
    .description("watch one cluster, and send its failures to the gateway or the queue")
    .addOption(setting("--gateway-url <url>", "send through the gateway", "GATEWAY_URL"))
    .addOption(setting("--queue-url <url>", "send straight to SQS, with AWS credentials", "QUEUE_URL"))
    .addOption(setting("--token-file <file>", "the cluster's token (default: $TRIAGE_TOKEN)", "TOKEN_FILE"))
    .addOption(setting("--cluster <name>", "the cluster's name (default: the token's)", "CLUSTER"))
    .addOption(kubeconfigOption())
    .option("--context <name>", "the context to watch (default: the pod's own cluster, or the current context)")
    .addOption(
      setting("--last-words <on|off>", "read a crashed container's log, and send the cause", "LAST_WORDS")
        .choices(["on", "off"])
        .default("on"),
    )
    .addOption(
      setting("--log-lines <count>", "send so many last lines of a crashed container's log", "LOG_LINES").argParser(
        wholeNumberUpTo(200),
      ),
    )
    .addOption(
      setting("--custom-resources <on|off>", "find and watch the custom resources that it may read", "CUSTOM_RESOURCES")
        .choices(["on", "off"])
        .default("on"),
    )
    .addOption(allowActionOption(actionTypes).env("TRIAGE_ALLOW_ACTIONS"))
    .addOption(allowNamespaceOption().env("TRIAGE_ALLOW_NAMESPACES"))
    .addOption(
      setting("--port <port>", "serve /healthz, /readyz and /metrics", "PORT").argParser(wholeNumberUpTo(65_535)),
    )
    .addOption(setting("--listen <address>", "the address for --port; :: is all", "LISTEN").default("127.0.0.1"))
    .addOption(setting("--heartbeat <duration>", "the time between heartbeats", "HEARTBEAT").default("60s"))
    .examples(
      'triage agent --context prod-eu --gateway-url "$GATEWAY_URL" --token-file prod-eu.token',
      'triage agent --queue-url "$QUEUE_URL" --token-file /etc/triage/token --port 8080',
    )
    .action(async (options) => {
      // V8 sizes its heap for speed, at several times what is live. Loading modules would already grow it.
      // So small a young generation takes longer to share out among threads than to collect.
      // The optimising compiler alone would take over 10 MB.
      const { setFlagsFromString } = await import("node:v8");
      setFlagsFromString(
        "--semi-space-growth-factor=1 --heap-growing-percent=10 --optimize-for-size --no-parallel-scavenge --no-opt",
      );
      await (await import("./run.ts")).run(options);
    });
}
