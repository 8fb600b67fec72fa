// The trend of the chosen row, and what it shares a sentence with. Chart.js draws the bars.
import { counted, element, number, percent, selectOption } from "./dom.js";
import { grouped, groupName } from "./groups.js";

const MAX_BARS = 36; // for the grouping that is shown first
const PARTNERS_SHOWN = 10;
const INSIGHTS_HTML = `
  <div class="trend">
    <header>
      <h3>Share of documents</h3>
      <select aria-label="Group the trend by"></select>
      <button class="quiet" aria-pressed="false">Table</button>
    </header>
    <div class="chart">
      <canvas role="img"
        aria-label="The share in each group, with its 95% interval. Table has the figures."></canvas>
    </div>
    <ol class="groups pane" hidden></ol>
  </div>
  <div class="partners">
    <header><h3>In a sentence with</h3></header>
    <ol class="pane"></ol>
  </div>`;

function describeGroup({ documents, size, share, low, high }) {
  if (!size) return "no documents";
  const interval = `${percent(low)} to ${percent(high)}`;
  return `${number(documents)} of ${number(size)}: ${percent(share)} (${interval})`;
}

export class Insights {
  node = element("section", {
    className: "insights",
    ariaLabel: "Trend and partners",
    innerHTML: INSIGHTS_HTML,
    hidden: true,
  });
  #select = this.node.querySelector("select");
  #groupings = [];
  #groups = [];
  #chart = null;
  #shown = null;

  // `narrow(mentions, words)` shows the mentions behind a bar or a partner.
  constructor(narrow) {
    this.narrow = narrow;
    this.#select.onchange = () => this.#drawTrend();
    const toggle = this.node.querySelector("[aria-pressed]");
    toggle.onclick = () => {
      const isTable = toggle.ariaPressed !== "true";
      toggle.ariaPressed = isTable;
      this.node.querySelector(".chart").hidden = isTable;
      this.node.querySelector(".groups").hidden = !isTable;
    };
  }

  // Offer the groupings of other documents. At first it is the finest period that is easy to read.
  offer(groupings, sources) {
    this.#groupings = groupings;
    const isReadable = (grouping) => {
      const { size } = grouped(sources, grouping);
      return size > 1 && size <= MAX_BARS;
    };
    const byDate = groupings.filter((grouping) => grouping.period);
    const first = byDate.find(isReadable) ?? byDate.at(-1) ?? groupings.find(isReadable);
    const options = groupings.map((grouping, index) =>
      selectOption(`by ${grouping.title}`, index, grouping === first),
    );
    if (!first) options.unshift(selectOption("by…", ""));
    this.#select.replaceChildren(...options);
    this.node.querySelector(".trend").hidden = !groupings.length;
    this.show(null);
  }

  // Show the trend and the partners of a row among these `Figures`, or with null nothing.
  show(row, figures) {
    this.#shown = row && { row, figures };
    this.node.hidden = !row;
    if (!row) return;
    this.node.className = `insights ${row.colour}`;
    this.#drawTrend();
    this.#drawPartners(figures.partners(row).slice(0, PARTNERS_SHOWN));
  }

  #drawPartners(partners) {
    const items = partners.map(({ name, mentions, documents, lift }) => {
      const note = `${counted(documents, "document")}, lift ${lift.toFixed(1)}`;
      return this.#item(name, note, () => this.narrow(mentions, `with ${name}`));
    });
    if (!items.length) items.push(element("li", "hint", "Nothing"));
    this.node.querySelector(".partners ol").replaceChildren(...items);
  }

  #item(name, note, onclick) {
    return element(
      "li",
      "",
      element("button", { onclick }, element("bdi", "", name), element("small", "", note)),
    );
  }

  #drawTrend() {
    const grouping = this.#groupings[this.#select.value];
    const { row, figures } = this.#shown;
    this.#groups = grouping ? figures.trend(row, grouping) : [];
    const items = this.#groups.map((group) =>
      this.#item(groupName(group.label), describeGroup(group), () => this.#open(group)),
    );
    this.node.querySelector(".groups").replaceChildren(...items);
    if (grouping || this.#chart) this.#drawChart();
  }

  // Each group has a thin bar for its interval, in front of a wide one for its share.
  #drawChart() {
    const style = getComputedStyle(this.node);
    const ink = style.getPropertyValue("--faint");
    const tint = style.getPropertyValue("--tint").trim().replaceAll(" ", ",");
    this.#chart ??= this.#newChart();
    this.#chart.data.labels = this.#groups.map(({ label }) => groupName(label));
    const intervals = this.#groups.map(({ size, low, high }) => (size ? [low, high] : null));
    const shares = this.#groups.map(({ share }) => share);
    this.#chart.data.datasets = [
      { data: intervals, backgroundColor: ink, barThickness: 1.5 },
      { data: shares, backgroundColor: `rgba(${tint},.6)`, maxBarThickness: 48 },
    ];
    for (const axis of ["x", "y"]) this.#chart.options.scales[axis].ticks.color = ink;
    this.#chart.update();
  }

  #open({ label, mentions }) {
    this.narrow(mentions, `${this.#groupings[this.#select.value].title} = ${groupName(label)}`);
  }

  #newChart() {
    const font = { size: 10 };
    const options = {
      animation: false,
      maintainAspectRatio: false,
      datasets: { bar: { grouped: false } },
      interaction: { mode: "index", intersect: false },
      onClick: (_, bars) => {
        if (bars.length) this.#open(this.#groups[bars[0].index]);
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: ({ datasetIndex }) => datasetIndex === 1,
          callbacks: { label: ({ dataIndex }) => describeGroup(this.#groups[dataIndex]) },
        },
      },
      scales: {
        x: { grid: { display: false }, ticks: { font, maxRotation: 0, autoSkipPadding: 8 } },
        y: {
          grid: { color: "rgba(130,136,150,.18)" },
          ticks: { font, maxTicksLimit: 4, callback: percent },
        },
      },
    };
    return new Chart(this.node.querySelector("canvas"), { type: "bar", options });
  }
}
