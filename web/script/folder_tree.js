// Puts files into folders, and adds up their figures.

const ROWS_OPEN_AT_FIRST = 100;

export function addFigures(sum, figures) {
  figures.forEach((figure, i) => (sum[i] = (sum[i] ?? 0) + figure));
  return sum;
}

/** Each file has a `path` with forward slashes, and `figures`. Gives the top folder. */
export function folderTree(files) {
  const folder = (label, path) => ({ label, path, children: [], figures: [], tags: [] });
  const top = folder("", "");
  const folders = new Map();
  for (const file of files) {
    let parent = top;
    for (const part of file.path.match(/[^/]*\//g) ?? []) {
      const path = parent.path + part;
      if (!folders.has(path)) parent.children.push(folders.set(path, folder(part, path)).get(path));
      parent = folders.get(path);
      addFigures(parent.figures, file.figures);
    }
    parent.children.push({ ...file, label: file.path.slice(parent.path.length) });
  }
  // A folder that holds only a folder shares its row. The top levels start open, while they are few.
  let rows = top.children.length;
  const queue = top.children.filter((node) => node.children);
  for (const node of queue) {
    while (node.children.length === 1 && node.children[0].children) {
      Object.assign(node, node.children[0], { label: node.label + node.children[0].label });
    }
    rows += node.children.length;
    node.startsOpen = rows <= ROWS_OPEN_AT_FIRST || (top.children.length === 1 && node === queue[0]);
    for (const child of node.children) if (child.children) queue.push(child);
  }
  return top;
}
