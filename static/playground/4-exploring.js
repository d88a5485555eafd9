// The views. Each is one of the book's figures, and figures.js drives it as it does in a lesson.
const VIEWS_IN_A_ROW = innerWidth < 640 ? 1 : innerWidth < 1000 ? 4 : 6; // the rest are in a menu
let offer = { model: "", views: [] };

async function offeredViews() {
  if (offer.model !== held.model) offer = { model: held.model, views: await postModel("views") };
  if (!offer.views.some(({ kind }) => kind === held.view)) held.view = offer.views[0].kind;
  return offer.views;
}

function listViews(views) {
  const buttons = views.slice(0, VIEWS_IN_A_ROW).map(({ kind, title }) => {
    const button = Object.assign(document.createElement("button"), { className: "button", textContent: title });
    button.dataset.view = kind;
    return button;
  });
  const more = Object.assign(document.createElement("select"), { ariaLabel: "More views" });
  more.append(new Option("More…", ""), ...views.slice(VIEWS_IN_A_ROW).map(({ kind, title }) => new Option(title, kind)));
  $("#views").replaceChildren(...buttons, ...(more.length > 1 ? [more] : []));
}

// A state or an option may name what an edit has since removed. Then the view opens afresh.
async function inThisView(request) {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof Refusal) || !viewed().options) throw error;
    held.views[held.view] = { state: "", options: "" };
    return request();
  }
}

function closeView() {
  $("#figure .playing .play")?.click();
  $("#figure").replaceChildren();
}

async function drawView() {
  const stage = $("#figure");
  closeView();
  stage.innerHTML = await inThisView(() => postModel(`views/${encodeURIComponent(held.view)}?${viewed().state}`));
  stage.posted = { model: held.model, options: viewed().options };
  viewed().state = stage.firstElementChild.dataset.state;
  const failure = stage.querySelector(".failure");
  if (failure.textContent) failure.textContent = `The view has opened afresh, since its state no longer fits. ${failure.textContent}`;
  stage.dispatchEvent(new Event("drawn", { bubbles: true }));
}

function chooseView(kind) {
  enqueue(() => ((held.view = kind), drawView()));
}

let keepTimer;
new MutationObserver(() => {
  const figure = $("#figure .live");
  if (figure?.dataset.kind !== held.view) return;
  viewed().state = figure.dataset.state;
  clearTimeout(keepTimer);
  keepTimer = setTimeout(keep, figure.matches(".playing") ? 500 : 0);
}).observe($("#figure"), { subtree: true, attributeFilter: ["data-state"] });

// A link gains the model as it is approached, so that it works in a new tab or when copied.
for (const type of ["pointerover", "focusin"]) {
  $("#figure").addEventListener(type, ({ target }) => {
    const link = target.closest(`a[href^="${root.dataset.root}/views/"]`);
    const options = viewed().options && `&${new URLSearchParams({ options: viewed().options })}`;
    link?.setAttribute("href", `${link.getAttribute("href").split("#")[0]}#${fragment(false)}${options}`);
  });
}

$("#figure").addEventListener("click", (event) => {
  if (!event.target.closest('a[href*="/download?"]')) return;
  event.preventDefault();
  enqueue(async () => save(await postModel(`views/${held.view}/download?${viewed().state}`)));
});
