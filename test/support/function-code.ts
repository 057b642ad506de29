import { build } from "esbuild";
import { functionBundle } from "../../infra/bundles.mjs";
import { dynamoTable } from "../../lib/core/table/dynamo.ts";
import { Rows } from "../../lib/core/table/rows.ts";

/** The project's own code that a function can reach, with its names intact. */
export async function reachableCode(name) {
  const readable = { minify: false, packages: "external", write: false };
  const { outputFiles } = await build({ ...functionBundle(name), ...readable });
  return outputFiles[0].text;
}

/** What `use` asks of DynamoDB, as `resource action`. */
async function requestsOf(use) {
  const requests = [];
  async function send({ constructor: command, input }) {
    requests.push(`${input.IndexName ? "index" : "table"} dynamodb:${command.name.replace(/Command$/, "")}`);
    return {};
  }
  await use(dynamoTable({ send }, "table"));
  return requests;
}

const callsTo = (code, receiver, methods) =>
  Object.getOwnPropertyNames(methods).filter((method) => new RegExp(`\\b(${receiver})\\d*\\.${method}\\(`).test(code));

/** The table is used directly, or through a store's typed rows, as in `failures.all()`. */
async function tableRequestsIn(code) {
  const outsideRows = code.replace(/^var Rows = class \{.*?^}/ms, "");
  const kinds = [...code.matchAll(/(\w+): (?:storedRows|convertedRows)\(/g)].map(([, kind]) => kind);
  const key = { partition: "p", sort: "s", value: 1 };
  const direct = callsTo(outsideRows, "table", dynamoTable({}, "table")).map(
    (method) => (table) => table[method](["get", "put", "delete", "release"].includes(method) ? key : "p", ""),
  );
  const called = kinds.length > 0 ? callsTo(outsideRows, kinds.join("|"), Rows.prototype) : [];
  // `among` only picks from rows that have been read.
  const typed = called
    .filter((method) => method !== "among")
    .map(
      (method) => (table) =>
        new Rows(table, "p", "kind#")[method]("id", "value", method === "update" ? () => 1 : undefined),
    );
  return (await Promise.all([...direct, ...typed].map(requestsOf))).flat();
}

/** Every `resource action` that this code can ask of AWS. */
export const requestsIn = async (code) => [
  ...(await tableRequestsIn(code)),
  ...(/\b(wake\d*|workSender)\(/.test(code) ? ["WorkQueue sqs:SendMessage"] : []),
  ...(code.includes("DEAD_MAN_URL_PARAMETER") ? ["dead-man-url ssm:GetParameter"] : []),
  ...(code.includes("PAGER_SECRETS_PATH") ? ["pagers/* ssm:GetParameter"] : []),
  ...(code.includes("TICKET_SECRETS_PATH") ? ["tickets/* ssm:GetParameter"] : []),
  ...(code.includes("TEAMS_SECRETS_PATH") ? ["teams/* ssm:GetParameter"] : []),
  ...(code.includes("EVENTS_QUEUE_URL") ? ["EventsQueue sqs:SendMessage"] : []),
  ...(/\bawsVerifier\(/.test(code) ? ["master-secret ssm:GetParameter"] : []),
  ...(code.includes("SLACK_TOKEN_PARAMETER") ? ["slack-token ssm:GetParameter"] : []),
  ...(code.includes("SIGNING_SECRET_PARAMETER") ? ["slack-signing-secret ssm:GetParameter"] : []),
];
