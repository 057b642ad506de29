/** Says whether times have come, and notes the first that has not: until then the same questions get the same answers. */
export interface TimeWatch {
  passed(time: number): boolean;
  next: number;
}

export function watchAt(now: number): TimeWatch {
  const watch: TimeWatch = {
    next: Number.POSITIVE_INFINITY,
    passed(time) {
      if (time > now) watch.next = Math.min(watch.next, time);
      return time <= now;
    },
  };
  return watch;
}
