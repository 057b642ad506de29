import { keyOf } from "../../config/problems.ts";
import { rejectedStore } from "../../intake/rejected-rows.ts";
import { pitfallsOf } from "../../runtime/config/checks.ts";
import { described } from "../config/print.ts";
import type { Connection } from "../shared/connect.ts";
import { checkAgents } from "./agents.ts";
import { checkAlarms, checkFiring } from "./alarms.ts";
import { attempt, type Check, failed, passed, warned } from "./check.ts";
import { checkConcurrency } from "./concurrency.ts";
import { checkFunctions, checkOverdue } from "./functions.ts";
import { checkGateway } from "./gateway.ts";
import { checkReceivers } from "./receivers.ts";
import { checkKeys, checkSecrets } from "./secrets.ts";
import { checkSlack } from "./slack.ts";
import { checkExpiry, checkQueue, checkTable } from "./storage.ts";

async function checkRejected({ table }: Connection): Promise<Check> {
  if ((await rejectedStore(table).records.count()) === 0) return passed("rejected", "nothing has been set aside");
  return warned("rejected", "input has been set aside", "`triage rejected` says what, and why.");
}

const checkConfig = ({ config }: Connection): Check[] =>
  pitfallsOf(config).map(({ path, message }) =>
    warned(`config ${keyOf(path)}`, message, "Correct triage.yaml, and run `triage config push`."),
  );

function checkPushes({ history: { push, damaged, isLost }, historyError }: Connection): Check[] {
  if (historyError) {
    const detail = `pushes cannot be read, so these checks use the deployed config: ${historyError}`;
    return [failed("config", detail, "Your credentials need dynamodb:GetItem, and the table must exist.")];
  }
  const fix = "Run `triage config push` again.";
  if (isLost) return [failed("config", "the list of pushes is damaged, so new workers use the deployed config", fix)];
  const inForce = `${described(push)} is in force`;
  if (damaged.length === 0) return push ? [passed("config", inForce)] : [];
  return [failed("config", `push ${damaged.join(", ")} is damaged, so ${inForce}`, fix)];
}

/** Every check that stores and posts nothing. */
export async function examine(stack: Connection): Promise<Check[]> {
  const all = await Promise.all([
    checkPushes(stack),
    checkConfig(stack),
    checkGateway(stack),
    attempt("events queue", "sqs:GetQueueAttributes", () => checkQueue(stack, "events", stack.queueUrl)),
    attempt("work queue", "sqs:GetQueueAttributes", () => checkQueue(stack, "work", stack.workQueueUrl)),
    attempt("table", "dynamodb:DescribeTable", () => checkTable(stack)),
    attempt("expiry", "dynamodb:DescribeTimeToLive", () => checkExpiry(stack)),
    attempt("sweep", "dynamodb:GetItem", () => checkFunctions(stack)),
    attempt("overdue work", "dynamodb:Query", () => checkOverdue(stack)),
    attempt("rejected", "dynamodb:Query", () => checkRejected(stack)),
    attempt("agents", "dynamodb:Query", () => checkAgents(stack)),
    attempt("alarms", "sns:ListSubscriptionsByTopic", () => checkAlarms(stack)),
    attempt("firing alarms", "cloudwatch:DescribeAlarms", () => checkFiring(stack)),
    attempt("concurrency", "lambda:GetAccountSettings", () => checkConcurrency(stack)),
    attempt("secrets", "ssm:GetParameter", () => checkSecrets(stack)),
    attempt("tickets and Teams", "ssm:GetParameter", () => checkReceivers(stack)),
    attempt("keys", "ssm:DescribeParameters", () => checkKeys(stack)),
    attempt("Slack token", "ssm:GetParameter", () => checkSlack(stack)),
  ]);
  return all.flat();
}
