import { MINUTE } from '../../core/util/time';
import { customNotification } from '../support/amazon-q';
import { deploy } from '../support/deployment';
import { digests, serveWithTable } from '../support/live';
import { account, every, NOW, template } from '../support/records';

/** What the bundled handler publishes for a looping template whose owner tag tries to mention everyone. */
async function published(config) {
  const versions = every(MINUTE, 40).map((at) => ({ at }));
  const aws = await serveWithTable(account(template('workers', versions, { tags: { owner: '<!channel> @here' } })));
  const deployment = deploy(aws, { maxRate: 1e6, ...config });
  await deployment.scan({ now: NOW }).finally(deployment.remove);
  expect(digests(aws)).toEqual([['opened high version-loop workers']]);
  return aws.published[0].messages;
}

test('with amazonQ, HTTPS subscribers get a custom notification, and all others get what they got before', async () => {
  const { https, ...others } = await published({ amazonQ: true });
  const { title, description } = customNotification.parse(JSON.parse(https)).content;
  expect(title).toBe('[ltaudit] 111122223333 us-east-2: HIGH version-loop on workers');
  expect(description).toMatch(/^\*HIGH, new: launch template workers\* +\nversion-loop: 39 versions/);
  expect(description).toContain('Owner: ‹!channel› ＠here');
  expect(description).toMatch(/```\nltaudit mute .*\n```/);

  const plain = await published({});
  expect(Object.keys(plain)).toEqual(Object.keys(others));
  expect(plain.email).toBe(others.email);
});
