import type { WebClient } from "@slack/web-api";
import pMap from "p-map";
import { bareName, isChannelId } from "../../core/names/channel.ts";
import { counted } from "../../core/text/words.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { channelsOf } from "../../notify/policy/routes.ts";
import { outageRows } from "../../notify/routing-rows.ts";
import { type JoinedChannel, joinedChannels, webClient } from "../../notify/sinks/slack/client.ts";
import { failureOf } from "../../notify/sinks/slack/failure.ts";
import { UNREACHABLE } from "../../notify/sinks/slack/render/nudges.ts";
import { SLACK_SCOPES } from "../../notify/sinks/slack/scopes.ts";
import { approverGroups } from "../../runbooks/approve.ts";
import type { Connection } from "../shared/connect.ts";
import { ago } from "../shared/layout.ts";
import { type Check, failed, passed, warned } from "./check.ts";
import { howToStore } from "./secrets.ts";

function refusal(name: string, error: unknown, fix: string): Check {
  const failure = failureOf(error);
  const passing = "Slack did not answer properly. See that this machine can reach it, and try again.";
  return failed(name, failure.error, failure.kind === "refused" ? fix : passing);
}

async function checkGroup(web: WebClient, usergroup: string): Promise<Check> {
  const name = `approvers ${usergroup}`;
  const fix = "User groups need a paid Slack plan. Correct the id in triage.yaml, or name people instead, and deploy.";
  try {
    const { users = [] } = await web.usergroups.users.list({ usergroup });
    return users.length > 0 ? passed(name, counted(users.length, "member")) : failed(name, "it is empty", fix);
  } catch (error) {
    return refusal(name, error, fix);
  }
}

async function checkChannels(web: WebClient, { config, table, now }: Connection, bot: string): Promise<Check[]> {
  const joined: JoinedChannel[] = [];
  for await (const page of joinedChannels(web)) joined.push(...page);

  return pMap(
    channelsOf(config),
    async (channel) => {
      const name = `channel ${channel}`;
      const found = joined.find((one) => (isChannelId(channel) ? one.id === channel : one.name === bareName(channel)));
      if (found?.is_archived)
        return failed(name, "it is archived", "Unarchive it, or name another in triage.yaml and deploy.");
      // Only a post shows that a channel is read-only, and the next one that gets through ends the outage.
      const outage = found && (await outageRows(table, channel).get(CURRENT));
      if (outage) {
        const detail = `it refused a post ${ago(outage.since, now())} (${outage.error}), and has taken no new alert since`;
        return warned(name, detail, `If that is not mended yet: ${UNREACHABLE[outage.error]?.fix}`);
      }
      if (found) return passed(name, "the bot is a member");
      return failed(
        name,
        "the bot is not in it, or it does not exist",
        `Type \`/invite @${bot}\` there, or correct triage.yaml and deploy.`,
      );
    },
    { concurrency: 8 },
  );
}

export async function checkSlack(stack: Connection): Promise<Check[]> {
  const { parameters, path, config, slackApiUrl } = stack;
  const newToken = `The app's bot token is under OAuth & Permissions. ${howToStore(`${path}/slack-token`)}`;
  const token = (await parameters.get("slack-token"))?.trim();
  if (!token) return [failed("Slack token", "missing", newToken)];
  const web = webClient({ token, apiUrl: slackApiUrl });
  const onlyPosts = stack.slackUrl === "";
  const needed = SLACK_SCOPES.filter((scope) => !(onlyPosts && scope === "commands"));
  const reinstall = `Give the app the manifest in infra/slack-app${onlyPosts ? "-no-url" : ""}.yaml, and install it again.`;

  try {
    const { user = "triage", team, response_metadata } = await web.auth.test();
    const missing = needed.filter((scope) => !response_metadata?.scopes?.includes(scope));
    return [
      passed("Slack token", `@${user} in ${team}`),
      missing.length > 0
        ? failed("Slack scopes", `missing ${missing.join(", ")}`, reinstall)
        : passed("Slack scopes", "all are granted"),
      ...(await checkChannels(web, stack, user).catch((error) => [refusal("channels", error, reinstall)])),
      ...(await Promise.all(approverGroups(config).map((group) => checkGroup(web, group)))),
    ];
  } catch (error) {
    return [refusal("Slack token", error, newToken)];
  }
}
