"""How quickly the page and the report open, answer a click and take a correction."""

import shutil
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Locator, sync_playwright

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.serving import serving

MAX_SECONDS = {"Open": 2, "Choose": 0.1, "Next": 0.1, "Show": 0.2, "Count": 2}
OPENINGS = 3
CLICKS = 20
CORRECTIONS = 3
# These run in the browser, so that the driver's own delays do not count.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
OPEN = f"""async () => {{
    while (!document.querySelector(".row")) await new Promise((done) => setTimeout(done, 20));
    {PAINTED} return performance.now() / 1000 }}"""
CLICK = f"""async (button) => {{
    {PAINTED} const start = performance.now(); button.click();
    {PAINTED} return (performance.now() - start) / 1000 }}"""
# The seconds until the text in sight has changed. `counted` gets those until the counts have.
CORRECT = f"""async (button) => {{
    const start = performance.now();
    const changed = async (selector) => {{
        const options = {{ childList: true }}, node = document.querySelector(selector);
        await new Promise((done) => new MutationObserver(done).observe(node, options));
        {PAINTED} return (performance.now() - start) / 1000 }};
    const shown = changed(".page:not([hidden])");
    self.counted = changed(".total");
    document.querySelector(button).click();
    return shown }}"""


def abstracts(data: Path, count: int) -> Iterator[mentionary.Document]:
    """The raw text of BC5CDR's 1,500 abstracts, repeated up to `count`."""
    files = [data / f"bc5cdr/{split}.pubtator" for split in ("train", "dev", "test")]
    for number, document in enumerate(islice(cycle(mentionary.read_documents(*files)), count)):
        yield mentionary.Document(document.text, id=f"abstract {number}")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the tab's main thread and the server, which other load barely changes


class Tab:
    """A fresh tab, and what an action in it costs."""

    def __init__(self, browser: Browser, server: psutil.Process) -> None:
        self.page = browser.new_page()
        self._server = server
        self.page.set_default_timeout(300_000)
        self._session = self.page.context.new_cdp_session(self.page)
        self._session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cost(self, action: Callable[..., float], *arguments: object) -> Cost:
        """`action` returns the seconds that it took."""
        before = self._cpu_seconds()
        seconds = action(*arguments)
        return Cost(seconds, self._cpu_seconds() - before)

    def open(self, url: str) -> float:
        self.page.goto(url, wait_until="commit")
        return self.page.evaluate(OPEN)

    def click(self, button: Locator) -> Cost:
        return self.cost(button.element_handle().evaluate, CLICK)

    def correct(self, rank: int, *, everywhere: bool) -> tuple[Cost, Cost]:
        """The costs of "It is no name", until it shows and until the counts have followed.

        It is about the commonest spelling of the count with this `rank`.
        """
        self.page.locator(".row").nth(rank).click()
        self.page.locator(".correct").first.click()
        self.page.get_by_label("In every place" if everywhere else "Only here").check()
        self.page.locator("#entries [aria-selected]").first.wait_for()
        before = self._cpu_seconds()
        shown = self.cost(self.page.evaluate, CORRECT, "#as-no-name")
        counted = Cost(self.page.evaluate("self.counted"), self._cpu_seconds() - before)
        return shown, counted

    def _cpu_seconds(self) -> float:
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        [thread] = [metric["value"] for metric in metrics if metric["name"] == "ThreadTime"]
        return thread + sum(self._server.cpu_times()[:2])


def measure(browser: Browser, server: psutil.Process, url: str) -> dict[str, list[Cost]]:
    """The costs of opening, of choosing each of the largest counts, and of going to the next."""
    openings = []
    for _ in range(OPENINGS):
        for context in browser.contexts:
            context.close()
        tab = Tab(browser, server)
        openings.append(tab.cost(tab.open, url))
    costs = {
        "Open": openings,
        "Choose a count": list(map(tab.click, tab.page.locator(".row").all()[:CLICKS])),
        "Next": [tab.click(tab.page.locator(".next")) for _ in range(CLICKS)],
    }
    if url.startswith("file:"):  # a report takes no corrections
        return costs
    for scope in ("one place", "every place"):
        pairs = [tab.correct(n, everywhere=scope == "every place") for n in range(CORRECTIONS)]
        costs[f"Show a correction of {scope}"] = [shown for shown, _ in pairs]
        costs[f"Count a correction of {scope}"] = [counted for _, counted in pairs]
    return costs


def median_and_most(values: list[float]) -> str:
    return f"{median(values):.2f} / {max(values):.2f}"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--documents", type=int, default=2000)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    records = options.work / f"page-{options.documents}.jsonl"
    report = records.with_suffix(".html")
    mentionary.write_documents(abstracts(options.data, options.documents), records)
    lexicon = options.data / "bc5cdr/mesh_lexicon.tsv"

    with serving(records, "--lexicon", lexicon) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_default_timeout(300_000)
        page.goto(server.url)
        with page.expect_download() as download:
            page.get_by_text("Save a report").click()
        download.value.save_as(report)
        print(page.locator(".total").inner_text())
        urls = {"Page": server.url, "Report": report.resolve().as_uri()}
        process = psutil.Process(server.pid)
        results = {view: measure(browser, process, url) for view, url in urls.items()}

    rows = []
    missed = []
    for view, by_action in results.items():
        for action, costs in by_action.items():
            seconds = [cost.seconds for cost in costs]
            cpu_seconds = [cost.cpu_seconds for cost in costs]
            rows.append([view, action, median_and_most(seconds), median_and_most(cpu_seconds)])
            verb = action.split()[0]
            if median(seconds) > MAX_SECONDS[verb]:
                missed.append(f"{view}, {action}")
    print_table(["View", "Action", "Seconds, median / most", "CPU seconds, median / most"], rows)
    if missed:
        raise SystemExit(f"Missed the bar on: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
