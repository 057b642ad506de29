import { paginateDescribeParameters } from "@aws-sdk/client-ssm";
import { endpoint } from "../../config/endpoint.ts";
import { findParameter } from "../../core/aws/parameters.ts";
import { messageOf } from "../../core/error-message.ts";
import { MASTER_SECRET, parseSecrets } from "../../intake/trust/master-secret.ts";
import { receiversOf } from "../../notify/config/receivers.ts";
import type { Connection } from "../shared/connect.ts";
import { type Check, failed, passed, skipped, warned } from "./check.ts";
import { secretOf } from "./receivers.ts";

const DEFAULT_KEY = "alias/aws/ssm";

export const howToStore = (name: string): string =>
  `Store it with \`aws ssm put-parameter --type SecureString --overwrite --name ${name} --value VALUE\`.`;

async function checkMasterSecret({ parameters }: Connection): Promise<Check> {
  const name = "master secret";
  const value = await parameters.get(MASTER_SECRET);
  if (value === undefined)
    return warned(name, "there is none, so no token works", "`triage token CLUSTER` creates it.");
  try {
    return passed(name, parseSecrets(value).length > 1 ? "a rotation is under way" : "stored");
  } catch (error) {
    return failed(
      name,
      messageOf(error),
      "Put its last value back, or delete it and issue every cluster's token again.",
    );
  }
}

async function checkSigningSecret({ parameters, path, slackUrl }: Connection): Promise<Check> {
  const [name, key] = ["Slack signing secret", "slack-signing-secret"];
  if (slackUrl === "") return skipped(name, "Slack's URL is switched off, so there are no buttons and no /triage");
  if ((await parameters.get(key))?.trim()) return passed(name, "stored");
  return warned(name, "there is none, so buttons and /triage do not work", howToStore(`${path}/${key}`));
}

async function checkSwitch({ parameters, path }: Connection): Promise<Check> {
  const name = "dead man's switch";
  const url = (await parameters.get("dead-man-url"))?.trim();
  if (url === undefined) return skipped(name, "none is set");
  if (endpoint.safeParse(url).success) return passed(name, `at ${new URL(url).host}`);
  return failed(name, "it is not an https address", howToStore(`${path}/dead-man-url`));
}

/** The parameters that the config's receivers and live runbooks read. */
const namedBy = ({ config, path }: Connection): string[] => [
  ...receiversOf(config).map((receiver) => secretOf(path, receiver)),
  ...config.runbooks.flatMap(({ mode, action }) =>
    mode !== "dry-run" && action?.type === "webhook"
      ? [action.secretParameter, action.tokenParameter ?? []].flat()
      : [],
  ),
];

export function checkSecrets(stack: Connection): Promise<Check[]> {
  async function checkNamed(name: string): Promise<Check> {
    const value = await findParameter(stack.ssm, name);
    const check = `secret ${name}`;
    if (value?.trim()) return passed(check, "stored");
    return stack.local
      ? skipped(check, "a local stack calls nothing outside")
      : failed(check, "missing", howToStore(name));
  }
  const named = [...new Set(namedBy(stack))].map(checkNamed);
  return Promise.all([checkMasterSecret(stack), checkSigningSecret(stack), checkSwitch(stack), ...named]);
}

/** You may be able to read a secret that the functions cannot, since their roles name no KMS key. */
export async function checkKeys(stack: Connection): Promise<Check[]> {
  const own = [MASTER_SECRET, "slack-token", "slack-signing-secret", "dead-man-url"];
  const names = new Set([...own.map((name) => `${stack.path}/${name}`), ...namedBy(stack)]);
  const checks: Check[] = [];
  for (const name of names) {
    const ParameterFilters = [{ Key: "Name", Option: "Equals", Values: [name] }];
    for await (const page of paginateDescribeParameters({ client: stack.ssm }, { ParameterFilters })) {
      const key = page.Parameters?.[0]?.KeyId;
      if (!key || key === DEFAULT_KEY) continue;
      const fix = `Unless that key's policy lets the functions decrypt, store it again with --key-id ${DEFAULT_KEY}.`;
      checks.push(warned(`key of ${name}`, `it is ${key}, which the functions' roles are not given`, fix));
    }
  }
  return checks.length > 0 ? checks : [passed("keys", "no secret needs a key of your own")];
}
