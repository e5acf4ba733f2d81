"""Which characters the keyboard in the world has."""
# ruff: noqa: RUF001

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from raygrip._base import checks

from .style import check_language

MOST_KEYS = 14


@dataclass(frozen=True)
class KeyboardLayout:
    """The character keys of the virtual keyboard for one language.

    `rows` is four strings, from top to bottom, each with 2 to 14 keys separated by spaces. `shifted` has the
    same shape, and defaults to upper case. `symbols` adds keys to the page of symbols.
    """

    lang: str
    rows: Sequence[str]
    _: KW_ONLY
    shifted: Sequence[str] | None = None
    symbols: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "lang", check_language(self.lang, "A KeyboardLayout's lang"))
        object.__setattr__(self, "rows", _checked_rows(self.rows, "rows"))
        counts = [len(row.split()) for row in self.rows]
        if self.shifted is not None:
            object.__setattr__(self, "shifted", _checked_rows(self.shifted, "shifted"))
            if (own := [len(row.split()) for row in self.shifted]) != counts:
                raise ValueError(f"A KeyboardLayout's shifted rows have {own} keys. Give them {counts}.")
        if not isinstance(self.symbols, str) or len(self.symbols.split()) > sum(counts):
            raise ValueError(
                f"A KeyboardLayout's symbols must be one string of at most {sum(counts)} keys, "
                f"not {self.symbols!r}."
            )


def _checked_rows(rows: object, what: str) -> tuple[str, ...]:
    if not (isinstance(rows, list | tuple) and len(rows) == 4 and all(isinstance(row, str) for row in rows)):
        raise TypeError(
            f"A KeyboardLayout's {what} must be four strings such as 'q w e r t y', not {rows!r}."
        )
    for row in rows:
        if not 2 <= len(row.split()) <= MOST_KEYS:
            raise ValueError(
                f"Each row of a KeyboardLayout has 2 to {MOST_KEYS} keys with spaces between them, "
                f"unlike {row!r}."
            )
    return tuple(rows)


class Keyboards:
    """A resource that lists the virtual keyboard's layouts. The default is English only.

    ```python
    app.world.insert_resource(ui.Keyboards("de", "ru"))
    ```

    Each layout is a `KeyboardLayout`, or one of "en", "de", "es", "fr", "ru", "uk", "he" and "ar". A text
    field opens the layout for its `lang` style if there is one, and otherwise the first of these.
    """

    def __init__(self, first: str | KeyboardLayout = "en", /, *others: str | KeyboardLayout) -> None:
        self._layouts = tuple(dict.fromkeys(map(_layout, (first, *others))))

    @property
    def layouts(self) -> tuple[KeyboardLayout, ...]:
        """The layouts, in the order in which the language key cycles through them."""
        return self._layouts


def _layout(layout: str | KeyboardLayout) -> KeyboardLayout:
    if isinstance(layout, KeyboardLayout):
        return layout
    checks.one_of(layout, BUILT_IN, "A layout of Keyboards that is no ui.KeyboardLayout")
    return BUILT_IN[layout]


def offered(keyboards: Keyboards, lang: str | None) -> tuple[KeyboardLayout, ...]:
    """Those of a field, from the one that it opens with."""
    tag, known = (lang or "").lower(), (*keyboards.layouts, *BUILT_IN.values())
    own = [layout for name in (tag, tag.split("-")[0]) for layout in known if layout.lang.lower() == name]
    return tuple(dict.fromkeys([*own[:1], *keyboards.layouts]))


_DIGITS = "1 2 3 4 5 6 7 8 9 0"
# Every row is in the order of its keys from the left, however an editor shows those of Hebrew and Arabic.
_LAYOUTS = (
    KeyboardLayout("en", (_DIGITS, "q w e r t y u i o p", "a s d f g h j k l", "z x c v b n m , .")),
    KeyboardLayout(
        "de",
        (f"{_DIGITS} ß", "q w e r t z u i o p ü", "a s d f g h j k l ö ä", "y x c v b n m , . -"),
        symbols="„ “ §",
    ),
    KeyboardLayout(
        "es",
        (f"{_DIGITS} á é", "q w e r t y u i o p í ó", "a s d f g h j k l ñ ú", "z x c v b n m , . ü"),
        symbols="¿ ¡ « »",
    ),
    KeyboardLayout(
        "fr",
        (f"{_DIGITS} é è", "a z e r t y u i o p à ç", "q s d f g h j k l m ù â", "w x c v b n ' , . ê ô"),
        symbols="î û ë ï ü œ æ « »",
    ),
    KeyboardLayout(
        "ru",
        (f"{_DIGITS} - ё", "й ц у к е н г ш щ з х ъ", "ф ы в а п р о л д ж э", "я ч с м и т ь б ю , ."),
        symbols="№ « »",
    ),
    KeyboardLayout(
        "uk",
        (f"{_DIGITS} ʼ ґ", "й ц у к е н г ш щ з х ї", "ф і в а п р о л д ж є", "я ч с м и т ь б ю , ."),
        symbols="№ « »",
    ),
    KeyboardLayout(
        "he",
        (
            _DIGITS,
            "/ ' ק ר א ט ו ן ם פ",
            "ש ד ג כ ע י ח ל ך ף",
            "ז ס ב ה נ מ צ ת ץ , .",
        ),
        symbols="₪ ״",
    ),
    KeyboardLayout(
        "ar",
        (
            f"ذ {_DIGITS} ،",
            "ض ص ث ق ف غ ع ه خ ح ج د",
            "ش س ي ب ل ا ت ن م ك ط",
            "ئ ء ؤ ر لا ى ة و ز ظ .",
        ),
        shifted=(
            "\u0651 ١ ٢ ٣ ٤ ٥ ٦ ٧ ٨ ٩ ٠ ٪",
            "\u064e \u064b \u064f \u064c لإ إ ‘ ÷ × ؛ < >",
            '\u0650 \u064d ] [ لأ أ ـ ، / : "',
            "~ \u0652 } { لآ آ ’ , . ؟ !",
        ),
    ),
)
BUILT_IN = {layout.lang: layout for layout in _LAYOUTS}
