"""A table as plain values, for comparing."""

import pandas as pd


def cells(table):
    return {
        name: [None if pd.isna(v) else v for v in column] for name, column in table.frame.items()
    }


def told(table):
    return " ".join(map(str, table.notices))
