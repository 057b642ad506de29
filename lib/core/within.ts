/** Throws if `step` has not ended in this time. The step itself goes on. */
export function within<T>(span: number, step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`there was no answer in ${span} ms`)), span);
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
