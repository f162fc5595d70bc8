"""The code in the README, the docs and the docstrings runs, and their links lead somewhere."""

import doctest
import importlib
import re
import shlex

import pytest
import typer.main

import omaha_agents
import omaha_env
from omaha_agents.cli import app
from tests.support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = {"omaha_env": ROOT, "omaha_agents": ROOT / "agents"}
WITH_EXAMPLES = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for package, root in SOURCES.items()
    for path in sorted((root / package).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(pattern):
    cases = [pytest.param(page, matches, id=page.name) for page in PAGES if (matches := found(pattern, page))]
    return pytest.mark.parametrize(("page", "matches"), cases)


@pages_with(r"^```python\n(.*?)^```")
def test_python_blocks_run(page, matches, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in matches:
        exec(compile(block, page, "exec"), namespace)


@pages_with(r"(?:^|`|bin/|\$ )omaha ([a-z]+ [^`\n#]+)")
def test_commands_use_real_options(page, matches):
    commands = typer.main.get_command(app).commands
    for name, *words in map(shlex.split, (match.rstrip("\\") for match in matches)):
        known = {flag for parameter in commands[name].params for flag in parameter.opts + parameter.secondary_opts}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known | {"--help"}, name


@pages_with(r"\]\((?!https?:)([^)]+)\)")
def test_links_lead_somewhere(page, matches):
    for link in matches:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = found(r"^#+ ([^\n]+)", target)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstring_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(module))
    assert result.attempted > result.failed == 0


def listed(heading):
    """The rows of a table of the interface page, as the names in the first cell and the second."""
    section = (ROOT / "docs" / "interface.md").read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = (re.findall(r"`([\w.]+)`", line) for line in section.splitlines() if line.startswith("| `"))
    return {owner: set(names) for owner, *names in rows}


def test_the_interface_page_lists_all_that_is_exported():
    modules = listed("Modules")
    assert {"omaha_env", "omaha_agents"} <= modules.keys()
    for name, names in modules.items():
        module = importlib.import_module(name)
        assert names == set(getattr(module, "__all__", names)), name
        assert all(hasattr(module, each) for each in names), name


def test_and_the_members_of_the_main_classes():
    for name, members in listed("Methods and properties").items():
        owner = getattr(omaha_env, name, None) or getattr(omaha_agents, name)
        fields = getattr(owner, "__dataclass_fields__", {})
        assert members == {each for each in dir(owner) if not each.startswith("_") and each not in fields}, name


def test_and_attributes_that_exist():
    game = omaha_env.env("plo")
    game.reset(seed=0)
    made = {"env": game, "parallel_env": omaha_env.parallel_env("plo"), "Tables": omaha_env.Tables("plo", 1)}
    made |= {"Hand": game.hand, "View": game.hand.view(), "ActionMenu": game.menu, "Layout": game.layout}
    assert listed("Attributes").keys() == made.keys()
    for name, members in listed("Attributes").items():
        assert members <= set(dir(made[name])), name
