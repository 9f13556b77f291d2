"""The language in which the kit speaks to students: the one asked for, the work's, the locale's."""

import gettext
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh-Hans", "zh-Hant")
_TRADITIONAL = {"hant", "cht", "tw", "hk", "mo"}

_asked: str | None = None
_settled: str | None = None  # the work's or the locale's, once it is known


def language_of(tag: str) -> str | None:
    """Ours for a tag or a locale's name, such as `zh-hant` or `zh_CN.UTF-8`."""
    code, *parts = tag.strip().lower().replace("_", "-").split("@")[0].split(".")[0].split("-")
    if code == "zh":
        return "zh-Hant" if _TRADITIONAL & {*parts} and "hans" not in parts else "zh-Hans"
    return "en" if code == "en" else None


def use_language(language: str | None) -> None:
    """Speak `en`, `zh-Hans` or `zh-Hant`, whatever the folder or locale says. None undoes it."""
    global _asked
    if language is not None and not language_of(str(language)):
        from grader.errors import KitError

        message = _("There is no language `{name}`. Use one of: {names}.")
        raise KitError(message.format(name=language, names=", ".join(LANGUAGES)))
    _asked = language and language_of(language)


def set_language(language: str | None) -> None:
    """Tell the language of the assignment or the folder. One that was asked for outranks it."""
    global _settled
    _settled = language


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """`use_language` for one job, which takes no language from the last and leaves none behind."""
    global _asked, _settled
    before = _asked, _settled
    try:
        set_language(None)
        use_language(language)
        yield
    finally:
        _asked, _settled = before


def current_language() -> str:
    global _settled
    _settled = _settled or next(filter(None, map(language_of, _locales())), "en")
    return _asked or _settled


def _locales() -> list[str]:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if names := os.environ.get(variable):
            return names.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return []


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    folder = Path(__file__).with_name("locale")
    return gettext.translation("linreg", folder, [language.replace("-", "_")])


def _(text: str) -> str:
    return text and _catalogue(current_language()).gettext(text)  # "" would give the header


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(current_language()).ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark text that is declared now, and translated with `_` when it is shown."""
    return text


def sentences(*parts: str) -> str:
    """One after another. A Chinese full stop brings its own space."""
    said = filter(None, map(str.strip, parts))
    return "".join(each if each[-1] in "。？！：" else each + " " for each in said).rstrip()
