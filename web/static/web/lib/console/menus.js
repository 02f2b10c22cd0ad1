// On every console page: the sidebar on narrow screens, and drop-down menus.

const menuButton = document.getElementById("menu-button");

function showSidebar(shown) {
  document.body.classList.toggle("sidebar-shown", shown);
  menuButton?.setAttribute("aria-expanded", shown);
  if (shown) document.querySelector("#sidebar a").focus();
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#sidebar")) showSidebar(Boolean(target.closest("#menu-button")));
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a, button")) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  // On a tick of a list, Enter would press the first of its actions.
  if (event.key === "Enter" && event.target.matches("#changelist-form input")) event.preventDefault();
  if (event.key !== "Escape") return;
  if (document.body.classList.contains("sidebar-shown")) {
    showSidebar(false);
    menuButton.focus();
  }
  const menu = document.querySelector("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
