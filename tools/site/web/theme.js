// Light or dark. A page follows the system until the reader chooses.

/** This runs before the page is drawn, so that it does not flash. */
export function followTheme() {
  const { dataset } = document.documentElement;
  if (!dataset.theme) return; // the slides and the handouts are always light
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {string | undefined} */
  let chosen;
  try {
    chosen = localStorage.getItem("theme")?.match(/light|dark/)?.[0];
  } catch {} // the storage is turned off
  const apply = () => {
    dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  };
  apply();
  system.onchange = apply;
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.matches("[name=theme]"))) return;
    chosen = dataset.theme === "dark" ? "light" : "dark";
    apply();
    try {
      localStorage.setItem("theme", chosen);
    } catch {} // the storage is full or turned off, so the choice lasts as long as the page
  });
}
