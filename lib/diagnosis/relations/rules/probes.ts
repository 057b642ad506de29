// A probe that can never pass. The container must be seen to suffer from it, and its Events must say how it fails.
import { sumOf } from "../../../core/lists.ts";
import { minutes, seconds } from "../../../core/time.ts";
import type { ContainerSpec, Probe } from "../../../intake/spec.ts";
import { quoted } from "../compare.ts";
import type { ContainerRun, Entry } from "../entry.ts";
import type { ProbeOutcome } from "../reports.ts";
import { type ClusterView, indexBy, type Mismatch } from "../view.ts";
import { numberOf, portsLeadingTo, portsOf } from "./ports.ts";

const FEWEST_FAILURES = 3;
/** The default time that a container is given to stop, and a little for the kubelet. */
const STOPPING = 35;
/** A program that has had longer than this to start is more likely stuck than slow. */
const LONGEST_HASTY_PROBE = 120;
/** With no other probe to show that it is up, a program is given this long to open its port. */
const START_UP = seconds(60);
/** A port that two probes name was more likely meant, and the program slow. */
const SLOW_START_UP = minutes(10);

const SPOKEN = { http: "HTTP", https: "HTTPS", grpc: "gRPC", tcp: "TCP", exec: "a command" };

interface Probed {
  pod: Entry;
  container: ContainerSpec;
  run: ContainerRun;
  probe: Probe;
  port: number;
  view: ClusterView;
}

/** Seconds from the start to the earliest failure that kills, and to the latest. */
const soonestKill = ({ delay, period, failures }: Probe): number => delay + period * (failures - 1);
const latestKill = (probe: Probe): number => soonestKill(probe) + probe.period + probe.timeout * probe.failures;

const ranFor = ({ run, view }: Probed): number => view.now - (run.runningSince ?? view.now);

function failures({ pod, container, probe, port }: Probed, ...outcomes: ProbeOutcome[]): number {
  return sumOf(pod.reports, (report) => {
    if (report.type !== "probe" || report.probe !== probe.type || !outcomes.includes(report.outcome)) return 0;
    return (report.container ?? container.name) === container.name && (report.port ?? port) === port ? report.count : 0;
  });
}

/** Its last run was killed as soon as this probe could, so the probe never passed, and the present run is no older. */
function isKilledAtOnce(probed: Probed): boolean {
  const { pod, run, probe } = probed;
  const { reason, startedAt, finishedAt } = run.last ?? {};
  if (probe.type === "readiness" || reason === "OOMKilled" || !startedAt || !finishedAt) return false;
  const longest = seconds(latestKill(probe) + STOPPING);
  const lasted = finishedAt - startedAt;
  return (
    pod.reports.some(({ type, container = run.name }) => type === "killed" && container === run.name) &&
    lasted >= seconds(soonestKill(probe) - 1) &&
    lasted <= longest &&
    ranFor(probed) <= 2 * longest
  );
}

function isHeldUnready({ pod, run, probe, view }: Probed): boolean {
  const { runningSince } = run;
  if (probe.type !== "readiness" || run.ready || runningSince === undefined) return false;
  const failsNow = pod.reports.some(
    (report) => report.type === "probe" && report.probe === "readiness" && report.lastSeen >= runningSince,
  );
  return failsNow && (run.restarts === 0 || view.now - runningSince >= START_UP);
}

/** Another probe of the container that is passing, and so shows where and how the program answers. */
function passingProbe(probed: Probed): (Probe & { port: number }) | undefined {
  const { container, run, probe } = probed;
  const lastRun = (run.last?.finishedAt ?? 0) - (run.last?.startedAt ?? 0);
  for (const other of container.probes) {
    const port = numberOf(other.port, container.ports);
    if (other === probe || port === undefined) continue;
    const failed = failures(
      { ...probed, probe: other, port },
      "unanswered",
      "dropped",
      "garbled",
      "bad-request",
      "other",
    );
    // Between two runs nothing is ready, so there it counts that it did not fail as the other did.
    const keptUp =
      lastRun >= seconds(other.delay + other.period) &&
      failed * 2 < failures(probed, "unanswered", "dropped", "garbled", "bad-request");
    const passes = other.type === "readiness" ? run.ready || keptUp : ranFor(probed) > seconds(latestKill(other));
    if (passes) return { ...other, port };
  }
  return undefined;
}

function found({ pod, run, probe }: Probed, cause: string, compared: string, more: Mismatch["details"] = {}): Mismatch {
  const details = {
    ...more,
    compared: `The ${probe.type} probe ${compared}`,
    probe: probe.type,
    handler: probe.handler,
  };
  return { on: pod, container: { name: run.name, init: run.init }, cause, details };
}

/** What its Services call the probed port. */
const protocolsOf = ({ pod, port, view }: Probed): (string | undefined)[] =>
  portsLeadingTo(pod, { port, protocol: "TCP" }, view).map(({ name, appProtocol }) => appProtocol ?? name);

function wrongProtocol(probed: Probed): Mismatch | undefined {
  const { pod, container, probe, port } = probed;
  const passing = passingProbe(probed);
  const witness = passing?.port === port && passing.handler !== probe.handler ? passing.handler : undefined;
  const asks = `speaks ${SPOKEN[probe.handler]} to port ${port}`;
  const isGarbled = failures(probed, "garbled") > 0 && failures(probed, "garbled", "dropped") >= FEWEST_FAILURES;
  // A gRPC probe reports a server that speaks something else as one that it cannot connect to.
  const outcomes: ProbeOutcome[] = probe.handler === "grpc" ? ["unanswered", "dropped"] : ["dropped", "bad-request"];
  if (probe.handler === "tcp" || !(isGarbled || failures(probed, ...outcomes) >= FEWEST_FAILURES)) return undefined;
  const [answersIn] = pod.reports.flatMap((one) =>
    one.type === "probe" && one.probe === probe.type && one.port === port ? (one.answersIn ?? []) : [],
  );
  if (answersIn && answersIn !== probe.handler) {
    const compared = `${asks}, which answers in ${SPOKEN[answersIn]}.`;
    return found(probed, "probe.wrong-protocol", compared, { meantHandler: answersIn, port: String(port) });
  }
  // A web server that is in trouble hangs up too, and its port still takes connections.
  const names = [container.ports.find((one) => one.port === port)?.name, ...protocolsOf(probed)];
  const mayBeRight = failures(probed, "bad-request") > 0 || names.includes(probe.handler);
  if (witness && (witness !== "tcp" || isGarbled || !mayBeRight)) {
    const compared = `${asks} and fails; the ${passing?.type} probe passes there with ${SPOKEN[witness]}.`;
    return found(probed, "probe.wrong-protocol", compared, { meantHandler: witness, port: String(port) });
  }
  if (isGarbled) return found(probed, "probe.wrong-protocol", `${asks}, which answers in another protocol.`);
  const isGrpcPort = probe.handler !== "grpc" && protocolsOf(probed).includes("grpc");
  return isGrpcPort ? found(probed, "probe.wrong-protocol", `${asks}, which its Service calls gRPC.`) : undefined;
}

function wrongPort(probed: Probed, siblings: Entry[]): Mismatch | undefined {
  const { pod, container, run, probe, port, view } = probed;
  const isKnown = portsOf(pod).some((declared) => declared.port === port) || container.mentions.includes(port);
  if (isKnown || failures(probed, "unanswered") < FEWEST_FAILURES) return undefined;
  const passing = passingProbe(probed);
  if (passing?.port === port) return undefined;
  const served = container.ports.find(
    (declared) => declared.port === container.listensOn || portsLeadingTo(pod, declared, view).length > 0,
  );
  const isRepeated = container.probes.some((other) => other !== probe && other.port === probe.port);
  const hadTime = run.restarts > 1 || ranFor(probed) >= (isRepeated ? SLOW_START_UP : START_UP);
  const worksElsewhere = (): boolean =>
    siblings.some(
      (other) =>
        other.isReady &&
        other.runs.every(({ restarts }) => restarts === 0) &&
        other.spec.pod?.containers.some(({ probes }) => probes.some((one) => one.port === probe.port)),
    );
  const meant = passing?.port ?? (hadTime ? served?.port : undefined);
  if (!meant || worksElsewhere()) return undefined;
  const rest = passing
    ? `the ${passing.type} probe passes on port ${meant}`
    : `the container declares ${quoted(container.ports.map((declared) => declared.port))}`;
  return found(probed, "probe.wrong-port", `asks port ${port}, where nothing answers; ${rest}.`, {
    meantPort: String(meant),
  });
}

function tooEarly(probed: Probed): Mismatch | undefined {
  const { container, run, probe } = probed;
  const isGuarded = probe.type === "liveness" && container.probes.some(({ type }) => type === "startup");
  const allowed = Math.max(1, soonestKill(probe));
  if (probe.type === "readiness" || isGuarded || allowed > LONGEST_HASTY_PROBE || run.restarts < 2) return undefined;
  // A gRPC probe says the same of a port that is closed as of one that speaks HTTP.
  if (probe.handler === "grpc" && protocolsOf(probed).includes("http")) return undefined;
  // A program that names what it is missing would not start with more time.
  if (run.lastWords || passingProbe(probed) || failures(probed, "unanswered") < 2) return undefined;
  const compared = `gives up about ${allowed}s after the start (delay ${probe.delay}s, period ${probe.period}s, threshold ${probe.failures}), and port ${probed.port} is not open by then.`;
  return found(probed, "probe.too-early", compared, { port: String(probed.port) });
}

export function* probeMismatches(view: ClusterView): Generator<Mismatch> {
  const pods = view.all("Pod").filter(({ isLive }) => isLive);
  const readyIn = indexBy(pods, ({ isReady, family }) => (isReady ? [family] : []));
  for (const pod of pods.filter(({ reports }) => reports.length > 0)) {
    for (const container of pod.spec.pod?.containers ?? []) {
      const run = pod.runs.find(({ name }) => name === container.name);
      for (const probe of container.probes) {
        const port = numberOf(probe.port, container.ports);
        const probed = run && port !== undefined && { pod, container, run, probe, port, view };
        if (!probed || !(isKilledAtOnce(probed) || isHeldUnready(probed))) continue;
        const mismatch =
          wrongProtocol(probed) ?? wrongPort(probed, readyIn(pod.family).slice(0, 20)) ?? tooEarly(probed);
        if (mismatch) yield mismatch;
      }
    }
  }
}
