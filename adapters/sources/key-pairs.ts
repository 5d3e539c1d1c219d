import { DescribeKeyPairsCommand } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { KeyPair } from '../../core/model/inventory';
import { lookedUp } from './common/reading';
import { savedList } from './common/saved-list';
import { text } from './common/values';
import type { SourceAdapter } from './source';

const record = z.object({ KeyName: text }).transform(({ KeyName }) => ({ name: KeyName }));

export const keyPairs: SourceAdapter<KeyPair> = {
  read: lookedUp(record, {
    filters: { name: 'key-name' },
    describe: async (Filters, { ec2 }) => (await ec2.send(new DescribeKeyPairsCommand({ Filters }))).KeyPairs ?? [],
  }),
  ...savedList('keyPairs', record, ({ name }) => ({ KeyName: name })),
};
