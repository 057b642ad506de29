/** `ReconcileError`, `UPDATE_FAILED` and `not-ready` as lower-case words with spaces between. */
export const spaced = (name = ""): string =>
  name
    .slice(0, 200)
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$2 ")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();

const FAILURE =
  /\b(fail(ed|ing|ures?|s)?|err(ors?|ored)?|exception|fatal|degraded|unhealthy|invalid|denied|rejected|refused|forbidden|unauthori[sz]ed|unreachable|unsupported|broken|faulted|crash\w*|stalled|stuck|misconfigured|conflict(ed)?|exceeded|timed out|timeout|unable|cannot|could not|back ?off|unrecoverable|incompatible|inaccessible|corrupt(ed)?|abnormal|mismatch(ed)?)\b/;
const DENIES_FAILURE = /\b(no|not|non|without|zero|0) (\w+ )?(fail|err|degraded|conflict|stalled)\w*/g;
const LACK =
  /\b(not found|missing|does not exist|unavailable|not (allowed|permitted|supported|usable|valid)|bad|expired|no matching|insufficient)\b/;
const UNDER_WAY =
  /\b(progressing|in progress|pending|wait(ing)?|awaiting|creating|initiali[sz]ing|provisioning|reconciling|updating|upgrading|deploying|installing|starting|restarting|scaling|rolling|deleting|terminating|issuing|not yet)\b/;
const AT_REST = /\b(paused?|suspended|hibernat\w+|stopped|disabled|scaled to zero|cancell?ed)\b/;

export const namesFailure = (name?: string): boolean => FAILURE.test(spaced(name).replace(DENIES_FAILURE, ""));
/** What is absent may still be on its way, so this counts only beside a condition that is already bad. */
export const namesLack = (name?: string): boolean => LACK.test(spaced(name));
export const namesWork = (name?: string): boolean => UNDER_WAY.test(spaced(name));
export const namesRest = (name?: string): boolean => AT_REST.test(spaced(name)) && !/\bnot\b/.test(spaced(name));

/** Names of objects may hold any word, so a message is read without them. */
export const withoutNames = (message = ""): string => message.slice(0, 400).replace(/"[^"]*"|\S*\w[-/.]\w\S*/g, "");
export const tellsFailure = (message?: string): boolean => namesFailure(withoutNames(message));
