"""From a click to the first frame that shows its result, for every figure in its lesson."""

from collections import defaultdict

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browser import chromium, new_page
from benchmarks.harness import Options, Report, figure
from benchmarks.server import served
from factorbook.book import Book
from factorbook.bundled import CONTENT

CLICKS = 20
TARGET = 50  # milliseconds
DELAY = 150
# Each click gives the times to its first frame, if that shows it was taken, and to its result.
CLICK = """async (figure, clicks) => {
    const CONTROLS = "a[href*='&act=']:not([aria-disabled]), [type=range]";
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const pick = (count) => Math.floor(random() * count);
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const answered = () => new Promise((done, fail) => {
        setTimeout(() => fail(new Error(`A click on ${figure.id} had no answer.`)), 30000);
        new MutationObserver((_, observer) => figure.ariaBusy || done(observer.disconnect()))
            .observe(figure, {attributeFilter: ["aria-busy"]});
    });
    const times = [];
    figure.scrollIntoView({behavior: "instant"});
    await painted();
    await document.fonts.ready;
    await new Promise((done) => setTimeout(done, 500));  // a reader looks before clicking
    while (times.length < clicks) {
        await new Promise((done) => setTimeout(done, pick(17)));  // at any moment of a frame
        const offered = figure.querySelectorAll(CONTROLS);
        const control = offered[pick(offered.length)] ?? figure.querySelector("[data-tool=reset]");
        const start = performance.now(), result = answered();
        const event = control.type === "range" ? "input" : "click";
        if (event === "input") control.value = +control.min + random() * (control.max-control.min);
        control.dispatchEvent(new MouseEvent(event, {bubbles: true, cancelable: true}));
        const waiting = () => getComputedStyle(figure, "::before").animationName === "waiting";
        const taken = painted().then(() => (waiting() ? performance.now() - start : Infinity));
        await result.then(painted);
        const shown = performance.now() - start;
        times.push([await taken, shown]);
    }
    return times;
}"""


def run(options: Options) -> Report:
    slugs, kinds = [entry.slug for entry in Book(CONTENT).entries], defaultdict(list)
    with served() as server, chromium() as browser:
        lessons = [f"{server.address}/lessons/{slug}" for slug in slugs]
        for lesson in lessons:
            for kind, times in _click_through(browser, lesson):
                kinds[kind].append(times[:, 1])
        slow = np.vstack([times for _, times in _click_through(browser, lessons[0], DELAY, 7)])
    rows = [_row(f"`{kind}`", figures) for kind, figures in kinds.items()]
    every = [times for figures in kinds.values() for times in figures]
    rows += [_row("all", every), _row(f"shown as taken, with {DELAY} ms of delay", [slow[:, 0]])]
    targets = {
        f"each figure: p95 under {TARGET} ms": max(map(_p95, every)) < TARGET,
        f"with {DELAY} ms of delay, a click is shown as taken within {TARGET} ms": (
            bool(slow[:, 0].max() < TARGET)
        ),
    }
    header = ["Kind", "Median, ms", "Worst figure's p95, ms", f"Figures under {TARGET} ms"]
    return Report(header, rows, targets)


def _click_through(
    browser: Browser, lesson: str, delay: int = 0, clicks: int = CLICKS
) -> list[tuple[str, np.ndarray]]:
    with new_page(browser, delay) as page:
        page.goto(lesson)
        return [
            (each.get_attribute("data-kind"), np.array(each.evaluate(CLICK, clicks)))
            for each in page.locator("figure.live").all()
        ]


def _row(name: str, figures: list[np.ndarray]) -> list[str]:
    tails = [_p95(times) for times in figures]
    quick = f"{sum(tail < TARGET for tail in tails)} of {len(tails)}"
    return [name, figure(np.median(np.concatenate(figures))), figure(max(tails)), quick]


def _p95(times: np.ndarray) -> float:
    return float(np.percentile(times, 95, method="inverted_cdf"))
