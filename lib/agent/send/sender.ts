import { encodeEnvelopes, encodeResults } from "../../intake/envelope.ts";
import type { Fields } from "../../intake/fields.ts";
import type { Heartbeat } from "../../intake/heartbeat.ts";
import type { Executor } from "../act/executor.ts";
import { hasStatus, reasonOf } from "../http.ts";
import { backOff, type Pacing } from "../pacing.ts";
import type { Outbox, Parcel } from "./outbox.ts";
import type { Transport } from "./transport.ts";

const PER_MESSAGE = 100;

export interface EnvelopeSenderPorts {
  outbox: Outbox;
  transport: Transport;
  pacing: Pacing;
  /** The steady clock of the outbox's due times. */
  elapsed(): number;
  /** Its watermark may count on all that is now in the outbox. Undefined while there is nothing to vouch for. */
  heartbeat(): Heartbeat | undefined;
  /** Whether nothing waits for the next heartbeat. */
  isCalm(): boolean;
  /** Hears of each heartbeat that was delivered, and of what the cloud had to say. */
  onBeat?(heartbeat: Heartbeat, answer: Fields): void;
  executor?: Pick<Executor, "take" | "unsent" | "sent">;
  log(message: string): void;
}

export interface Deliveries {
  messages: number;
  observations: number;
  errors: number;
  /** Observations in messages that the gateway will never take. */
  refused: number;
  /** Failed attempts since the last success. */
  failures: number;
  /** The last watermark that was delivered. */
  mark: number;
}

export interface EnvelopeSender {
  /** Sends what is due, or with `everything` all that waits. Never throws. */
  deliver(everything?: boolean): Promise<void>;
  deliveries: Deliveries;
}

export function createEnvelopeSender(ports: EnvelopeSenderPorts): EnvelopeSender {
  const { outbox, transport, pacing, elapsed, executor, log } = ports;
  const deliveries: Deliveries = { messages: 0, observations: 0, errors: 0, refused: 0, failures: 0, mark: 0 };
  let lastBeatAt = Number.NEGATIVE_INFINITY;
  let retryAt = 0;
  let complaint: string | undefined;
  /** The gateway has said that nothing of ours waits on its queue, so our next heartbeat can pass nothing. */
  let caughtUp = false;

  async function post(body: string): Promise<Fields> {
    const sent = transport.send(body, caughtUp);
    // What gets no answer may have been queued.
    caughtUp = false;
    const answer = await sent;
    caughtUp = answer.caughtUp === true;
    return answer;
  }

  async function send(parcels: Parcel[], heartbeat: Heartbeat | undefined): Promise<void> {
    const observations = parcels.map(({ observation }) => observation);
    try {
      const bodies = encodeEnvelopes(observations, heartbeat);
      for (const [index, body] of bodies.entries()) {
        const answer = await post(body);
        deliveries.messages++;
        // The heartbeat rides in the last, and only the answer to a heartbeat can ask for an action.
        if (!heartbeat || index < bodies.length - 1) continue;
        executor?.take(answer);
        ports.onBeat?.(heartbeat, answer);
      }
      deliveries.observations += parcels.length;
    } catch (error) {
      if (!hasStatus(error, 400, 413) || parcels.length === 0) throw error;
      // If a bare heartbeat is refused too, the fault is not in the data.
      if (parcels.length === 1) await send([], heartbeat ?? ports.heartbeat());
      else {
        await send(parcels.slice(0, parcels.length >> 1), undefined);
        return send(parcels.slice(parcels.length >> 1), heartbeat);
      }
      deliveries.refused++;
      log(`dropped ${parcels[0]?.key}, which the gateway refuses: ${reasonOf(error)}`);
    }
    outbox.remove(parcels);
  }

  /** They wait for no batch: a rollout across the fleet waits for them. */
  async function sendResults(): Promise<boolean> {
    const results = executor?.unsent() ?? [];
    for (const body of encodeResults(results)) {
      try {
        await post(body);
        deliveries.messages++;
      } catch (error) {
        if (!hasStatus(error, 400, 413)) throw error;
        log(`dropped results of actions, which the gateway refuses: ${reasonOf(error)}`);
      }
    }
    executor?.sent(results);
    return results.length > 0;
  }

  async function sendDue(everything: boolean): Promise<boolean> {
    const now = elapsed();
    const waiting = outbox.waiting();
    const hasDue = waiting.some(({ dueAt }) => everything || dueAt <= now);
    // A heartbeat that is nearly due rides along, and saves a request.
    const period = ports.isCalm() ? pacing.calmHeartbeat : pacing.heartbeat;
    const beats = now - lastBeatAt >= (hasDue ? pacing.heartbeat * 0.75 : period);
    const heartbeat = beats ? ports.heartbeat() : undefined;
    if (!hasDue && !heartbeat) return false;

    const parcels = waiting.filter(({ dueAt }) => heartbeat || everything || dueAt <= now + pacing.batch);
    // One after the other, so that the watermark arrives after all that it vouches for.
    while (parcels.length > PER_MESSAGE) await send(parcels.splice(0, PER_MESSAGE), undefined);
    await send(parcels, heartbeat);
    if (heartbeat) [lastBeatAt, deliveries.mark] = [now, heartbeat.mark];
    return true;
  }

  async function deliver(everything = false): Promise<void> {
    if (!everything && elapsed() < retryAt) return;
    try {
      const sentResults = await sendResults();
      if (!(await sendDue(everything)) && !sentResults) return;
      if (complaint) log(`sending again; ${outbox.dropped()} observations have been dropped since the start`);
      [deliveries.failures, complaint] = [0, undefined];
    } catch (error) {
      deliveries.errors++;
      retryAt = elapsed() + backOff(++deliveries.failures, pacing, error);
      if (complaint !== reasonOf(error)) log(`cannot send, and will keep trying: ${reasonOf(error)}`);
      complaint = reasonOf(error);
    }
  }

  return { deliver, deliveries };
}
