/** Names, tags and messages are users' text. Every string that the page draws passes through here. */
import { type ComponentChildren, Fragment, h, options } from 'preact';
import { toSafeLine } from '../../../core/util/text';

/** The Unicode blocks of Hebrew, Arabic and the other scripts that are written from right to left. */
const RIGHT_TO_LEFT = '[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefe\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]';
/** Words in such a script, with only spaces or hyphens between them. */
const PHRASE = new RegExp(`(${RIGHT_TO_LEFT}+(?:[ _\\u200c-]+${RIGHT_TO_LEFT}+)*)`, 'gu');

/**
 * A browser draws the numbers and punctuation after a right-to-left name on its left, unless the name is isolated.
 * An element does that without adding hidden characters to what is copied, but a menu's option can hold only text.
 */
function isolate(child: ComponentChildren, isTextOnly: boolean): ComponentChildren {
  if (Array.isArray(child)) return child.map((each) => isolate(each, isTextOnly));
  if (typeof child !== 'string') return child;
  const text = child.split('\n').map(toSafeLine).join('\n');
  if (isTextOnly) return text.replace(PHRASE, '\u2068$1\u2069');
  const parts = text.split(PHRASE);
  return parts.length === 1 ? text : parts.map((part, index) => (index % 2 ? h('bdi', null, part) : part));
}

/** From now on, no text in any element can reorder its surroundings. */
export function isolateAllText(): void {
  options.vnode = ({ type, props }) => {
    if ((typeof type === 'string' || type === Fragment) && type !== 'bdi' && props.children)
      props.children = isolate(props.children, type === 'option' || type === 'title');
  };
}
