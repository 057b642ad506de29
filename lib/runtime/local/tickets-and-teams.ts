import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { iso } from "../../core/time.ts";
import type { NotifyConfig } from "../../notify/config/schema.ts";
import type { PageEntry } from "../../notify/pages/journal.ts";
import type { JiraSettings } from "../../notify/sinks/jira/client.ts";
import { documentText } from "./jira-document.ts";
import { jira, lastComment } from "./jira-fake.ts";
import { type Service, serve } from "./loopback.ts";
import { postToTeams } from "./teams-fake.ts";

export interface LocalTicketsAndTeams extends Service {
  /** The same trackers, at this address. */
  tickets: NotifyConfig["tickets"];
  /** By the end of the parameter's name. */
  secrets: [string, string][];
  entries(): PageEntry[];
}

const incidentIn = (words: string): string => /ncident (\S+)$/m.exec(words)?.[1] ?? "";

/** Stands in for each Jira project and Teams channel, so that a trial files and posts nothing real. */
export async function startTicketsAndTeams({
  tickets,
  teamsChannels = [],
}: NotifyConfig): Promise<LocalTicketsAndTeams> {
  const entries: PageEntry[] = [];
  const note = (entry: Omit<PageEntry, "at">): void => void entries.push({ at: iso(Date.now()), ...entry });
  const signature = `?sig=${randomUUID()}`;
  const secret = `triage@example.com:${randomUUID()}`;
  const projects = ((tickets ?? []) as JiraSettings[]).map(
    ({ name, project, issueType = "Task", fields = {}, closeWith, reopenWith }) =>
      jira({
        ...{ secret, key: project, issueType, required: Object.keys(fields), closeWith, reopenWith, now: Date.now },
        onChange(kind, ticket) {
          const summary = `${ticket.key} ${kind === "comment" ? lastComment(ticket) : ticket.summary}`;
          note({ pager: name, incident: incidentIn(documentText(ticket.description)), key: ticket.key, kind, summary });
        },
      }),
  );

  const service = await serve(
    createServer(async (request, response) => {
      const { method, url = "", headers } = request;
      const body = await text(request).catch(() => "");
      const [, kind, index, path = ""] = /^\/(jira|teams)\/(\d+)(.*)$/.exec(url) ?? [];
      const project = kind === "jira" && projects[Number(index)];
      if (project) {
        const answer = project.answer({ method, path, authorization: headers.authorization, body });
        response.writeHead(answer.status, { "content-type": "application/json" }).end(JSON.stringify(answer.body));
        return;
      }
      const channel = kind === "teams" && method === "POST" && path === signature && teamsChannels[Number(index)];
      const { status, lines } = channel ? postToTeams(body) : { status: 404, lines: undefined };
      if (channel && lines) {
        const incident = incidentIn(lines.at(-1) ?? "");
        note({ pager: channel.name, incident, key: String(entries.length), kind: "card", summary: lines.join("\n") });
      }
      response.writeHead(status).end();
    }),
  );
  const workflow = (index: number): string => `${service.endpoint}/teams/${index}${signature}`;
  return {
    ...service,
    tickets: tickets?.map((one, index) => ({ ...one, url: `${service.endpoint}/jira/${index}` })),
    secrets: [
      ...(tickets ?? []).map(({ name }): [string, string] => [`tickets/${name}`, secret]),
      ...teamsChannels.map(({ name }, index): [string, string] => [`teams/${name}`, workflow(index)]),
    ],
    entries: () => [...entries],
  };
}
