// The kinds of column in a list. A column has a title, a key to sort by, and the content of its cell.
import { element } from "./dom.js";

const noFigure = () => element("span", { className: "none" }, "-");

/** As in the other reports, only all is 100.0% and only none is 0.0%. */
function rateText(found, hit) {
  const tenths = Math.round((1000 * hit) / found);
  return `${((hit > 0 && hit < found ? Math.min(Math.max(tenths, 1), 999) : tenths) / 10).toFixed(1)}%`;
}

/** `tallyOf` gives [found, hit]. */
export function rateColumn(title, tallyOf, { withBar = false, graded = true } = {}) {
  return {
    title,
    isEmptyFor: (item) => !tallyOf(item)[0],
    widest: (item) => String(tallyOf(item)[0]).length,
    key(item) {
      const [found, hit] = tallyOf(item);
      return found ? hit / found : null;
    },
    cell(item) {
      const [found, hit] = tallyOf(item);
      if (!found) return [noFigure()];
      const grade = !graded || 10 * hit >= 9 * found ? "high" : 4 * hit >= 3 * found ? "medium" : "low";
      return [
        withBar ? element("progress", { className: grade, max: found, value: hit }) : "",
        element("span", { className: grade === "high" ? "rate" : `rate ${grade}` }, rateText(found, hit)),
        element("small", {}, `${hit}/${found}`),
      ];
    },
  };
}

/** Sorts with the greatest first. `countOf` gives null where the figure is not known. */
export function countColumn(title, countOf, { tone = () => "", text = String } = {}) {
  return {
    title,
    descending: true,
    isEmptyFor: (item) => countOf(item) === null,
    key: countOf,
    cell(item) {
      const count = countOf(item);
      return [count === null ? noFigure() : element("span", { className: tone(count) }, text(count))];
    },
  };
}

/** `tags` are pairs of a text and a class. */
export function tagNodes(tags) {
  return tags.flatMap(([text, tone]) => [" ", element("span", { className: `tag ${tone}` }, text)]);
}
