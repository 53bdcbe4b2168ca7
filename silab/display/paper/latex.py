"""Any text as LaTeX that prints it, with pdfLaTeX as well as with engines that read Unicode."""

import re
import unicodedata
from collections.abc import Iterator

from silab.display.blocks import plain

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
    psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_SIGNS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after the end of a row, these would be read as its options
        **{
            sign: f"$\\{name}$"
            for sign, name in {"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty"}.items()
        },
        "\N{MINUS SIGN}": "$-$",
        "_": r"\_\allowbreak{}",
        "/": r"/\allowbreak{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedblright{}",
        "\0": r"\textquotedblleft{}",
        "\1": r"\textquoteleft{}",
    }
)
_OPENING_QUOTE = re.compile(r"(?<![^\s(\[])[\"'](?=\S)")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONE_LETTER = re.compile(r"(?<![^\W\d_])[\u0391-\u03c9](?![^\W\d_])")


def latex(text: str) -> str:
    words = unicodedata.normalize("NFC", " ".join(plain(text).split()))
    words = _OPENING_QUOTE.sub(lambda quote: "\0" if quote[0] == '"' else "\1", words)
    return _LONE_LETTER.sub(_as_symbol, _LIGATURE.sub(r"\1\\kern0pt{}", words.translate(_SIGNS)))


def _as_symbol(letter: re.Match[str]) -> str:
    """A Greek letter that stands alone is a symbol, which a text font may lack."""
    name = unicodedata.name(letter[0], "?").split()[-1].lower().replace("lamda", "lambda")
    name = name.capitalize() if letter[0].isupper() else name
    return f"$\\{name}$" if name in _GREEK.split() else letter[0]


def for_other_scripts(source: str) -> Iterator[str]:
    """Lines to put before it. With them pdfLaTeX prints the code of a letter that it lacks, where it would stop."""
    if not (letters := sorted({letter for letter in source if not letter.isascii()})):
        return
    yield "% For letters that are not Latin, use XeLaTeX or LuaLaTeX with a font that has them."
    yield r"\ifdefined\Umathchar\else\fontencoding{T1}\selectfont"
    yield r"\def\lacking#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else"
    yield r"  \expandafter\def\csname u8:\detokenize{#1}\endcsname{{\allowbreak[U+#2]}}\fi}"
    yield from (rf"\lacking{{{letter}}}{{{ord(letter):04X}}}" for letter in letters)
    yield r"\fi"
