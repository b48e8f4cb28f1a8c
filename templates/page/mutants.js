
// The mutants in the source: which are shown, which is selected, and the way from one survivor to the next.

/** @type {IndexedFile | undefined} The file that the section `#file` has. */
let loadedFile;

/** @param {IndexedFile} file */
async function loadFile(file) {
  if (file === loadedFile) return;
  element("#file").innerHTML = await htmlOf(file);
  loadedFile = file;
}

/**
 * Shows the mutants that match the filters or, without a filter, the survivors and the mutants that have no line.
 * The selected mutant and those of the selected line are always shown.
 * @param {Address} address
 */
function filterMutants(address) {
  const isFiltered = hasFilter(address);
  for (const list of elements("#file .mutants")) {
    const line = list.previousElementSibling?.getAttribute("data-line");
    for (const mutant of /** @type {HTMLCollectionOf<HTMLElement>} */ (list.children)) {
      const { dataset } = mutant;
      const isSelected = dataset.id === address.mutant || (line && line === address.line);
      const matches = isFiltered ? matchesFilters(dataset, address) : !line || isSurvivor(dataset.status);
      const isHidden = !matches && !isSelected;
      if (mutant.hidden !== isHidden) mutant.hidden = isHidden;
    }
  }
}

/**
 * Marks the mutant or the line that the address names, and returns it.
 * @param {HTMLElement} section
 * @param {Address} address
 */
function markSelected(section, { mutant, line }) {
  for (const selected of elements(".selected")) selected.classList.remove("selected");
  const selector = mutant ? `[data-id="${CSS.escape(mutant)}"]` : `[data-line="${CSS.escape(line ?? "")}"]`;
  /** @type {HTMLElement | null} */
  const selected = section.querySelector(selector);
  selected?.classList.add("selected");
  return selected;
}

/**
 * Opens a mutant, and brings it or a line into view.
 * @param {HTMLElement} selected
 */
function reveal(selected) {
  selected.closest("details.file")?.setAttribute("open", "");
  selected.closest(".mutant")?.setAttribute("open", "");
  // The rows around it must have their real height before the page scrolls.
  const rows = selected.closest(".rows");
  for (const near of [rows?.previousElementSibling, rows, rows?.nextElementSibling]) near?.classList.remove("lazy");
  /** @type {HTMLElement | null} */ (selected.querySelector("summary, a"))?.focus({ preventScroll: true });
  const { top, bottom } = selected.getBoundingClientRect();
  if (top < innerHeight / 4 || bottom > innerHeight) selected.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} section */
function shownSurvivors(section) {
  return elements(".mutant:not([hidden])", section).filter((mutant) => isSurvivor(mutant.dataset.status));
}

/**
 * Returns the mutant or the row from which a step starts: the one that has the focus or is selected, or else a
 * row on the screen. At the top of the page there is none.
 * @param {HTMLElement} section
 * @param {1 | -1} step
 */
function readersPlace(section, step) {
  /** @param {Element | null | undefined} place */
  const isOnScreen = (place) => {
    const box = place?.getBoundingClientRect();
    return box && box.bottom > 0 && box.top < innerHeight;
  };
  const marked = [document.activeElement?.closest(".mutant, .row"), section.querySelector(".selected")];
  const rows = elements(".file:is(article, [open]) .rows", section);
  // A row of a group that is not laid out has no position, so only the groups on the screen are searched.
  const visible = () => rows.filter(isOnScreen).flatMap((group) => elements(".row", group).filter(isOnScreen));
  return marked.find(isOnScreen) ?? (scrollY > 0 ? visible().at(step === 1 ? 0 : -1) : undefined);
}

/**
 * @param {Element | null | undefined} place
 * @param {1 | -1} step
 * @returns {(mutant: HTMLElement) => boolean}
 */
function isAheadOf(place, step) {
  const position = step === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  return (mutant) => !place || Boolean(place.compareDocumentPosition(mutant) & position);
}

/**
 * Goes to the next or the previous survivor. From the end of a file, that is in another file of the list.
 * @param {1 | -1} step
 */
async function goToSurvivor(step) {
  const address = currentAddress();
  const section = element("main > section:not([hidden])");
  const selected = section.querySelector(".selected");
  const ahead = shownSurvivors(section).filter(isAheadOf(readersPlace(section, step), step));
  let survivor = ahead.at(step === 1 ? 0 : -1);

  if (!survivor && section.id !== "start") {
    const files = matchingFiles(address);
    if (step === -1) files.reverse();
    const current = section.id === "file" ? files.findIndex((entry) => entry.file === loadedFile) : -1;
    const next = files.slice(current + 1).find((entry) => entry.survivors > 0);
    if (!next) return;
    await goTo(withSettings({ file: next.name }));
    survivor = shownSurvivors(element("#file")).at(step === 1 ? 0 : -1);
  }
  if (!survivor) return;
  if (selected?.matches(".mutant")) selected.removeAttribute("open");
  selectMutant(survivor);
  reveal(survivor);
}

/** @param {HTMLElement} mutant */
function selectMutant(mutant) {
  amendAddress({ mutant: mutant.dataset.id });
  markSelected(element("main > section:not([hidden])"), currentAddress());
}

/** @param {HTMLElement} button */
async function copyCommand(button) {
  const command = /** @type {HTMLElement} */ (button.previousElementSibling);
  // If the browser refuses the clipboard, the user can still copy the selection.
  getSelection()?.selectAllChildren(command);
  await navigator.clipboard.writeText(command.textContent ?? "");
  const label = button.textContent;
  button.textContent = button.dataset.done ?? "";
  button.onblur = () => (button.textContent = label);
}
