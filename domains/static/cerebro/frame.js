// The theme, the sidebar and the menus. This runs before the page is drawn, so that nothing flashes.
{
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isWide = matchMedia("(min-width: 1280px)");

  const showChoices = () => {
    const theme = (root.dataset.chosenTheme = localStorage.theme ?? "auto");
    root.classList.toggle("dark", theme === "dark" || (theme === "auto" && prefersDark.matches));
    root.classList.toggle("without-sidebar", !isWide.matches || localStorage.sidebar === "hidden");
  };
  showChoices();
  prefersDark.addEventListener("change", showChoices);
  isWide.addEventListener("change", showChoices);

  document.addEventListener("click", ({ target }) => {
    const theme = target.closest("[data-theme]")?.dataset.theme;
    if (theme) {
      localStorage.theme = theme;
      showChoices();
    }
    if (target.closest("[data-toggle-sidebar]")) {
      const hidden = root.classList.toggle("without-sidebar");
      if (isWide.matches) localStorage.sidebar = hidden ? "hidden" : "shown";
    }
    for (const menu of document.querySelectorAll("details.more[open]")) menu.open = menu.contains(target);
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector("details.more[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelector(".sidebar .active")?.scrollIntoView({ block: "nearest" });
  });
}
