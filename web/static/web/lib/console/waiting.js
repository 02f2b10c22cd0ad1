// On every console page: keeps the count of requests that wait for me up to date.

export async function recountWaiting() {
  // Without a reply, or after the login has ended, the last count stays.
  const reply = await fetch("/admin/waiting", { redirect: "manual" }).then((response) => response.json()).catch(() => null);
  if (reply?.waiting === undefined) return;
  for (const count of document.querySelectorAll(".waiting-count")) count.textContent = reply.waiting || "";
}

// They may have been decided in another tab, or on the page from which Back has led here.
document.addEventListener("visibilitychange", () => document.hidden || recountWaiting());
