import { render } from 'preact';
import type { PageData } from '../data';
import { App } from './app';
import { isolateAllText } from './text';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const root = document.getElementById('page') as HTMLElement;

/** `render` is synchronous, which printing needs: the browser lays out its pages as soon as the event returns. */
const show = (isPrinting: boolean) => render(<App data={data} isPrinting={isPrinting} />, root);

isolateAllText();
addEventListener('beforeprint', () => show(true));
addEventListener('afterprint', () => show(false));
show(false);
