// Live figures. Every link and form in one is a complete request, so all this only saves reloading
// the page: it takes the action from what was clicked, and sends it with the figure's latest state.
{
  const ACTION = "act";
  const actionOf = (link) => new URL(link.getAttribute("href"), location).searchParams.getAll(ACTION);
  const CALM_PACE = 500; // milliseconds a step, for a reader who asks for less motion
  const paceOf = (button) => Math.max(button.dataset.pace, matchMedia("(prefers-reduced-motion)").matches ? CALM_PACE : 0);
  const keyOf = (link) => link.dataset.tool ?? JSON.stringify(actionOf(link));

  class LiveFigure {
    static #all = new WeakMap();
    #queue = Promise.resolve();
    #waiting = 0;
    #history = [];
    #height = 0;
    #player = null;
    #lastSource = null;

    static of(element) {
      const figure = element.closest("figure.live");
      if (figure && !this.#all.has(figure)) this.#all.set(figure, new LiveFigure(figure));
      return this.#all.get(figure);
    }

    constructor(element) {
      this.element = element;
    }

    get state() {
      return this.element.dataset.state;
    }

    // Requests go one at a time, so that each starts from the state that the last one left.
    #enqueue(job) {
      this.#waiting++;
      this.#decorate();
      this.#queue = this.#queue.then(job).catch(reportError).then(() => {
        this.#waiting--;
        this.#decorate();
      });
      return this.#queue;
    }

    // `words` is called when the request is sent. A run of changes from one `source`, such as a
    // slider's, is one step to undo.
    act(words, source = null) {
      return this.#enqueue(async () => {
        const action = new URLSearchParams(words().map((word) => [ACTION, word]));
        await this.#go(`${this.state}&${action}`, source);
      });
    }

    reset() {
      return this.#enqueue(() => this.#go("", null));
    }

    undo() {
      return this.#enqueue(async () => {
        this.#lastSource = null;
        if (this.#history.length && (await this.#load(this.#history.at(-1)))) this.#history.pop();
      });
    }

    copy(link) {
      return this.#offer(link, () => this.#address(""));
    }

    embed(link) {
      // Other sites' columns are narrower than ours, and there a figure's panels stack.
      const [main, wide] = [this.element.closest("main"), this.element.offsetHeight];
      main.style.maxWidth = "640px";
      const height = String(Math.max(wide, this.element.offsetHeight) + 60);
      main.style.maxWidth = "";
      return this.#offer(link, () => {
        const frame = { src: this.#address("/embed"), title: link.dataset.title, width: "100%", height };
        return Object.assign(document.createElement("iframe"), frame).outerHTML.replace(">", ' style="border: 0" loading="lazy">');
      });
    }

    #address(ending) {
      return new URL(`${this.element.dataset.url}${ending}?${this.state}`, location).href;
    }

    #offer(link, text) {
      return this.#enqueue(async () => {
        try {
          await navigator.clipboard.writeText(text());
          const label = (link.label ??= link.textContent);
          link.textContent = "Copied";
          setTimeout(() => (link.textContent = label), 1500);
        } catch {
          prompt("Copy this:", text()); // the clipboard is closed to pages sent without HTTPS
        }
      });
    }

    // In the playground, a model has no address: it is posted with each request.
    get #posted() {
      return this.element.parentElement?.posted;
    }

    async togglePlay(pace, batched) {
      if (this.#player) return this.pause();
      const player = (this.#player = {});
      const atEnd = () => !this.element.querySelector(".next:not([aria-disabled])");
      if (atEnd()) await this.act(() => ["first"], player);
      if (batched && !this.#posted) await this.#playBatches(pace, player);
      if (this.#player === player && atEnd()) this.pause();
      while (this.#player === player) {
        const beat = new Promise((done) => setTimeout(done, pace));
        await this.act(() => ["next"], player);
        if (atEnd() || this.#failed) this.pause();
        await beat;
      }
    }

    // Each batch of frames is fetched while the one before it plays, which hides the line's delay.
    // If one fails to come, playing goes on a step at a time, and that reports the cause.
    async #playBatches(pace, player) {
      const after = (state) =>
        fetch(`${this.element.dataset.url}/frames?${state}`)
          .then((reply) => (reply.ok ? reply.json() : []))
          .catch(() => []);
      await this.#enqueue(() => {});
      let [frames, due] = [await after(this.state), 0];
      while (frames.length && this.#player === player) {
        const coming = after(frames.at(-1).state);
        for (const { state, html } of frames) {
          due = Math.max(due + pace, performance.now());
          await new Promise((done) => setTimeout(done, due - performance.now()));
          if (this.#player !== player) return;
          await this.#enqueue(() => this.#go(state, player, html));
        }
        frames = await coming;
      }
    }

    pause() {
      this.#player = null;
      this.#decorate();
    }

    get #failed() {
      return this.element.querySelector(".failure").textContent !== "";
    }

    async #go(query, source, html = null) {
      const before = this.state;
      await this.#load(query, html);
      if (this.state === before) return;
      if (!source || source !== this.#lastSource) this.#history.push(before);
      this.#lastSource = source;
    }

    async #load(query, html = null) {
      const figure = this.element;
      const remember = () => {
        const link = figure.contains(document.activeElement) && document.activeElement.closest("a");
        focused = link && keyOf(link);
        this.#height = Math.max(this.#height, figure.querySelector(".stage").offsetHeight);
      };
      let focused = null;
      const forget = () => (focused = null); // the reader moved on while the swap was settling
      figure.addEventListener("htmx:before:swap", remember);
      figure.addEventListener("focusin", forget);
      if (html) await htmx.swap({ text: html, sourceElement: figure, target: figure, swap: "outerMorph" });
      else await htmx.ajax(this.#posted ? "POST" : "GET", `${figure.dataset.url}?${query}`, { source: figure, target: figure, values: this.#posted });
      figure.removeEventListener("htmx:before:swap", remember);
      figure.removeEventListener("focusin", forget);
      // A morph keeps most elements, but may give the focused one another job, or drop it.
      const active = document.activeElement.closest("a");
      if (focused && !(active && keyOf(active) === focused)) {
        const links = [...figure.querySelectorAll("a[href]")];
        const again = links.find((link) => keyOf(link) === focused);
        (again ?? figure.querySelector(".stage a[href]") ?? links[0]).focus({ preventScroll: true });
      }
      return !this.#failed;
    }

    // A screen reader is told only where playing stops. The page's config keeps `aria-live` through a morph.
    #hush() {
      const status = this.element.querySelector(".status");
      if (this.#player) status.ariaLive = "off";
      else if (status.ariaLive === "off" && !this.#waiting) {
        status.ariaLive = "polite";
        status.replaceChildren(...status.cloneNode(true).childNodes);
      }
    }

    // What the server's HTML cannot know.
    #decorate() {
      const figure = this.element;
      figure.ariaBusy = this.#waiting && !this.#player ? "true" : null;
      figure.classList.add("used");
      this.#hush();
      figure.classList.toggle("playing", Boolean(this.#player));
      figure.querySelector("[data-tool=undo]").ariaDisabled = this.#history.length ? null : "true";
      // The stage never shrinks, so the text below it does not bob up and down.
      figure.querySelector(".stage").style.minHeight = `${this.#height}px`;
      // Not while it plays: browsers limit how often the address may change.
      if (figure.closest(".alone") && !this.#waiting && !this.#player) history.replaceState(null, "", `?${this.state}`);
      if (!this.#waiting) figure.querySelectorAll(".pressed").forEach((link) => link.classList.remove("pressed"));
    }
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("a[href], .play");
    const figure = control && LiveFigure.of(control);
    if (!figure || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (control.matches(".play")) return figure.togglePlay(paceOf(control), "batched" in control.dataset);
    const [tool, action] = [control.dataset.tool, actionOf(control)];
    if (!tool && !action.length) return; // an ordinary link, in a caption say
    event.preventDefault();
    figure.pause();
    control.classList.add("pressed");
    if (tool) figure[tool](control);
    else figure.act(() => action);
  });

  document.addEventListener("click", ({ target }) => {
    for (const menu of document.querySelectorAll(".tools details[open]")) menu.open = menu.contains(target);
  });

  // A form is read when its turn comes, so a dragged slider sends only its latest value.
  const queued = new WeakSet();
  const send = (form, source) => {
    const figure = form && LiveFigure.of(form);
    if (!figure || queued.has(form)) return;
    queued.add(form);
    figure.pause();
    figure.act(() => (queued.delete(form), new FormData(form).getAll(ACTION)), source);
  };
  const isSlider = (control) => control.type === "range";
  document.addEventListener("input", ({ target }) => isSlider(target) && send(target.form, target));
  document.addEventListener("change", ({ target }) => isSlider(target) || send(target.form, null));
  document.addEventListener("submit", (event) => {
    if (!LiveFigure.of(event.target)) return;
    event.preventDefault();
    send(event.target, null);
  });
}
