/** A loopback stand-in for a Slack incoming webhook. */
import { createServer } from 'node:http';
import { listen, readBody, shutDown } from './aws/http';

const fits = (object, most: number) =>
  typeof object?.text === 'string' && object.text !== '' && object.text.length <= most;
const holds = (list, most: number, check) => list?.length > 0 && list.length <= most && list.every(check);

const BLOCKS = {
  header: ({ text }) => text?.type === 'plain_text' && fits(text, 150),
  section: ({ text, fields }) =>
    Boolean(text ?? fields) &&
    (!text || fits(text, 3000)) &&
    (!fields || holds(fields, 10, (field) => fits(field, 2000))),
  context: ({ elements }) => holds(elements, 10, (element) => element.type === 'image' || fits(element, 3000)),
  actions: ({ elements }) => holds(elements, 25, (element) => element.type !== 'button' || fits(element.text, 75)),
  divider: () => true,
  image: () => true,
  rich_text: () => true,
};

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refusal(post) {
  if (typeof post !== 'object' || post === null) return 'invalid_payload';
  const blocks = [post, ...(post.attachments ?? [])].flatMap((part) => part.blocks ?? []);
  if (blocks.length > 50 || !blocks.every((block) => BLOCKS[block?.type]?.(block))) return 'invalid_blocks';
  return post.text || blocks.length > 0 || post.attachments ? undefined : 'no_text';
}

/** `posts` holds every body received, refused ones too. `answers` are used up, in order, before the usual answer. */
export async function startWebhook() {
  const server = createServer(async (request, response) => {
    const text = await readBody(request);
    if (text === undefined) return;
    const post = parse(text);
    webhook.posts.push(post ?? text);
    const refused = refusal(post);
    const usual = refused ? { status: 400, body: refused } : { status: 200, body: 'ok' };
    const { status, headers, body } = webhook.answers.shift() ?? usual;
    response.writeHead(status, headers).end(body);
  });
  const webhook = {
    url: `${await listen(server)}/services/T0000/B0000/loopback`,
    posts: [],
    answers: [] as { status: number; headers?: Record<string, string>; body?: string }[],
    close: () => shutDown(server),
  };
  return webhook;
}
