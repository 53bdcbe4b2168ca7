"""The `silab` command. Commands load when called, so that `--help` is quick."""

import io
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Group, Parameter

from silab import __version__
from silab.base.errors import InputError, Unfinished
from silab.base.garbage import collect_seldom

BAD_INPUT = 2
UNFINISHED = 3

JOBS = {
    "Forecast my study": {
        "forecast": ("forecast:forecast", "Say what people will answer, with an interval checked on real experiments."),
        "power": ("power:power", "Give the number of people needed to detect a forecast's or a pilot's effects."),
        "field": ("field:field", "Write a study's Qualtrics file, preregistration, R script and mock answers."),
        "bank": ("bank:app", "Fetch or make a bank of past studies, and calibrate a model on it."),
    },
    "Pilot my questionnaire": {
        "draft": ("draft:draft", "Turn Word, PDF or text into a design, or print a Qualtrics survey's plan."),
        "check": ("runs:check", "Show what a questionnaire's subjects would see, what it costs and what it lacks."),
        "review": ("review:review", "Have a model find the flaws of your questions and your design, with rewrites."),
        "pilot": ("runs:pilot", "Take simulated subjects through your own questionnaire."),
        "code": ("code:code", "Label a pilot's open answers by a codebook, or draft one."),
        "personas": ("personas:app", "List, show, build and generate packs of personas."),
        "languages": ("languages:app", "List languages, show all that subjects read in one, and start your own."),
    },
    "Check a model against people": {
        "audit": ("runs:audit", "Run subjects through classic experiments, and score them against people."),
        "survey": ("runs:survey", "Ask personas held-out survey items."),
        "score": ("score:score", "Score a file of responses against people."),
        "correct": ("correct:correct", "Correct simulated answers with a small human sample."),
        "protocols": ("protocols:app", "List, show, add, check and export the classic experiments."),
        "study": ("study:app", "Plan, run and organize studies of several conditions, scenarios and seeds."),
    },
    "Use a run's results": {
        "analyze": ("analyze:analyze", "Give a run's results again, by group or beside your own people's."),
        "compare": ("compare:compare", "Rank runs, or show a design's effects across models and wordings."),
        "report": ("report:report", "Write a run's page, its figures and a replication bundle."),
        "export": ("export:export", "Write a run's answers to stdout."),
    },
    "Work from a chat": {
        "install": ("install:install", "Add silab to Claude Desktop, Cursor or Claude Code."),
        "doctor": ("doctor:doctor", "Check the install, the model, the key and each client's entry."),
        "serve": ("serve:serve", "Start the MCP server."),
    },
}

app = App(
    name="silab",
    help="Forecast what people will say in your study, pilot it on language models, and learn how far to trust them.",
    version=__version__,
    default_parameter=Parameter(consume_multiple=True, negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
for place, (job, commands) in enumerate(JOBS.items()):
    group = Group(job, sort_key=place)
    for order, (name, (target, summary)) in enumerate(commands.items()):
        app.command(f"silab.cli.{target}", name=name, help=summary, group=group, sort_key=order)


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        status = app(arguments, exit_on_error=False) or 0
        sys.stdout.flush()  # here, a full disk still gets its message
        return status
    except CycloptsError:
        return BAD_INPUT
    except BrokenPipeError:
        from silab.cli.output import discard

        discard(sys.stdout)  # a reader such as `head` has seen enough
        return 0
    except (InputError, OSError) as error:
        return _complain(error, BAD_INPUT)
    except ModuleNotFoundError as error:
        return _complain(f"this needs the package {error.name}, which is not installed.", BAD_INPUT)
    except Unfinished as error:
        return _complain(error, UNFINISHED)
    except KeyboardInterrupt:
        return _complain("interrupted. The same command resumes.", UNFINISHED)


def _complain(cause: object, status: int) -> int:
    from silab.cli.output import tell

    tell(f"silab: {cause}")
    return status


def main(arguments: Sequence[str] | None = None) -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))
