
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
 * Shows the mutants that match the filters. Without a filter for the status, a mutant that did not survive is
 * shown only if it or its line is selected, or if it has no line.
 * @param {Address} address
 */
function filterMutants(address) {
  for (const list of elements("#file .mutants")) {
    const line = list.previousElementSibling?.getAttribute("data-line");
    const showsAll = Boolean(address.status) || !line || line === address.line;
    for (const mutant of /** @type {HTMLCollectionOf<HTMLElement>} */ (list.children)) {
      const { dataset } = mutant;
      const matches = (showsAll || isSurvivor(dataset.status)) && matchesFilters(dataset, address);
      const isHidden = !matches && dataset.id !== address.mutant;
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
  for (const near of [rows?.previousElementSibling, rows, rows?.nextElementSibling]) near?.classList.remove("later");
  /** @type {HTMLElement | null} */ (selected.querySelector("summary, a"))?.focus({ preventScroll: true });
  const { top, bottom } = selected.getBoundingClientRect();
  if (top < innerHeight / 4 || bottom > innerHeight) selected.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} section */
function shownSurvivors(section) {
  return elements(".mutant:not([hidden])", section).filter((mutant) => isSurvivor(mutant.dataset.status));
}

/**
 * Goes to the next or the previous survivor. From the end of a file, that is in another file of the list.
 * @param {1 | -1} step
 */
async function goToSurvivor(step) {
  const address = currentAddress();
  const section = element("main > section:not([hidden])");
  const selected = section.querySelector(".selected");
  const wantedPosition = step === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  /** @param {HTMLElement} mutant */
  const isAhead = (mutant) => !selected || selected.compareDocumentPosition(mutant) & wantedPosition;
  const ahead = shownSurvivors(section).filter(isAhead);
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
