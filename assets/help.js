/* Opens the explanation behind a question mark. */
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-help]");
  if (!button) return;
  const note = Object.assign(document.createElement("div"), { className: "help-note", popover: "auto" });
  note.textContent = button.dataset.help;
  button.after(note);
  note.addEventListener("toggle", ({ newState }) => newState === "closed" && note.remove());
  button.addEventListener("blur", () => note.isConnected && note.hidePopover(), { once: true });
  note.showPopover();
  const { left, top, bottom } = button.getBoundingClientRect();
  const fitsBelow = bottom + note.offsetHeight + 16 < innerHeight;
  note.style.left = `${Math.max(8, Math.min(left - 20, innerWidth - note.offsetWidth - 8))}px`;
  note.style.top = `${fitsBelow ? bottom + 6 : top - note.offsetHeight - 6}px`;
  page.write("announcer", button.dataset.help);
});
