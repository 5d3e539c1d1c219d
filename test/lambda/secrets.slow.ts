import { DAY } from '../../core/util/time';
import { noise } from '../core/launch/user-data/samples';
import { play, serveWithTable } from '../support/live';
import { account, base64, launchData, NOW, template } from '../support/records';

test('a second credential in a template alerts once, and the same one on another line does not', async () => {
  const [first, second] = [noise(16, 'first'), noise(16, 'second')];
  const scripts = [`DB_PASSWORD=${first}`, `set -e\nDB_PASSWORD=${first}`, `set -e\nDB_PASSWORD=${second}`];
  const writes = scripts.map((script, index) => ({
    at: NOW - (9 - index) * DAY,
    data: launchData({ UserData: base64(`#!/bin/sh\n${script}\n`) }),
  }));
  const upTo = (count) => account(template('web', writes.slice(0, count)));
  const aws = await serveWithTable(account());
  expect(await play(aws, [1, 2, 3].map(upTo))).toEqual([
    'opened high user-data-secret web',
    '',
    'worse high user-data-secret web',
  ]);
  expect(aws.published[0].messages.default).toMatch(/A different credential was written .* in version 3/);
  const kept = JSON.stringify([aws.published, await aws.items()]);
  for (const secret of [first, second]) expect(kept).not.toContain(secret);
  expect(await play(aws, [upTo(3)], { start: NOW + DAY })).toEqual(['']);
});
