
// Shows the view that the address names, and answers clicks and keys.

const searchBox = /** @type {HTMLInputElement} */ (element("#search"));
const filterBoxes = /** @type {HTMLSelectElement[]} */ (elements("#filters select"));
const keysDialog = /** @type {HTMLDialogElement} */ (element("#keys"));

/**
 * Returns the id of the section for an address, and the file that it is to show. A survivor's id alone is an
 * address too, so that the id from a comment or a terminal can be looked up.
 * @param {Address} address
 * @returns {[string, IndexedFile?]}
 */
function placeOf({ view, file: name, mutant }) {
  if (view === "files" || view === "tree") return ["files"];
  if (view === "trend" && document.getElementById("trend")) return ["trend"];
  if (!name && (!mutant || hasMutant("#start", mutant))) return ["start"];
  const file = indexedFiles.find((file) => (name ? file.name === name : survivorIn(file, mutant ?? "") === mutant));
  return file ? ["file", file] : ["missing"];
}

/**
 * @param {string} section
 * @param {string} id
 */
function hasMutant(section, id) {
  return document.querySelector(`${section} [data-id="${CSS.escape(id)}"]`) !== null;
}

/** @param {{keepsPlace?: boolean}} options With `keepsPlace`, neither the focus nor the view moves. */
async function showAddress({ keepsPlace = false } = {}) {
  const [hash, address] = [location.hash, currentAddress()];
  let [id, file] = placeOf(address);
  if (file) await loadFile(file);
  if (file && address.mutant && !hasMutant("#file", address.mutant)) [id, file] = ["missing", undefined];
  // The user may have gone on while the file was loaded.
  if (hash !== location.hash) return showAddress({ keepsPlace });
  if (file) filterMutants(address);
  if (id === "files") showFiles(address);

  const section = element(`#${id}`);
  for (const other of elements("main > section")) other.hidden = other !== section;
  element("#filters").hidden = id !== "files" && id !== "file";
  element("#clear-filters").hidden = !hasFilter(address);
  for (const box of filterBoxes) box.value = address[box.name] ?? "";
  searchBox.value = address.search ?? "";
  const view = id === "files" ? address.view : id;
  for (const link of elements("nav a")) link.ariaCurrent = link.dataset.view === view ? "page" : null;

  const selected = markSelected(section, address);
  if (keepsPlace) return;
  const { scroll, link } = history.state ?? {};
  if (selected) reveal(selected);
  else element("h1", section).focus({ preventScroll: true });
  if (link) elements(`a[href="${CSS.escape(link)}"]`, section).at(0)?.focus({ preventScroll: true });
  if (scroll !== undefined || !selected) scrollTo(0, scroll ?? 0);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const link = target.closest("a");
  const mutant = /** @type {HTMLElement | null} */ (target.closest(".mutant > summary")?.parentElement ?? null);
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    const place = parseAddress(link.hash);
    if (place.line && link.closest("#file")) {
      // Within a file, a line's marks show and hide its mutants.
      amendAddress({ line: place.line === currentAddress().line ? "" : place.line, mutant: "" });
      const { top } = link.getBoundingClientRect();
      showAddress({ keepsPlace: true }).then(() => scrollBy(0, link.getBoundingClientRect().top - top));
    } else {
      goTo(withSettings(place));
    }
  } else if (mutant) {
    selectMutant(mutant);
  } else if (target.matches(".copy")) {
    copyCommand(target).catch(() => {});
  }
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => goToSurvivor(1),
  k: () => goToSurvivor(-1),
  c: () => goTo({}),
  f: () => goTo(withSettings({ view: "files" })),
  t: () => goTo(withSettings({ view: "tree" })),
  "/": () => searchBox.select(),
  "?": () => keysDialog.showModal(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || keysDialog.open) return;
  if (target === searchBox && event.key === "Enter") {
    // The key would otherwise also act on whatever gets the focus.
    event.preventDefault();
    elements("#files:not([hidden]) tbody a").at(0)?.click();
  } else if (target.matches("input, select") && event.key === "Escape") {
    target.blur();
  } else if (!target.matches("input, select") && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
}

function onSearch() {
  if (element("#files").hidden) pushAddress(withSettings({ view: "files" }));
  amendAddress({ search: searchBox.value });
  showAddress({ keepsPlace: true });
}

/** @param {Address} filters */
function setFilters(filters) {
  amendAddress({ ...filters, mutant: "" });
  showAddress({ keepsPlace: true });
}

async function start() {
  await loadIndex();
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => showAddress());
  addEventListener("scrollend", rememberPlace);
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  searchBox.oninput = onSearch;
  for (const box of filterBoxes) box.onchange = () => setFilters({ [box.name]: box.value });
  element("#clear-filters").onclick = () => {
    setFilters(Object.fromEntries(FILTERS.map((key) => [key, ""])));
    filterBoxes[0].focus();
  };
  element("#show-keys").onclick = () => keysDialog.showModal();
  element("button", keysDialog).onclick = () => keysDialog.close();
  setUpFiles();
  document.documentElement.classList.add("has-script");
  await showAddress({ keepsPlace: location.hash.length <= 1 && !history.state });
  document.documentElement.dataset.ready = "true";
}

start();
