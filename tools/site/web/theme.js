// Light or dark. A page follows the system until the reader chooses.

/** This runs before the page is drawn, so that it does not flash. */
export function followTheme() {
  const { dataset } = document.documentElement;
  if (!dataset.theme) return; // the slides and the handouts are always light
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Pick<Storage, "getItem" | "setItem">} */
  let storage = { getItem: () => null, setItem() {} };
  try {
    storage = localStorage;
  } catch {} // where it is turned off, a choice lasts as long as the page
  const apply = () => {
    const chosen = storage.getItem("theme")?.match(/light|dark/)?.[0];
    dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  };
  apply();
  system.onchange = apply;
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.matches("[name=theme]"))) return;
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    storage.setItem("theme", dataset.theme);
  });
}
