"""Build a whole site with no conf.py."""

import io
import os
import time
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util.console import strip_escape_sequences  # type: ignore[attr-defined]
from sphinx.util.docutils import docutils_namespace, patch_docutils

from blockproof import inputs
from blockproof.errors import BlockproofError
from blockproof.files import display_path
from blockproof.library import Library
from blockproof.pages.contents import front_page, library_site
from blockproof.pages.extension import install
from blockproof.pages.output_folder import OutputFolder
from blockproof.workers import seldom_collecting

_SPHINX_FILES = {"search.html", "searchindex.js", "objects.inv", ".buildinfo", ".buildinfo.bak"}
# The theme escapes the site's name in some places and not in others, so markup becomes its lookalikes.
_INERT = str.maketrans("<>&\"'", "‹›＆”’")


def build_site(library: Library, folder: OutputFolder) -> str:
    """Build the library's pages and its manual, and return Sphinx's warnings."""
    manual, manifest = library.settings.manual, library.manifest
    with seldom_collecting():
        site = library_site(library)
    if manual is None:
        site.pages["index"] = front_page(library)
    elif not any((manual / name).is_file() for name in ("index.md", "index.rst")):
        raise BlockproofError(f"{display_path(manual)}: the manual needs an index.md, the site's front page")
    source = manual or folder.cache / "no-manual"
    warnings, started = io.StringIO(), time.time()
    inputs.note_tree(source)

    def claim(app: Sphinx, env: BuildEnvironment) -> None:
        pages = {f"{page}.html" for page in env.found_docs}
        images = {f"_images/{file}" for _, file in env.images.values()}
        downloads = {f"_downloads/{Path(file).as_posix()}" for _, file in env.dlfiles.values()}
        linked = {path for page in site.pages.values() for path in page.files}
        folder.claim(pages | images | downloads | linked | _SPHINX_FILES)

    try:
        folder.create()
        source.mkdir(exist_ok=True)
        with patch_docutils(None), docutils_namespace(), seldom_collecting():
            configuration = _configuration(
                f"{manifest.name} {manifest.version}", os.path.relpath(folder.path, source)
            )
            cache = folder.cache / "doctrees"
            app = Sphinx(
                source, None, folder.path, cache, "html", configuration, status=None, warning=warnings
            )
            install(app, site)
            # Sphinx warns of a page only when it reads it, so a second run would pass what the first failed.
            app.connect("env-get-outdated", lambda app, env, *_: env.found_docs - site.pages.keys())
            app.connect("env-updated", claim)
            app.build()
        folder.remove_unclaimed()
        _note_inclusions(app.env, started)
        inputs.note_tree(folder.path)
    except OSError as error:
        raise BlockproofError(f"{error.filename or folder.path}: {error.strerror}") from None
    except SphinxError as error:
        if isinstance(error.__cause__, BlockproofError):
            raise error.__cause__ from None
        raise BlockproofError(f"Sphinx could not build {source}: {error}") from error
    if warnings.getvalue():
        # It may be about a file that is missing, and so is in no list of inclusions.
        inputs.note_unrepeatable()
    return strip_escape_sequences(warnings.getvalue())


def _note_inclusions(env: BuildEnvironment, started: float) -> None:
    """What the manual includes, shows or offers for download, which may lie outside its folder."""
    for file in {Path(env.srcdir, name) for names in env.dependencies.values() for name in names}:
        inputs.note_tree(file)
        if file.is_file() and started < file.stat().st_mtime <= time.time():
            inputs.note_unrepeatable()


def _configuration(name: str, out: str) -> dict[str, Any]:
    return {
        "project": name.translate(_INERT),
        "html_title": name.translate(_INERT),
        "extensions": ["myst_parser", "blockproof.pages.extension", "blockproof.pages.mathml"],
        "exclude_patterns": [Path(out).as_posix(), ".*", "**/.*"],
        "myst_enable_extensions": ["colon_fence", "deflist", "dollarmath", "fieldlist"],
        "myst_heading_anchors": 4,
        # So that two prices in a sentence are not a formula.
        "myst_dmath_allow_digits": False,
        "myst_dmath_allow_space": False,
        "html_theme": "furo",
        "html_math_renderer": "mathml",
        "html_permalinks_icon": "#",
        "html_copy_source": False,
        "html_use_index": False,
        "html_domain_indices": False,
        "html_show_copyright": False,
        "html_show_search_summary": False,  # Summaries are fetched, which file:// forbids.
    }
