import { render } from 'preact';
import type { PageData } from '../data';
import { App } from './app';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const root = document.getElementById('page') as HTMLElement;
const darkScheme = matchMedia('(prefers-color-scheme: dark)');
let printing = false;

/** `render` is synchronous, which printing needs: the browser lays out its pages as soon as the event returns. */
function show() {
  const screen = darkScheme.matches ? 'dark' : 'light';
  render(<App data={data} medium={printing ? 'print' : screen} />, root);
}

for (const event of ['beforeprint', 'afterprint']) {
  addEventListener(event, () => {
    printing = event === 'beforeprint';
    show();
  });
}
darkScheme.addEventListener('change', show);
show();
