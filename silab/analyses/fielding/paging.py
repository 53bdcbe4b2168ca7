"""The pages that people get."""

from silab.designs.flows.model import PAGE_BREAK, Block, Flow
from silab.designs.model import Design


def in_pages(design: Design) -> Flow:
    """A list of questions is put to a subject one at a time, so people get a page for each.

    On one page they would read the treatment before a pretest, and copy a check's answer from the text above it.
    """
    flow = design.pages
    if not flow.in_blocks:
        return flow
    steps = [_paged(design, step) if isinstance(step, Block) else step for step in flow.steps]
    return flow.changed(steps=tuple(steps))


def _paged(design: Design, block: Block) -> Block:
    names: list[str] = []
    for item in (design.pages.items[name] for name in block.items if name != PAGE_BREAK):
        if item.name in design.declared.checks and names and names[-1] != PAGE_BREAK:
            names.append(PAGE_BREAK)
        names += [item.id, PAGE_BREAK] if item.boxes else [item.id]
    return block.model_copy(update={"items": tuple(names)})
