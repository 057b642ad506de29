export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #1a1d21);
  --ink: light-dark(#1d1c1d, #d9dadb);
  --faint: light-dark(#616061, #a3a5a8);
  --line: light-dark(#ddd, #3a3d42);
  --well: light-dark(#f6f6f6, #232529);
  --code: light-dark(#b8174a, #e8a04d);
  --link: light-dark(#1264a3, #4db3e6);
  --brand: #24405e;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.45 Lato, system-ui, sans-serif; }
a, summary { color: var(--link); }

nav { display: flex; align-items: baseline; gap: 12px; padding: 10px max(16px, 50% - 384px); background: var(--brand); color: #fff; font-size: 13px; }
nav h1 { margin: 0; font-size: 16px; }
nav a { color: inherit; }
#status { flex: 1; }
#status.Live::before { content: "● "; color: #5fd39a; }
#status.Stopped::before { content: "● "; color: #ff8a80; }

main { max-width: 800px; margin: 0 auto; padding: 0 16px 32px; overflow-wrap: anywhere; }
h2 { position: sticky; top: 0; margin: 0; padding: 10px 0; border-bottom: 1px solid var(--line); background: var(--page); font-size: 17px; }
h2 span { margin-left: 6px; color: var(--faint); font-size: 13px; font-weight: normal; }

article { padding: 12px 0; }
section > article + article { border-top: 1px solid var(--line); }
article header { display: flex; flex-wrap: wrap; align-items: center; gap: 0 6px; color: var(--faint); font-size: 12px; }
article header b { color: var(--ink); font-size: 15px; }
.avatar { width: 24px; border-radius: 6px; background: var(--brand); color: #fff; font-weight: bold; line-height: 24px; text-align: center; }
.app { padding: 0 3px; border-radius: 2px; background: var(--line); color: var(--ink); font-size: 10px; }
@media (min-width: 600px) { .blocks, details { margin-left: 30px; } }

.blocks p { margin: 8px 0 0; white-space: pre-wrap; }
small { display: block; color: var(--faint); font-size: 13px; }
code, pre { border: 1px solid var(--line); border-radius: 4px; background: var(--well); font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace; }
code { display: inline-block; padding: 0 3px; color: var(--code); font-weight: inherit; }
pre { display: flow-root; margin: 4px 0 0; padding: 8px; white-space: pre-wrap; }
pre + pre { margin-top: 8px; }
pre button { float: right; margin: -3px -3px 0 8px; padding: 3px 8px; border: 1px solid var(--line); border-radius: 4px; background: var(--page); color: var(--faint); font: 12px system-ui, sans-serif; cursor: pointer; user-select: none; }

.blocks .controls, dialog .controls { display: flex; flex-wrap: wrap; gap: 6px; }
.controls button, footer :is(input, button, select) { max-width: 100%; min-height: 30px; padding: 0 10px; border: 1px solid var(--faint); border-radius: 4px; background: var(--page); color: var(--ink); font: inherit; font-size: 13px; }
.controls button, footer button { font-weight: bold; cursor: pointer; }
:is(.controls, footer) .primary { border-color: #007a5a; background: #007a5a; color: #fff; }
.controls .danger { border-color: #c01343; background: #c01343; color: #fff; }
.controls button:disabled { border: 1px dashed var(--line); background: none; color: var(--faint); font-weight: normal; cursor: not-allowed; }
article.private { margin: 0 -16px; padding: 12px 16px; background: var(--well); }

footer { padding: 8px 16px; border-top: 1px solid var(--line); background: var(--page); }
footer form { display: flex; flex-wrap: wrap; gap: 6px 8px; color: var(--faint); font-size: 13px; }
footer form input[name] { flex: 1 1 calc(100% - 80px); min-width: 0; font-size: 16px; }
footer label select { max-width: 220px; padding: 0; border: 0; }
#failure { margin: 0 0 6px; color: var(--code); }
#failure:empty { display: none; }
dialog { width: 440px; padding: 20px; border: 1px solid var(--line); border-radius: 8px; background: var(--page); color: var(--ink); overflow-wrap: anywhere; }
dialog::backdrop { background: #0008; }
dialog h3 { margin: 0; }
dialog p { white-space: pre-wrap; }
dialog .controls { justify-content: end; }

details { margin-top: 8px; }
summary { font-size: 13px; font-weight: bold; cursor: pointer; }
details article { padding: 8px 0 4px 12px; border-left: 2px solid var(--line); }
`;
