"""`silab languages`: list them, show one's wording, and start your own."""

from cyclopts import App

from silab.cli.output import print_blocks, tell
from silab.display.blocks import Notes, Table, plain
from silab.languages.folders import folders, load_language, own_folder, start_language
from silab.sittings.samples import samples

app = App(name="languages", help="List languages, show all that subjects read in one, and start your own.")


@app.command(name="list")
def list_languages() -> None:
    """List the languages that silab has wording for."""
    rows = [["en", "English", "the original", "whole"]]
    for language in map(load_language, folders()):
        state = "partly in English" if language.in_english else "whole"
        if not language.is_english:
            rows.append([language.code, language.about.name, language.about.translated, state])
    where = Notes("", [f"Your own go in {own_folder()}. Start one with `silab languages new CODE`."])
    print_blocks([Table("", ["Code", "Language", "Translation", "Wording"], rows), where])


@app.command
def show(code: str, /) -> None:
    """Print every prompt and phrase of a language, rendered, for someone to review.

    Args:
        code: Such as de or pt-BR.
    """
    language = load_language(code)
    for title, text in samples(language):
        print(plain(f"=== {title}\n{text}\n"))
    for line in (*language.notes(), *language.warnings()):
        tell(line)


@app.command
def new(code: str, /) -> None:
    """Write a folder to translate, or to correct a bundled translation in. Later runs use it.

    Args:
        code: Such as it or pt-PT.
    """
    print(plain(f"Wrote {start_language(code)}. Edit its files, and check them with `silab languages show {code}`."))
