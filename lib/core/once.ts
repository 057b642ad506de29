/** Works each answer out once, for as long as the function that it gives is kept. */
export function once<Answer, Key = void>(compute: (key: Key) => Answer): (key: Key) => Answer {
  let answers: Map<Key, Answer> | undefined;
  return (key) => {
    answers ??= new Map();
    let answer = answers.get(key);
    if (answer === undefined && !answers.has(key)) {
      answer = compute(key);
      answers.set(key, answer);
    }
    return answer as Answer;
  };
}
