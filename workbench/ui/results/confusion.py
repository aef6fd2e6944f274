"""Each result's confusion matrix. A cell opens its rows; two classes get a threshold."""

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider, QToolTip, QWidget

from workbench.core.wording import amount, percent, quoted, shortened
from workbench.drawing.captioned import captioned
from workbench.drawing.matrix import Matrix, MatrixLayout
from workbench.evaluation.comparison import Result
from workbench.state.reports import MOST_COMPARED
from workbench.state.workspace import Workspace
from workbench.ui.results.rows_dialog import show_rows
from workbench.ui.results.scores_page import ScoresPage
from workbench.ui.style import current_theme
from workbench.ui.widgets.image_button import image_button
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    combo,
    framed,
    label,
    named,
    offer,
    row,
    scrolling,
    tip,
)

_PICTURE_ROOM = QSizeF(440, 300)
_MOST_COLUMNS_ACROSS = 28
_SLIDER_HELP = (
    "A lower threshold finds more of the class, with more false alarms. It is kept with the tree.\n"
    "Scores flatter a threshold a little if it was picked by looking at them."
)


class MatrixView(QWidget):
    cell_clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, accessibleName="Confusion matrix")
        self.matrix: Matrix | None = None

    @property
    def placed(self) -> MatrixLayout:
        assert self.matrix
        return MatrixLayout(self.matrix, QSizeF(self.size()))

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.setMinimumSize(MatrixLayout(matrix, QSizeF(0, 0)).size.toSize())
        self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.matrix:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.placed.paint(painter, current_theme())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._filled_cell(event) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if cell := self._filled_cell(event):
            self.cell_clicked.emit(*cell)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and self.matrix):
            return super().event(event)
        cell = self.placed.cell_at(event.pos().toPointF())
        text = ""
        if cell and self.matrix.cells[cell]:
            text = f"{_in_words(self.matrix, *cell)}: {amount(self.matrix.cells[cell])}"
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def _filled_cell(self, event: QMouseEvent) -> tuple[int, int] | None:
        cell = self.placed.cell_at(event.position()) if self.matrix else None
        return cell if cell and self.matrix and self.matrix.cells[cell] else None


class _Slider(QSlider):
    """A click puts the handle there, where Qt's own would step towards it."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option = QStyleOptionSlider()
        style = self.style()
        self.initStyleOption(option)
        handle = style.subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        at = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and not handle.contains(at):
            along, span = at.x() - handle.width() // 2, self.width() - handle.width()
            self.setValue(
                style.sliderValueFromPosition(self.minimum(), self.maximum(), along, span)
            )
        super().mousePressEvent(event)


class ConfusionCard(QWidget):
    result: Result

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._positive = workspace, ""
        self.name, self.summary = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        self.view = MatrixView()
        self.setting = ElidedLabel()
        self.slider = named(_Slider(Qt.Orientation.Horizontal), "Threshold", _SLIDER_HELP)
        self.slider.setRange(1, 99)
        self.reset_button = button("Reset", lambda: self._set_threshold(None), "link")
        self.save_button = image_button(workspace.exporter, self.picture, lambda: self._title)
        scroller = scrolling(column(self.view))
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        words = row(self.setting, self.reset_button, grow=self.setting)
        words.addStrut(26)
        self._threshold = framed(column(words, self.slider, self.summary, gap=2), role="")
        top = row(self.name, self.save_button, grow=self.name)
        self.setLayout(column(top, scroller, self._threshold, gap=4, grow=scroller))
        self.view.cell_clicked.connect(self._show_rows)
        self.slider.valueChanged.connect(lambda value: self._set_threshold(value / 100))

    def show_result(self, result: Result) -> None:
        assert result.scores
        self.result, scores = result, result.scores
        self.name.setText(f"{result.name}  ·  {scores.headline}")
        self.view.show_matrix(Matrix.of(scores.target.class_names, scores.confusion))
        names, policy = scores.judge.target.class_names, scores.policy
        self._threshold.setVisible(len(names) == 2)
        if len(names) == 2:
            positive = scores.judge.rarest if policy.threshold is None else policy.positive
            self._positive = names[positive]
            threshold = policy.threshold_for(positive)
            name = quoted(shortened(self._positive, 30))
            figures = scores.per_class.iloc[positive]
            self.setting.setText(f"Answers {name} from a probability of {percent(threshold)}")
            found, right = (percent(figures[each]) for each in ("recall", "precision"))
            self.summary.setText(
                f"Finds {found}" + f"; {right} of its finds are right" * (right != "–")
            )
            self.reset_button.setVisible(policy.threshold is not None)
            if not self.slider.isSliderDown():
                with QSignalBlocker(self.slider):
                    self.slider.setValue(round(threshold * 100))

    def picture(self) -> QImage:
        assert self.view.matrix and self.result.model
        placed = MatrixLayout(self.view.matrix, _PICTURE_ROOM)
        theme = current_theme()

        def paint(painter: QPainter, area: QRectF) -> None:
            painter.translate(area.topLeft())
            placed.paint(painter, theme)

        note = ". ".join([self._workspace.board.comparison.caption, *self.result.model.remarks])
        return captioned(placed.size, paint, theme, self._title, note=f"{note}.")

    @property
    def _title(self) -> str:
        return f"Confusion matrix of {self.result.name}"

    def _set_threshold(self, threshold: float | None) -> None:
        self._workspace.results.set_threshold(self.result, threshold, self._positive)

    def _show_rows(self, actual: int, answered: int) -> None:
        matrix, scores = self.view.matrix, self.result.scores
        assert matrix and scores
        title = f"{self.result.name}: {_in_words(matrix, actual, answered)}"
        title += ", in any repeat" * (len(scores.plan.folds) > 1)
        classes = matrix.members[actual], matrix.members[answered]
        dataset = scores.plan.tested
        show_rows(
            self._workspace,
            title,
            dataset,
            lambda: (scores.rows_answered(*classes), 1.0),
            [self.result],
            self,
        )


def _in_words(matrix: Matrix, actual: int, answered: int) -> str:
    return f"{quoted(matrix.names[actual])} answered as {quoted(matrix.names[answered])}"


class ConfusionPage(ScoresPage):
    title = "Confusion"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards = [ConfusionCard(workspace) for _ in range(MOST_COMPARED)]
        cards = row(*self.cards, gap=28)
        for card in self.cards:
            cards.setStretchFactor(card, 1)
        self.fill(cards)
        self.hint = label(role="muted")
        self.which = combo("Result")
        self.tool_row.addWidget(self.hint)
        self.tool_row.addWidget(self.which)
        self.which.activated.connect(self.show_scores)

    def show_scores(self) -> None:
        plan, results = self.board.comparison.plan, self.scored
        if not plan.dataset.target.classes:
            return
        names = [each.name for each in results]
        wanted = self.which.currentData()
        offer(self.which, names, wanted if wanted in names else names[-1])
        is_crowded = len(plan.dataset.target.classes) * len(results) > _MOST_COLUMNS_ACROSS
        self.which.setVisible(is_crowded and len(results) > 1)
        results = [results[self.which.currentIndex()]] if is_crowded else results
        counts = ["Counts are the mean of the repeats."] * (len(plan.folds) > 1)
        counts += ["Cells hold weights."] * bool(plan.dataset.weight)
        self.hint.setText(" ".join([*counts, "Click a cell for its rows."]))
        for card, result in zip(self.cards, results, strict=False):
            card.show_result(result)
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(results))
            card.setMaximumWidth(460 if len(plan.dataset.target.classes) == 2 else 10_000)
