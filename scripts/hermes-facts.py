"""Writes our three tables of facts about Hermes, from the Hermes Agent checkout that Python imports.

    PYTHONPATH=../hermes-agent python scripts/hermes-facts.py && npm run format

Use a Python that has Hermes's dependencies. Hermes runs in an empty temporary home.
"""

import hashlib
import json
import os
import re
import tempfile
import textwrap
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "src/core/hermes-release.ts"
DEFAULTS_OUTPUT = Path(__file__).parent.parent / "src/release/install/hermes-defaults.ts"
SEEDED_OUTPUT = Path(__file__).parent.parent / "src/release/install/hermes-seeded-files.ts"


def skill_names(root):
    """The names of the bundled skills, and the folders of those whose name is not their folder's."""
    from agent.skill_utils import iter_skill_index_files, parse_frontmatter

    names, folders = set(), set()
    for file in iter_skill_index_files(root / "skills", "SKILL.md"):
        names.add(parse_frontmatter(file.read_text(encoding="utf-8"))[0]["name"])
        folders.add(file.parent.name)
    return names, folders - names


def tool_names():
    import model_tools  # noqa: F401 (importing it registers the tools)
    from tools.registry import registry
    from toolsets import TOOLSETS

    tools = set(registry.get_all_tool_names()) | {tool for entry in TOOLSETS.values() for tool in entry["tools"]}
    return tools, {registry.get_toolset_for_tool(tool) for tool in tools} - {None}, set(TOOLSETS)


def credential_stores(root):
    """Hermes keeps this list inside a function, so it is read from the source."""
    source = (root / "agent/file_safety.py").read_text(encoding="utf-8")
    listed = re.search(r"credential_file_names = \((.*?)\n    \)", source, re.S)[1]
    lines = [line for line in listed.splitlines() if not line.strip().startswith("#")]
    return {"/".join(re.findall(r'"([^"]+)"', line)) for line in lines} - {""}


def plugin_names(root):
    """`plugins.enabled` may give a plugin's folder below plugins/, or the name in its manifest (hermes_cli/plugins.py)."""
    import yaml

    names = set()
    for file in (root / "plugins").rglob("plugin.y*ml"):
        names.add(file.parent.relative_to(root / "plugins").as_posix())
        names.add(yaml.safe_load(file.read_text(encoding="utf-8")).get("name", file.parent.name))
    return names


def defaults():
    """The default settings, and the start of the sha256 of each file that Hermes writes into a profile that lacks it."""
    import hermes_cli
    from hermes_cli.config import DEFAULT_CONFIG, DEFAULT_SOUL_MD

    root = Path(hermes_cli.__file__).parent.parent
    files = {file.relative_to(root).as_posix(): file.read_bytes() for file in (root / "skills").rglob("DESCRIPTION.md")}
    files["SOUL.md"] = DEFAULT_SOUL_MD.encode()
    return DEFAULT_CONFIG, {path: hashlib.sha256(files[path]).hexdigest()[:16] for path in sorted(files)}


def facts():
    import hermes_cli
    from hermes_cli.commands import COMMAND_REGISTRY
    from hermes_cli.config import DEFAULT_CONFIG
    from tools.environments.local import _HERMES_PROVIDER_ENV_BLOCKLIST

    root = Path(hermes_cli.__file__).parent.parent
    skills, folders = skill_names(root)
    tools, toolsets, named = tool_names()
    lists = {
        "bundledSkills": skills,
        "bundledFolders": folders,
        "tools": tools,
        "toolsets": toolsets,
        "toolsetGroups": named - toolsets,
        "commands": {name for command in COMMAND_REGISTRY for name in (command.name, *command.aliases)},
        "credentialStores": credential_stores(root),
        "bundledPlugins": plugin_names(root),
        "withheldVariables": _HERMES_PROVIDER_ENV_BLOCKLIST,
    }
    return hermes_cli.__version__, DEFAULT_CONFIG["_config_version"], lists


with tempfile.TemporaryDirectory() as home:
    os.environ.update(HOME=home, HERMES_HOME=f"{home}/.hermes")
    version, config_version, lists = facts()
    settings, seeded = defaults()

rows = [f"  version: '{version}',", f"  configVersion: {config_version},"]
for key, names in lists.items():
    text = textwrap.fill(" ".join(sorted(names)), 96, subsequent_indent="    ", break_on_hyphens=False)
    rows.append(f"  {key}: `{text}`,")
header = f"// Written by scripts/hermes-facts.py from Hermes Agent {version} (Nous Research, MIT). Do not edit."
OUTPUT.write_text("\n".join([header, "export const MEASURED_RELEASE = {", *rows, "};", ""]), encoding="utf-8")
DEFAULTS_OUTPUT.write_text(
    f"""{header}

/** What Hermes uses for a setting that config.yaml lacks. */
export const DEFAULT_SETTINGS: unknown = {json.dumps(settings)};
""",
    encoding="utf-8",
)
SEEDED_OUTPUT.write_text(
    f"""{header}

/** The files that Hermes writes into a profile that lacks them, each with the start of its sha256. */
export const SEEDED_FILES: Readonly<Record<string, string>> = {json.dumps(seeded)};
""",
    encoding="utf-8",
)
