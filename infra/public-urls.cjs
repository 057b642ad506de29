// `--param gatewayUrl=none` and `--param slackUrl=none`, for accounts whose policy forbids a public function URL.
const { monitoring } = require("./monitoring.cjs");
const { functionId, refusal, urlId } = require("./names.cjs");

const FUNCTIONS = ["gateway", "slack"];
const [PUBLIC, NONE] = ["public", "none"];
const optionOf = (name) => `${name}Url`;

const refersTo = (id, value) => JSON.stringify(value).includes(`["${id}",`);
const without = (entries, isGone) => Object.fromEntries(Object.entries(entries).filter((entry) => !isGone(...entry)));

exports.PUBLIC = PUBLIC;
exports.URL_OPTIONS = FUNCTIONS.map(optionOf);

/** What a template was made with. A public URL is the default, so its option is empty. */
exports.urlOptionsIn = (Resources) =>
  Object.fromEntries(
    FUNCTIONS.map((name) => [optionOf(name), Resources[functionId(name)] && !Resources[urlId(name)] ? NONE : ""]),
  );

function isClosed(name, options) {
  const value = options[optionOf(name)] || PUBLIC;
  if ([PUBLIC, NONE].includes(value)) return value === NONE;
  throw refusal(`The "${optionOf(name)}" parameter takes ${PUBLIC} or ${NONE}, not "${value}".`);
}

/** Takes a URL out of a finished template, with its permissions, outputs and alarms. Its function stays, and costs nothing. */
exports.closeUrls = (template, options, stage) => {
  const closed = FUNCTIONS.filter((name) => isClosed(name, options) || !template.Resources[urlId(name)]);
  const directory = template.Resources.StackParameter.Properties.Value["Fn::Join"];
  for (const name of closed) {
    const isWayIn = (id, { Properties }) =>
      id === urlId(name) || (Properties?.Principal === "*" && refersTo(functionId(name), Properties));
    template.Resources = without(template.Resources, isWayIn);
    template.Outputs = without(template.Outputs, (_, output) => refersTo(urlId(name), output));
    // Commands then read an empty address.
    directory[1] = directory[1].filter((part) => !refersTo(urlId(name), part));
  }

  const [all, kept] = [monitoring([]), monitoring(closed)];
  template.Resources = without(template.Resources, (id) => id in all && !(id in kept));
  if (closed.length > 0)
    template.Resources.Dashboard.Properties.DashboardBody = kept.Dashboard.Properties.DashboardBody;

  if (!closed.includes("slack")) return;
  const { Variables } = template.Resources[functionId("work")].Properties.Environment;
  Variables.FLAGS_FOR_BUTTONS = { "Fn::Sub": `--stage ${stage} --region \${AWS::Region}` };
};
