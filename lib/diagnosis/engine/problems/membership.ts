// A workload stays in the finding that it was told in, however its messages change. Otherwise that finding would
// end while its fault goes on, and the fault would be posted again.

import { groupBy, joined, picked } from "../../../core/lists.ts";
import { workloadName } from "../../../core/names/workload.ts";
import type { Finding, Share } from "../../finding.ts";
import { workloadsOf } from "../findings/tally.ts";
import { REOPEN_WINDOW } from "../windows.ts";
import { copiesFingerprint, isRefined, plainFingerprint } from "./fingerprint.ts";
import type { Problem } from "./problem.ts";
import type { Trouble } from "./trouble.ts";
import { sameContainer } from "./troubles.ts";

interface MemberPlace {
  finding: Finding;
  share: Share;
}

/** A subject may be a list, such as the taints in the way, which grows and shrinks as nodes come and go. */
const sameSubject = (a: string | undefined, b: string | undefined): boolean =>
  a === b || (a?.split(", ").some((name) => b?.split(", ").includes(name)) ?? false);

function fits({ finding }: MemberPlace, trouble: Trouble): boolean {
  const { fingerprint, subject, targets } = finding;
  if (fingerprint === trouble.fingerprint) return true;
  if (!sameSubject(subject, trouble.subject)) return false;
  // Objects outside namespaces have one share between them, so only the fingerprint says whose the finding is.
  const isOwn = `${fingerprint}|=`.startsWith(`${plainFingerprint(trouble)}|=`);
  if (!trouble.object.workload && !isOwn) return false;
  return (
    !isRefined(fingerprint) || targets.some(({ container }) => sameContainer(container?.name, trouble.container?.name))
  );
}

const isLive = ({ finding, share }: MemberPlace): boolean => finding.status === "open" && !share.ended;
const endOf = ({ finding, share }: MemberPlace): number =>
  Math.min(finding.lastSeen, share.ended?.at ?? finding.lastSeen);

function placeAmong(places: MemberPlace[], trouble: Trouble, problem: Problem): MemberPlace | undefined {
  const plain = plainFingerprint(trouble);
  const own = [trouble.fingerprint, plain, copiesFingerprint(trouble)];
  const nearest = (some: MemberPlace[]): MemberPlace | undefined =>
    picked(own, (print) => some.find(({ finding }) => finding.fingerprint === print))[0] ?? some[0];

  const live = places.filter(isLive);
  const ended = places.filter((place) => !isLive(place));
  const over = ended.filter((place) => problem.state !== "failing" && problem.lastSeen <= endOf(place));
  const returned = ended.filter((place) => {
    const reach = own.includes(place.finding.fingerprint) ? trouble.quietAfter + REOPEN_WINDOW : 0;
    return trouble.firstSeen <= endOf(place) + reach;
  });
  const open = live.find(({ finding }) => finding.fingerprint === trouble.fingerprint || finding.fingerprint === plain);
  return open ?? nearest(over) ?? nearest(live) ?? nearest(returned);
}

/** Gives the fingerprint of the told finding that a trouble belongs to, if there is one. */
export function membershipIn(findings: readonly Finding[]): (trouble: Trouble, problem: Problem) => string | undefined {
  const told = findings.filter(({ openedAt }) => openedAt !== undefined);
  const all = joined(told.map((finding) => finding.shares.map((share) => ({ finding, share }))));
  const places = groupBy(
    all.filter(({ share }) => share.objects > 0),
    ({ finding, share }) => `${finding.cause} ${share.workload ?? ""}`,
  );
  return (trouble, problem) => {
    const { cause, object } = trouble;
    const own = object.workload && workloadName(object.workload);
    // A claim is told under the workload that waits for it.
    const isClaim = trouble === problem.root && object.ref.kind === "PersistentVolumeClaim";
    const names = isClaim ? [own, workloadsOf(problem)[0]] : [own];
    const fitting = joined(names.map((name = "") => places.get(`${cause.id} ${name}`) ?? [])).filter((place) =>
      fits(place, trouble),
    );
    const [first] = fitting;
    if (!first) return undefined;
    const isSimple = fitting.length === 1 && isLive(first);
    return (isSimple ? first : placeAmong(fitting, trouble, problem))?.finding.fingerprint;
  };
}
