import * as z from 'zod';

/** The parts of Amazon Q's schema for custom notifications that ltaudit uses, with their documented limits. */
export const customNotification = z.strictObject({
  version: z.literal('1.0'),
  source: z.literal('custom'),
  content: z.strictObject({
    textType: z.literal('client-markdown'),
    title: z.string().max(250),
    description: z.string().min(1).max(8000),
  }),
  metadata: z.strictObject({ summary: z.string(), enableCustomActions: z.boolean() }),
});
