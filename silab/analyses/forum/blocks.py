"""A forum's summary as blocks."""

from silab.analyses.forum.measures import ForumFigures
from silab.display.blocks import Block, Table
from silab.display.formats import compact


def forum_blocks(summary: ForumFigures) -> list[Block]:
    steps, style = summary["activity"]["steps"], summary["style"]
    if not steps:
        return []
    writers = [*style["agents"].items(), ("All", style["aggregated"])]
    answers = [
        [name, str(wave["step"]), compact(mean), f"{wave['usable']} of {wave['asked']}"]
        for wave in summary["probes"]["waves"]
        for name, mean in wave["means"].items()
    ]
    actions = [[str(count) for count in step.values()] for step in steps]
    styles = [[name, *map(compact, row.values())] for name, row in writers]
    tables = [
        Table("Actions", list(steps[0]), actions),
        Table("Style", ["agent", *style["aggregated"]], styles),
        Table("Probes", ["probe", "after step", "mean or share", "usable"], answers),
    ]
    return [table for table in tables if table.rows]
