"""Write churn.xlsx: invented customers, laid out as an office would save them."""

import datetime as dt
import random
from dataclasses import astuple, dataclass
from pathlib import Path

import xlsxwriter

CUSTOMERS = 1000
SEED = 7
REPORT_DATE = dt.datetime(2025, 6, 30)
HEADER_ROW = 3
MONEY = "$#,##0.00"
COLUMNS = (
    ("Customer ID", 13, "General"),
    ("Signed up", 13, "d mmm yyyy"),
    ("Region", 10, "General"),
    ("Contract", 12, "General"),
    ("Plan", 11, "General"),
    ("Monthly charge", 16, MONEY),
    ("Discount", 11, "0%"),
    ("Support calls", 14, "0"),
    ("Satisfaction", 13, "0"),
    ("Autopay", 10, "General"),
    ("Churned", 10, "General"),
    ("Notes", 70, "General"),
)
PLAN_PRICES = {"Basic": 35, "Standard": 62, "Premium": 92}
CONTACTS = ("Phoned", "Emailed", "Wrote in the chat", "Came to the shop")
SUBJECTS = (
    "about moving house",
    "to ask for a copy of an invoice",
    "about a second line",
    "to update the billing address",
    "about roaming abroad",
    "to ask when the router will be replaced",
)
OUTCOMES = ("sorted out the same day", "passed to billing", "call back next week", "sent a leaflet")


@dataclass
class Customer:
    identifier: str
    signed_up: dt.datetime
    region: str | None
    contract: str
    plan: str
    charge: float
    discount: float
    support_calls: int
    satisfaction: int | str | None
    autopay: str
    churned: str = "No"
    notes: str | None = None


def churn_risk(customer: Customer, satisfaction: int) -> float:
    """The rules that a tree should find. Region and plan play no part of their own."""
    if customer.contract == "Two years":
        return 0.03
    if customer.contract == "One year":
        return 0.75 if satisfaction <= 3 else 0.06
    if customer.support_calls >= 3:
        return 0.88
    if customer.charge > 70 and customer.discount < 0.15:
        return 0.78
    is_new = (REPORT_DATE - customer.signed_up).days < 365
    return 0.7 if is_new and customer.autopay == "No" else 0.1


def invent(number: int, dice: random.Random) -> Customer:
    plan = dice.choices(list(PLAN_PRICES), (35, 35, 30))[0]
    calls = dice.choices(range(8), (28, 26, 19, 12, 7, 4, 3, 1))[0]
    satisfaction = min(10, max(1, round(dice.gauss(6.6 - 0.45 * calls, 2.2))))
    customer = Customer(
        identifier=f"C-{10_000 + number}",
        signed_up=REPORT_DATE - dt.timedelta(days=dice.randint(30, 1400)),
        region=dice.choice(("North", "South", "East", "West")),
        contract=dice.choices(("Monthly", "One year", "Two years"), (52, 28, 20))[0],
        plan=plan,
        charge=round(PLAN_PRICES[plan] + dice.uniform(-14, 18), 2),
        discount=dice.choices((0, 0.05, 0.1, 0.15, 0.2), (45, 15, 15, 15, 10))[0],
        support_calls=calls,
        satisfaction=satisfaction,
        autopay=dice.choice(("Yes", "No")),
    )
    if dice.random() < churn_risk(customer, satisfaction):
        customer.churned = "Yes"
    roughen(customer, dice)
    return customer


def roughen(customer: Customer, dice: random.Random) -> None:
    """Add the gaps, slips and remarks of a sheet that people type into."""
    if dice.random() < 0.05:
        customer.satisfaction = dice.choice(("N/A", "N/A", None))
    if dice.random() < 0.015:
        customer.region = None
    if customer.churned == "Yes" and dice.random() < 0.025:
        customer.churned = dice.choice(("yes ", "YES"))
    if dice.random() < 0.2:
        day = f"{dice.randint(1, 28)} {dice.choice(('April', 'May', 'June'))}"
        contact, subject, outcome = map(dice.choice, (CONTACTS, SUBJECTS, OUTCOMES))
        customer.notes = f"{contact} on {day} {subject}; {outcome}"


def write(path: Path, customers: list[Customer]) -> None:
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"title": "Customer retention review", "created": REPORT_DATE})
        sheet = book.add_worksheet("Customers")
        title = book.add_format({"bold": True, "font_size": 15})
        aside = book.add_format({"italic": True, "font_color": "#666666"})
        header = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1F4E78"})
        total = book.add_format({"bold": True, "top": 1, "num_format": MONEY})
        sheet.merge_range(0, 0, 0, 5, "Customer retention review", title)
        sheet.write(1, 0, f"Accounts as of {REPORT_DATE:%d %B %Y}", aside)
        styles = [book.add_format({"num_format": pattern}) for _, _, pattern in COLUMNS]
        for column, (name, width, _) in enumerate(COLUMNS):
            sheet.set_column(column, column, width)
            sheet.write(HEADER_ROW, column, name, header)
        for row, customer in enumerate(customers, HEADER_ROW + 1):
            for column, value in enumerate(astuple(customer)):
                sheet.write(row, column, value, styles[column])
        end = HEADER_ROW + len(customers) + 1
        charges = round(sum(customer.charge for customer in customers), 2)
        sheet.write(end, 0, "Total", total)
        sheet.write_formula(end, 5, f"=SUM(F{HEADER_ROW + 2}:F{end})", total, charges)
        sheet.write(end + 2, 0, "Note: invented data. Satisfaction runs from 1 to 10.", aside)
        sheet.freeze_panes(HEADER_ROW + 1, 1)
        sheet.autofilter(HEADER_ROW, 0, end - 1, len(COLUMNS) - 1)


if __name__ == "__main__":
    dice = random.Random(SEED)
    numbers = dice.sample(range(9000), CUSTOMERS)
    write(Path(__file__).with_name("churn.xlsx"), [invent(n, dice) for n in sorted(numbers)])
