"""Render HTML pages from templates, escaping all text that comes from users."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from solvers.formatting import format_count


def render_page(package: str, template: str, **values: object) -> bytes:
    """Render a template. It and the files that it includes are in the folder of `package`."""
    page = _environment(package).get_template(template).render(values)
    return page.encode(errors="backslashreplace")


@cache  # since it keeps the templates that it has compiled
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["superscripts"] = _with_superscripts
    environment.filters["number"] = format_count
    return environment


def _with_superscripts(text: str) -> Markup:
    return Markup(re.sub(r"(\bn|\d)\^(\d+(?:\.\d+)?|n\b)", r"\1<sup>\2</sup>", str(escape(text))))
