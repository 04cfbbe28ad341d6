// The style sheet of an HTML report.
//
// Covered is blue and uncovered is orange, which people who confuse red and green tell apart.
// No state is told by colour alone: each also has a mark or a word.
#pragma once

#include <string_view>

namespace covkit::detail::reports {

inline constexpr std::string_view html_style = R"css(:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f8fa; --rule: #d8dee4; --text: #1f2328; --faint: #59636e; --link: #0a5bc4;
  --hit: #1f6fd0; --hit-back: #e6f0fc; --miss: #b93c00; --miss-back: #ffdfcb; --part: #8a6200; --part-back: #fff5cc;
  --keyword: #7a36c2; --string: #0b6560;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --panel: #181e26; --rule: #323a45; --text: #e3e8ee; --faint: #9aa5b1; --link: #79b8ff;
    --hit: #62a8f7; --hit-back: #13263e; --miss: #ff9a5c; --miss-back: #4a2410; --part: #e6c252; --part-back: #322b10;
    --keyword: #cfa9ff; --string: #7fd6cb;
  }
}

* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
main { max-width: 1500px; margin: 0 auto; padding: 0 24px 48px; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
small, output, .legend { color: var(--faint); font-size: 12px; font-weight: 400; }
button, input { font: inherit; color: inherit; }
button, summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
thead th { color: var(--faint); font: 600 12px system-ui, sans-serif; }

header { display: flex; gap: 28px; align-items: baseline; background: var(--panel); border-bottom: 1px solid var(--rule);
  padding: 0 max(24px, calc(50% - 726px)); }
header b { font-size: 16px; }
nav a { display: inline-block; padding: 12px 14px 10px; color: var(--text); border-bottom: 2px solid transparent; }
nav a[aria-current] { border-color: var(--link); font-weight: 600; }

.cards { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 12px; }
.card { display: grid; flex: 1 1 150px; max-width: 300px; gap: 3px; grid-template-rows: auto 1fr; padding: 10px 14px;
  border: 1px solid var(--rule); border-radius: 8px; }
.card span { color: var(--faint); }
.card b { font-size: 24px; line-height: 1.15; }
progress { appearance: none; width: 100%; height: 7px; overflow: hidden; border: 0; border-radius: 4px;
  background: var(--rule); vertical-align: middle; }
progress::-webkit-progress-bar { background: var(--rule); }
progress::-webkit-progress-value { background: currentColor; }
progress::-moz-progress-bar { background: currentColor; }
.high { color: var(--hit); }
.medium { color: var(--part); }
progress.medium { color: #dba91c; }
progress.low { color: #e8682a; }
.low { color: var(--miss); }
.notice { margin: 8px 0; padding: 8px 12px; background: var(--panel); border-left: 3px solid var(--faint); }
.tag { padding: 0 7px; border: 1px solid; border-radius: 9px; color: var(--faint); background: var(--page);
  font: 600 11px system-ui, sans-serif; white-space: nowrap; user-select: none; }
.tag.lost { color: var(--page); background: var(--miss); border-color: var(--miss); }
.tag.gained { color: var(--hit); }

.toolbar { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: center;
  padding: 8px 0; background: var(--page); border-bottom: 1px solid var(--rule); }
.toolbar h1 { flex: 1 1 auto; margin: 0; font-size: 15px; overflow-wrap: anywhere; }
.toolbar h1 > span:not(.tag) { color: var(--faint); font-weight: 400; }
.toolbar button, #more, #filter { padding: 4px 10px; background: var(--panel); border: 1px solid var(--rule); border-radius: 6px; }
.toolbar button:disabled { opacity: .5; cursor: default; }
#filter { width: min(360px, 100%); background: var(--page); }
#more { margin-top: 12px; }
kbd { padding: 0 4px; color: var(--faint); border: 1px solid var(--rule); border-radius: 4px; font: 11px var(--mono); }
.legend i { display: inline-block; width: 18px; height: 16px; margin: 0 4px 0 10px; border-radius: 3px; text-align: center;
  vertical-align: middle; font: 700 12px/16px var(--mono); }

/* The index */
#files th, #files td { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
#files tr > :first-child { width: 100%; text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 200px; }
#files tbody tr:hover { background: var(--panel); }
#files button { padding: 0; background: none; border: 0; text-align: left; font-weight: 600; }
#files tr > :nth-child(n+3) { border-left: 1px solid var(--rule); }
#files th button { padding: 4px 0; }
#files th[aria-sort] { color: var(--text); }
#files th[aria-sort=ascending] button::after { content: " \25B4"; }
#files th[aria-sort=descending] button::after { content: " \25BE"; }
#files td button::before { content: "\25B8"; display: inline-block; width: 16px; color: var(--faint); }
#files td button[aria-expanded=true]::before { content: "\25BE"; }
#files td a { margin-left: 16px; }
#files progress { width: 110px; margin-right: 4px; }
#files .rate { display: inline-block; width: 6.5ch; }
#files td.low { font-weight: 700; }
#files small { display: inline-block; width: var(--fraction); margin-left: 8px; }

/* Lists of functions and categories */
#functions, #categories { margin: 8px 0; }
#functions > summary, #categories > summary { padding: 4px 0; font-weight: 600; }
#functions table { table-layout: fixed; font: 12px/1.6 var(--mono); }
#functions tr > *, #categories tr > * { padding: 2px 10px; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: top; }
#functions tr > :nth-child(-n+2) { width: 110px; }
#functions tr > :last-child, #categories tr > :first-child { text-align: left; overflow-wrap: anywhere; }
#functions ul { margin: 2px 0; padding-left: 28px; color: var(--faint); }
#categories table { width: auto; }

/* Source */
.code { font: 12.5px/20px var(--mono); tab-size: 4; }
.code tr { scroll-margin-top: 35vh; }
.code tr > * { padding: 0 8px; text-align: right; vertical-align: top; white-space: nowrap; }
.code thead th { padding-block: 5px; }
.code tr > :first-child { min-width: 64px; }
.code tr > :nth-child(2) { min-width: 72px; }
.code tr > :last-child { position: relative; width: 100%; padding-left: 24px; text-align: left; white-space: pre-wrap;
  overflow-wrap: anywhere; }
.code tbody tr > :not(:last-child) { user-select: none; }
.code tbody th, .code th a { color: var(--faint); font-weight: 400; cursor: pointer; }
.code tbody th:hover { color: var(--link); }
.code button { padding: 0 5px; background: none; border: 1px solid transparent; border-radius: 4px; color: var(--faint); line-height: 16px; }
.code .part button.open { color: var(--text); border-color: var(--part); }
.code .hit > :nth-child(-n+3), i.hit { background: var(--hit-back); }
.code .hit > :nth-child(2) { color: var(--hit); }
tr.miss, i.miss { background: var(--miss-back); }
tr.part, i.part { background: var(--part-back); }
tr.miss > :nth-child(2), i.miss { color: var(--miss); font-weight: 700; }
tr.miss > :nth-child(2)::before, i.miss::before { content: "\2717"; float: left; }
tr.part > :nth-child(2)::before, i.part::before { content: "\25D0"; float: left; color: var(--part); }
.legend i.miss::before, .legend i.part::before { float: none; }
.code .added > :last-child { box-shadow: inset 3px 0 var(--text); }
.code .added > :last-child::before { content: "+"; position: absolute; left: 9px; font-weight: 700; }
i.added::before { content: "+"; color: var(--text); }
.code .note > * { color: var(--faint); font: italic 12px/20px system-ui, sans-serif; user-select: none; }
.code .decisions > * { background: var(--panel); }
.code .gap > * { height: 10px; background: var(--panel); border-block: 1px dashed var(--rule); }
.code tr:target, .code tr:focus { outline: 2px solid var(--link); outline-offset: -2px; }
.comment { color: var(--faint); }
.keyword { color: var(--keyword); }
.string { color: var(--string); }
.change { margin-top: 16px; border: 1px solid var(--rule); border-radius: 8px; overflow: clip; }
.change h2 { margin: 0; padding: 8px 12px; background: var(--panel); border-bottom: 1px solid var(--rule); font-size: 14px; }
.change h2 small { margin: 0 6px; }
.change .code tr > :nth-child(3) { min-width: 80px; }
.change thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; }

@media (max-width: 900px) {
  main { padding-inline: 8px; }
  #files small, #files progress, .legend { display: none; }
}
)css";

}  // namespace covkit::detail::reports
