"""Load the library that a Sphinx project's conf.py names."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from blockproof.errors import BlockproofError
from blockproof.library import load_library
from blockproof.pages import extension
from blockproof.pages.contents import library_site
from blockproof.settings import load_settings


def load(app: Sphinx) -> None:
    adapter, manifest = app.config.blockproof_adapter, app.config.blockproof_manifest
    if adapter and manifest:
        raise ConfigError("set blockproof_adapter or blockproof_manifest, not both")
    folder = Path(app.confdir, app.config.blockproof_folder)
    if not folder.is_dir():
        raise ConfigError(f"blockproof_folder: {folder} is not a folder")
    try:
        settings = load_settings(
            folder, adapter=adapter or None, manifest=Path(manifest) if manifest else None
        )
        site = library_site(load_library(settings, cached=True))
    except BlockproofError as error:
        raise ConfigError(f"blockproof: {error}") from None
    extension.install(app, site)
