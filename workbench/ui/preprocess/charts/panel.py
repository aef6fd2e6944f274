"""The charts' panel: the selected column, all columns, or two against each other."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QFrame, QStackedWidget, QTabBar

from workbench.core.wording import percent
from workbench.data.columns import KIND_WORDS, Kind
from workbench.data.distribution import Distribution
from workbench.data.scatter import Scatter
from workbench.state.prepared import Prepared
from workbench.state.workspace import Workspace
from workbench.ui.preprocess.charts.histogram import Histogram
from workbench.ui.preprocess.charts.multiples import Multiples
from workbench.ui.preprocess.charts.scatter_plot import ScatterPlot
from workbench.ui.widgets.chart import Chart
from workbench.ui.widgets.image_button import image_button
from workbench.ui.widgets.parts import (
    ElidedLabel,
    column,
    combo,
    framed,
    label,
    named,
    offer,
    row,
    scrolling,
)

ONE, ALL, SCATTER = range(3)
_COLUMNS_A_PAGE = 60


class ChartPanel(QFrame):
    """Only the chart in sight is worked out."""

    column_chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace, self._column = workspace, ""
        self.tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "Charts")
        for name in ("Column", "All columns", "Scatter"):
            self.tabs.addTab(name)
        self.histogram = Histogram()
        self.multiples = Multiples()
        self.scatter = ScatterPlot()
        self.name = ElidedLabel(role="heading")
        self.facts = ElidedLabel(role="muted")
        self.statistics = label(wrap=True)
        self.page, self.across, self.up = combo("Columns shown"), combo("Across"), combo("Up")
        self.shares = named(
            QCheckBox("Shares"),
            "Shares",
            "Stretch each bar to 100%, to compare the mix of classes.",
        )
        self.sampling = ElidedLabel(role="muted")
        self.save_button = image_button(
            workspace.exporter, self._picture, lambda: self._chart.title
        )
        self._lay_out()

        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        for signal in (
            self.tabs.currentChanged,
            self.shares.clicked,
            self.page.activated,
            self.across.activated,
            self.up.activated,
        ):
            signal.connect(self._ask)
        self.multiples.column_chosen.connect(self._open_column)

    def refresh(self) -> None:
        """After a change of the data."""
        prepared = self._workspace.data.current
        assert prepared
        names = list(prepared.table.columns)
        starts = range(0, len(names), _COLUMNS_A_PAGE)
        pages = [
            f"Columns {start + 1:,} to {min(start + _COLUMNS_A_PAGE, len(names)):,}"
            for start in starts
        ]
        offer(
            self.page,
            pages,
            self.page.currentData() if self.page.currentData() in pages else pages[0],
        )
        self.page.setVisible(len(pages) > 1)

    def show_column(self, name: str) -> None:
        self._column = name
        self._ask()

    def _lay_out(self) -> None:
        heading = row(self.name, self.facts, self.shares, gap=12, grow=self.facts)
        self._pages = QStackedWidget()
        for box in (self.across, self.up):
            box.setFixedWidth(170)
        axes = row(
            label("Across", "muted"),
            self.across,
            label("Up", "muted"),
            self.up,
            self.sampling,
            grow=self.sampling,
        )
        many = scrolling(column(self.multiples, None))
        for parts in (
            (heading, self.statistics, self.histogram),
            (row(self.page, None), many),
            (axes, self.scatter),
        ):
            self._pages.addWidget(
                framed(column(*parts, margins=(8, 0, 2, 0), gap=4, grow=parts[-1]), role="")
            )
        top = row(self.tabs, None, self.save_button)
        self.setLayout(column(top, self._pages, margins=(6, 2, 6, 6), gap=6, grow=self._pages))

    def _offer_axes(self, prepared: Prepared) -> None:
        names = list(prepared.table.columns)
        predictors = set(prepared.question.predictors)
        used = [each for each in prepared.profiles if each.name in predictors]
        likely = sorted(
            used, key=lambda each: (each.kind is not Kind.NUMERIC, -min(each.distinct, 50))
        )
        defaults = [*(each.name for each in likely), prepared.question.target, names[0]]
        for box, default in zip((self.across, self.up), defaults, strict=False):
            offer(box, names, box.currentData() if box.currentData() in names else default)

    def _open_column(self, name: str) -> None:
        self.column_chosen.emit(name)
        self.tabs.setCurrentIndex(ONE)

    def _ask(self) -> None:
        prepared, explorer = self._workspace.data.current, self._workspace.explorer
        if prepared is None or self._column not in prepared.table.columns:
            return
        if self.tabs.currentIndex() == ONE:
            explorer.distributions(self.histogram, [self._column], self._show_one)
        elif self.tabs.currentIndex() == ALL:
            names = list(prepared.table.columns)[self.page.currentIndex() * _COLUMNS_A_PAGE :]
            title = f"The columns of {prepared.table.name}"
            explorer.distributions(
                self.multiples,
                names[:_COLUMNS_A_PAGE],
                lambda shown: self.multiples.show_distributions(title, shown, prepared.class_names),
            )
        else:
            self._offer_axes(prepared)
            explorer.scatter(self.across.currentData(), self.up.currentData(), self._show_scatter)

    def _show_one(self, found: dict[str, Distribution]) -> None:
        prepared = self._workspace.data.current
        ((name, shown),) = found.items()
        assert prepared
        profile = next(each for each in prepared.profiles if each.name == name)
        share = percent(profile.missing / len(prepared.table.frame)) if profile.missing else "none"
        self.name.setText(name)
        self.facts.setText(f"{KIND_WORDS[profile.kind]}  ·  {share} missing")
        unbroken = (
            f"{what}: {value}".replace(" ", "\N{NO-BREAK SPACE}")
            for what, value in profile.statistics
        )
        self.statistics.setText("    ".join(unbroken))
        self.shares.setVisible(bool(prepared.class_names))
        as_shares = self.shares.isChecked() and bool(prepared.class_names)
        self.histogram.show_distribution(name, shown, prepared.class_names, as_shares=as_shares)

    def _show_scatter(self, shown: Scatter) -> None:
        assert self._workspace.data.current
        is_sample = len(shown.rows) < shown.n_possible
        self.sampling.setText(
            f"{len(shown.rows):,} random rows of {shown.n_possible:,}" if is_sample else ""
        )
        self.scatter.show_scatter(shown, self._workspace.data.current)

    @property
    def _chart(self) -> Chart:
        return (self.histogram, self.multiples, self.scatter)[self.tabs.currentIndex()]

    def _picture(self) -> QImage:
        prepared = self._workspace.data.current
        return self._chart.picture(prepared.legend_key if prepared else None)
