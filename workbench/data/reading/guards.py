"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import pyarrow.compute as pc

from workbench.data.texts import Texts

# A sign alone, or before a plain number, is harmless.
_FORMULA = r"'*(?:[=@\t\r]|[-+][0-9.,$€£% ]*[^0-9.,$€£% ])"
GUARD_MARKS = (b"'=", b"'@", b"'+", b"'-")


def guarded(text: Texts) -> Texts:
    return pc.replace_substring_regex(text, f"^({_FORMULA})", r"'\1", max_replacements=1)


def unguarded(text: Texts) -> Texts:
    return pc.replace_substring_regex(text, f"^'({_FORMULA})", r"\1", max_replacements=1)
