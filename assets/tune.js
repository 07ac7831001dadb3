/* The Tune view's cells and its recommendation set the sliders. */
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".tune [data-blend]")) return;
  if (widgets.value("auto_k") === "true") document.getElementById("auto_k").click();
  widgets.move("blend", target.dataset.blend);
  widgets.move("k", target.dataset.k);
});
