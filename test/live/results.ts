/** The outcome of each assumption. It is "not checked" until a check has run to its end or has found it false. */
import { AssertionError } from 'node:assert';
import { EXIT } from '../../cli/exit';
import { errorMessage } from '../../core/util/errors';
import { ASSUMPTIONS, OUT_OF_REACH } from './assumptions';

const OUTCOMES = ['held', 'FAILED', 'not checked'] as const;

interface Result {
  id: string;
  statement: string;
  outcome: (typeof OUTCOMES)[number];
  detail?: string;
  /** The step that was meant to check it in this run, if any. */
  step?: string;
}

/** `leftOut` gives the reason for each step that does not run. */
export function startResults(leftOut: Record<string, string | undefined>) {
  const outcome = 'not checked' as const;
  const all: Result[] = [
    ...Object.entries(ASSUMPTIONS).flatMap(([step, statements]) =>
      Object.entries(statements).map(([id, statement]) => ({
        id,
        statement,
        outcome,
        ...(leftOut[step] ? { detail: leftOut[step] } : { step }),
      })),
    ),
    ...Object.entries(OUT_OF_REACH).map(([id, [statement, detail]]) => ({ id, statement, outcome, detail })),
  ];
  const having = (wanted: Result['outcome']) => all.filter((result) => result.outcome === wanted);

  return {
    /** `test` asserts, and returns what it saw. Any other error, such as a denied call, proves nothing either way. */
    async check(id: string, test: () => string | Promise<string>): Promise<boolean> {
      const result = all.find((candidate) => candidate.id === id);
      if (!result) throw new Error(`There is no assumption named ${id}.`);
      try {
        result.detail = await test();
        result.outcome = 'held';
      } catch (error) {
        result.detail = errorMessage(error);
        result.outcome = error instanceof AssertionError ? 'FAILED' : 'not checked';
      }
      return result.outcome === 'held';
    },

    /** Gives the reason to those assumptions of a step that it did not get to. */
    stepFailed(step: string, error: unknown) {
      for (const result of all) if (result.step === step) result.detail ??= errorMessage(error);
    },

    report: () =>
      [
        ...all.map(({ outcome, id, statement, detail = 'The run ended before this check.' }) =>
          [`${outcome.padEnd(12)} ${id}: ${statement}`, ...detail.trim().split('\n')].join(`\n${' '.repeat(15)}`),
        ),
        '',
        `${OUTCOMES.map((each) => `${having(each).length} ${each.toLowerCase()}`).join(', ')}.`,
      ].join('\n'),

    exitCode() {
      if (having('FAILED').length > 0) return EXIT.failed;
      return having('not checked').some(({ step }) => step) ? EXIT.gaps : EXIT.done;
    },
  };
}
