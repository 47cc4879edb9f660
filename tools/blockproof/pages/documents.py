"""Give Sphinx documents that have no file in the source folder.

Each generated page has a small outline file beside Sphinx's own cache. It changes only when the page does,
so Sphinx's usual test for what to rebuild applies. No text from a library passes through reST or MyST.
"""

import hashlib
import io
import json
import os
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import ConfigError
from sphinx.parsers import Parser
from sphinx.project import Project

from blockproof.files import write_atomically
from blockproof.inputs import toolkit_digest
from blockproof.pages.model import Page

SUFFIX = ".blockproof"


class SectionBody(nodes.General, nodes.Element):
    """Stands for section `number` of `page` until the builder, and so the form of links, is known."""


class OutlineParser(Parser):
    """Turns an outline file into a title, sections and a table of contents."""

    supported = ("blockproof",)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        outline = json.loads(inputstring)
        env = document.settings.env
        page = _titled(document, outline["title"], subtitle=outline["subtitle"])
        if keyword := outline["title"].strip():
            # Search ranks an index entry first, however long the subtitle makes the heading.
            page += addnodes.index(entries=[("single", keyword, "", "main", None)])
        for number, title in enumerate(outline["sections"]):
            body = SectionBody(page=env.docname, number=number)
            page += _titled(document, title, body) if title else body
        if children := outline["children"]:
            page += addnodes.toctree(
                parent=env.docname,
                entries=[(title, name) for name, title in children.items()],
                includefiles=list(children),
                maxdepth=1,
                glob=False,
                hidden=True,
            )
        document += page
        # Generated pages link to each other, so none needs to be in a table of contents.
        env.metadata[env.docname]["orphan"] = ""


def _titled(document: nodes.document, title: str, *body: nodes.Node, subtitle: str = "") -> nodes.section:
    heading = nodes.title("", title)
    if subtitle:
        heading += [nodes.Text(" "), nodes.inline("", f"— {subtitle}", classes=["bp-subtitle"])]
    section = nodes.section("", heading, *body, support_smartquotes=False)
    section["names"].append(nodes.fully_normalize_name(title))
    document.note_implicit_target(section)
    return section


class ProjectWithOutlines(Project):
    """The user's documents, and the generated ones."""

    def __init__(self, project: Project, folder: Path, pages: dict[str, Page]) -> None:
        super().__init__(project.srcdir, project.source_suffix)
        self.restore(project)
        self._outlines = {name: folder / f"{name}{SUFFIX}" for name in pages}
        for name, page in pages.items():
            file, outline = self._outlines[name], _outline(page, pages)
            if not file.is_file() or file.read_bytes() != outline.encode(errors="backslashreplace"):
                write_atomically(file, outline)

    def discover(self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)) -> set[str]:
        for name in sorted(super().discover(exclude_paths, include_paths) & self._outlines.keys()):
            file = super().doc2path(name, absolute=True)
            raise ConfigError(f"{file}: blockproof generates the page {name}. Rename this file.")
        self.docnames.update(self._outlines)
        return self.docnames

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        return None if str(filename).endswith(SUFFIX) else super().path2doc(filename)

    def doc2path(self, docname: str, absolute: bool) -> Any:
        path = super().doc2path(docname, absolute)
        # Sphinx has a private subclass of Path for these.
        return type(path)(self._outlines[docname]) if absolute and docname in self._outlines else path


def _outline(page: Page, pages: dict[str, Page]) -> str:
    content = io.BytesIO()
    pickler = pickle.Pickler(content)
    pickler.fast = True  # No memo, so equal data gives equal bytes, however its objects are shared.
    pickler.dump(page)
    digest = hashlib.sha256(toolkit_digest().encode() + content.getvalue()).hexdigest()
    sections = [section.title for section in page.sections]
    return json.dumps(
        {
            "title": page.title,
            "subtitle": page.subtitle,
            "sections": sections,
            "children": {name: pages[name].title for name in page.children},
            "digest": digest,
        }
    )
