// A large graph, zoomed far out, shows as many names as have room. The rest show under the pointer.
const OVERVIEW_BELOW = 0.7; // of full size

const overlap = (a, b) => a.left < b.right + 3 && b.left < a.right + 3 && a.top < b.bottom - 2 && b.top < a.bottom - 2;

function nameNodes(pan) {
  const far = Number(getComputedStyle(pan).getPropertyValue("--zoom") || 1) < OVERVIEW_BELOW;
  if (!pan.classList.toggle("overview", far)) return;
  const nodes = [...pan.querySelectorAll("[data-node]")];
  const marked = nodes.filter((node) => node.matches(".asked, .observed, .set"));
  const places = [...new Set([...marked, ...nodes])].map((node) => [node, node.querySelector("text").getBoundingClientRect()]);
  const taken = [];
  for (const [node, place] of places) {
    if (!node.classList.toggle("crowded", taken.some((other) => overlap(place, other)))) taken.push(place);
  }
}

// These come after the book's own listeners, which set the zoom.
for (const type of ["click", "input", "htmx:after:swap"]) {
  document.addEventListener(type, ({ target }) => {
    if (type === "htmx:after:swap" || target.closest(".pan-tools")) $$(".pan.large").forEach(nameNodes);
    if (type === "click" && target.dataset.zoom === "fit") target.closest(".pan").scrollIntoView({ block: "nearest" });
  });
}
