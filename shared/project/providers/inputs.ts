import { readFileSync, realpathSync, statSync } from 'node:fs';
import { digestOf } from '../digest.ts';

/** All that the compiler can ask of the disk, by the names that ts-morph has for it. */
const QUESTIONS = {
  readFileSync: (file: string): string => readFileSync(file, 'utf8'),
  fileExistsSync: (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() ?? false,
  directoryExistsSync: (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false,
  realpathSync: (file: string): string => realpathSync(file),
};

type Question = keyof typeof QUESTIONS;

/** A file that was looked for in vain counts too, since it would be imported in place of another if it appeared. */
export type Input = [question: Question, file: string, answer: string];

function answerOf(ask: () => unknown): string {
  try {
    const answer = ask();
    return answer === true ? 'yes' : answer ? digestOf(answer) : 'no';
  } catch {
    return 'no';
  }
}

/** Has a file system note in `inputs` all that it is asked. */
export function record(host: Record<Question, (file: string) => unknown>, inputs: Input[]): void {
  for (const question of Object.keys(QUESTIONS) as Question[]) {
    const ask = host[question].bind(host);
    host[question] = (file) => {
      let answer: unknown;
      try {
        return (answer = ask(file));
      } finally {
        inputs.push([question, file, answerOf(() => answer)]);
      }
    };
  }
}

export function areUnchanged(inputs: Input[]): boolean {
  return inputs.every(([question, file, answer]) => answerOf(() => QUESTIONS[question](file)) === answer);
}
