import { versionRecord } from '../../../adapters/sources/versions/record';
import { Digester } from '../../../core/launch/digester';
import { ACCOUNT, NOW, version } from '../../support/records';

const KEY = ['AKIA', 'Q7RZ4MXT2LWD9BKC'].join('');

function writtenBy(CreatedBy) {
  const record = versionRecord.parse({ ...version('web', { number: 1, at: NOW }), CreatedBy });
  const { by, session } = new Digester(true).digest(record);
  return { by, session };
}

test.each([
  ['role session', `arn:aws:sts::${ACCOUNT}:assumed-role/deploy/${KEY}`],
  ['user', `arn:aws:iam::${ACCOUNT}:user/${KEY}`],
])('a credential in the name of the %s that wrote a version is masked', (_, arn) => {
  expect(JSON.stringify(writtenBy(arn))).not.toContain(KEY);
});

test('ordinary names are kept', () => {
  expect(writtenBy(`arn:aws:sts::${ACCOUNT}:assumed-role/secret-rotation/token=ci`)).toEqual({
    by: `arn:aws:iam::${ACCOUNT}:role/secret-rotation`,
    session: 'token=ci',
  });
});
