"""The language in which the kit speaks to students."""

import gettext
from pathlib import Path

_catalogue = gettext.NullTranslations()
_language = "en"


def set_language(language: str) -> None:
    global _catalogue, _language
    folder = Path(__file__).with_name("locale")
    _catalogue = gettext.translation("linreg", folder, [language.replace("-", "_")], fallback=True)
    _language = language


def current_language() -> str:
    return _language


def _(text: str) -> str:
    return _catalogue.gettext(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark text that is declared now, and translated with `_` when it is shown."""
    return text
