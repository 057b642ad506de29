// What changed, where no revision is known: from the images that pods' Events and states name.
import { groupBy, joined, maxOf, minOf, picked } from "../../core/lists.ts";
import type { Signal } from "../signal.ts";
import type { Change } from "./change.ts";
import { differenceOf } from "./differences.ts";
import { type FailingWorkload, isJustBefore } from "./failing.ts";

interface ImageSighting {
  pod: string;
  container?: string;
  image: string;
  at: number;
  /** A node had the image, so it was not merely asked for. */
  wasPulled: boolean;
}

/** `registry:5000/shop/cart:2@sha256:…` as its repository, and the tag or digest that follows. */
export function splitImage(image: string): { repository: string; version: string } {
  const start = image.lastIndexOf("/") + 1;
  const end = image.slice(start).search(/[:@]/);
  if (end < 0) return { repository: image, version: "latest" };
  return { repository: image.slice(0, start + end), version: image.slice(start + end + 1) };
}

/** A runtime may report `nginx` as `docker.io/library/nginx:latest`. */
function spelling(image: string): string {
  const { repository, version } = splitImage(image.replace(/^(?:docker\.io\/)?(?:library\/)?/, ""));
  return `${repository}:${version}`;
}

function sightingsIn(signal: Signal): ImageSighting[] {
  const pod = signal.object.name;
  if (signal.object.kind !== "Pod") return [];
  if (signal.type === "failure") {
    const { container, details, firstSeen: at } = signal;
    // Other causes quote an image that is not the pod's own, such as its sandbox's.
    const image = signal.cause.startsWith("image.") && details.stage !== "sandbox" ? details.image : undefined;
    return image ? [{ pod, container: container?.name, image, at, wasPulled: false }] : [];
  }
  const { images = {}, createdAt } = signal.state?.pod ?? {};
  if (!signal.state && !signal.progress.some(({ image }) => image)) return [];
  const wasPulled = signal.progress.some(({ step }) => ["Pulled", "Started", "Ready", "Completed"].includes(step));
  return [
    ...picked(Object.entries(images), ([container, image]) =>
      createdAt === undefined ? undefined : { pod, container, image, at: createdAt, wasPulled },
    ),
    ...picked(signal.progress, ({ container, image, at, firstAt = at }) =>
      image ? { pod, container, image, at: firstAt, wasPulled } : undefined,
    ),
  ];
}

const isSameContainer = (a: ImageSighting, b: ImageSighting): boolean =>
  a.container && b.container
    ? a.container === b.container
    : splitImage(spelling(a.image)).repository === splitImage(spelling(b.image)).repository;

const isSameImage = (a: ImageSighting, b: ImageSighting): boolean => spelling(a.image) === spelling(b.image);

/** Only a StatefulSet's pod comes back under its own name. */
const REUSED_NAME = /-\d{1,4}$/;

export function changeInImages(failing: FailingWorkload): Omit<Change, "workload"> | undefined {
  const sightings = joined(failing.signals.map(sightingsIn)).sort((a, b) => a.at - b.at);
  if (sightings.every(({ image }) => image === sightings[0]?.image)) return undefined;
  const pods = new Set(failing.targets.map(({ object }) => object.name));
  const byPod = groupBy(sightings, ({ pod }) => pod);
  const running = [...pods].flatMap((pod) => {
    const own = byPod.get(pod) ?? [];
    return REUSED_NAME.test(pod)
      ? own.filter((one) => own.findLast((last) => isSameContainer(one, last)) === one)
      : own;
  });
  const distinct = running.filter(
    (one, index) => running.findIndex((other) => isSameImage(one, other) && isSameContainer(one, other)) === index,
  );
  const changes = distinct.flatMap((now) => {
    const alike = sightings.filter((one) => isSameContainer(one, now));
    const at = minOf(alike, (one) => (isSameImage(one, now) ? one.at : Number.POSITIVE_INFINITY));
    const before = alike.findLast((one) => one.wasPulled && one.at < at);
    if (!before || running.some((one) => isSameImage(one, before)) || !isJustBefore(at, failing)) return [];
    return { at, difference: differenceOf("image", now.container ?? before.container, before.image, now.image) };
  });
  if (changes.length === 0) return undefined;
  return { at: maxOf(changes, ({ at }) => at), differences: changes.map(({ difference }) => difference) };
}
