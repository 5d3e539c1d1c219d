const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#xD;', '\n': '&#xA;' };
const escaped = (text: string) => text.replace(/[&<>\r\n]/g, (character) => ENTITIES[character]);

/** How a value is spelled: the element of each list item, and the element and layout of each member. */
export interface Layout {
  item(): [string, Layout];
  member(name: string): [string, Layout];
}

export const QUERY_LAYOUT: Layout = { item: () => ['member', QUERY_LAYOUT], member: (name) => [name, QUERY_LAYOUT] };

/** EC2's habits, for a member that the SDK has not heard of. */
const UNKNOWN: Layout = {
  item: () => ['item', UNKNOWN],
  member: (name) => [name.charAt(0).toLowerCase() + name.slice(1), UNKNOWN],
};

const LIST = 1;
const STRUCTURE = 3;

/** In the SDK's schemas a member is its target or `[target, traits]`, and a target may be lazy. */
function target(member, fallback: string): [string, Layout] {
  const [lazy, traits] = Array.isArray(member) && member.length === 2 ? member : [member];
  return [traits?.xmlName ?? fallback, ec2Layout(typeof lazy === 'function' ? lazy() : lazy)];
}

/** EC2's element names follow no rule (`Groups` is `groupSet/groupId`), so they come from the SDK's schema. */
export function ec2Layout(schema): Layout {
  if (schema?.[0] === LIST) {
    const item = target(schema[4], 'member');
    return { ...UNKNOWN, item: () => item };
  }
  if (schema?.[0] !== STRUCTURE) return UNKNOWN;
  const [, , , , names, members] = schema;
  const known = new Map<string, [string, Layout]>(names.map((name, index) => [name, target(members[index], name)]));
  return { ...UNKNOWN, member: (name) => known.get(name) ?? UNKNOWN.member(name) };
}

/** The content of an element. `written` spares a page of looping versions from writing the same data 200 times. */
export function toXml(value, layout: Layout, written = new Map()): string {
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== 'object') return escaped(String(value));
  const earlier = written.get(value);
  if (earlier?.layout === layout) return earlier.xml;

  const element = ([name, inner]: [string, Layout], content) =>
    content === undefined || content === null ? '' : `<${name}>${toXml(content, inner, written)}</${name}>`;
  const children = Array.isArray(value)
    ? value.map((item) => element(layout.item(), item))
    : Object.entries(value).map(([name, content]) => element(layout.member(name), content));
  const xml = children.join('');
  written.set(value, { layout, xml });
  return xml;
}
