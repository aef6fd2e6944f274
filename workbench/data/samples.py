"""The data sets that ship with the application."""

from dataclasses import dataclass
from pathlib import Path

from workbench.core.resources import SAMPLES


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file_name: str

    @property
    def path(self) -> Path:
        return SAMPLES / self.file_name


SAMPLE_LIST = (
    Sample("Customer churn", "Who leaves, among 1,000 invented customers?", "churn.xlsx"),
    Sample("Titanic", "Who survived, among 2,201 people on board?", "titanic.csv"),
    Sample("Penguins", "Three species by their measurements, with gaps", "penguins.csv"),
    Sample("German credit", "Good or bad risk, for 1,000 loans", "german-credit.csv"),
    Sample("House prices", "Predict a number: what 546 houses sold for", "house-prices.csv"),
    Sample("Iris", "Three species of flower by four measurements", "iris.csv"),
    Sample("Weather", "Play or stay in? The 14-row textbook table", "weather.csv"),
    Sample("Puzzles", "Three sheets that defeat greedy trees", "puzzles.xlsx"),
    Sample("Pets", "Cat or dog? Five rows to check by hand", "pets.csv"),
    Sample("Bus", "Will I wait for the bus? Five rows of categories", "bus.csv"),
)
