# A study's notebook. Its title comes first, from study.yaml.

metrics:
  distinctiveness: >-
    How much more an agent's words match its own other posts than other agents' posts. About 0 when all write alike,
    and 1 when no two share a word.
  lexical_diversity: The share of distinct words in each 25 running words of an agent.
  repetition: The share of a post's three-word phrases that someone wrote in an earlier step.
  words_per_post: The mean length of a post or reply.
  score: The audit's suite score against people, from 0 to 100.
  chance: The score that uniform random answers get.
  location: How close the means are to people's, from 0 to 1.
  dispersion: How close the spreads are to people's, from 0 to 1.
  effect: How close the differences between a protocol's conditions are to people's, from 0 to 1.
  exact_match: The share of answers that equal the respondent's own.
  within_one: The share of answers within one step of the respondent's own.
  spread_ratio: The simulated answers' standard deviation over the respondents'.

cells:
  - markdown: |
      ## 1. Setup

      Run all cells to draw the figures. Once you change and save this file, silab leaves it alone, and running it
      again still shows the latest results.
  - code: |
      import json
      from pathlib import Path

      import numpy as np
      from IPython.display import Markdown, display

      try:
          import matplotlib.pyplot as plt
      except ModuleNotFoundError:
          raise ImportError("Install silab with its `notebook` extra, or run: %pip install matplotlib") from None

      plt.rcParams.update({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})
      organized = next(path for path in (Path("generated/organized"), Path("organized")) if path.is_dir())


      def load(name):
          return json.loads((organized / name).read_text(encoding="utf-8"))


      summary, sections = load("summary.json"), load("notebook.json")
      headlines = sections["headlines"]  # the metrics to draw, by hypothesis
      runs = {hypothesis: load(f"{hypothesis}/runs.json") for hypothesis in headlines}  # with every eval.json


      def show(section):
          display(Markdown(sections[section]))


      def panels(title, columns, rows=1):
          figure, axes = plt.subplots(
              rows, columns, figsize=(1 + 2.6 * columns, 0.5 + 2.7 * rows), squeeze=False, sharey="col", layout="constrained"
          )
          figure.suptitle(title)
          return axes


      def label(axis, title, names):
          axis.set_title(title, fontsize=10)
          axis.set_xticks(range(len(names)), names, rotation=25, ha="right")
          axis.set_xlim(-0.6, len(names) - 0.4)


      def bars(axis, metric, by_condition):
          for place, metrics in enumerate(by_condition.values()):
              stats = metrics.get(metric)
              if stats and stats["n"]:
                  ends = stats["ci95_low"], stats["ci95_high"]
                  margin = None if None in ends else [[abs(end - stats["mean"])] for end in ends]
                  axis.bar(place, stats["mean"], yerr=margin, capsize=4, color=f"C{place}")
              else:
                  axis.text(place, 0.5, "no value", ha="center", rotation=90, transform=axis.get_xaxis_transform())
          sizes = {condition: metrics.get(metric, {"n": 0})["n"] for condition, metrics in by_condition.items()}
          label(axis, metric, [f"{condition} (n={n})" for condition, n in sizes.items()])
  - markdown: "## 2. Study overview"
  - code: show("overview")
  - markdown: "## 3. Key metrics explained"
  - code: show("metrics")
  - markdown: |
      ## 4. Headline comparison

      Means over seeds, with 95% intervals. Judge a difference by its own interval in the table, and not by overlap.
  - code: |
      show("comparison")
      for hypothesis, metrics in headlines.items():
          for axis, metric in zip(panels(hypothesis, len(metrics))[0], metrics):
              bars(axis, metric, summary["metrics_stats_by_condition"][hypothesis])
          plt.show()
  - markdown: |
      ## 5. Full metric profile

      Each axis runs from the lowest run to the highest, so it shows a condition's place among the runs, and not a size.
  - code: |
      for hypothesis, rows in runs.items():
          means = summary["metrics_by_condition"][hypothesis]
          ranges = {}
          for metric in dict.fromkeys([*headlines[hypothesis], *(name for own in means.values() for name in own)]):
              values = [row["aggregated"][metric] for row in rows if row["aggregated"].get(metric) is not None]
              if len(set(values)) > 1 and all(own.get(metric) is not None for own in means.values()):
                  ranges[metric] = min(values), max(values)
          metrics = list(ranges)[:12]
          if len(metrics) < 3:
              print(f"{hypothesis}: a profile needs three metrics that vary.")
              continue
          angles = np.linspace(0, 2 * np.pi, len(metrics) + 1)
          figure, axis = plt.subplots(figsize=(7.5, 5), subplot_kw={"polar": True}, layout="constrained")
          for condition, own in means.items():
              places = [np.interp(own[metric], ranges[metric], (0, 1)) for metric in metrics]
              axis.plot(angles, [*places, places[0]], marker="o", label=condition)
          axis.set_xticks(angles[:-1], metrics, fontsize=9)
          for text, side in zip(axis.get_xticklabels(), np.cos(angles)):
              text.set_ha("left" if side > 0.1 else "right" if side < -0.1 else "center")
          axis.set(ylim=(-0.15, 1.05), yticks=[0, 0.5, 1], yticklabels=[])
          figure.suptitle(hypothesis)
          figure.legend(loc="outside lower center", ncols=4)
          plt.show()
  - markdown: "## 6. Scenario consistency"
  - code: |
      for hypothesis, metrics in headlines.items():
          apart = summary["metrics_stats_by_scenario"][hypothesis]
          scenarios = list(dict.fromkeys(row["scenario"] for row in runs[hypothesis]))
          for axes, scenario in zip(panels(hypothesis, len(metrics), len(scenarios)), scenarios):
              axes[0].set_ylabel(scenario)
              for axis, metric in zip(axes, metrics):
                  bars(axis, metric, {condition: own.get(scenario, {}) for condition, own in apart.items()})
          plt.show()
  - markdown: |
      ## 7. Per-agent distributions

      A dot is one agent in one run. Agents in a forum influence each other, so its dots are not independent.
  - code: |
      jitter = np.random.default_rng(0)
      for hypothesis, rows in runs.items():
          agents = [(row["condition"], own) for row in rows for own in row["agents"].values()]
          metrics = [name for name in headlines[hypothesis] if any(own.get(name) is not None for _, own in agents)]
          if not metrics:
              print(f"{hypothesis}: its headline metrics are not measured for each agent.")
              continue
          conditions = list(summary["metrics_by_condition"][hypothesis])
          for axis, metric in zip(panels(hypothesis, len(metrics))[0], metrics):
              for place, condition in enumerate(conditions):
                  values = [own[metric] for whose, own in agents if whose == condition and own.get(metric) is not None]
                  axis.scatter(place + jitter.uniform(-0.2, 0.2, len(values)), values, s=16, alpha=0.6, color=f"C{place}")
              label(axis, metric, conditions)
          plt.show()
  - markdown: "## 8. Behavioral breakdown"
  - code: |
      for hypothesis, rows in runs.items():
          counted = dict.fromkeys(name for row in rows for name in row["summary"])
          kinds = [name for name in counted if name.startswith(("actions_", "answers_"))]
          if not kinds:
              print(f"{hypothesis}: no actions or answers were counted.")
              continue
          figure, axis = plt.subplots(figsize=(8, 3.2), layout="constrained")
          conditions = list(summary["metrics_by_condition"][hypothesis])
          width = 0.8 / len(conditions)
          for place, condition in enumerate(conditions):
              own = [row["summary"] for row in rows if row["condition"] == condition and row["summary"]]
              counts = [sum(one.get(kind, 0) for one in own) / max(1, len(own)) for kind in kinds]
              axis.bar(np.arange(len(kinds)) - 0.4 + width * (place + 0.5), counts, width, label=condition)
          label(axis, hypothesis, [kind.partition("_")[2] for kind in kinds])
          axis.set_ylabel("mean count in a run")
          figure.legend(loc="outside right upper")
          plt.show()
  - markdown: "## 9. Takeaways"
  - code: show("takeaways")
  - markdown: |
      Next, set each hypothesis's `status` and `finding` in `study.yaml`, and run `silab study organize`. For a
      follow-up, add a hypothesis with `follows_from`. A condition that it shares with an earlier one is not paid twice.
