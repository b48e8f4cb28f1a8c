
// The table of files, as a flat list and as a tree.

/**
 * A file, or a folder or a package with its totals. Only the mutants that match the filters are counted.
 * @typedef {object} Entry
 * @property {string} name
 * @property {number} survivors
 * @property {number} no_coverage
 * @property {number} detected
 * @property {number} total
 * @property {[number, number] | null} score
 * @property {IndexedFile} [file]
 * @property {Entry[]} [children]
 * @property {boolean} [isPackage]
 */

const COUNTS = /** @type {const} */ (["survivors", "no_coverage", "detected", "total"]);
const ROWS_AT_A_TIME = 200;
/** A tree with more files starts with its folders closed. */
const MAX_FILES_IN_OPEN_TREE = 60;

let rowLimit = ROWS_AT_A_TIME;
/** @type {Map<string, boolean>} Whether each folder that the user has clicked is open. */
const openFolders = new Map();

/**
 * The search may end in a line, as in `cart.ts:25:3`.
 * @param {Address} address
 */
function searchOf({ search = "" }) {
  const [, text, line] = /^(.*?)(?::(\d+)[:\d]*)?$/s.exec(search.trim().toLowerCase()) ?? [];
  return { words: text.split(" ").filter(Boolean), line };
}

/**
 * Returns the files that match the search and the filters, in the order of the flat list.
 * @param {Address} address
 */
function matchingFiles(address) {
  const { words } = searchOf(address);
  /** @type {Entry[]} */
  const entries = [];
  for (const file of indexedFiles) {
    if (!words.every((word) => file.name.toLowerCase().includes(word) || survivorIn(file, word))) continue;
    const entry = { name: file.name, file, score: file.score, survivors: 0, no_coverage: 0, detected: 0, total: 0 };
    for (const group of file.groups) {
      if (!matchesFilters(group, address)) continue;
      entry.total += group.count;
      if (isSurvivor(group.status)) entry.survivors += group.count;
      if (group.status === "no_coverage") entry.no_coverage += group.count;
      if (group.status === "killed" || group.status === "timeout") entry.detected += group.count;
    }
    if (entry.total > 0 || !hasFilter(address)) entries.push(entry);
  }
  return sorted(entries, address);
}

/**
 * A minus before the column's key means from the largest to the smallest.
 * @param {Address} address
 */
function sortOf(address) {
  const sort = address.sort ?? "-survivors";
  return { column: sort.replace("-", ""), isDescending: sort.startsWith("-") };
}

/**
 * @param {Entry[]} entries
 * @param {Address} address
 */
function sorted(entries, address) {
  const { column, isDescending } = sortOf(address);
  const count = COUNTS.find((key) => key === column);
  // The entries without a score come last in either order.
  const lastShare = isDescending ? -1 : 2;
  /** @param {Entry} entry */
  const valueOf = (entry) => (count ? entry[count] : column === "score" ? (shareOf(entry) ?? lastShare) : entry.name);
  /** @type {(one: string | number, other: string | number) => number} */
  const compare = (one, other) => Number(one > other) - Number(one < other);
  const sign = isDescending ? -1 : 1;
  return entries.sort((one, other) => sign * compare(valueOf(one), valueOf(other)) || compare(one.name, other.name));
}

/**
 * Returns the score from 0 to 1. An indeterminate result has none, so that nothing in it looks like a pass.
 * @param {Entry} entry
 */
function shareOf({ score }) {
  const isIndeterminate = document.documentElement.classList.contains("verdict-indeterminate");
  return score && score[1] > 0 && !isIndeterminate ? score[0] / score[1] : null;
}

/**
 * @param {string} name
 * @param {Entry[]} children
 * @returns {Entry}
 */
function totalOf(name, children) {
  /** @param {(entry: Entry) => number} valueOf */
  const sum = (valueOf) => children.reduce((total, child) => total + valueOf(child), 0);
  const [survivors, no_coverage, detected, total] = COUNTS.map((key) => sum((child) => child[key]));
  const isCertain = children.every((child) => child.score || child.survivors + child.detected === 0);
  /** @type {[number, number]} */
  const score = [sum((child) => child.score?.[0] ?? 0), sum((child) => child.score?.[1] ?? 0)];
  return { name, children, survivors, no_coverage, detected, total, score: isCertain ? score : null };
}

/**
 * Groups files by their first folder, and so on. A folder that has only one folder shares its row.
 * @param {Entry[]} files
 * @returns {Entry[]}
 */
function foldersOf(files) {
  const byFolder = Map.groupBy(files, ({ name }) => name.slice(0, name.indexOf("/") + 1));
  return [...byFolder].flatMap(([folder, inside]) => {
    if (!folder) return inside;
    const children = foldersOf(inside.map((entry) => ({ ...entry, name: entry.name.slice(folder.length) })));
    const [only] = children;
    return children.length === 1 && only.children ? { ...only, name: folder + only.name } : totalOf(folder, children);
  });
}

/** @param {Entry[]} files */
function treeOf(files) {
  if (new Set(indexedFiles.map((file) => file.package).filter(Boolean)).size <= 1) return foldersOf(files);
  const byPackage = Map.groupBy(files, ({ file }) => file?.package ?? "");
  return [...byPackage].map(([name, inside]) => ({ ...totalOf(name, foldersOf(inside)), isPackage: true }));
}

/**
 * @param {HTMLElement} row
 * @param {Entry} entry
 */
function fillFigures(row, entry) {
  const [score, ...counts] = elements("td", row);
  const [share, meter] = [shareOf(entry), /** @type {HTMLMeterElement} */ (element("meter", score))];
  meter.hidden = share === null;
  meter.value = share ?? 0;
  // A score is never rounded up, because it could then seem to meet a threshold.
  const tenths = entry.score && Math.floor((1000 * entry.score[0]) / entry.score[1]);
  element("span", score).textContent = share === null || tenths === null ? "–" : `${(tenths / 10).toFixed(1)}%`;
  COUNTS.forEach((key, index) => {
    counts[index].textContent = entry[key].toLocaleString("en");
    counts[index].classList.toggle("dim", entry[key] === 0);
  });
}

/**
 * A path that is too long for its column is broken after a slash.
 * @param {HTMLElement} label
 * @param {string} path
 */
function setPath(label, path) {
  label.append(...path.split(/(?<=\/)/).flatMap((name) => [name, document.createElement("wbr")]));
}

/**
 * @param {Entry} entry
 * @param {number} depth
 */
function rowOf(entry, depth) {
  const template = /** @type {HTMLTemplateElement} */ (element(entry.file ? "#file-row" : "#folder-row"));
  const row = element("tr", /** @type {DocumentFragment} */ (template.content.cloneNode(true)));
  const [first, second] = elements("th span", row);
  element("th", row).style.setProperty("--depth", String(depth));
  fillFigures(row, entry);
  if (entry.file) {
    const folderEnd = entry.name.lastIndexOf("/") + 1;
    setPath(first, entry.name.slice(0, folderEnd));
    second.textContent = entry.name.slice(folderEnd);
    const { file } = entry;
    const { words, line } = searchOf(currentAddress());
    const mutant = words.map((word) => survivorIn(file, word)).find(Boolean);
    element("a", row).setAttribute("href", hashOf({ file: file.name, mutant, line }));
  } else {
    setPath(first, entry.name);
    second.hidden = !entry.isPackage;
  }
  return row;
}

/** @param {Address} address */
function showFiles(address) {
  const files = matchingFiles(address);
  /** @type {HTMLElement[]} */
  const rows = [];
  let hasMore = false;
  /** @type {(entries: Entry[], parent: string, depth: number) => void} */
  const addRows = (entries, parent, depth) => {
    for (const entry of sorted(entries, address)) {
      hasMore ||= rows.length === rowLimit;
      if (hasMore) return;
      const row = rowOf(entry, depth);
      rows.push(row);
      if (!entry.children) continue;
      const folder = `${parent}\n${entry.name}`;
      const isOpen = openFolders.get(folder) ?? (files.length <= MAX_FILES_IN_OPEN_TREE || entries.length === 1);
      const button = element("button", row);
      button.ariaExpanded = String(isOpen);
      button.onclick = () => {
        openFolders.set(folder, !isOpen);
        showFiles(currentAddress());
        element("button", elements("#files tbody tr")[rows.indexOf(row)]).focus();
      };
      if (isOpen) addRows(entry.children, folder, depth + 1);
    }
  };
  addRows(address.view === "tree" ? treeOf(files) : files, "", 0);

  element("#files").classList.toggle("tree", address.view === "tree");
  element("#files tbody").replaceChildren(...rows);
  fillFigures(element("#files tfoot tr"), totalOf("", files));
  element("#no-files").hidden = files.length > 0;
  element("#more-files").hidden = !hasMore;
  const { column, isDescending } = sortOf(address);
  for (const header of elements("#files thead th")) {
    header.ariaSort = header.dataset.sort !== column ? null : isDescending ? "descending" : "ascending";
  }
}

function setUpFiles() {
  for (const header of elements("#files thead th")) {
    const key = header.dataset.sort ?? "";
    element("button", header).onclick = () => {
      const { column, isDescending } = sortOf(currentAddress());
      const descends = column === key ? !isDescending : key !== "name" && key !== "score";
      amendAddress({ sort: descends ? `-${key}` : key });
      showFiles(currentAddress());
    };
  }
  element("#more-files").onclick = () => {
    const firstNew = rowLimit;
    rowLimit += ROWS_AT_A_TIME;
    showFiles(currentAddress());
    element("a, button", elements("#files tbody tr")[firstNew]).focus();
  };
}
