import { jointSteps } from '../../../output/alerts/grouping';

const repair = (text: string, ...commands: string[]) => ({ fix: '', steps: [{ step: 'repair', text, commands }] });
const lines = (...findings) => jointSteps(findings).map(({ text, commands }) => [text, ...commands]);

test.each([
  [
    'each command follows its own words',
    [repair('Do a:', 'a'), repair('Do b:', 'b')],
    [
      ['Do a:', 'a'],
      ['Do b:', 'b'],
    ],
  ],
  ['no other text comes between', [repair('Do a:', 'a'), repair('Wait.')], [['Do a:', 'a'], ['Wait.']]],
  ['plain texts run together', [repair('Wait.'), repair('Wait. Do a:', 'a')], [['Wait. Do a:', 'a']]],
  ['a command is given once', [repair('Do a:', 'a'), repair('Think. Or so:', 'a')], [['Do a:', 'a'], ['Think.']]],
  [
    'equal words may lead to two commands',
    [repair('Run:', 'a'), repair('Run:', 'b')],
    [
      ['Run:', 'a'],
      ['Run:', 'b'],
    ],
  ],
])('in the joint steps of two findings, %s', (_, findings, expected) => {
  expect(lines(...findings)).toEqual(expected);
});
