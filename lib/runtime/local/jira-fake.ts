// One project of Jira Cloud, through version 3 of its API. Its search lags behind its writes, it has transitions of
// its own, and it refuses any field that it does not know.

import * as z from "zod";
import { minutes } from "../../core/time.ts";
import { documentText, type JiraDocument, jiraDocument } from "./jira-document.ts";

export interface FakeTicket {
  id: string;
  key: string;
  filedAt: number;
  summary: string;
  description: JiraDocument;
  labels: string[];
  status: string;
  resolution?: string;
  comments: JiraDocument[];
  deleted?: boolean;
}

export interface JiraProject {
  /** `EMAIL:API_TOKEN`. */
  secret: string;
  key: string;
  issueType: string;
  /** The further fields that a new ticket must have. */
  required?: string[];
  closeWith?: string;
  reopenWith?: string;
  now(): number;
  onChange?(change: "file" | "rewrite" | "comment" | "close" | "reopen", ticket: FakeTicket): void;
}

export interface JiraRequest {
  method?: string;
  /** From `/rest/` on. */
  path: string;
  authorization?: string;
  body: string;
}

type JiraAnswer = { status: number; body?: object };

const CATEGORIES: Record<string, string> = { "To Do": "new", "In Progress": "indeterminate" };
const RESOLUTIONS = [
  { id: "10001", name: "Won't Do" },
  { id: "10000", name: "Done" },
];

const statusOf = (name: string): { name: string; statusCategory: { key: string } } => ({
  name,
  statusCategory: { key: CATEGORIES[name] ?? "done" },
});
const asComment = (body: JiraDocument): object => ({ body });
const isDone = (status: string): boolean => !CATEGORIES[status];
const refusal = (status: number, message: string): JiraAnswer => ({ status, body: { errorMessages: [message] } });

const wording = z.strictObject({ summary: z.string().regex(/^.{1,255}$/), description: jiraDocument });
const searchSchema = z.strictObject({
  jql: z.string(),
  fields: z.array(z.string()),
  maxResults: z.int().min(1).max(5000),
  reconcileIssues: z.array(z.int()).max(50).default([]),
});
const moveSchema = z.strictObject({
  transition: z.strictObject({ id: z.string() }),
  fields: z.strictObject({ resolution: z.strictObject({ id: z.string() }) }).optional(),
});

export function jira(project: JiraProject) {
  const { now, onChange, required = [] } = project;
  const tickets: FakeTicket[] = [];
  const site = {
    secret: project.secret,
    searchLag: minutes(3),
    transitions: [
      { id: "121", name: "Start", to: "In Progress" },
      { id: "131", name: "Cancel", to: "Cancelled" },
      { id: "741", name: project.closeWith ?? "Finish", to: "Closed" },
      { id: "851", name: project.reopenWith ?? "Reopen", to: "To Do" },
    ],
  };
  const filing = wording.extend({
    ...Object.fromEntries(required.map((field) => [field, z.json()])),
    project: z.strictObject({ key: z.literal(project.key) }),
    issuetype: z.strictObject({ name: z.literal(project.issueType) }),
    labels: z.array(z.string().regex(/^\S{1,255}$/)),
  });

  function file(body: unknown): JiraAnswer {
    const { summary, description, labels } = z.strictObject({ fields: filing }).parse(body).fields;
    const made = { id: String(10_000 + 7 * tickets.length), key: `${project.key}-${tickets.length + 1}` };
    const ticket = { ...made, filedAt: now(), summary, description, labels, status: "To Do", comments: [] };
    tickets.push(ticket);
    onChange?.("file", ticket);
    return { status: 201, body: made };
  }

  function search(body: unknown): JiraAnswer {
    const { jql, maxResults, reconcileIssues } = searchSchema.parse(body);
    const label = /^labels = "(\S+)"$/.exec(jql)?.[1];
    if (!label && jql !== `project = "${project.key}" ORDER BY key DESC`) return refusal(400, "Error in the JQL Query");
    const issues = tickets
      .filter(({ id, filedAt }) => filedAt + site.searchLag <= now() || reconcileIssues.includes(Number(id)))
      .filter(({ labels, deleted }) => !deleted && (!label || labels.includes(label)))
      .map(({ id, key }) => ({ id, key }));
    return { status: 200, body: { issues: issues.reverse().slice(0, maxResults) } };
  }

  const transitionsOf = ({ status }: FakeTicket): typeof site.transitions =>
    site.transitions.filter(({ to }) => (isDone(status) ? to === "To Do" : to !== status));

  function move(ticket: FakeTicket, body: unknown): JiraAnswer {
    const { transition, fields } = moveSchema.parse(body);
    const to = transitionsOf(ticket).find(({ id }) => id === transition.id)?.to;
    const resolution = RESOLUTIONS.find(({ id }) => id === fields?.resolution.id)?.name;
    if (!to || isDone(to) !== Boolean(resolution)) return refusal(400, "The transition or its resolution is not valid");
    Object.assign(ticket, { status: to, resolution });
    onChange?.(isDone(to) ? "close" : "reopen", ticket);
    return { status: 204 };
  }

  function onTicket(ticket: FakeTicket, request: string, body: unknown): JiraAnswer {
    const { id, key, status, labels, comments } = ticket;
    switch (request) {
      case "GET ?fields=status,resolution,labels": {
        const resolution = ticket.resolution ? { id: "1", name: ticket.resolution } : null;
        return { status: 200, body: { id, key, fields: { status: statusOf(status), resolution, labels } } };
      }
      case "PUT ":
        if (isDone(status)) return refusal(400, "The issue is not editable in its workflow state");
        Object.assign(ticket, z.strictObject({ fields: wording }).parse(body).fields);
        onChange?.("rewrite", ticket);
        return { status: 204 };
      case "GET /comment?orderBy=-created&maxResults=50":
        return { status: 200, body: { comments: comments.slice(-50).map(asComment).reverse() } };
      case "POST /comment":
        comments.push(z.strictObject({ body: jiraDocument }).parse(body).body);
        onChange?.("comment", ticket);
        return { status: 201, body: { id: String(comments.length) } };
      case "GET /transitions?expand=transitions.fields": {
        const transitions = transitionsOf(ticket).map(({ to, ...rest }) => ({
          ...rest,
          to: statusOf(to),
          fields: isDone(to) ? { resolution: { required: true, allowedValues: RESOLUTIONS } } : {},
        }));
        return { status: 200, body: { transitions } };
      }
      case "POST /transitions":
        return move(ticket, body);
      default:
        return refusal(405, "The stand-in does not know this request");
    }
  }

  function route({ method, path, authorization, body: text }: JiraRequest): JiraAnswer {
    const request = `${method} ${path.replace("/rest/api/3/", "")}`;
    const [, name, rest] = /^\w+ issue\/([A-Z0-9_-]+)(.*)$/.exec(request) ?? [];
    const isKnown = authorization === `Basic ${Buffer.from(site.secret).toString("base64")}`;
    const body: unknown = text ? JSON.parse(text) : undefined;
    if (name) {
      // Somebody that it does not know is not told whether a ticket exists.
      const ticket = tickets.find(({ id, key, deleted }) => isKnown && !deleted && [id, key].includes(name));
      return ticket ? onTicket(ticket, `${method} ${rest}`, body) : refusal(404, "Issue does not exist");
    }
    if (request === "POST search/jql") return isKnown ? search(body) : { status: 200, body: { issues: [] } };
    if (!isKnown) return refusal(401, "Client must be authenticated to access this resource");
    if (request === "GET myself") return { status: 200, body: { active: true } };
    if (request === `GET issue/createmeta/${project.key}/issuetypes?maxResults=200`)
      return { status: 200, body: { issueTypes: [{ name: project.issueType }] } };
    return request === "POST issue" ? file(body) : refusal(404, "Not found");
  }

  function answer(request: JiraRequest): JiraAnswer {
    try {
      return route(request);
    } catch (error) {
      return refusal(400, error instanceof z.ZodError ? z.prettifyError(error) : "The body is not JSON");
    }
  }

  // A test may change the site.
  return { tickets, site, answer };
}

/** The first line of a ticket's newest comment. */
export const lastComment = ({ comments }: FakeTicket): string | undefined =>
  comments.map(documentText).at(-1)?.split("\n")[0];
