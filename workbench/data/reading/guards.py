"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.texts import Texts, matches, one_cell

# A sign alone, or before a plain number, is harmless.
_FORMULA = r"'*(?:[=@\t\r]|[-+][0-9.,$€£% ]*[^0-9.,$€£% ])"


def may_have_guards(text: bytes) -> bool:
    return b"'" in text and bool(matches(one_cell(text, pa.large_binary()), "'[-+=@]")[0])


def guarded(text: Texts) -> Texts:
    return pc.replace_substring_regex(text, f"^({_FORMULA})", r"'\1", max_replacements=1)


def unguarded(text: Texts) -> Texts:
    return pc.replace_substring_regex(text, f"^'({_FORMULA})", r"\1", max_replacements=1)
