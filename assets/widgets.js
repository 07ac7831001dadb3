/* Brings to life the select, toggle and switch of dashboard/web/widgets.py. */
const widgets = {
  /** Tells Dash through "data-value", and other scripts through a "chosen" event. */
  report(element, value) {
    element.dataset.value = value;
    page.set(element.id, { "data-value": value });
    element.dispatchEvent(new Event("chosen", { bubbles: true }));
  },

  value(id) {
    const element = document.getElementById(id);
    return element.matches("input, select") ? element.value : element.dataset.value;
  },

  /** Moves a Dash input as the user would. React ignores a plain assignment to `value`. */
  move(id, value) {
    const input = document.getElementById(id);
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, value);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** `options` are [value, label] pairs. */
  offer(parent, options) {
    if (parent.offered === JSON.stringify(options)) return;
    parent.offered = JSON.stringify(options);
    parent.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  },
};

document.addEventListener("change", ({ target }) => target.matches("select[data-value]") && widgets.report(target, target.value));

document.addEventListener("click", ({ target }) => {
  if (target.matches(".toggle > button")) {
    for (const button of target.parentElement.children) button.setAttribute("aria-pressed", button === target);
    widgets.report(target.parentElement, target.value);
  } else if (target.matches(".switch")) {
    const on = String(target.dataset.value !== "true");
    target.setAttribute("aria-checked", on);
    widgets.report(target, on);
  }
});
