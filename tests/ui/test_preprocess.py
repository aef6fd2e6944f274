def test_columns_summary_and_rows(analyst):
    analyst.open("churn.xlsx")
    analyst.go_to("Preprocess")
    tab = analyst.preprocess
    columns = analyst.cells(tab.columns)
    assert columns[0][:3] == ["Customer ID", "category", "left out: identifier"]
    assert "title rows" in tab.notices.line.text()
    analyst.click_cell(tab.columns, [each[0] for each in columns].index("Contract"), 1)
    shown, frame = tab.summary.histogram.shown, analyst.workspace.data.current.table.frame
    assert (
        shown.counts[:, :2].tolist()
        == frame.groupby(["Contract", "Churned"]).size().unstack().to_numpy().tolist()
    )
    assert tab.rows.model().index(0, 1).data() == frame["Signed up"][0].date().isoformat()


def test_one_click_restores_a_column_and_one_changes_the_target(analyst):
    analyst.open("churn.xlsx")
    analyst.go_to("Preprocess")
    tab = analyst.preprocess
    analyst.click_cell(tab.columns, 0, 0, checkbox=True)
    assert "Customer ID" in analyst.workspace.data.current.question.predictors
    analyst.click_cell(tab.columns, 2, 1)
    analyst.press("Predict this column")
    assert analyst.area.header.target.currentText() == "Region"
    assert list(analyst.area.legend.key.classes.values()) == ["East", "North", "South", "West"]
