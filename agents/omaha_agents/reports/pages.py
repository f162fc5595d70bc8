"""Filling the templates. A page needs no other file and makes no request."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from omaha_agents.reports import figures, matches
from omaha_env.files import atomic_write
from omaha_env.game.display.wording import capitalised

if TYPE_CHECKING:
    import jinja2


def write_html(path: str | os.PathLike[str], template: str, /, **contents: Any) -> None:
    page = page_templates().get_template(template).render(contents)
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))  # a file name that is not valid Unicode can be an agent's name


@cache
def page_templates() -> "jinja2.Environment":
    import jinja2  # slow to import, and the terminal has no use for it

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    formats = (figures.signed, figures.decimal, figures.whole, figures.whole_percent, figures.counted, figures.won)
    templates.filters |= {each.__name__: each for each in formats}
    templates.filters["heading"] = lambda title: title if title.startswith("bb") else capitalised(title)
    templates.globals["match_words"] = matches
    return templates
