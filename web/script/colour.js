// A little syntax colour for the chunks of a listing that are near the window.
//
// It paints ranges and changes no node, so what the browser's search has found stays found.

const C_LIKE = /^(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|cu|cuh|hip|m|mm|java|js|ts|go|rs|kt|swift)$/i;
const KEYWORDS = "auto bool break case catch char class const constexpr continue default delete do double else enum " +
  "explicit extern false float for friend goto if inline int long namespace new noexcept nullptr operator override " +
  "private protected public return short sizeof static struct switch template this throw true try typedef typename " +
  "union unsigned using virtual void volatile while";
const TOKEN = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$))/.source,
  /("(?:\\.|[^"\\])*"?|'(?:\\.[^']{0,8}|[^'\\])')/.source,
  `(^\\s*#\\s*\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`].join("|"), "g");
const LONGEST_COLOURED_LINE = 1000;

/** The nodes with a row's source text. */
function sourceNodes(row) {
  return [...row.childNodes].map((node) => (node.localName === "mark" ? node.firstChild : node))
    .filter((node) => node?.nodeType === Node.TEXT_NODE);
}

/** Calls `onToken(kind, range)`, and returns whether the row ends within a comment. */
function scanRow(row, inComment, onToken) {
  const nodes = sourceNodes(row);
  const lead = inComment ? "/* " : "";
  const text = (lead + nodes.map((node) => node.data).join("")).replace(/\n$/, "");
  if (text.length > LONGEST_COLOURED_LINE) return inComment;
  const place = (position) => {
    let offset = Math.max(position - lead.length, 0);
    for (const node of nodes) {
      if (offset <= node.length) return [node, offset];
      offset -= node.length;
    }
  };
  let open = false;
  for (const match of text.matchAll(TOKEN)) {
    const [startContainer, startOffset] = place(match.index);
    const [endContainer, endOffset] = place(match.index + match[0].length);
    onToken(match[1] ? "comment" : match[2] ? "string" : "keyword",
      { startContainer, startOffset, endContainer, endOffset });
    open = match[0].startsWith("/*") && !match[0].slice(2).endsWith("*/");
  }
  return open;
}

function scanChunk(chunk, startsInComment, onToken) {
  let inComment = startsInComment;
  for (const row of chunk.children) {
    if (row.className === "gap") inComment = false;
    else if (row.id) inComment = scanRow(row, inComment, onToken);
  }
  return inComment;
}

function chunkBefore(chunk) {
  const pause = chunk?.parentNode.previousElementSibling;
  return chunk?.previousElementSibling ?? pause?.previousElementSibling?.lastElementChild;
}

/** Colours the chunk, and gives the function that undoes it. */
export function colourChunk(chunk) {
  if (!CSS.highlights || !C_LIKE.test(chunk.closest(".code").dataset.extension)) return () => {};
  const painted = [];
  // Only two chunks are read to find a comment that is still open, so the work does not grow with the file.
  const inComment = [chunkBefore(chunkBefore(chunk)), chunkBefore(chunk)]
    .reduce((open, before) => Boolean(before) && scanChunk(before, open, () => {}), false);
  scanChunk(chunk, inComment, (kind, ends) => {
    if (!CSS.highlights.has(kind)) CSS.highlights.set(kind, new Highlight());
    const range = new StaticRange(ends);
    CSS.highlights.get(kind).add(range);
    painted.push([kind, range]);
  });
  return () => painted.forEach(([kind, range]) => CSS.highlights.get(kind).delete(range));
}
